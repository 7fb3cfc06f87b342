package search

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

type candidate struct {
	estimate float32
	csr.Pair
}

func (a candidate) before(b candidate) bool {
	if a.estimate != b.estimate {
		return a.estimate > b.estimate
	}
	return a.U < b.U || a.U == b.U && a.V < b.V
}

// shortlist keeps the best of the candidates that it wants. It gathers twice as
// many and then drops half, which is cheaper than a heap.
type shortlist struct {
	size   int
	wants  func(u, v int32) bool
	items  []candidate
	cutoff candidate // only those before it can enter
}

func newShortlist(size int, wants func(u, v int32) bool) *shortlist {
	return &shortlist{size: size, wants: wants, cutoff: candidate{estimate: -math.MaxFloat32}}
}

func (l *shortlist) offer(estimate float32, u, v int32) {
	c := candidate{estimate, csr.Pair{U: u, V: v}}
	if c.before(l.cutoff) && l.wants(u, v) {
		l.items = append(l.items, c)
		if len(l.items)/2 >= l.size {
			l.trim()
		}
	}
}

func (l *shortlist) trim() {
	if len(l.items) >= l.size {
		putFirst(l.items, l.size)
		l.items, l.cutoff = l.items[:l.size], l.items[l.size-1]
	}
}

// take removes the best n candidates and returns them in order.
func (l *shortlist) take(n int) []candidate {
	n = min(n, len(l.items))
	putFirst(l.items, n)
	best := l.items[:n]
	l.items = l.items[n:]
	slices.SortFunc(best, func(a, b candidate) int { return csr.One(b.before(a)) - csr.One(a.before(b)) })
	return best
}

// putFirst moves the best n items to the front, the last of them to n−1, by quickselect.
func putFirst(items []candidate, n int) {
	state := uint64(len(items))
	for lo, hi := 0, len(items)-1; lo < hi && n > 0; {
		state = state*6364136223846793005 + 1442695040888963407
		pivot, i, j := items[lo+int(state>>33)%(hi-lo+1)], lo, hi
		for i <= j {
			for items[i].before(pivot) {
				i++
			}
			for pivot.before(items[j]) {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case n-1 <= j:
			hi = j
		case n-1 >= i:
			lo = i
		default:
			return
		}
	}
}
