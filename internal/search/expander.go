package search

// An expander generates the nodes within a few hops of a source, at a fixed cost. Each
// hop expands only the nodes that pass the most weight along each link, until a budget
// of links is spent. On a small graph that is all of them.

import (
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/sparse"
)

// The kinds of pair that an expander finds.
const (
	twoHops = iota
	threeHops
	moreHops
	kinds
)

// pathSums is the paths to one node, as in evidence.CoreFeatures.
type pathSums struct {
	node                            int32
	common, resource, walk, cosines float32
}

type frontierNode struct {
	node          int32
	walk, cosines float32 // what it passes to each neighbour
}

type expander struct {
	g         *csr.Graph
	shift     int32
	screen    *Screen
	longWalks bool
	twoSided  bool       // the nodes two hops away are of the source's own side
	sums      []pathSums // of the nodes reached, after one that is not used
	place     []int32    // by node, in sums; 0 if not reached
	frontier  []frontierNode
	loaded    int                            // keeps the compiler from dropping the loads of prefetch
	mass      func() *sparse.Vector[float32] // of the longer walks' current step
}

func newExpander(plane *evidence.Plane, screen *Screen, longWalks, twoSided bool) *expander {
	s := &expander{g: plane.Graph, shift: plane.Shift, screen: screen, longWalks: longWalks, twoSided: twoSided}
	s.sums, s.place = make([]pathSums, 1), csr.Make[int32](plane.Graph.Nodes())
	s.mass = sync.OnceValue(func() *sparse.Vector[float32] { return new(sparse.New[float32](plane.Graph.Nodes())) })
	return s
}

// expand offers each unlinked node near u to the list of its kind, reading about budget links a hop.
// With inward, u is the target. With further, it goes beyond three hops even where the model has no long walks.
func (s *expander) expand(own int32, inward, further bool, budget int, lists [kinds]*shortlist) {
	u, shift, end := own, s.shift, int32(len(s.place))
	if inward && s.shift > 0 {
		u, shift, end = own+s.shift, 0, s.shift
	}
	neighbours := s.g.Neighbours(u)
	s.frontier, s.sums = s.frontier[:0], s.sums[:1]
	for _, a := range neighbours[:min(len(neighbours), budget)] {
		s.frontier = append(s.frontier, frontierNode{a, 1 / float32(s.g.Degree(a)), 1})
	}
	for _, a := range s.prefetch(s.prune(2 * budget)) {
		s.sums = addPaths(s.sums, s.place, s.g.Neighbours(a.node), pathSums{common: 1, resource: a.walk})
	}
	s.frontier = s.frontier[:0]
	for _, t := range s.sums[1:] {
		if t.node != u {
			degree := float32(s.g.Degree(t.node))
			cosines := t.common / float32(math.Sqrt(float64(degree)))
			s.frontier = append(s.frontier, frontierNode{t.node, t.resource / degree, cosines})
		}
	}
	for _, b := range s.prefetch(s.prune(budget)) {
		s.sums = addPaths(s.sums, s.place, s.g.Neighbours(b.node), pathSums{walk: b.walk, cosines: b.cosines})
	}
	near := len(s.sums) - 1
	if s.longWalks || further {
		s.expandFurther(budget)
	}

	s.place[u] = 0
	if len(neighbours) <= 4*budget {
		for _, a := range neighbours {
			s.place[a] = 0
		}
	}
	du := float32(len(neighbours))
	for i, t := range s.sums[1:] {
		v, isCandidate := t.node, s.place[t.node] != 0
		s.place[v] = 0
		if !isCandidate || t.common+t.walk == 0 || v < shift || v >= end || s.twoSided && t.common > 0 {
			continue
		}
		kind, distance := csr.One(t.common == 0), 3
		if i >= near {
			kind, distance = moreHops, int(t.cosines)
			t.cosines = 0
		}
		first, second := du, float32(s.g.Degree(v))
		if inward {
			first, second = second, first
		}
		g := binFeatures(first, second, t.common, t.resource, t.walk, t.cosines, distance)
		if estimate := s.screen.estimate(&g); lists[kind].admits(estimate) {
			lists[kind].offer(estimate, own, v-shift)
		}
	}
}

// expandFurther takes three more steps. For a node that only they reach, walk holds
// their weight, and cosines, which would be 0, holds the distance.
func (s *expander) expandFurther(budget int) {
	s.frontier = s.frontier[:0]
	for _, t := range s.sums[1:] {
		if t.walk > 0 {
			s.frontier = append(s.frontier, frontierNode{node: t.node, walk: t.walk / float32(s.g.Degree(t.node))})
		}
	}
	near, step := int32(len(s.sums)), s.mass()
	for distance := 4; distance < farthest; distance++ {
		for _, c := range s.prune(budget) {
			step.AddAll(s.g.Neighbours(c.node), c.walk)
		}
		s.frontier = s.frontier[:0]
		step.Drain(func(x int32, mass float32) {
			if s.place[x] == 0 {
				s.place[x], s.sums = int32(len(s.sums)), append(s.sums, pathSums{node: x, cosines: float32(distance)})
			}
			if s.place[x] >= near {
				s.sums[s.place[x]].walk += mass
			}
			s.frontier = append(s.frontier, frontierNode{node: x, walk: mass / float32(s.g.Degree(x))})
		})
	}
}

// prefetch returns frontier, with what its next hop reads in the cache. In a loop of their own, the misses overlap.
func (s *expander) prefetch(frontier []frontierNode) []frontierNode {
	const cached = 1 << 18 // nodes
	if len(s.place) > cached {
		loaded := 0
		for _, c := range frontier {
			for _, v := range s.g.Neighbours(c.node) {
				loaded += int(s.place[v]) + s.g.Degree(v)
			}
		}
		s.loaded = loaded
	}
	return frontier
}

// addPaths adds to the sums of each node in list, without a branch.
//
//go:noinline
func addPaths(sums []pathSums, place, list []int32, add pathSums) []pathSums {
	count := int32(len(sums))
	sums = slices.Grow(sums, len(list))[:len(sums)+len(list)]
	clear(sums[count:])
	for _, v := range list {
		isNew := int32(csr.One(place[v] == 0))
		place[v], count = place[v]|count&-isNew, count+isNew
		t := &sums[place[v]]
		*t = pathSums{v, t.common + add.common, t.resource + add.resource, t.walk + add.walk, t.cosines + add.cosines}
	}
	return sums[:count]
}

// prune returns the heaviest frontier nodes that have at most budget links in all. A histogram
// of their weights avoids sorting: it keeps whole classes, and then a part of one.
func (s *expander) prune(budget int) []frontierNode {
	var volumes [128]int
	class := func(c frontierNode) int { // quarter doublings, heaviest first
		return min(max((127+4)<<2-int(math.Float32bits(c.walk)>>21), 0), len(volumes)-1)
	}
	total := 0
	for _, c := range s.frontier {
		volumes[class(c)] += s.g.Degree(c.node)
		total += s.g.Degree(c.node)
	}
	if total <= budget {
		return s.frontier
	}
	last, kept := 0, s.frontier[:0]
	for ; volumes[last] <= budget; last++ {
		budget -= volumes[last]
	}
	for _, c := range s.frontier {
		if k := class(c); k < last {
			kept = append(kept, c)
		} else if k == last && s.g.Degree(c.node) <= budget {
			kept = append(kept, c)
			budget -= s.g.Degree(c.node)
		}
	}
	return kept
}
