package eval

import "github.com/gravlink/gravlink"

// Split returns the graph that [FactTest.Measure] gives a method, and the facts that it hid or planted.
// It ignores Test.
func (t FactTest) Split(g *gravlink.Graph) (*gravlink.Graph, []gravlink.NamedFact, error) {
	if !g.Typed() || !(t.Share >= 0 && t.Share < 1) || t.Plant != "" && t.Plant != WrongEnd && t.Plant != WrongType {
		return nil, nil, invalid("a split of facts needs a Typed graph, a share below 1, and a %s or a %s to plant",
			WrongEnd, WrongType)
	}
	return t.alter(g)
}
