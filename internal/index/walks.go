package index

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// MaxLength bounds a walk, which keeps every count of walks finite.
const MaxLength = 32

// Weighting gives the weight that node z has inside a walk, once its link to
// without is gone. without is negative for the whole graph.
type Weighting func(z, without int32) float64

// WalkSums describes one pair, on the graph without its link if it has one.
type WalkSums struct {
	U, V   int32
	Linked bool
	By     [][MaxLength + 1]float64 // by weighting, then by length
}

// Walks is a kernel built from bounded walks. Scores have twelve digits.
type Walks struct {
	rank.FromSmaller
	g          *csr.Graph
	length     int
	weightings []Weighting
	inner      [][]float64
	combine    func(*WalkSums) float64
	closed     []atomic.Pointer[[]float64] // by node; filled as links are scored
}

// NewWalks returns the kernel that applies combine to the walks of up to length
// steps, at least 2, under each weighting. combine is symmetric in the two nodes, and linear
// in the sums of the last weighting.
func NewWalks(g *csr.Graph, length int, combine func(*WalkSums) float64, weightings ...Weighting) *Walks {
	m := &Walks{g: g, length: length, weightings: weightings, combine: combine}
	m.closed = make([]atomic.Pointer[[]float64], g.Nodes())
	for _, weight := range weightings {
		m.inner = append(m.inner, csr.PerNode(g, par.Job{}, func(z int32) float64 { return weight(z, -1) }))
	}
	return m
}

// NewWorker implements rank.Kernel.
func (m *Walks) NewWorker() rank.Worker {
	w := &walkWorker{Walks: m, rounder: rounder{precision: twelveDigits}, seen: make([]bool, m.g.Nodes())}
	w.sums.By = make([][MaxLength + 1]float64, len(m.inner))
	for _, inner := range m.inner {
		w.walkers = append(w.walkers, newWalker(m.g, inner, m.length))
		w.returners = append(w.returners, newWalker(m.g, inner, m.length))
	}
	return w
}

// Parts returns the neighbours of u, each weighted by the walks to v that start with it.
func (m *Walks) Parts(ctx context.Context, u, v int32) ([]int32, []float64, error) {
	g, sums := m.g, WalkSums{U: u, V: v, Linked: m.g.Linked(u, v), By: make([][MaxLength + 1]float64, len(m.inner))}
	if sums.Linked {
		g = g.Without(u, v)
	}
	var fromV *walker
	for i, weight := range m.weightings {
		fromV = newWalker(g, slices.Clone(m.inner[i]), m.length)
		if sums.Linked {
			fromV.inner[u], fromV.inner[v] = weight(u, v), weight(v, u)
		}
		fromV.walk(v, m.length)
		for l := 2; l <= m.length; l++ {
			sums.By[i][l] = fromV.steps[l].value[u]
		}
	}
	weights := make([]float64, g.Degree(u))
	for i, a := range g.Neighbours(u) {
		for l := 2; l <= m.length; l++ {
			sums.By[len(sums.By)-1][l] = fromV.inner[a] * fromV.steps[l-1].value[a]
		}
		weights[i] = m.combine(&sums)
	}
	return g.Neighbours(u), weights, ctx.Err()
}

type walkWorker struct {
	*Walks
	rounder
	walkers   []*walker // by weighting
	returners []*walker // the same, for closed walks
	sums      WalkSums
	seen      []bool
	reached   []int32
}

func (w *walkWorker) walk(ctx context.Context, u int32, length int) error {
	for _, walker := range w.walkers {
		for l := 1; l <= length; l++ {
			if walker.walk(u, l); walker.steps[l].full && ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	return nil
}

func (w *walkWorker) Score(ctx context.Context, u int32, vs []int32, out []float64) error {
	if err := w.walk(ctx, u, w.length-1); err != nil {
		return err
	}
	for i, v := range vs {
		w.sums.U, w.sums.V, w.sums.Linked = u, v, w.g.Linked(u, v)
		for by, walker := range w.walkers {
			sums := &w.sums.By[by]
			for l := 1; l < w.length; l++ {
				sums[l] = walker.steps[l].value[v]
			}
			sums[w.length] = walker.pull(w.length, v)
			if w.sums.Linked {
				closed := [2][]float64{w.closedWalks(u)[by*w.length:], w.closedWalks(v)[by*w.length:]}
				weight := w.weightings[by]
				dropLink(sums[:w.length+1], closed, [2]float64{walker.inner[u], walker.inner[v]},
					[2]float64{weight(u, v), weight(v, u)})
			}
		}
		if out[i] = w.round(w.combine(&w.sums)); w.sums.Linked && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// closedWalks returns, for each weighting in turn, the sums of lengths 0 to length−1.
func (w *walkWorker) closedWalks(u int32) []float64 {
	if known := w.closed[u].Load(); known != nil {
		return *known
	}
	sums := make([]float64, 0, len(w.returners)*w.length)
	for _, walker := range w.returners {
		walker.walk(u, w.length/2)
		for l := range w.length {
			sums = append(sums, walker.closed(l))
		}
	}
	w.closed[u].Store(&sums)
	return sums
}

func (w *walkWorker) Suggest(ctx context.Context, u, after int32, top *rank.Top) error {
	if err := w.walk(ctx, u, w.length); err != nil {
		return err
	}
	w.sums.U, w.sums.Linked = u, false
	for _, v := range w.unlinkedEnds(u, after) {
		w.sums.V = v
		for by, walker := range w.walkers {
			for l := 1; l <= w.length; l++ {
				w.sums.By[by][l] = walker.steps[l].value[v]
			}
		}
		if score := w.combine(&w.sums); score*(1+1e-9) >= top.Floor() {
			w.offer(score, u, v, top)
		}
	}
	return w.resolve(ctx, w, top)
}

// unlinkedEnds lists once each node that the walks reach, beyond u's neighbours.
func (w *walkWorker) unlinkedEnds(u, after int32) []int32 {
	steps := w.walkers[0].steps
	w.reached = w.reached[:0]
	for l := w.length; l >= 2; l-- {
		steps[l].each(func(v int32) {
			if v > after && v != u && !w.seen[v] && steps[1].value[v] == 0 {
				w.seen[v], w.reached = true, append(w.reached, v)
			}
		})
		if steps[l].full {
			break
		}
	}
	for _, v := range w.reached {
		w.seen[v] = false
	}
	return w.reached
}
