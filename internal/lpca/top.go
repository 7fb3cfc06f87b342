package lpca

// The exact top list over all distances, in two passes. The first ranks the
// pairs two hops apart and notes each node's strongest piece. A farther pair
// scores no more than its weakest piece, so the second pass follows chains only
// from the few nodes with a piece that would itself make the list. Both go in
// node order and stop once the list is a tie at 1 that later nodes would lose.

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/kernel"
)

// strongest holds the bits of each node's largest piece; for numbers that are
// not negative, bits and values have the same order.
type strongest []atomic.Uint64

func (s strongest) raise(u int32, piece float64) {
	for bits := math.Float64bits(piece); ; {
		if old := s[u].Load(); old >= bits || s[u].CompareAndSwap(old, bits) {
			return
		}
	}
}

// TopMissing implements kernel.Searcher.
func (m *Method) TopMissing(ctx context.Context, job kernel.Job, k int) ([]kernel.Link, error) {
	n, owned := m.Nodes(), job.Owned(m.Graph)
	board, pieces := kernel.NewBoard(k), make(strongest, n)
	err := kernel.Scan(ctx, job.Step(0, 0.9), &m.workers, n, board, func(w *worker, u int32, top *kernel.Top) error {
		if owned.Has(u) && top.Need(u) <= 1 && m.Degree(u) < n-1 {
			// A shard cannot count on smaller nodes to note the pieces they share with u.
			w.near(u, owned != nil, top, pieces)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = kernel.Scan(ctx, job.Step(0.9, 1), &m.workers, n, board, func(w *worker, u int32, top *kernel.Top) error {
		if !owned.Has(u) || math.Float64frombits(pieces[u].Load()) < top.Need(u) {
			return nil
		}
		return w.suggest(ctx, u, u, 3, top)
	})
	return board.Sorted(), err
}

func (w *worker) near(u int32, lookBack bool, top *kernel.Top, pieces strongest) {
	after := u
	if lookBack {
		after = -1
	}
	reached := w.sums.Spread(w.Neighbours(u), after)
	w.sums.Take(u)
	from, community, floor := w.ends[u], w.community[u], top.Floor()
	for _, v := range w.Above(u, after) {
		piece := Piece(from, w.ends[v], w.sums.Take(v), 1)
		if piece >= floor && w.community[v] == community {
			pieces.raise(u, piece)
			pieces.raise(v, piece)
		}
	}
	for _, v := range reached {
		common := w.sums.Take(v)
		piece := Piece(from, w.ends[v], common, 2)
		if piece >= floor && common > 0 && w.community[v] == community {
			pieces.raise(u, piece)
			pieces.raise(v, piece)
			if v > u {
				top.Offer(piece, u, v)
				floor = top.Floor()
			}
		}
	}
}
