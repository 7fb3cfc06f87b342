package gravlink

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/bridge"
	"github.com/gravlink/gravlink/internal/kernel"
)

// Graph is an immutable, simple, undirected graph, safe for concurrent use.
// It implements [graph.Undirected], and its iterators go in ID order.
// It takes 8 bytes a link and up to 16 a node, besides names.
// The zero value is the empty graph.
type Graph struct {
	arrays  kernel.Graph
	ids     []int64  // ascending; nil when the IDs are 0…n−1
	names   []string // ascending; nil when the IDs are the names
	dropped Dropped
}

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

func init() {
	bridge.Arrays = func(g graph.Graph) *kernel.Graph { return &g.(*Graph).arrays }
	bridge.ID = func(g graph.Graph, node int32) int64 { return g.(*Graph).id(node) }
	bridge.Ends = func(g graph.Graph, u, v int64) (kernel.Pair, error) { return g.(*Graph).ends(u, v) }
	bridge.Relink = func(g graph.Graph, arrays *kernel.Graph) graph.Graph {
		return &Graph{arrays: *arrays, ids: g.(*Graph).ids, names: g.(*Graph).names}
	}
}

// NumNodes returns the number of nodes, isolated ones included.
func (g *Graph) NumNodes() int { return g.arrays.Nodes() }

// NumLinks returns the number of links.
func (g *Graph) NumLinks() int { return g.arrays.Links() }

// Dropped says what was left out when the graph was built.
func (g *Graph) Dropped() Dropped { return g.dropped }

// Degree returns the number of neighbours of a node, or 0 if there is no such node.
func (g *Graph) Degree(id int64) int {
	if u, ok := g.find(id); ok {
		return g.arrays.Degree(u)
	}
	return 0
}

// Name returns the name of a node. Where it has none, that is its ID in decimal.
func (g *Graph) Name(id int64) string {
	if id >= 0 && id < int64(len(g.names)) {
		return g.names[id]
	}
	return strconv.FormatInt(id, 10)
}

// ID returns the ID of the node with the given name, or [ErrUnknownNode].
func (g *Graph) ID(name string) (int64, error) {
	if g.names != nil {
		if i, ok := slices.BinarySearch(g.names, name); ok {
			return int64(i), nil
		}
	} else if id, ok := canonicalID(name); ok && g.Node(id) != nil {
		return id, nil
	}
	return 0, fmt.Errorf("%w %q", ErrUnknownNode, name)
}

// NodeIDs returns the IDs of all nodes, ascending.
func (g *Graph) NodeIDs() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for u := range int32(g.NumNodes()) {
			if !yield(g.id(u)) {
				return
			}
		}
	}
}

// Links returns every link once, the smaller ID first, in ascending order.
func (g *Graph) Links() iter.Seq2[int64, int64] {
	return func(yield func(u, v int64) bool) {
		for u := range int32(g.NumNodes()) {
			for _, v := range g.arrays.Above(u, u) {
				if !yield(g.id(u), g.id(v)) {
					return
				}
			}
		}
	}
}

// Node returns the node with the given ID, or nil.
func (g *Graph) Node(id int64) graph.Node {
	if _, ok := g.find(id); !ok {
		return nil
	}
	return simple.Node(id)
}

// Nodes returns all nodes.
func (g *Graph) Nodes() graph.Nodes { return newNodeIterator(g.NumNodes(), g.node) }

// From returns the neighbours of a node.
func (g *Graph) From(id int64) graph.Nodes {
	u, ok := g.find(id)
	if !ok {
		return graph.Empty
	}
	neighbours := g.arrays.Neighbours(u)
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
	x, xok := g.find(xid)
	y, yok := g.find(yid)
	return xok && yok && g.arrays.Linked(x, y)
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

func (g *Graph) id(u int32) int64 {
	if g.ids == nil {
		return int64(u)
	}
	return g.ids[u]
}

func (g *Graph) node(u int32) graph.Node { return simple.Node(g.id(u)) }

func (g *Graph) find(id int64) (int32, bool) {
	if g.ids == nil {
		return int32(id), id >= 0 && id < int64(g.NumNodes())
	}
	u, ok := slices.BinarySearch(g.ids, id)
	return int32(u), ok
}

func (g *Graph) index(id int64) (int32, error) {
	u, ok := g.find(id)
	if !ok {
		return 0, fmt.Errorf("%w %d", ErrUnknownNode, id)
	}
	return u, nil
}

func (g *Graph) ends(u, v int64) (p kernel.Pair, err error) {
	if p.U, err = g.index(u); err != nil {
		return p, err
	}
	if p.V, err = g.index(v); err == nil && u == v {
		err = g.pairError(u, v, ErrSameNode)
	}
	return p, err
}

func (g *Graph) pairError(u, v int64, cause error) error {
	return fmt.Errorf("%q and %q: %w", g.Name(u), g.Name(v), cause)
}
