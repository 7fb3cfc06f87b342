package network

import (
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/diag"
)

// JoinSpellings makes one node of names that differ only in how a program wrote
// them. A name with no such twin stays as it was typed. If keep is set, twins
// are only pointed out.
func (n *Network) JoinSpellings(g *gravlink.Graph, keep bool) *gravlink.Graph {
	if !n.hasNames {
		return g
	}
	allWhole := true
	for id := range g.NodeIDs() {
		allWhole = allWhole && cell.IsInteger(cell.UsualSpelling(g.Name(id), true))
	}
	usualOf := func(id int64) sidedName { return sidedName{g.Side(id), cell.UsualSpelling(g.Name(id), allWhole)} }
	unusual, twins, example := map[sidedName]bool{}, map[sidedName]bool{}, int64(0)
	for id := range g.NodeIDs() {
		if usual := usualOf(id); usual.name != g.Name(id) {
			if _, err := g.IDOn(usual.side, usual.name); err == nil || unusual[usual] {
				twins[usual], example = true, id
			}
			unusual[usual] = true
		}
	}
	switch {
	case len(twins) == 0:
	case keep:
		n.Notef(0, "kept the quoted name %+q apart from %+q, which may be the same",
			g.Name(example), usualOf(example).name)
	default:
		n.Notef(0, "joined the spellings of %s, such as %+q and %+q",
			diag.Count(len(twins), "name"), g.Name(example), usualOf(example).name)
		g = n.renamed(g, func(id int64) string {
			if usual := usualOf(id); allWhole || twins[usual] {
				return usual.name
			}
			return g.Name(id)
		})
	}
	n.noteLookalikes(g)
	return g
}

type sidedName struct {
	side gravlink.Side
	name string
}

func (n *Network) renamed(g *gravlink.Graph, name func(id int64) string) *gravlink.Graph {
	b, names := gravlink.Builder{Layers: g.Layers()}, make(map[int64]string, g.NumNodes())
	for id := range g.NodeIDs() {
		names[id] = name(id)
		b.AddNamedNodeOn(g.Side(id), names[id])
	}
	for e := range Events(g) {
		b.AddNamedLinkWith(names[e.U], names[e.V], gravlink.Values{Weight: e.Weight, Time: e.Time})
	}
	for f := range g.Facts() {
		b.AddFact(gravlink.NamedFact{U: names[f.U], Relation: f.Relation, V: names[f.V]})
	}
	for f := range g.FalseFacts() {
		b.AddFalseFact(gravlink.NamedFact{U: names[f.U], Relation: f.Relation, V: names[f.V]})
	}
	for u, v := range g.NonLinks() {
		b.AddNamedNonLink(names[u], names[v])
	}
	n.Dropped = g.Dropped()
	joined, err := b.Graph()
	n.Fail(0, err)
	return joined
}

// noteLookalikes points out names that differ only in case, width, spacing or a
// final full stop. They may well be different nodes, so they are not joined.
func (n *Network) noteLookalikes(g *gravlink.Graph) {
	const maxTypedNodes = 20000 // larger networks are not typed by hand
	if g.NumNodes() > maxTypedNodes {
		return
	}
	seen := make(map[sidedName]string, g.NumNodes())
	for id := range g.NodeIDs() {
		name := g.Name(id)
		plain := strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), " ", "")
		key := sidedName{g.Side(id), strings.TrimSuffix(plain, ".")}
		if other, ok := seen[key]; ok {
			n.Notef(0, "%.60q and %.60q are two nodes; if they are one, spell them alike", other, name)
			return
		}
		seen[key] = name
	}
}

// Events yields g's events or, if it has no times, one for each link without a type.
func Events(g *gravlink.Graph) iter.Seq[gravlink.Event] {
	if g.Timed() || g.Typed() {
		return g.Events()
	}
	return func(yield func(gravlink.Event) bool) {
		for u, v := range g.Links() {
			weight, _ := g.LinkWeight(u, v)
			if !yield(gravlink.Event{U: u, V: v, Weight: weight}) {
				return
			}
		}
	}
}
