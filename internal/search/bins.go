package search

import (
	"iter"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// degreeBins is some nodes binned by the logarithm of their degree, each bin in random order.
type degreeBins [levels][]int32

func (b *degreeBins) size() (nodes int) {
	for _, bin := range b {
		nodes += len(bin)
	}
	return nodes
}

// binByDegree bins the chosen nodes by their degree as the first end of a pair, 0, or the second, 1.
func (s *Searcher) binByDegree(end int32, chosen func(u int32) bool) *degreeBins {
	return s.binsOf(end, func(yield func(int32) bool) {
		for u := range int32(s.source.Network().Skeleton().Nodes()) {
			if chosen(u) && !yield(u) {
				return
			}
		}
	})
}

func (s *Searcher) binsOf(end int32, nodes iter.Seq[int32]) *degreeBins {
	c := new(degreeBins)
	for u := range nodes {
		level := s.levelOf(u, end)
		c[level] = append(c[level], u)
	}
	for _, nodes := range c {
		s.source.SortByKey(nodes)
	}
	return c
}

// levelOf keeps the nodes with no link at all apart from those with links only the other way, since one
// node of a bin is tried for the rest. No degree has level 1.
func (s *Searcher) levelOf(u, end int32) uint8 {
	r, hasLinks := s.source.Relation(), s.source.Network().Skeleton().Degree(u) > 0
	return max(degreeLevel(float32(r.Graph.Degree(r.Node(u, end == 1)))), uint8(csr.One(hasLinks)))
}

// binPrefixes is the start of each bin of targets. A node's list seldom reads further, so
// the first one on a large network need not wait for all its nodes to be sorted.
type binPrefixes struct {
	*degreeBins
	sizes [levels]int // of the whole bins
}

func (s *Searcher) newBinPrefixes(length int) *binPrefixes {
	h := new(binPrefixes)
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
	inPrefix := func(u int32) bool { return s.source.Key(u) <= lastKeys[of[u]] && s.space.IsTarget(u) }
	h.degreeBins = s.binByDegree(1, inPrefix)
	return h
}

// target returns s.targets()[level][i], and false past the end.
func (s *Searcher) target(h *binPrefixes, level, i int) (v int32, ok bool) {
	switch {
	case i < len(h.degreeBins[level]):
		return h.degreeBins[level][i], true
	case i < h.sizes[level]:
		return s.targets()[level][i], true
	}
	return 0, false
}

// popularTargets returns those of the highest degrees, and one of every other.
func (s *Searcher) popularTargets() (nodes []int32) {
	const most = 24
	for _, bin := range slices.Backward(s.prefixes().degreeBins[:]) {
		nodes = append(nodes, bin[:min(len(bin), max(most-len(nodes), 1))]...)
	}
	return nodes
}
