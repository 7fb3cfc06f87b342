// Package pairs says which pairs of nodes can be links: unordered, ordered, or
// across two sides, less what a caller excludes. Nothing else knows n(n−1)/2.
package pairs

import (
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/csr"
)

// Space is the possible pairs of one network. It is a small value. Its counts
// and samples ignore its filters.
type Space struct {
	net    *csr.Network
	filter *Filter // nil for none
}

// Of returns the space of net, without filters.
func Of(net *csr.Network) Space { return Space{net: net} }

// Network returns the network whose pairs these are.
func (s Space) Network() *csr.Network { return s.net }

// Ordered reports whether the two ends of a pair have different roles.
func (s Space) Ordered() bool { return s.net.Directed() || s.net.TwoSided() }

// Canonical returns a possible pair as lists hold it: as given with direction,
// the first side first with two sides, and otherwise the smaller node first.
func (s Space) Canonical(u, v int32) csr.Pair { return s.net.Canonical(u, v) }

// Possible reports whether two nodes, in either order, can be linked.
func (s Space) Possible(u, v int32) bool {
	return u != v && (!s.net.TwoSided() || s.net.Second(u) != s.net.Second(v))
}

// Linked reports whether the pair is a link; with direction, whether u→v is.
func (s Space) Linked(u, v int32) bool { return s.net.Way(u, v)&csr.Out != 0 }

// Has is Linked for a pair.
func (s Space) Has(p csr.Pair) bool { return s.Linked(p.U, p.V) }

// Links returns the number of links.
func (s Space) Links() int { return s.net.Links() }

// Size returns the number of possible pairs.
func (s Space) Size() float64 {
	n := float64(s.Sources())
	switch {
	case s.net.TwoSided():
		return n * float64(s.Targets())
	case s.net.Directed():
		return n * (n - 1)
	}
	return n * (n - 1) / 2
}

// Unlinked returns the number of possible pairs without a link.
func (s Space) Unlinked() float64 { return s.Size() - float64(s.Links()) }

// EachLink yields every link in canonical form, ascending. Use it as
// "for p := range s.EachLink".
func (s Space) EachLink(yield func(csr.Pair) bool) {
	g := s.net.Skeleton()
	for u := range int32(g.Nodes()) {
		if !s.IsSource(u) {
			continue
		}
		list, ways := g.Neighbours(u), s.net.Ways(u)
		if !s.Ordered() {
			list = g.Above(u, u)
		}
		for i, v := range list {
			if (ways == nil || ways[i]&csr.Out != 0) && !yield(csr.Pair{U: u, V: v}) {
				return
			}
		}
	}
}

// Uniform draws a possible pair, linked or not, in canonical form. There must be one.
func (s Space) Uniform(random *rand.Rand) csr.Pair {
	if first, second := s.net.Sides(); s.net.TwoSided() {
		return csr.Pair{U: first[random.IntN(len(first))], V: second[random.IntN(len(second))]}
	}
	n := int32(s.Sources())
	u, v := random.Int32N(n), random.Int32N(n-1)
	return s.Canonical(u, v+int32(csr.One(v >= u)))
}

// Sources returns the number of nodes that can start a pair.
func (s Space) Sources() int {
	_, second := s.net.Sides()
	return s.net.Skeleton().Nodes() - len(second)
}

// Targets returns the number of nodes that can end a pair.
func (s Space) Targets() int {
	first, _ := s.net.Sides()
	return s.net.Skeleton().Nodes() - len(first)
}

// IsSource reports whether u can start a pair.
func (s Space) IsSource(u int32) bool { return !s.net.Second(u) }

// IsTarget reports whether v can end a pair.
func (s Space) IsTarget(v int32) bool { return !s.net.TwoSided() || s.net.Second(v) }
