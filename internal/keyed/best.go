package keyed

import (
	"cmp"
	"slices"
)

// Best returns the nodes with the highest values, best first. Ties go by key, so that places do not matter.
func Best(nodes []int32, count int, key func(int32) uint64, value func(int32) float32) []int32 {
	type valued struct {
		value float32
		node  int32
	}
	order := func(a, b valued) int {
		if a.value != b.value {
			return cmp.Compare(b.value, a.value)
		}
		return cmp.Compare(key(a.node), key(b.node))
	}
	var kept []valued
	cut := false
	for _, u := range nodes {
		if v := (valued{value(u), u}); !cut || order(v, kept[count-1]) < 0 {
			if kept = append(kept, v); len(kept)/2 == count {
				slices.SortFunc(kept, order)
				kept, cut = kept[:count], true
			}
		}
	}
	slices.SortFunc(kept, order)
	best := make([]int32, min(count, len(kept)))
	for i := range best {
		best[i] = kept[i].node
	}
	return best
}
