package search

import "math"

// classes is some nodes by the level of their degree, each level in random order.
type classes [levels][]int32

// classify sorts the chosen nodes by their degree as the first end of a pair, 0, or the second, 1.
func (s *Searcher) classify(end int32, chosen func(u int32) bool) *classes {
	c := new(classes)
	for u := range int32(s.source.Network().Skeleton().Nodes()) {
		if chosen(u) {
			level := s.levelOf(u, end)
			c[level] = append(c[level], u)
		}
	}
	for _, nodes := range c {
		s.source.SortByKey(nodes)
	}
	return c
}

func (s *Searcher) levelOf(u, end int32) uint8 {
	planes := s.source.Planes()
	plane := planes[len(planes)-1]
	return degreeLevel(float32(plane.Graph.Degree(u + end*plane.Shift)))
}

// heads is the start of each class of targets. A node's list seldom reads further, so
// the first one on a large network need not wait for all its nodes to be sorted.
type heads struct {
	*classes
	sizes [levels]int // of the whole classes
}

func (s *Searcher) findHeads(length int) *heads {
	h := new(heads)
	of := make([]uint8, s.source.Network().Skeleton().Nodes())
	for u := range int32(len(of)) {
		if s.space.IsTarget(u) {
			of[u] = s.levelOf(u, 1)
			h.sizes[of[u]]++
		}
	}
	var lastKeys [levels]uint64
	for level, size := range h.sizes {
		lastKeys[level] = math.MaxUint64 / uint64(1+size/length)
	}
	h.classes = s.classify(1, func(u int32) bool { return s.source.Key(u) <= lastKeys[of[u]] && s.space.IsTarget(u) })
	return h
}

// target returns s.targets()[level][i], and false past the end.
func (s *Searcher) target(h *heads, level, i int) (v int32, ok bool) {
	switch {
	case i < len(h.classes[level]):
		return h.classes[level][i], true
	case i < h.sizes[level]:
		return s.targets()[level][i], true
	}
	return 0, false
}
