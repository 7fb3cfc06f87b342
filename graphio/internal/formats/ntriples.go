package formats

import (
	"cmp"
	"strings"

	"gonum.org/v1/gonum/graph/formats/rdf"

	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// readNTriples names a node or a relation by its whole IRI. It takes N-Quads too, as one graph.
func readNTriples(src *scan.Source, n *network.Network) {
	n.Declare(network.OneSet)
	n.CheckTimes()
	n.HasDirection, n.RelationColumn = true, "predicate"
	if n.Relation != network.None {
		n.UseTypes()
	}
	literals := 0
	for line, ok := src.NextLine(); ok && !n.Failed(); line, ok = src.NextLine() {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		s, err := rdf.ParseNQuad(line)
		if err != nil {
			n.Failf(src.Line, "%s is no statement of N-Triples; Turtle is not read", diag.Excerpt(line))
			return
		}
		u, _, errU := nameOf(s.Subject)
		relation, _, errRelation := nameOf(s.Predicate)
		v, kind, err := nameOf(s.Object)
		if n.Fail(src.Line, cmp.Or(errU, errRelation, err)); kind == rdf.Literal {
			literals++
			n.AddNode(0, network.Node{Name: u})
		} else {
			n.Add(&network.Link{U: network.Node{Name: u}, V: network.Node{Name: v}, Relation: relation, Weight: 1,
				Line: src.Line})
		}
	}
	if literals > 0 {
		n.Notef(0, "left out %s with a literal, which is no node", diag.Count(literals, "statement"))
	}
}

func nameOf(t rdf.Term) (string, rdf.Kind, error) {
	text, _, kind, err := t.Parts()
	if kind == rdf.Blank {
		text = "_:" + text
	}
	return text, kind, err
}
