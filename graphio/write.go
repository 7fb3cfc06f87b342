package graphio

import (
	"fmt"
	"io"
	"iter"
	"strconv"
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
// it has a link and the options ask for the same layers. Two sides are headed
// first_side and second_side, weights weight, and times time, with a row for
// each event. An isolated node is a row with an empty other end. A name that is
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
	columns := []string{"source", "target"}
	if g.TwoSided() {
		columns = []string{"first_side", "second_side"}
	}
	if g.Weighted() {
		columns = append(columns, "weight")
	}
	if g.Timed() {
		columns = append(columns, "time")
	}
	rows, row := NewWriter(w, CSV, columns...), make([]Cell, len(columns))
	for e := range eventsOf(g) {
		row = append(row[:0], Name(g.Name(e.U)), Name(g.Name(e.V)))
		if g.Weighted() {
			row = append(row, Text(strconv.FormatFloat(e.Weight, 'g', -1, 32)))
		}
		if g.Timed() {
			row = append(row, Float(e.Time))
		}
		if err := rows.Write(row...); err != nil {
			return err
		}
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) > 0 {
			continue
		}
		clear(row)
		row[endOf(g, id)] = Name(g.Name(id))
		if err := rows.Write(row...); err != nil {
			return err
		}
	}
	return rows.Flush()
}

// eventsOf yields g's events or, if it has no times, one for each link.
func eventsOf(g *gravlink.Graph) iter.Seq[gravlink.Event] {
	if g.Timed() {
		return g.Events()
	}
	return func(yield func(gravlink.Event) bool) {
		for u, v := range g.Links() {
			e := gravlink.Event{U: u, V: v}
			if g.Weighted() {
				e.Weight, _ = g.LinkWeight(u, v)
			}
			if !yield(e) {
				return
			}
		}
	}
}
