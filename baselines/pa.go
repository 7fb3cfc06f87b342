package baselines

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/kernel"
)

// PA returns preferential attachment, d(u)·d(v). It knows nothing but degrees,
// which makes it the yardstick for the other indices.
func PA(g graph.Graph) *Index {
	return newIndex(g, func(g *kernel.Graph) method { return &pa{g: g, order: g.ByDegree()} })
}

type pa struct {
	kernel.FromSmaller
	g     *kernel.Graph
	order []int32
}

func (m *pa) NewWorker() kernel.Worker { return m }

func (m *pa) Parts(_ context.Context, u, v int32) ([]int32, []float64, error) {
	others := slices.DeleteFunc(slices.Clone(m.g.Neighbours(u)), func(z int32) bool { return z == v })
	return others, slices.Repeat([]float64{1}, len(others)), nil
}

func (m *pa) Score(_ context.Context, u int32, vs []int32, out []float64) error {
	for i, v := range vs {
		du, dv := float64(m.g.Degree(u)), float64(m.g.Degree(v))
		if m.g.Linked(u, v) {
			du, dv = du-1, dv-1
		}
		out[i] = du * dv
	}
	return nil
}

// Suggest meets the partners of u in the order of the list itself, so the first
// one that is refused ends the search.
func (m *pa) Suggest(_ context.Context, u, after int32, top *kernel.Top) error {
	for _, v := range m.order {
		score := float64(m.g.Degree(u)) * float64(m.g.Degree(v))
		if score == 0 || !top.Admits(score, u, max(v, after)) {
			break
		}
		if v > after && v != u && !m.g.Linked(u, v) {
			top.Offer(score, u, v)
		}
	}
	return nil
}
