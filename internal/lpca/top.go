package lpca

// The exact top list over all distances, in two passes. The first ranks the
// pairs two hops apart and notes each node's strongest such piece. A farther
// pair scores no more than its weakest piece, so the second pass follows chains
// only through the few nodes with a piece that would itself make the list.

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// strongest holds the bits of each node's largest two-hop piece; for numbers that are
// not negative, bits and values have the same order.
type strongest []atomic.Uint64

func (s strongest) raise(u int32, piece float64) {
	for bits := math.Float64bits(piece); ; {
		if old := s[u].Load(); old >= bits || s[u].CompareAndSwap(old, bits) {
			return
		}
	}
}

// offer passes a two-hop pair on to top, and notes its piece.
func (s strongest) offer(piece float64, u, v int32, top *rank.Top) {
	s.raise(u, piece)
	s.raise(v, piece)
	top.Offer(piece, u, v)
}

// of returns a bound on the pieces of u that reach the floor. Nil knows nothing.
func (s strongest) of(u int32) float64 {
	if s == nil {
		return 1
	}
	return math.Float64frombits(s[u].Load())
}

// Prune implements rank.Pruner. A shard follows the chains whose first
// two-hop piece is its own, so a far pair can be in the lists of two shards.
func (m *Kernel) Prune(ctx context.Context, job par.Job, best *rank.SharedTop) error {
	n, shard, near := m.Nodes(), rank.ShardOf(job, m.Graph), (*worker).nearLater
	if m.skipHubs {
		near = (*worker).nearHeavier
	}
	pieces := make(strongest, n)
	err := rank.Scan(ctx, job.Step(0, 0.8), &m.workers, n, best, func(w *worker, u int32, top *rank.Top) error {
		if shard.Has(u) && m.Degree(u) < n-1 {
			near(w, u, top, pieces)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for u, top := int32(n-1), best.Draft(); u >= 0 && top.Need(u) > 1; u-- {
		pieces.raise(u, 1) // their pairs with each other were not looked at
	}
	limits := pieces
	if shard != nil {
		limits = nil // later pieces may be another shard's
	}
	return rank.Scan(ctx, job.Step(0.8, 1), &m.workers, n, best, func(w *worker, u int32, top *rank.Top) error {
		if need := top.Need(u); need > 1 || !m.startsChain(u, pieces, need) {
			return nil
		}
		return w.suggest(ctx, u, u, 3, limits, top)
	})
}

// startsChain reports whether u has a two-hop piece of at least need, at once or after a link.
func (m *Kernel) startsChain(u int32, pieces strongest, need float64) bool {
	return pieces.of(u) >= need || slices.ContainsFunc(m.Neighbours(u), func(a int32) bool {
		next := pieces.of(a)
		return next >= need && m.linkBound(u, a)*next >= need &&
			Piece(m.ends[u], m.ends[a], m.Common(u, a), 1)*next >= need
	})
}

// linkBound is the piece of a link if its ends shared all the mass they can.
func (m *Kernel) linkBound(u, v int32) float64 {
	if m.community[u] != m.community[v] {
		return 0
	}
	from, to := m.ends[u], m.ends[v]
	return Piece(from, to, min(from.Mass-to.Degree, to.Mass-from.Degree), 1)
}
