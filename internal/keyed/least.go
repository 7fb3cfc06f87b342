package keyed

import (
	"cmp"
	"slices"
)

// Least returns the count nodes whose keys hash lowest, in that order. Taking a
// node out of the list moves the others up and changes nothing else.
func (h Hash) Least(nodes []int32, count int, key func(int32) uint64) []int32 {
	type item struct {
		hash Hash
		node int32
	}
	items, bar := make([]item, 0, min(len(nodes), 4*count)), ^Hash(0)
	trim := func() {
		slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.hash, b.hash) })
		items = items[:min(len(items), count)]
	}
	for _, u := range nodes {
		if hash := h.With(key(u)); hash <= bar {
			if items = append(items, item{hash, u}); len(items) == 4*count {
				trim()
				bar = items[count-1].hash
			}
		}
	}
	trim()
	least := make([]int32, len(items))
	for i, it := range items {
		least[i] = it.node
	}
	return least
}
