package gravlink

import (
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
)

// newNodeIterator makes nodes on demand, so it neither copies nor exposes a list.
func newNodeIterator(count int, at func(i int32) graph.Node) graph.Nodes {
	if count == 0 {
		return graph.Empty
	}
	return iterator.NewImplicitNodes(0, count, func(i int) graph.Node {
		if i == count { // gonum asks even after the last
			return nil
		}
		return at(int32(i))
	})
}

type edgeIterator struct {
	g       *Graph
	opened  int32   // the number of nodes whose lists were begun
	rest    []int32 // of the last of them
	taken   int
	current graph.Edge
}

func (it *edgeIterator) Len() int         { return it.g.skeleton().Links() - it.taken }
func (it *edgeIterator) Edge() graph.Edge { return it.current }
func (it *edgeIterator) Reset()           { *it = edgeIterator{g: it.g} }

func (it *edgeIterator) Next() bool {
	if it.current = nil; it.Len() == 0 {
		return false
	}
	for ; len(it.rest) == 0; it.opened++ {
		it.rest = it.g.skeleton().Above(it.opened, it.opened)
	}
	it.current = simple.Edge{F: it.g.node(it.opened - 1), T: it.g.node(it.rest[0])}
	it.rest, it.taken = it.rest[1:], it.taken+1
	return true
}

func (it *edgeIterator) EdgeSlice() []graph.Edge {
	edges := make([]graph.Edge, 0, it.Len())
	for it.Next() {
		edges = append(edges, it.current)
	}
	return edges
}
