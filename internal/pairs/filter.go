package pairs

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// Filter is what a caller excludes from lists. It is never changed once in use.
type Filter struct {
	For, Among *Set                    // nil for all nodes
	Except     [][]csr.Pair            // each canonical and sorted by csr.ComparePairs
	Tests      []func(u, v int32) bool // the caller's own; each must accept v for u
	Settled    bool                    // known non-links and confirmed links are let through
	Inward     bool                    // a list is that of the pairs' target, and suggests their sources
}

// Where returns the space with filter in place of its own.
func (s Space) Where(filter *Filter) Space { return Space{s.net, filter} }

// Filtered reports whether any possible pair is excluded.
func (s Space) Filtered() bool { return s.filter != nil || s.net.Settles() }

// CallsBack reports whether Allows runs a caller's code.
func (s Space) CallsBack() bool { return s.filter != nil && len(s.filter.Tests) > 0 }

// For returns the only nodes that get suggestions, ascending, or nil for all.
func (s Space) For() []int32 {
	sources, _ := s.Sets()
	return sources.Nodes()
}

// Among returns the only nodes to suggest, ascending, or nil for all.
func (s Space) Among() []int32 {
	_, targets := s.Sets()
	return targets.Nodes()
}

// Sets returns For and Among as sets.
func (s Space) Sets() (sources, targets *Set) {
	if s.filter == nil {
		return nil, nil
	}
	return s.filter.For, s.filter.Among
}

// Inward reports whether a node's list is of the pairs that end at it.
func (s Space) Inward() bool { return s.filter != nil && s.filter.Inward }

// CanHaveList reports whether u is of the side that gets suggestions.
func (s Space) CanHaveList(u int32) bool { return !s.net.TwoSided() || s.net.Second(u) == s.Inward() }

// HasList reports whether u gets suggestions.
func (s Space) HasList(u int32) bool {
	return s.CanHaveList(u) && (s.filter == nil || s.filter.For.Has(u))
}

// Suggests reports whether v may be suggested to anyone.
func (s Space) Suggests(v int32) bool {
	return (!s.net.TwoSided() || !s.CanHaveList(v)) && (s.filter == nil || s.filter.Among.Has(v))
}

// Suggested returns the pair that suggests v to u.
func (s Space) Suggested(u, v int32) csr.Pair {
	if s.Inward() {
		u, v = v, u
	}
	return s.Canonical(u, v)
}

// Allows reports whether v may be suggested to u, if they are not linked. No list has a pair that is settled.
func (s Space) Allows(u, v int32) bool {
	if u == v || !s.HasList(u) || !s.Suggests(v) {
		return false
	}
	p := s.Suggested(u, v)
	if s.net.Settles() && (s.filter == nil || !s.filter.Settled) && s.net.Settled(p.U, p.V) {
		return false
	} else if s.filter == nil {
		return true
	}
	for _, except := range s.filter.Except {
		if _, found := slices.BinarySearchFunc(except, p, csr.ComparePairs); found {
			return false
		}
	}
	return !slices.ContainsFunc(s.filter.Tests, func(test func(u, v int32) bool) bool { return !test(u, v) })
}

// Lists reports whether the pair may be in a list for the whole network:
// without direction, either end may be the one that gets the suggestion.
func (s Space) Lists(u, v int32) bool {
	return s.Allows(u, v) || !s.net.Directed() && s.Allows(v, u)
}

// Set is some nodes of a network. Nil is all of them.
type Set struct {
	nodes []int32
	bits  []uint64 // nil if that would be larger than nodes by far
}

// NewSet returns the set of nodes, which it takes over.
func NewSet(nodes []int32) *Set {
	if len(nodes) == 0 {
		return &Set{nodes: []int32{}}
	}
	slices.Sort(nodes)
	s := &Set{nodes: slices.Compact(nodes)}
	if words := int(s.nodes[len(s.nodes)-1])/64 + 1; words <= 16*len(s.nodes) {
		s.bits = make([]uint64, words)
		for _, u := range s.nodes {
			s.bits[u>>6] |= 1 << (u & 63)
		}
	}
	return s
}

// Nodes returns the members, ascending. It is nil only for the nil Set.
func (s *Set) Nodes() []int32 {
	if s == nil {
		return nil
	}
	return s.nodes
}

// Has reports whether u is a member.
func (s *Set) Has(u int32) bool {
	switch {
	case s == nil:
		return true
	case s.bits != nil:
		return int(u>>6) < len(s.bits) && s.bits[u>>6]>>(u&63)&1 != 0
	}
	_, found := slices.BinarySearch(s.nodes, u)
	return found
}

// And returns the nodes that are in both sets.
func (s *Set) And(other *Set) *Set {
	if s == nil || other == nil {
		return cmp.Or(s, other)
	}
	return NewSet(csr.AppendShared(nil, s.nodes, other.nodes))
}
