package ensemble

// An estimate of the L3 index at a fixed cost for each source. Each hop reads
// the lists of only those nodes that carry the most weight for each link read,
// until a budget is spent. On a small graph that is nearly all of them.

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

type beam struct {
	g       *csr.Graph
	weight  []float64
	sources []int32 // the nodes of highest degree
	budget  int     // links read in one hop
	workers par.Pool[*beamWorker]
}

func newBeam(g *csr.Graph, byDegree []int32) *beam {
	const total, least, most = 20_000_000, 2000, 50_000
	b := &beam{g: g, budget: min(max(total/max(g.Nodes(), 1), least), most)}
	b.sources = byDegree[:min(len(byDegree), max(total/least, g.Nodes()/32))]
	b.weight = csr.PerNode(g, par.Job{}, func(u int32) float64 { return formula.L3(float64(g.Degree(u))) })
	b.workers.New = func() *beamWorker {
		w := &beamWorker{beam: b, carried: csr.Make[float64](g.Nodes())}
		w.sums = index.NewSums(g, w.carried)
		return w
	}
	return b
}

func (b *beam) TopFor(ctx context.Context, space pairs.Space, u int32, k int) ([]rank.Link, error) {
	top, w := rank.NewTopFor(space, u, k), b.workers.Get()
	defer b.workers.Put(w)
	w.search(u, false, top)
	return top.Sorted(), ctx.Err()
}

// TopMissing scores a pair from its end of higher degree.
func (b *beam) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	board := rank.NewSharedTop(space, k)
	err := rank.Scan(ctx, job, &b.workers, len(b.sources), board, func(w *beamWorker, i int32, top *rank.Top) error {
		w.search(b.sources[i], true, top)
		return nil
	})
	return board.Sorted(), err
}

type beamWorker struct {
	*beam
	sums    *index.Sums
	carried []float64
	via     []int32
}

func (w *beamWorker) search(u int32, lighterOnly bool, top *rank.Top) {
	neighbours := w.g.Neighbours(u)
	for _, a := range neighbours {
		w.carried[a] = w.weight[a]
	}
	second := w.sums.Spread(w.choose(neighbours), -1)
	w.sums.Take(u)
	for _, b := range second {
		w.carried[b] = w.sums.Take(b) * w.weight[b]
	}
	third := w.sums.Spread(w.choose(second), -1)
	w.sums.Take(u)
	for _, a := range neighbours {
		w.sums.Take(a)
	}
	for _, v := range third {
		if score := w.sums.Take(v); score >= top.Floor() && (!lighterOnly || w.g.Heavier(u, v)) {
			top.Offer(score, u, v)
		}
	}
}

// choose sorts nodes into classes by weight, and takes whole classes and then a
// part of one.
func (w *beamWorker) choose(nodes []int32) []int32 {
	var volumes [256]int
	class := func(z int32) int { // quarter doublings, heaviest first
		return min(max(int(1023+16)<<2-int(math.Float64bits(w.carried[z]*w.weight[z])>>50), 0), len(volumes)-1)
	}
	for _, z := range nodes {
		volumes[class(z)] += w.g.Degree(z)
	}
	last, left := 0, w.budget
	for ; last < len(volumes)-1 && volumes[last] <= left; last++ {
		left -= volumes[last]
	}
	w.via = w.via[:0]
	for _, z := range nodes {
		if c := class(z); c < last {
			w.via = append(w.via, z)
		} else if c == last && w.g.Degree(z) <= left {
			w.via, left = append(w.via, z), left-w.g.Degree(z)
		}
	}
	return w.via
}
