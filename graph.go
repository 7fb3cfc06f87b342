package gravlink

import (
	"fmt"
	"iter"
	"strconv"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Graph is an immutable, simple, undirected graph, safe for concurrent use.
// It implements [graph.Undirected], and its iterators go in ID order.
// It takes 8 bytes a link and up to 16 a node, besides names.
// Nil and the zero value are the empty graph.
type Graph csr.Network

var _ graph.Undirected = (*Graph)(nil)

// Dropped says what a [Graph] left out of its source.
type Dropped struct {
	SelfLoops int  // links from a node to itself
	Repeats   int  // further links between the same two nodes, in either direction
	Direction bool // the source was a directed graph or an asymmetric matrix
	Weights   bool // the source had a weight other than 1
}

// Pair is two node IDs.
type Pair struct{ U, V int64 }

// NumNodes returns the number of nodes, isolated ones included.
func (g *Graph) NumNodes() int { return g.skeleton().Nodes() }

// NumLinks returns the number of links.
func (g *Graph) NumLinks() int { return g.skeleton().Links() }

// Dropped says what was left out when the graph was built.
func (g *Graph) Dropped() Dropped { return Dropped(*g.net().Dropped()) }

// Degree returns the number of neighbours of a node, or 0 if there is no such node.
func (g *Graph) Degree(id int64) int {
	if u, ok := g.net().Find(id); ok {
		return g.skeleton().Degree(u)
	}
	return 0
}

// CommonNeighbours returns the nodes that are next to both u and v, ascending,
// whatever the direction of the links.
func (g *Graph) CommonNeighbours(u, v int64) ([]int64, error) {
	p, err := g.net().Ends(u, v)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, z := range g.skeleton().AppendCommon(nil, p.U, p.V) {
		ids = append(ids, g.net().ID(z))
	}
	return ids, nil
}

// Name returns the name of a node. Where it has none, that is its ID in decimal.
func (g *Graph) Name(id int64) string {
	if u, ok := g.net().Find(id); ok {
		return g.net().Name(u)
	}
	return strconv.FormatInt(id, 10)
}

// ID returns the ID of the node with the given name, or [ErrUnknownNode].
func (g *Graph) ID(name string) (int64, error) {
	if u, ok := g.net().FindName(name); ok {
		return g.net().ID(u), nil
	}
	return 0, fmt.Errorf("%w %q", ErrUnknownNode, name)
}

// NodeIDs returns the IDs of all nodes, ascending.
func (g *Graph) NodeIDs() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for u := range int32(g.NumNodes()) {
			if !yield(g.net().ID(u)) {
				return
			}
		}
	}
}

// Links returns every link once, the smaller ID first, in ascending order.
func (g *Graph) Links() iter.Seq2[int64, int64] {
	return func(yield func(u, v int64) bool) {
		for u := range int32(g.NumNodes()) {
			for _, v := range g.skeleton().Above(u, u) {
				if !yield(g.net().ID(u), g.net().ID(v)) {
					return
				}
			}
		}
	}
}

// Node returns the node with the given ID, or nil.
func (g *Graph) Node(id int64) graph.Node {
	if _, ok := g.net().Find(id); !ok {
		return nil
	}
	return simple.Node(id)
}

// Nodes returns all nodes.
func (g *Graph) Nodes() graph.Nodes { return newNodeIterator(g.NumNodes(), g.node) }

// From returns the neighbours of a node.
func (g *Graph) From(id int64) graph.Nodes {
	u, ok := g.net().Find(id)
	if !ok {
		return graph.Empty
	}
	neighbours := g.skeleton().Neighbours(u)
	return newNodeIterator(len(neighbours), func(i int32) graph.Node { return g.node(neighbours[i]) })
}

// Edges returns every link once, as [Graph.Links] does.
func (g *Graph) Edges() graph.Edges {
	if g.NumLinks() == 0 {
		return graph.Empty
	}
	return &edgeIterator{g: g}
}

// HasEdgeBetween reports whether two nodes are linked.
func (g *Graph) HasEdgeBetween(xid, yid int64) bool {
	x, xok := g.net().Find(xid)
	y, yok := g.net().Find(yid)
	return xok && yok && g.skeleton().Linked(x, y)
}

// HasLink reports whether two nodes are linked; with direction, from u to v.
func (g *Graph) HasLink(u, v int64) bool {
	x, xok := g.net().Find(u)
	y, yok := g.net().Find(v)
	return xok && yok && pairs.Of(g.net()).Linked(x, y)
}

// Edge returns the link from one node to another, or nil.
func (g *Graph) Edge(uid, vid int64) graph.Edge {
	if !g.HasEdgeBetween(uid, vid) {
		return nil
	}
	return simple.Edge{F: simple.Node(uid), T: simple.Node(vid)}
}

// EdgeBetween returns the link between two nodes, or nil.
func (g *Graph) EdgeBetween(xid, yid int64) graph.Edge { return g.Edge(xid, yid) }

func (g *Graph) net() *csr.Network {
	if g == nil {
		return &csr.Network{}
	}
	return (*csr.Network)(g)
}

func (g *Graph) skeleton() *csr.Graph { return g.net().Skeleton() }

func (g *Graph) node(u int32) graph.Node { return simple.Node(g.net().ID(u)) }
