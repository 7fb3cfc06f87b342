package lpca

// The exact top list over all distances, in two passes. The first ranks the
// pairs two hops apart and notes each node's strongest pieces. A farther pair
// scores no more than its weakest piece, so the second pass follows chains only
// through the few nodes with a piece that would itself make the list. Both go in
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

// of returns a bound on the pieces of u that reach the floor. Nil knows nothing.
func (s strongest) of(u int32) float64 {
	if s == nil {
		return 1
	}
	return math.Float64frombits(s[u].Load())
}

// limits are the strongest pieces of each kind.
type limits struct{ link, twoHops strongest }

// TopMissing implements kernel.Searcher.
func (m *Method) TopMissing(ctx context.Context, job kernel.Job, k int) ([]kernel.Link, error) {
	n, owned := m.Nodes(), job.Owned(m.Graph)
	board, pieces := kernel.NewBoard(k), limits{make(strongest, n), make(strongest, n)}
	scanned := func(u int32, top *kernel.Top) bool { return owned.Has(u) && top.Need(u) <= 1 }
	err := kernel.Scan(ctx, job.Step(0, 0.9), &m.workers, n, board, func(w *worker, u int32, top *kernel.Top) error {
		if scanned(u, top) && m.Degree(u) < n-1 {
			// A shard cannot count on smaller nodes to note the pieces they share with u.
			w.near(u, owned != nil, top, pieces)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for u, top := int32(0), board.Draft(); int(u) < n; u++ {
		if !scanned(u, top) {
			pieces.link.raise(u, 1)
			pieces.twoHops.raise(u, 1)
		}
	}
	err = kernel.Scan(ctx, job.Step(0.9, 1), &m.workers, n, board, func(w *worker, u int32, top *kernel.Top) error {
		if !scanned(u, top) || m.farBound(u, pieces) < top.Need(u) {
			return nil
		}
		return w.suggest(ctx, u, u, 3, pieces, top)
	})
	return board.Sorted(), err
}

// farBound bounds the chains that start with two hops, and those that start with a link.
func (m *Method) farBound(u int32, pieces limits) float64 {
	next := 0.0
	for _, a := range m.Neighbours(u) {
		next = max(next, pieces.twoHops.of(a))
	}
	return max(pieces.twoHops.of(u), pieces.link.of(u)*next)
}

func (w *worker) near(u int32, lookBack bool, top *kernel.Top, pieces limits) {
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
			pieces.link.raise(u, piece)
			pieces.link.raise(v, piece)
		}
	}
	for _, v := range reached {
		common := w.sums.Take(v)
		piece := Piece(from, w.ends[v], common, 2)
		if piece >= floor && common > 0 && w.community[v] == community {
			pieces.twoHops.raise(u, piece)
			pieces.twoHops.raise(v, piece)
			if v > u {
				top.Offer(piece, u, v)
				floor = top.Floor()
			}
		}
	}
}
