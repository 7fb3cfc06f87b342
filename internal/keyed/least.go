package keyed

import (
	"cmp"
	"math"
	"slices"
)

// Least returns the count nodes whose keys hash lowest, in that order. Taking a
// node out of the list moves the others up and changes nothing else.
func (h Hash) Least(nodes []int32, count int, key func(int32) uint64) []int32 {
	return lowest(nodes, count, key, func(u int32) uint64 { return uint64(h.With(key(u))) })
}

// Best returns the nodes with the highest values, best first. Ties go by key, so that places do not matter.
// No value is negative, so their bits are in the same order.
func Best(nodes []int32, count int, key func(int32) uint64, value func(int32) float32) []int32 {
	return lowest(nodes, count, key, func(u int32) uint64 { return uint64(^math.Float32bits(value(u))) })
}

// lowest returns the first count nodes by rank, and then by key. It trims its list now and then, in place of a heap.
func lowest(nodes []int32, count int, key, rank func(int32) uint64) []int32 {
	type item struct {
		rank uint64
		node int32
	}
	order := func(a, b item) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Compare(key(a.node), key(b.node))
	}
	items, isTrimmed := make([]item, 0, min(len(nodes), 2*count)), false
	for _, u := range nodes {
		if it := (item{rank(u), u}); !isTrimmed || order(it, items[count-1]) < 0 {
			items = append(items, it)
		}
		if len(items) == 2*count {
			slices.SortFunc(items, order)
			items, isTrimmed = items[:count], true
		}
	}
	slices.SortFunc(items, order)
	first := make([]int32, min(count, len(items)))
	for i := range first {
		first[i] = items[i].node
	}
	return first
}
