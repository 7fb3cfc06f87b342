package gravlink

import (
	"fmt"
	"iter"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// Layers is a set of what a [Graph] can hold besides its links.
type Layers uint8

// The layers, to be joined with |.
const (
	Directed Layers = 1 << iota // links run from their first end to their second
	TwoSided                    // links run from a first side to a second, each with its own names; replaces Directed
	Weighted                    // links have weights, and those of repeats add up
	Timed                       // links are events with times, and repeats are kept
	Typed                       // links are facts, each of a relation; implies Directed, and goes with no other
)

func (l Layers) check() error {
	if l >= Typed<<1 {
		return fmt.Errorf("%w: no layers have the value %d", ErrArgument, l)
	}
	return nil
}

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
	for i, has := range [...]bool{g.Directed(), g.TwoSided(), g.Weighted(), g.Timed(), g.Typed()} {
		layers |= Layers(csr.One(has)) << i
	}
	return layers
}

// Directed reports whether links have a direction within one set of nodes.
func (g *Graph) Directed() bool { return g.view().Directed() }

// TwoSided reports whether every link joins a first side to a second.
func (g *Graph) TwoSided() bool { return g.view().TwoSided() }

// Weighted reports whether links have weights.
func (g *Graph) Weighted() bool { return g.view().Weighted() }

// Timed reports whether links have times.
func (g *Graph) Timed() bool { return g.view().Timed() }

// Side returns the side of a node, or [NoSide] if there is no such node or side.
func (g *Graph) Side(id int64) Side {
	if u, ok := g.view().Find(id); ok && g.TwoSided() {
		return FirstSide + Side(csr.One(g.view().Second(u)))
	}
	return NoSide
}

// IDOn is [Graph.ID] within one side. A graph with one set of nodes ignores side.
func (g *Graph) IDOn(side Side, name string) (int64, error) {
	u, err := g.locateName(side, name)
	if err != nil {
		return 0, err
	}
	return g.view().ID(u), nil
}

func (g *Graph) locateName(side Side, name string) (int32, error) {
	net := g.view()
	u, found := net.FindLabel(csr.Label{Name: name, Second: side == SecondSide && g.TwoSided()})
	if side == NoSide && g.TwoSided() {
		if v, second := net.FindLabel(csr.Label{Name: name, Second: true}); second && found {
			return 0, fmt.Errorf("%w: %q is on both", ErrAmbiguous, name)
		} else if second {
			return v, nil
		}
	}
	if !found {
		return 0, fmt.Errorf("%w %q", ErrUnknownNode, name)
	}
	return u, nil
}

// LinkWeight returns the weight of a link, from u to v if there is direction, and
// whether there is such a link. Without weights, every link has 1.
func (g *Graph) LinkWeight(u, v int64) (weight float64, ok bool) {
	x, xok := g.net().Find(u)
	y, yok := g.net().Find(v)
	if xok && yok {
		weight = float64(g.net().Weight(x, y))
	}
	return weight, weight > 0
}

// Event is one occurrence of a link in a [Timed] graph.
type Event struct {
	U, V   int64
	Time   float64
	Weight float64 // 1 without weights
}

// Events returns the log of a [Timed] graph by time, with ends as in [Graph.Links].
func (g *Graph) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, e := range g.net().Events() {
			if !yield(Event{g.net().ID(e.U), g.net().ID(e.V), e.Time, float64(e.Weight)}) {
				return
			}
		}
	}
}

// Until returns a [Timed] graph as it was at time t: all its nodes, and the events
// up to and including t. Labels and known non-links have no time, and go with any later event.
// Any other graph, or NaN, gives [ErrArgument].
func (g *Graph) Until(t float64) (*Graph, error) {
	if !g.Timed() || math.IsNaN(t) {
		return nil, fmt.Errorf("%w: Until needs a Timed graph and a time", ErrArgument)
	}
	return (*Graph)(g.net().Until(t)), nil
}
