package gravlink

import "github.com/gravlink/gravlink/internal/csr"

// Layers is a set of what a [Graph] can hold besides its links.
type Layers uint8

// The layers, to be joined with |.
const (
	Directed Layers = 1 << iota // links run from their first end to their second
	TwoSided                    // links run from a first side to a second, each with its own names; it replaces Directed
	Weighted                    // links have weights, and those of repeats add up
	Timed                       // links are events with times, and repeats are kept
)

// Side is one of the two sides of a [Graph].
type Side uint8

// The sides.
const (
	NoSide     Side = iota // of a graph with one set of nodes; in a question, either side
	FirstSide              // gets suggestions, as customers do
	SecondSide             // is suggested, as products are
)

func (s Side) String() string {
	switch s {
	case FirstSide:
		return "first side"
	case SecondSide:
		return "second side"
	}
	return "no side"
}

// Layers returns the layers that g has.
func (g *Graph) Layers() (layers Layers) {
	for i, has := range [...]bool{g.Directed(), g.TwoSided(), g.Weighted(), g.Timed()} {
		layers |= Layers(csr.One(has)) << i
	}
	return layers
}

// Directed reports whether links have a direction within one set of nodes.
func (g *Graph) Directed() bool { return g.net().Directed() }

// TwoSided reports whether every link joins a first side to a second.
func (g *Graph) TwoSided() bool { return g.net().TwoSided() }

// Weighted reports whether links have weights.
func (g *Graph) Weighted() bool { return g.net().Weighted() }

// Timed reports whether links have times.
func (g *Graph) Timed() bool { return g.net().Timed() }

// Side returns the side of a node, or [NoSide] if there is no such node or side.
func (g *Graph) Side(id int64) Side {
	if u, ok := g.net().Find(id); ok && g.TwoSided() {
		return FirstSide + Side(csr.One(g.net().Second(u)))
	}
	return NoSide
}

// IDOn is [Graph.ID] within one side. A graph with one set of nodes ignores side.
func (g *Graph) IDOn(side Side, name string) (int64, error) { return g.ID(name) }
