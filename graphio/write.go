package graphio

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gravlink/gravlink"
)

// WriteLinks writes scored pairs of g's nodes, by name and in the order given,
// under the columns source, target and score.
func WriteLinks(w io.Writer, format OutputFormat, g *gravlink.Graph, links []gravlink.Link) error {
	if err := checkEnds(g, links); err != nil {
		return err
	}
	rows := NewWriter(w, format, "source", "target", "score")
	for _, l := range links {
		if err := rows.Write(Name(g.Name(l.U)), Name(g.Name(l.V)), Float(l.Score)); err != nil {
			return err
		}
	}
	return rows.Flush()
}

func checkEnds(g *gravlink.Graph, links []gravlink.Link) error {
	if g == nil {
		return errNil("graph")
	}
	for _, l := range links {
		if g.Node(l.U) == nil || g.Node(l.V) == nil {
			return fmt.Errorf("the pair of IDs %d and %d has a node that is not in the graph", l.U, l.V)
		}
	}
	return nil
}

// WriteEdgeList writes g as CSV that [Read] turns back into the same graph, if
// it has a link. An isolated node is a row with an empty target. A name that is
// empty, is not UTF-8 or holds a NUL is an error, and nothing is written.
func WriteEdgeList(w io.Writer, g *gravlink.Graph) error {
	if g == nil {
		return errNil("graph")
	}
	for id := range g.NodeIDs() {
		if name := g.Name(id); name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x00") {
			return fmt.Errorf("an edge list cannot hold the name %s", excerpt(name))
		}
	}
	rows := NewWriter(w, CSV, "source", "target")
	for u, v := range g.Links() {
		if err := rows.Write(Name(g.Name(u)), Name(g.Name(v))); err != nil {
			return err
		}
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) > 0 {
			continue
		}
		if err := rows.Write(Name(g.Name(id)), Cell{}); err != nil {
			return err
		}
	}
	return rows.Flush()
}
