package summary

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
	"github.com/gravlink/gravlink/internal/par"
)

func naive(m graphtest.Matrix) (s Summary) {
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

func same(a, b Summary) bool {
	values := func(s Summary) []float64 {
		return []float64{
			float64(s.Components), float64(s.LargestComponent), float64(s.MinDegree), float64(s.MaxDegree),
			s.MedianDegree, s.MeanDegree, s.Density, float64(s.Triangles), s.Clustering, s.Transitivity,
		}
	}
	return slices.EqualFunc(values(a), values(b), graphtest.Close)
}

func TestAgainstNaive(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		m := graphtest.Draw(r, 30)
		if got, err := Of(t.Context(), m.Graph(), par.Job{}); err != nil || !same(got, naive(m)) {
			r.Fatalf("got %+v, %v; want %+v", got, err, naive(m))
		}
	})
}

// Every triangle of a wheel meets at the hub, whichever worker finds it.
func TestWheelOnSeveralWorkers(t *testing.T) {
	const rim = 100_000
	var b gravlink.Builder
	for u := range int64(rim) {
		b.AddLink(u, rim)
		b.AddLink(u, (u+1)%rim)
	}
	got, err := Of(t.Context(), graphtest.Must(b.Graph()), par.Job{Workers: 4})
	clustering := (rim*2.0/3 + 2.0/(rim-1)) / (rim + 1)
	if err != nil || got.Triangles != rim || !graphtest.Close(got.Clustering, clustering) {
		t.Errorf("got %+v, %v; want clustering %v", got, err, clustering)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Of(ctx, graphtest.Karate(), par.Job{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
