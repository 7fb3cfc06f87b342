package baselines

// CRA needs the links among the common neighbours, which is too dear for every
// pair. A common neighbour z has no more of them than the triangles on u–z, so
// a two-hop sum with that weight bounds the score, and few pairs get past it.

import (
	"context"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/rank"
)

// CRA returns resource allocation weighted by the links among the common
// neighbours: Σ |Γ(z) ∩ C| / d(z) over z in C, where Γ(z) is the neighbours of z.
func CRA(g graph.Graph) *Index {
	return ofCommonNeighbours(g, func(g *csr.Graph) splitter {
		return &cra{rank.FromHeavier{Graph: g}, index.NewCount(g, nil)}
	})
}

type cra struct {
	rank.FromHeavier
	count *index.TwoHop
}

func (m *cra) NewWorker() rank.Worker { return m.newWorker() }

func (m *cra) newWorker() *craWorker {
	w := &craWorker{cra: m, counts: m.count.NewSums(), most: make([]float64, m.Nodes()),
		nextTo: make([]int32, m.Nodes()), inner: index.NewSubgraph(m.Graph)}
	w.bounds = index.NewSums(m.Graph, w.most)
	return w
}

func (m *cra) Parts(_ context.Context, u, v int32) ([]int32, []float64, error) {
	w := m.newWorker()
	w.common = m.AppendCommon(nil, u, v)
	return w.common, w.terms(), nil
}

type craWorker struct {
	*cra
	counts, bounds *index.Sums
	inner          *index.Subgraph
	most           []float64 // what each neighbour of the source can add
	nextTo         []int32   // the last source that a node neighboured, plus one
	common         []int32
	values         []float64
}

// terms returns the term of each node in w.common.
func (w *craWorker) terms() []float64 {
	w.values = csr.Resize(w.values, len(w.common))
	w.inner.Degrees(w.common, w.values)
	for i, z := range w.common {
		w.values[i] /= float64(w.Degree(z))
	}
	return w.values
}

// score adds in order: a vector sum would depend on where the slice is aligned.
func (w *craWorker) score() (sum float64) {
	for _, term := range w.terms() {
		sum += term
	}
	return sum
}

func (w *craWorker) Score(ctx context.Context, u int32, vs []int32, out []float64) error {
	for i, v := range vs {
		w.common = w.AppendCommon(w.common[:0], u, v)
		if out[i] = w.score(); len(w.common) > 64 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// findCommon sets common for the source u, whose neighbours are marked.
func (w *craWorker) findCommon(u, v int32) {
	if csr.SearchPays(w.Degree(u), w.Degree(v)) {
		w.common = w.AppendCommon(w.common[:0], u, v)
		return
	}
	common, count := csr.Resize(w.common, w.Degree(v)), 0
	for _, z := range w.Neighbours(v) {
		common[count] = z
		count += csr.One(w.nextTo[z] == u+1)
	}
	w.common = common[:count]
}

func (w *craWorker) Suggest(ctx context.Context, u, after int32, top *rank.Top) error {
	const rounding = 1 + 1e-9
	neighbours := w.Neighbours(u)
	w.values = csr.Resize(w.values, len(neighbours))
	w.counts.Between(u, neighbours, w.values)
	for i, z := range neighbours {
		w.most[z], w.nextTo[z] = w.values[i]/float64(w.Degree(z)), u+1
	}
	for _, v := range w.bounds.Unlinked(u, after) {
		if w.bounds.Take(v)*rounding < top.Floor() {
			continue
		}
		w.findCommon(u, v)
		most := 0.0
		for _, z := range w.common {
			most += min(w.most[z], float64(len(w.common)-1)/float64(w.Degree(z)))
		}
		if most*rounding < top.Floor() {
			continue
		}
		if score := w.score(); score > 0 {
			top.Offer(score, u, v)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
