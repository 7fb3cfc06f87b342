package gravlink

import (
	"context"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/centrality"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
)

// Summary describes a network. Density aside, it ignores direction.
// A ratio with nothing to divide by is 0.
type Summary struct {
	Components       int // isolated nodes included
	LargestComponent int // its number of nodes

	MinDegree, MaxDegree     int
	MedianDegree, MeanDegree float64
	Density                  float64 // the share of possible pairs that are linked

	Triangles    int
	Clustering   float64 // the mean over all nodes, with 0 for those below degree 2
	Transitivity float64 // the share of two-hop paths that a link closes
}

// Summarize describes g, in O(n + m√m) at worst. It takes [Workers] and [Progress].
func Summarize(ctx context.Context, g graph.Graph, options ...Option) (Summary, error) {
	var s Summary
	r := request{net: NewGraph(g).net()}
	arrays := r.net.Skeleton()
	if err := r.configure(ctx, options, accepted{}); err != nil || arrays.Nodes() == 0 {
		return s, err
	}
	triangles, err := index.TrianglesPerNode(ctx, arrays, r.job)
	if err != nil {
		return s, err
	}
	s.measureClustering(arrays, triangles)
	s.measureComponents(arrays)
	s.measureDegrees(arrays)
	s.Density = float64(r.net.Links()) / max(r.space().Size(), 1)
	return s, nil
}

func (s *Summary) measureComponents(g *csr.Graph) {
	for _, component := range centrality.Components(g) {
		s.Components++
		s.LargestComponent = max(s.LargestComponent, len(component))
	}
}

func (s *Summary) measureDegrees(g *csr.Graph) {
	order, n := g.ByDegree(), g.Nodes()
	s.MaxDegree, s.MinDegree = g.Degree(order[0]), g.Degree(order[n-1])
	s.MedianDegree = float64(g.Degree(order[(n-1)/2])+g.Degree(order[n/2])) / 2
	s.MeanDegree = 2 * float64(g.Links()) / float64(n)
}

func (s *Summary) measureClustering(g *csr.Graph, triangles []int64) {
	var corners int64
	var paths float64
	for u, t := range triangles {
		if d := float64(g.Degree(int32(u))); d > 1 {
			corners += t
			paths += d * (d - 1) / 2
			s.Clustering += float64(t) / (d * (d - 1) / 2)
		}
	}
	s.Triangles = int(corners / 3)
	s.Clustering /= float64(len(triangles))
	if paths > 0 {
		s.Transitivity = float64(corners) / paths
	}
}
