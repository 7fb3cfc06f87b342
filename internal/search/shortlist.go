package search

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// shortlist keeps the best of the candidates that it wants. It gathers twice as
// many and then drops half, which is cheaper than a heap.
type shortlist struct {
	size   int
	wants  func(u, v int32) bool
	items  []rank.Link
	cutoff rank.Link // only those before it can enter
}

func newShortlist(size int, wants func(u, v int32) bool) *shortlist {
	return &shortlist{size: size, wants: wants, cutoff: rank.Link{Score: math.Inf(-1)}}
}

// forAll returns l as the list of every kind.
func (l *shortlist) forAll() [kinds]*shortlist { return [kinds]*shortlist{l, l, l} }

// admits is a quick test before an offer.
func (l *shortlist) admits(estimate float32) bool { return float64(estimate) >= l.cutoff.Score }

func (l *shortlist) offer(estimate float32, u, v int32) {
	c := rank.Link{Score: float64(estimate), Pair: csr.Pair{U: u, V: v}}
	if c.Before(l.cutoff) && l.wants(u, v) {
		l.items = append(l.items, c)
		if len(l.items)/2 >= l.size {
			l.trim()
		}
	}
}

func (l *shortlist) trim() {
	if len(l.items) >= l.size {
		rank.PutFirst(l.items, l.size)
		l.items, l.cutoff = l.items[:l.size], l.items[l.size-1]
	}
}

// take removes the best n candidates and returns them in order.
func (l *shortlist) take(n int) []rank.Link {
	n = min(n, len(l.items))
	rank.PutFirst(l.items, n)
	best := l.items[:n]
	l.items = l.items[n:]
	slices.SortFunc(best, rank.Compare)
	return best
}
