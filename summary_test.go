package gravlink_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func naiveSummary(m graphtest.Matrix) (s gravlink.Summary) {
	n := len(m)
	if n == 0 {
		return s
	}
	for _, component := range topo.ConnectedComponents(m.Graph()) {
		s.Components++
		s.LargestComponent = max(s.LargestComponent, len(component))
	}
	var degrees []float64
	var closed, paths float64
	for u := range n {
		var around float64
		for _, v := range m.Neighbours(u) {
			around += float64(len(m.Common(u, v)))
		}
		d := m.Degree(u)
		degrees, closed, paths = append(degrees, d), closed+around, paths+d*(d-1)
		s.Clustering += around / max(1, d*(d-1)) / float64(n)
	}
	s.Triangles, s.Transitivity = int(closed/6), closed/max(1, paths)
	slices.Sort(degrees)
	s.MinDegree, s.MaxDegree = int(degrees[0]), int(degrees[n-1])
	s.MedianDegree, s.MeanDegree = stat.Mean(degrees[(n-1)/2:n/2+1], nil), stat.Mean(degrees, nil)
	s.Density = s.MeanDegree / float64(max(1, n-1))
	return s
}

func same(a, b gravlink.Summary) bool {
	values := func(s gravlink.Summary) []float64 {
		return []float64{
			float64(s.Components), float64(s.LargestComponent), float64(s.MinDegree), float64(s.MaxDegree),
			s.MedianDegree, s.MeanDegree, s.Density, float64(s.Triangles), s.Clustering, s.Transitivity,
		}
	}
	return slices.EqualFunc(values(a), values(b), graphtest.Close)
}

func TestSummaryAgainstNaive(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		m := graphtest.Draw(r, 30)
		if got, err := gravlink.Summarize(t.Context(), m.Graph()); err != nil || !same(got, naiveSummary(m)) {
			r.Fatalf("got %+v, %v; want %+v", got, err, naiveSummary(m))
		}
	})
}

// Every triangle of a wheel meets at the hub, whichever worker finds it.
func TestSummaryWheelOnSeveralWorkers(t *testing.T) {
	const rim = 100_000
	var b gravlink.Builder
	for u := range int64(rim) {
		b.AddLink(u, rim)
		b.AddLink(u, (u+1)%rim)
	}
	got, err := gravlink.Summarize(t.Context(), graphtest.Must(b.Graph()), gravlink.Workers(4))
	clustering := (rim*2.0/3 + 2.0/(rim-1)) / (rim + 1)
	if err != nil || got.Triangles != rim || !graphtest.Close(got.Clustering, clustering) {
		t.Errorf("got %+v, %v; want clustering %v", got, err, clustering)
	}
}

func TestSummaryCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := gravlink.Summarize(ctx, graphtest.Karate()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
