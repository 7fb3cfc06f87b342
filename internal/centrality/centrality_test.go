package centrality_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/centrality"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

// On a small graph every node is a source, so the estimates are exact.
func TestMeasuresAreGonums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.Draw(t, 12).Graph()
		if g.NumLinks() == 0 {
			return
		}
		net := (*csr.Network)(g).Flat()
		s := centrality.NewStructure(par.Job{}, net, csr.PerNode(net.Skeleton(), par.Job{}, net.Key))
		paths := path.DijkstraAllPaths(g)
		cores := map[int64]float64{}
		for k := g.NumNodes() - 1; k > 0; k-- {
			for _, node := range kCore(k, net.Skeleton()) {
				cores[int64(node)] = max(cores[int64(node)], float64(k))
			}
		}
		for place, want := range map[int]map[int64]float64{
			0: network.Eccentricity(g, paths), 2: network.Harmonic(g, paths), 3: network.Betweenness(g), 9: cores,
		} {
			for u, got := range s.Measures[place] {
				if math.Abs(got-want[int64(u)]) > 1e-9 {
					t.Fatalf("measure %d of node %d is %v, want %v", place, u, got, want[int64(u)])
				}
			}
		}
		if got, want := len(centrality.Components(net.Skeleton())), len(topo.ConnectedComponents(g)); got != want {
			t.Fatalf("%d components, want %d", got, want)
		}
	})
}

func kCore(k int, g *csr.Graph) (nodes []int32) {
	gone := map[int32]bool{}
	for range g.Nodes() + 1 {
		nodes = nil
		for u := range int32(g.Nodes()) {
			left := 0
			for _, v := range g.Neighbours(u) {
				left += csr.One(!gone[v])
			}
			if gone[u] = gone[u] || left < k; !gone[u] {
				nodes = append(nodes, u)
			}
		}
	}
	return nodes
}
