package gravlink

import (
	"cmp"
	"iter"
	"strconv"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Graph is an immutable network, safe for concurrent use. It is a simple
// undirected skeleton, with any of the [Layers] and a node [Table] on top.
// It implements [graph.Undirected] as that skeleton, and its iterators go in ID
// order. Without layers it takes 8 bytes a link and up to 16 a node, besides
// names. Nil and the zero value are the empty graph.
type Graph csr.Network

var _ graph.Undirected = (*Graph)(nil)

// Dropped says what a [Graph] left out of its source.
type Dropped struct {
	SelfLoops int  // links from a node to itself
	Repeats   int  // further links between the same two nodes; they still add weight and events
	Direction bool // the source was a directed graph or an asymmetric matrix
	Weights   bool // the source had a weight other than 1
}

// Pair is two node IDs.
type Pair struct{ U, V int64 }

// NumNodes returns the number of nodes, isolated ones included.
func (g *Graph) NumNodes() int {
	nodes, _, _ := g.view().Counts()
	return nodes
}

// NumLinks returns the number of links. With direction, u→v and v→u are two.
func (g *Graph) NumLinks() int {
	_, links, _ := g.view().Counts()
	return links
}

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
	x, xerr := g.net().Locate(u)
	y, yerr := g.net().Locate(v)
	if err := cmp.Or(xerr, yerr); err != nil {
		return nil, err
	}
	var ids []int64
	for _, z := range g.skeleton().AppendCommon(nil, x, y) {
		ids = append(ids, g.net().ID(z))
	}
	return ids, nil
}

// Name returns the name of a node. Where it has none, that is its ID in decimal.
func (g *Graph) Name(id int64) string {
	if u, ok := g.view().Find(id); ok {
		return g.view().Name(u)
	}
	return strconv.FormatInt(id, 10)
}

// ID returns the ID of the node with the given name, or [ErrUnknownNode]. A name
// that is on both of two sides gives [ErrAmbiguous]; see [Graph.IDOn].
func (g *Graph) ID(name string) (int64, error) { return g.IDOn(NoSide, name) }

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

// Links returns every link once, in ascending order. The first end is the source
// with direction, of the first side with two, and otherwise the smaller ID.
func (g *Graph) Links() iter.Seq2[int64, int64] {
	return func(yield func(u, v int64) bool) {
		pairs.Of(g.net()).EachLink(func(p csr.Pair) bool { return yield(g.net().ID(p.U), g.net().ID(p.V)) })
	}
}

// Node returns the node with the given ID, or nil.
func (g *Graph) Node(id int64) graph.Node {
	if _, ok := g.view().Find(id); !ok {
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

// Edges returns every link of the skeleton once, the smaller ID first.
func (g *Graph) Edges() graph.Edges {
	if g.skeleton().Links() == 0 {
		return graph.Empty
	}
	return &edgeIterator{g: g}
}

// HasEdgeBetween reports whether two nodes are linked, in either direction.
func (g *Graph) HasEdgeBetween(xid, yid int64) bool {
	x, xok := g.net().Find(xid)
	y, yok := g.net().Find(yid)
	return xok && yok && g.skeleton().Linked(x, y)
}

// HasLink reports whether two nodes are linked; with direction, from u to v.
func (g *Graph) HasLink(u, v int64) bool { return g.status(u, v) == csr.Linked }

func (g *Graph) status(u, v int64) csr.Status {
	x, xok := g.view().Find(u)
	y, yok := g.view().Find(v)
	if !xok || !yok {
		return csr.Unknown
	}
	return g.view().StatusOf(x, y)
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

// view is good only for names, sides and layers, and for the status of a pair. It never copies.
func (g *Graph) view() *csr.Network {
	if g == nil {
		return &csr.Network{}
	}
	return (*csr.Network)(g)
}

func (g *Graph) net() *csr.Network { return g.view().Flat() }

func (g *Graph) skeleton() *csr.Graph { return g.net().Skeleton() }

func (g *Graph) node(u int32) graph.Node { return simple.Node(g.net().ID(u)) }
