package search

// An expander generates the nodes within a few hops of a source, at a fixed cost. Each
// hop expands only the nodes that pass the most weight along each link, until a budget
// of links is spent. On a small graph that is all of them.

import (
	"math"
	"slices"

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
type pathSums struct{ common, resource, walk, cosines float32 }

type frontierNode struct {
	node          int32
	walk, cosines float32 // what it passes to each neighbour
}

type expander struct {
	g         *csr.Graph
	shift     int32
	screen    *Screen
	longWalks bool
	twoSided  bool // the nodes two hops away are of the source's own side
	sums      []pathSums
	touched   []int32
	frontier  []frontierNode
	mass      sparse.Vector[float32] // of the longer walks' current step
}

func newExpander(plane *evidence.Plane, screen *Screen, longWalks, twoSided bool) *expander {
	s := &expander{g: plane.Graph, shift: plane.Shift, screen: screen, longWalks: longWalks, twoSided: twoSided}
	s.sums = csr.Make[pathSums](plane.Graph.Nodes())
	if longWalks {
		s.mass = sparse.New[float32](plane.Graph.Nodes())
	}
	return s
}

// expand offers each unlinked node near u to the list of its kind, reading about budget links a hop.
func (s *expander) expand(u int32, budget int, lists [kinds]byHalf) {
	neighbours := s.g.Neighbours(u)
	s.frontier, s.touched = s.frontier[:0], s.touched[:0]
	for _, a := range neighbours[:min(len(neighbours), budget)] {
		s.frontier = append(s.frontier, frontierNode{a, 1 / float32(s.g.Degree(a)), 1})
	}
	for _, a := range s.prune(2 * budget) {
		s.touched = secondHop(s.sums, s.touched, s.g.Neighbours(a.node), a.walk)
	}
	s.frontier = s.frontier[:0]
	for _, b := range s.touched {
		if b != u {
			t, degree := &s.sums[b], float32(s.g.Degree(b))
			cosines := t.common / float32(math.Sqrt(float64(degree)))
			s.frontier = append(s.frontier, frontierNode{b, t.resource / degree, cosines})
		}
	}
	for _, b := range s.prune(budget) {
		s.touched = thirdHop(s.sums, s.touched, s.g.Neighbours(b.node), b.walk, b.cosines)
	}
	near := len(s.touched)
	if s.longWalks {
		s.expandFurther(budget)
	}

	s.sums[u] = pathSums{}
	if len(neighbours) <= 4*budget {
		for _, a := range neighbours {
			s.sums[a] = pathSums{}
		}
	}
	du := float32(len(neighbours))
	for i, v := range s.touched {
		t := s.sums[v]
		s.sums[v] = pathSums{}
		if t.common+t.walk == 0 || v < s.shift || s.twoSided && t.common > 0 {
			continue
		}
		kind, distance := csr.One(t.common == 0), 3
		if i >= near {
			kind, distance = moreHops, int(t.cosines)
			t.cosines = 0
		}
		if list := lists[kind][halfOf(u, v-s.shift)]; list != nil {
			g := binFeatures(du, float32(s.g.Degree(v)), t.common, t.resource, t.walk, t.cosines, distance)
			if estimate := s.screen.estimate(&g); list.admits(estimate) {
				list.offer(estimate, u, v-s.shift)
			}
		}
	}
}

// expandFurther takes three more steps. For a node that only they reach, walk holds
// their weight, and cosines, which would be 0, holds the distance.
func (s *expander) expandFurther(budget int) {
	s.frontier = s.frontier[:0]
	for _, x := range s.touched {
		if walk := s.sums[x].walk; walk > 0 {
			s.frontier = append(s.frontier, frontierNode{node: x, walk: walk / float32(s.g.Degree(x))})
		}
	}
	for distance := 4; distance < farthest; distance++ {
		for _, c := range s.prune(budget) {
			s.mass.AddAll(s.g.Neighbours(c.node), c.walk)
		}
		s.frontier = s.frontier[:0]
		s.mass.Drain(func(x int32, mass float32) {
			t := &s.sums[x]
			if *t == (pathSums{}) {
				*t = pathSums{resource: onlyLongWalks, cosines: float32(distance)}
				s.touched = append(s.touched, x)
			}
			if t.resource == onlyLongWalks {
				t.walk += mass
			}
			s.frontier = append(s.frontier, frontierNode{node: x, walk: mass / float32(s.g.Degree(x))})
		})
	}
}

// onlyLongWalks marks a node that no short path reaches. It is too small to count as a resource.
const onlyLongWalks = 1e-30

//go:noinline
func secondHop(sums []pathSums, touched, list []int32, resource float32) []int32 {
	count := len(touched)
	touched = slices.Grow(touched, len(list))[:count+len(list)]
	for _, b := range list {
		t := &sums[b]
		touched[count] = b
		count += csr.One(math.Float32bits(t.common) == 0)
		t.common, t.resource = t.common+1, t.resource+resource
	}
	return touched[:count]
}

//go:noinline
func thirdHop(sums []pathSums, touched, list []int32, walk, cosines float32) []int32 {
	count := len(touched)
	touched = slices.Grow(touched, len(list))[:count+len(list)]
	for _, v := range list {
		t := &sums[v]
		touched[count] = v
		count += csr.One(math.Float32bits(t.common)|math.Float32bits(t.walk) == 0)
		t.walk, t.cosines = t.walk+walk, t.cosines+cosines
	}
	return touched[:count]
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
