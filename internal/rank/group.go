package rank

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// Entry is a pair, source first, and its place in a batch.
type Entry struct {
	csr.Pair
	Index int
}

// GroupBy gathers n pairs by source. Long groups are cut, so that workers can
// share a hub.
func GroupBy(n int, pair func(i int) csr.Pair) [][]Entry {
	const longest = 8192
	entries := make([]Entry, n)
	for i := range entries {
		entries[i] = Entry{pair(i), i}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.U, b.U) })
	var groups [][]Entry
	for lo, hi := 0, 1; hi <= n; hi++ {
		if hi == n || entries[hi].U != entries[lo].U || hi-lo == longest {
			groups, lo = append(groups, entries[lo:hi]), hi
		}
	}
	return groups
}
