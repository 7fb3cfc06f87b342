package rank

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// entry is a pair, source first, and its place in a batch.
type entry struct {
	csr.Pair
	Index int
}

// groupBy gathers n pairs by source. Long groups are cut, so that workers can
// share a hub.
func groupBy(n int, pair func(i int) csr.Pair) [][]entry {
	const longest = 8192
	entries := make([]entry, n)
	for i := range entries {
		entries[i] = entry{pair(i), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.U, b.U) })
	var groups [][]entry
	for lo, hi := 0, 1; hi <= n; hi++ {
		if hi == n || entries[hi].U != entries[lo].U || hi-lo == longest {
			groups, lo = append(groups, entries[lo:hi]), hi
		}
	}
	return groups
}
