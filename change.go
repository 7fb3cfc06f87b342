package gravlink

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Changes is what [Graph.Apply] does, in the order of these fields. Nodes go by
// name; a numbered node's name is its number in decimal.
type Changes struct {
	RemoveLinks []NamedLink // with all their weight and events, whatever Values says
	RemoveFacts []NamedFact // of a [Typed] graph, which takes no links
	RemoveNodes []NamedNode // with their links and their rows
	AddNodes    []NamedNode
	AddLinks    []NamedLink // with any new ends; a repeat adds its weight and its event
	AddFacts    []NamedFact // with any new ends and relations
	Rows        []Table     // as in [Graph.WithTable], but their nodes may all be new
	AddNonLinks []NamedLink // known non-links, with any new ends; a pair that is a link stays one
	Labels      []Label     // replace earlier ones on their pairs
}

// NamedLink is a link by the names of its ends. With two sides, U is of the first.
type NamedLink struct {
	U, V   string
	Values // a Weight left at 0 is 1
}

// NamedNode is a node by its name, and its side if there are two.
type NamedNode struct {
	Name string
	Side Side
}

// Apply returns a new graph with the changes, and leaves g as it is. Every node
// that stays keeps its ID, and that of a removed node never passes to another. A new
// node's name is its ID while that holds for every node; otherwise ask [Graph.IDOn].
// By names, the result equals a graph built afresh, but for the rounding of added weights.
//
// To add nodes, links and non-links costs what they touch: the arrays are copied only when a call needs more
// than names, counts and [Graph.HasLink], or once they have grown by 3%. Any other change costs that copy at once. To
// remove what is not there gives [ErrUnknownNode] or [ErrNotLinked]; to add what
// is there is no error. A self-loop adds only its node. A pair that is added as a link is no
// longer a known non-link, and a link that is removed is no longer confirmed.
func (g *Graph) Apply(c Changes) (*Graph, error) {
	onlyAdds := len(c.RemoveLinks)+len(c.RemoveNodes)+len(c.Rows)+len(c.Labels) == 0 && !g.Typed()
	if g = (*Graph)(g.view().Latest()); !onlyAdds {
		g = (*Graph)(g.net())
	}
	e := newEdit(g)
	remove, err := e.removeLinks(c.RemoveLinks)
	if err != nil {
		return nil, err
	}
	for _, node := range c.RemoveNodes {
		u, err := g.locateName(node.Side, node.Name)
		if err != nil {
			return nil, err
		}
		e.gone[u] = true
	}
	for _, node := range c.AddNodes {
		if g.TwoSided() && node.Side != FirstSide && node.Side != SecondSide {
			return nil, fmt.Errorf("%w: %q is given none", ErrAmbiguous, node.Name)
		}
		e.node(node.Side, node.Name)
	}
	add, err := e.addLinks(c.AddLinks)
	if err = cmp.Or(e.changeFacts(c), err); err != nil {
		return nil, err
	}
	tables := make([]tableRows, len(c.Rows))
	for i, t := range c.Rows {
		if tables[i], err = e.table(t); err != nil {
			return nil, err
		}
	}
	nonLinks := csr.Map(c.AddNonLinks, func(link NamedLink) csr.Pair {
		return csr.Pair{U: e.node(FirstSide, link.U), V: e.node(SecondSide, link.V)}
	})
	if onlyAdds {
		if view := g.view().Grow(e.fresh, add, nonLinks); view != nil {
			return (*Graph)(view), nil
		} else if g.view() != g.net() { // the codes are places in the view
			return (*Graph)(g.net()).Apply(c)
		}
	}
	if g, err = e.finish(remove, add, tables, nonLinks...); err != nil {
		return nil, err
	}
	return g.withLabels(c.Labels)
}

// edit gathers the nodes of a change. The code of an old node is its place, and
// that of a new one the complement of its index in fresh.
type edit struct {
	g     *Graph
	gone  map[int32]bool
	fresh []csr.Label
	codes map[csr.Label]int32 // of fresh
	facts csr.Facts
}

func newEdit(g *Graph) *edit {
	return &edit{g: g, gone: map[int32]bool{}, codes: map[csr.Label]int32{}, facts: *g.facts()}
}

func (e *edit) labelOf(side Side, name string) csr.Label {
	return csr.Label{Name: name, Second: side == SecondSide && e.g.TwoSided()}
}

func (e *edit) label(code int32) csr.Label {
	if code < 0 {
		return e.fresh[^code]
	}
	return e.g.view().Label(code)
}

func (e *edit) find(label csr.Label) (code int32, ok bool) {
	if u, ok := e.g.view().FindLabel(label); ok && !e.gone[u] {
		return u, true
	}
	code, ok = e.codes[label]
	return code, ok
}

// node returns the code of a node, which it adds if need be.
func (e *edit) node(side Side, name string) int32 { return e.add(e.labelOf(side, name)) }

// keep returns the code of an old node, which it adds again if it was removed.
func (e *edit) keep(u int32) int32 {
	if !e.gone[u] {
		return u
	}
	return e.add(e.label(u))
}

func (e *edit) add(label csr.Label) int32 {
	code, ok := e.find(label)
	if !ok {
		code, e.fresh = ^int32(len(e.fresh)), append(e.fresh, label)
		e.codes[label] = code
	}
	return code
}

func (e *edit) removeLinks(links []NamedLink) (remove []csr.Pair, err error) {
	for _, link := range links {
		u, uerr := e.g.locateName(FirstSide, link.U)
		v, verr := e.g.locateName(SecondSide, link.V)
		if err := cmp.Or(uerr, verr); err != nil {
			return nil, err
		}
		p := e.g.net().Canonical(u, v)
		if remove = append(remove, p); !pairs.Of(e.g.net()).Linked(u, v) {
			return nil, e.g.net().PairError(p, ErrNotLinked)
		}
	}
	return remove, nil
}

func (e *edit) addLinks(links []NamedLink) (add []csr.Event, err error) {
	layers := e.g.Layers()
	for _, link := range links {
		link.Weight = cmp.Or(link.Weight, 1)
		if err := link.check(layers); err != nil {
			return nil, fmt.Errorf("%q and %q: %w", link.U, link.V, err)
		}
		if u, v := e.node(FirstSide, link.U), e.node(SecondSide, link.V); u != v {
			add = append(add, csr.Event{U: u, V: v, Time: link.Time + 0, Weight: float32(link.Weight)})
		}
	}
	return add, nil
}

// finish makes the graph. It turns the codes in its arguments into the new places.
func (e *edit) finish(remove []csr.Pair, add []csr.Event, tables []tableRows, nonLinks ...csr.Pair) (*Graph, error) {
	net := e.g.net()
	nodes, err := net.Renumber(slices.Collect(maps.Keys(e.gone)), e.fresh)
	if err != nil {
		return nil, err
	}
	place := func(code int32) int32 {
		if code < 0 {
			return nodes.Fresh[^code]
		}
		return nodes.Moved(code)
	}
	placed := func(p csr.Pair) csr.Pair { return csr.Pair{U: place(p.U), V: place(p.V)} }
	remove = slices.DeleteFunc(csr.Map(remove, placed), func(p csr.Pair) bool { return p.U < 0 || p.V < 0 })
	for i := range add {
		event := &add[i]
		if event.U, event.V = place(event.U), place(event.V); event.U > event.V && !pairs.Of(net).Ordered() {
			event.U, event.V = event.V, event.U
		}
	}
	if len(e.gone)+len(e.fresh)+len(remove)+len(add) > 0 {
		net = nodes.Relink(remove, add)
	}
	for _, rows := range tables {
		for i, code := range rows.nodes {
			rows.nodes[i] = place(code)
		}
		net = net.WithRows(rows.nodes, rows.columns)
	}
	if e.g.Typed() {
		return (*Graph)(net.WithFacts(e.facts.Moved(place))), nil
	}
	return (*Graph)(net.WithNonLinks(csr.Map(nonLinks, placed))), nil
}
