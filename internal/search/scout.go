package search

// A scout finds the nodes within a few hops of a source at a fixed cost. Each
// hop reads the lists of only those nodes that carry the most weight for each
// link read, until a budget is spent. On a small graph that is all of them.

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
)

// The kinds of pair that a scout finds.
const (
	twoHops = iota
	threeHops
	moreHops
	kinds
)

// trail is the paths to one node, as in evidence.Clues.
type trail struct{ common, resource, walk, cosines float32 }

type carrier struct {
	node          int32
	walk, cosines float32 // what it passes to each neighbour
}

type scout struct {
	g         *csr.Graph
	shift     int32
	screen    *Screen
	longWalks bool
	twoSided  bool // the nodes two hops away are of the source's own side
	trails    []trail
	touched   []int32
	carriers  []carrier
	mass      []float32 // of the longer walks' current step
	front     []int32
}

func newScout(plane *evidence.Plane, screen *Screen, longWalks, twoSided bool) *scout {
	s := &scout{g: plane.Graph, shift: plane.Shift, screen: screen, longWalks: longWalks, twoSided: twoSided, trails: csr.Make[trail](plane.Graph.Nodes())}
	if longWalks {
		s.mass = csr.Make[float32](plane.Graph.Nodes())
	}
	return s
}

// explore offers each unlinked node near u to the list of its kind, reading about budget links a hop.
func (s *scout) explore(u int32, budget int, lists [kinds]*shortlist) {
	neighbours := s.g.Neighbours(u)
	s.carriers, s.touched = s.carriers[:0], s.touched[:0]
	for _, a := range neighbours[:min(len(neighbours), budget)] {
		s.carriers = append(s.carriers, carrier{a, 1 / float32(s.g.Degree(a)), 1})
	}
	for _, a := range s.choose(2 * budget) {
		s.touched = secondHop(s.trails, s.touched, s.g.Neighbours(a.node), a.walk)
	}
	s.carriers = s.carriers[:0]
	for _, b := range s.touched {
		if t, degree := &s.trails[b], float32(s.g.Degree(b)); b != u {
			s.carriers = append(s.carriers, carrier{b, t.resource / degree, t.common / float32(math.Sqrt(float64(degree)))})
		}
	}
	for _, b := range s.choose(budget) {
		s.touched = thirdHop(s.trails, s.touched, s.g.Neighbours(b.node), b.walk, b.cosines)
	}
	near := len(s.touched)
	if s.longWalks {
		s.goFurther(budget)
	}

	s.trails[u] = trail{}
	if len(neighbours) <= 4*budget {
		for _, a := range neighbours {
			s.trails[a] = trail{}
		}
	}
	du := float32(len(neighbours))
	for i, v := range s.touched {
		t := s.trails[v]
		if s.trails[v] = (trail{}); t.common+t.walk == 0 || v < s.shift || s.twoSided && t.common > 0 {
			continue
		}
		kind, distance := csr.One(t.common == 0), 3
		if i >= near {
			kind, distance, t.cosines = moreHops, int(t.cosines), 0
		}
		g := newGlimpse(du, float32(s.g.Degree(v)), t.common, t.resource, t.walk, t.cosines, distance)
		if list, estimate := lists[kind], s.screen.estimate(&g); estimate >= list.bar.estimate {
			list.offer(estimate, u, v-s.shift)
		}
	}
}

// goFurther takes three more steps. A node that they reach first keeps their
// weight as its walk, and its distance in place of the cosines that it lacks.
func (s *scout) goFurther(budget int) {
	s.carriers = s.carriers[:0]
	for _, x := range s.touched {
		if walk := s.trails[x].walk; walk > 0 {
			s.carriers = append(s.carriers, carrier{node: x, walk: walk / float32(s.g.Degree(x))})
		}
	}
	for distance := 4; distance < farthest; distance++ {
		s.front = s.front[:0]
		for _, c := range s.choose(budget) {
			for _, x := range s.g.Neighbours(c.node) {
				if s.mass[x] == 0 {
					s.front = append(s.front, x)
				}
				s.mass[x] += c.walk
			}
		}
		s.carriers = s.carriers[:0]
		for _, x := range s.front {
			t := &s.trails[x]
			if *t == (trail{}) {
				s.touched, t.cosines, t.resource = append(s.touched, x), float32(distance), onlyLongWalks
			}
			if t.resource == onlyLongWalks {
				t.walk += s.mass[x]
			}
			s.carriers, s.mass[x] = append(s.carriers, carrier{node: x, walk: s.mass[x] / float32(s.g.Degree(x))}), 0
		}
	}
}

// onlyLongWalks marks a trail, and is too small a resource to count.
const onlyLongWalks = 1e-30

//go:noinline
func secondHop(trails []trail, touched, list []int32, resource float32) []int32 {
	count := len(touched)
	touched = slices.Grow(touched, len(list))[:count+len(list)]
	for _, b := range list {
		t := &trails[b]
		touched[count] = b
		count += csr.One(math.Float32bits(t.common) == 0)
		t.common, t.resource = t.common+1, t.resource+resource
	}
	return touched[:count]
}

//go:noinline
func thirdHop(trails []trail, touched, list []int32, walk, cosines float32) []int32 {
	count := len(touched)
	touched = slices.Grow(touched, len(list))[:count+len(list)]
	for _, v := range list {
		t := &trails[v]
		touched[count] = v
		count += csr.One(math.Float32bits(t.common)|math.Float32bits(t.walk) == 0)
		t.walk, t.cosines = t.walk+walk, t.cosines+cosines
	}
	return touched[:count]
}

// choose sorts the carriers into classes by weight, and keeps whole classes and then a part of one.
func (s *scout) choose(budget int) []carrier {
	var volumes [128]int
	class := func(c carrier) int { // quarter doublings, heaviest first
		return min(max((127+4)<<2-int(math.Float32bits(c.walk)>>21), 0), len(volumes)-1)
	}
	total := 0
	for _, c := range s.carriers {
		volumes[class(c)] += s.g.Degree(c.node)
		total += s.g.Degree(c.node)
	}
	if total <= budget {
		return s.carriers
	}
	last, kept := 0, s.carriers[:0]
	for ; volumes[last] <= budget; last++ {
		budget -= volumes[last]
	}
	for _, c := range s.carriers {
		if k := class(c); k < last {
			kept = append(kept, c)
		} else if k == last && s.g.Degree(c.node) <= budget {
			kept, budget = append(kept, c), budget-s.g.Degree(c.node)
		}
	}
	return kept
}
