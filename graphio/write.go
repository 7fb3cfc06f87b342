package graphio

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/replace"
)

// WriteLinks writes scored pairs of g's nodes, by name and in the order given,
// under the columns source, target and score.
func WriteLinks(w io.Writer, format OutputFormat, g *gravlink.Graph, links []gravlink.Link) error {
	isUnknown := func(l gravlink.Link) bool { return g.Node(l.U) == nil || g.Node(l.V) == nil }
	if g == nil {
		return errNil("graph")
	} else if slices.ContainsFunc(links, isUnknown) {
		return fmt.Errorf("%w: a pair has a node that is not in the graph", gravlink.ErrUnknownNode)
	}
	rows := NewWriter(w, format, "source", "target", "score")
	for _, l := range links {
		rows.Write(Name(g.Name(l.U)), Name(g.Name(l.V)), Float(l.Score)) // Flush returns the first error
	}
	return rows.Flush()
}

// WriteEdgeList writes g as CSV that [Read] turns back into the same graph, if
// it has a link and the options ask for the same layers. Two sides are headed
// first_side and second_side, weights weight, and times time, with a row for
// each event. Facts are headed head, relation and tail.
// Known non-links are rows with false under label; which pairs had a
// [gravlink.Label] is not written. An isolated node is a row with an empty other end. A name that is
// empty, is not UTF-8 or holds a NUL is an error, and nothing is written.
func WriteEdgeList(w io.Writer, g *gravlink.Graph) error {
	if g == nil {
		return errNil("graph")
	}
	for id := range g.NodeIDs() {
		if name := g.Name(id); name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x00") {
			return fmt.Errorf("an edge list cannot hold the name %s", diag.Excerpt(name))
		}
	}
	if g.Typed() {
		return writeFacts(w, g)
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
	if g.NumNonLinks() > 0 {
		columns = append(columns, "label")
	}
	rows, row := NewWriter(w, CSV, columns...), make([]Cell, len(columns))
	for e := range network.Events(g) {
		row = append(row[:0], Name(g.Name(e.U)), Name(g.Name(e.V)))
		if g.Weighted() {
			row = append(row, Text(strconv.FormatFloat(e.Weight, 'g', -1, 32)))
		}
		if g.Timed() {
			row = append(row, Float(e.Time))
		}
		rows.Write(append(row, Bool(true))[:len(columns)]...) // Flush returns the first error
	}
	row = make([]Cell, len(columns))
	for u, v := range g.NonLinks() {
		row[0], row[1], row[len(row)-1] = Name(g.Name(u)), Name(g.Name(v)), Bool(false)
		rows.Write(row...)
	}
	for id := range g.NodeIDs() {
		if clear(row); g.Degree(id) == 0 {
			row[csr.One(g.Side(id) == gravlink.SecondSide)] = Name(g.Name(id))
			rows.Write(row...)
		}
	}
	return rows.Flush()
}

func writeFacts(w io.Writer, g *gravlink.Graph) error {
	refuted := slices.Collect(g.FalseFacts())
	columns := []string{"head", "relation", "tail", "label"}[:3+csr.One(len(refuted) > 0)]
	rows := NewWriter(w, CSV, columns...)
	write := func(cells ...Cell) { rows.Write(cells[:len(columns)]...) } // Flush returns the first error
	for f := range g.Facts() {
		write(Name(g.Name(f.U)), Name(f.Relation), Name(g.Name(f.V)), Bool(true))
	}
	for _, f := range refuted {
		write(Name(g.Name(f.U)), Name(f.Relation), Name(g.Name(f.V)), Bool(false))
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			write(Name(g.Name(id)), Cell{}, Cell{}, Cell{})
		}
	}
	return rows.Flush()
}

// ReplaceFile calls write, and puts what it wrote at path only if it succeeds.
// Until then the data goes to a temporary file in the same folder, so a failure
// leaves an existing file as it was, and creates none. The file is synced, and on
// Unix its folder too; only if that last step fails is the file new despite an error.
//
// An existing file keeps its permissions, and on Unix its owner and group where the
// user may set them; another group gets no more access than anyone had. A read-only
// file is an error. Symbolic links are followed. Devices, named pipes and open
// descriptors such as /dev/stdout cannot be replaced, and are written to directly.
func ReplaceFile(path string, write func(io.Writer) error) error {
	if write == nil {
		return errNil("function that writes")
	}
	return replace.File(path, write)
}
