package evidence

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// SortByKey puts nodes in a random order that does not depend on their positions.
// Keys are uniform, so a bucket sort takes linear time.
func (s *Source) SortByKey(nodes []int32) {
	shift := 64 - bits.Len(uint(len(nodes)/2))
	ends := make([]int32, 1<<(64-shift))
	for _, u := range nodes {
		ends[s.keys[u]>>shift]++
	}
	csr.Offsets(ends)
	type keyed struct {
		key  uint64
		node int32
	}
	buckets := make([]keyed, len(nodes))
	for _, u := range nodes {
		end := &ends[s.keys[u]>>shift]
		buckets[*end] = keyed{s.keys[u], u}
		*end++
	}
	first := int32(0)
	for _, end := range ends {
		if end-first > 1 {
			slices.SortFunc(buckets[first:end], func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
		}
		first = end
	}
	for i, k := range buckets {
		nodes[i] = k.node
	}
}
