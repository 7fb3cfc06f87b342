package csr

// Network is a skeleton, the names of its nodes and its layers, which cost
// nothing when absent. It is never changed once built. The root package's Graph
// is this type under another name, so the fields stay unexported and unembedded.
type Network struct {
	skeleton Graph
	nodes    Nodes
	byLabel  []int32    // the named nodes by side and name; nil if that is their own order
	sides    [2][]int32 // the nodes of each side, if there are two
	ways     []Way      // parallel to the skeleton's lists
	arcs     int        // the number of directed links
	weights  []float32  // parallel to the skeleton's lists
	events   []Event
	table    *Table
	nonLinks *Network
	verdicts []Verdict
	facts    *Facts
	dropped  Dropped
	growth   *growth // nil unless it is a view
}

// Dropped says what a Network left out of its source.
type Dropped struct {
	SelfLoops, Repeats int
	Direction, Weights bool
}

// Way says in which directions a link of the skeleton runs, seen from u.
type Way uint8

// The bits of a Way.
const (
	Out Way = 1 << iota // u→v
	In                  // v→u
)

// Event is one row of a log. U and V are in canonical order.
type Event struct {
	U, V   int32
	Time   float64
	Weight float32
}

// NewNetwork returns the network with these links and nodes, and no layer but sides.
func NewNetwork(skeleton *Graph, nodes Nodes) *Network {
	n := &Network{skeleton: *skeleton, nodes: nodes}
	n.indexLabels()
	n.indexSides()
	return n
}

// Dropped returns the record of what was left out, for its builder to fill.
func (n *Network) Dropped() *Dropped { return &n.dropped }

// Skeleton returns the simple undirected graph beneath the layers.
func (n *Network) Skeleton() *Graph { return &n.skeleton }

// Links returns the number of links; with direction, u→v and v→u are two.
func (n *Network) Links() int {
	if n.Directed() {
		return n.arcs
	}
	return n.skeleton.Links()
}

// Directed reports whether links have a direction.
func (n *Network) Directed() bool { return n.ways != nil }

// Ways returns the directions of the links of u, parallel to its neighbours, or nil.
func (n *Network) Ways(u int32) []Way { return along(&n.skeleton, n.ways, u) }

// Way returns the directions that link u and v, seen from u. A link without
// direction runs both ways.
func (n *Network) Way(u, v int32) Way {
	if !n.Directed() {
		return Way(One(n.skeleton.Linked(u, v))) * (Out | In)
	}
	if i, ok := Search(n.skeleton.Neighbours(u), v); ok {
		return n.Ways(u)[i]
	}
	return 0
}

// TwoSided reports whether every link joins a first side to a second.
func (n *Network) TwoSided() bool { return n.nodes.Second != nil }

// Second reports whether u is of the second side.
func (n *Network) Second(u int32) bool {
	if second := n.nodes.Second; uint(u) < uint(len(second)) {
		return second[u]
	}
	return n.nodes.Second != nil && u&1 == 1 // a view has added it
}

// Sides returns the nodes of each of two sides, ascending.
func (n *Network) Sides() (first, second []int32) { return n.sides[0], n.sides[1] }

// Weighted reports whether links have weights.
func (n *Network) Weighted() bool { return n.weights != nil }

// Weights returns the weights of the links of u, parallel to its neighbours, or
// nil. With direction they are those of u→v, and 0 where only v→u exists.
func (n *Network) Weights(u int32) []float32 { return along(&n.skeleton, n.weights, u) }

// Timed reports whether links have times.
func (n *Network) Timed() bool { return n.events != nil }

// Events returns the network's own log, sorted by time, U, V and weight.
func (n *Network) Events() []Event { return n.events }

// Weight returns the weight of the link u→v or u–v: 1 without that layer, and 0 if there is no link.
func (n *Network) Weight(u, v int32) float32 {
	if !n.Weighted() {
		return float32(n.Way(u, v) & Out)
	}
	if i, ok := Search(n.skeleton.Neighbours(u), v); ok {
		return n.Weights(u)[i]
	}
	return 0
}

// Table returns the attributes of the nodes, or nil.
func (n *Network) Table() *Table { return n.table }

func along[T any](g *Graph, layer []T, u int32) []T {
	if layer == nil {
		return nil
	}
	return layer[g.start[u]:g.start[u+1]]
}
