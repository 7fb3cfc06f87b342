// Package picture decides what a drawing of a network shows: which nodes stand for
// the surroundings of a pair or a node, and in which colours.
package picture

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// considered bounds the neighbours of one node that are looked at, so that hubs cost little.
const considered = 256

// A Selection is a growing list of different nodes. The zero value is empty.
type Selection struct {
	Nodes []int32 // in the order in which they were added
	has   map[int32]bool
}

// Has reports whether u is selected.
func (s *Selection) Has(u int32) bool { return s.has[u] }

// Add selects nodes.
func (s *Selection) Add(nodes ...int32) {
	if s.has == nil {
		s.has = map[int32]bool{}
	}
	for _, u := range nodes {
		if !s.has[u] {
			s.has[u], s.Nodes = true, append(s.Nodes, u)
		}
	}
}

// fill adds the first of nodes until size are selected.
func (s *Selection) fill(size int, nodes []int32) {
	for i := 0; i < len(nodes) && len(s.Nodes) < size; i++ {
		s.Add(nodes[i])
	}
}

// AroundPair returns the ends of p and then, up to most nodes in all, what joins
// them (shared neighbours, else paths of three steps) and their other neighbours.
// With the pair as a link, the result is connected.
func AroundPair(g *csr.Graph, p csr.Pair, most int) []int32 {
	var s Selection
	s.Add(p.U, p.V)
	joining := 2 + (most-1)*3/5 // the rest is kept for what the ends do not share
	shared := leastLinked(g, g.AppendCommon(nil, p.U, p.V))
	s.fill(joining, shared)
	own := [2][]int32{ownNeighbours(g, p.U, p.V), ownNeighbours(g, p.V, p.U)}
	if len(shared) < 2 {
		s.addBridges(g, own, joining)
	}
	for turn := 0; len(s.Nodes) < most && len(own[0])+len(own[1]) > 0; turn = 1 - turn {
		if len(own[turn]) > 0 {
			i := s.closest(g, own[turn])
			s.Add(own[turn][i])
			own[turn] = slices.Delete(own[turn], i, i+1)
		}
	}
	s.fill(most, shared)
	return s.Nodes
}

// addBridges adds linked couples, one from each list, while they fit in size.
func (s *Selection) addBridges(g *csr.Graph, own [2][]int32, size int) {
	const each = 2 // so that one busy neighbour does not take every place
	for _, a := range own[0] {
		found := 0
		for _, b := range own[1] {
			if len(s.Nodes)+csr.One(!s.has[a])+csr.One(!s.has[b]) <= size && found < each && g.Linked(a, b) {
				s.Add(a, b)
				found++
			}
		}
	}
}

// closest returns the index of the first candidate with the most links into the selection.
func (s *Selection) closest(g *csr.Graph, candidates []int32) (best int) {
	most := -1
	for i, c := range candidates {
		links := 0
		for _, u := range s.Nodes {
			links += csr.One(g.Linked(c, u))
		}
		if links > most {
			best, most = i, links
		}
	}
	return best
}

// AroundNode returns u and then, up to most nodes in all, an even sample of its
// neighbours. Room that is left goes to the nodes that most of those are linked to,
// but no more of them than there are neighbours, or ten.
func AroundNode(g *csr.Graph, u int32, most int) []int32 {
	var s Selection
	s.Add(u)
	s.Add(evenly(g.Neighbours(u), most-1)...)
	links := map[int32]int{}
	for _, v := range s.Nodes[1:] {
		for _, w := range evenly(g.Neighbours(v), considered) {
			links[w]++
		}
	}
	s.fill(min(most, len(s.Nodes)+max(g.Degree(u), 10)), slices.SortedFunc(maps.Keys(links), func(a, b int32) int {
		return cmp.Or(links[b]-links[a], cmp.Compare(a, b))
	}))
	return s.Nodes
}

// ownNeighbours returns neighbours of u that are neither other nor next to it.
func ownNeighbours(g *csr.Graph, u, other int32) []int32 {
	return slices.DeleteFunc(leastLinked(g, g.Neighbours(u)), func(z int32) bool {
		return z == other || g.Linked(z, other)
	})
}

// leastLinked returns a sample of nodes, those with few links first: they say most about a pair.
func leastLinked(g *csr.Graph, nodes []int32) []int32 {
	sample := evenly(nodes, considered)
	slices.SortStableFunc(sample, func(a, b int32) int { return g.Degree(a) - g.Degree(b) })
	return sample
}

// evenly returns a copy of nodes, thinned at even steps to at most n.
func evenly(nodes []int32, n int) []int32 {
	sample := make([]int32, max(min(n, len(nodes)), 0))
	for i := range sample {
		sample[i] = nodes[int64(i)*int64(len(nodes))/int64(len(sample))]
	}
	return sample
}
