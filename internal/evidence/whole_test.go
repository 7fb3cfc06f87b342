package evidence

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestModulesComeCloseToGonum(t *testing.T) {
	g := graphtest.LesMiserables()
	partition := make([][]graph.Node, g.NumNodes())
	for u, module := range modules((*csr.Network)(g).Skeleton(), 1, rand.New(rand.NewPCG(1, 1))) {
		partition[module] = append(partition[module], simple.Node(u))
	}
	got, want := community.Q(g, partition, 1), community.Q(g, community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities(), 1)
	if got < want-0.02 {
		t.Errorf("modularity is %.3f, and gonum reaches %.3f", got, want)
	}
}

// A complete bipartite graph has rank 2, with one negative eigenvalue.
func TestSpectrumReconstructsALowRankGraph(t *testing.T) {
	m := graphtest.NewMatrix(30)
	for u, v := range m.Pairs() {
		m.Set(u, v, u < 10 && v >= 10)
	}
	s := newSpectrum((*csr.Network)(m.Graph()).Skeleton(), rand.New(rand.NewPCG(1, 1)))
	for u, v := range m.Pairs() {
		var got float32
		for i, value := range s.values {
			got += value * s.vectors[u][i] * s.vectors[v][i]
		}
		if (math.Abs(float64(got)-1) < 1e-4) != m[u][v] || (math.Abs(float64(got)) < 1e-4) == m[u][v] {
			t.Fatalf("pair %d–%d comes out as %v", u, v, got)
		}
	}
}

// In a graph this small nothing is pruned.
func TestWalksMatchPlainPowers(t *testing.T) {
	m := graphtest.NewMatrix(6, [2]int{0, 1}, [2]int{1, 2}, [2]int{2, 3}, [2]int{3, 4}, [2]int{4, 5}, [2]int{1, 3}, [2]int{0, 4})
	chance := func(from, to, steps int) float64 {
		p := make([]float64, len(m))
		for p[from] = 1; steps > 0; steps-- {
			next := make([]float64, len(m))
			for a := range m {
				for _, b := range m.Neighbours(a) {
					next[b] += p[a] / m.Degree(a)
				}
			}
			p = next
		}
		return p[to]
	}
	row := describe((*csr.Network)(m.Graph()).Skeleton(), csr.Pair{U: 1, V: 5})
	for i, steps := range []int{3, 4, 5, 6} {
		if want := 14 * m.Degree(1) * chance(1, 5, steps); !near(row[Walk+i], float32(want)) {
			t.Errorf("walks of %d steps give %v, want %v", steps, row[Walk+i], want)
		}
	}
}
