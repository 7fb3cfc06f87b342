package graphio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// An edgeList yields the ends in each row of a table of links.
type edgeList struct {
	layout.Layout
	in  *input
	row *table.Row

	noted struct{ skip, oneEnd, stray, missing, lineBreak bool }
	// quotedSpelling is set once quotes have marked an unusual spelling as meant.
	quotedSpelling bool
}

// noNode stands for an empty end. No name holds a NUL.
var noNode = network.Node{Name: "\x00"}

func openEdgeList(in *input) *edgeList {
	opt := in.forLayout()
	opt.SIF = in.report.Format == formats.SIF
	e, r := &edgeList{Layout: layout.Detect(in.table, opt), in: in}, &in.report
	in.describe(&e.Head)
	for end, i := range e.Ends {
		r.Columns[end] = e.Title(i)
		r.TextNames[end] = in.table.Separator == "" && slices.ContainsFunc(e.Data, func(row *table.Row) bool {
			return row.At(i).Kind() == cell.Name || len(row.At(i).Items()) > 0 && row.At(i).Items()[0].IsText()
		})
	}
	e.setRoles(map[Role]int{FirstEnd: e.Ends[0], SecondEnd: e.Ends[1], Relation: e.Relation})
	return e
}

func (e *edgeList) setRoles(columns map[Role]int) {
	for role, i := range columns {
		if roles := e.in.report.Roles; i >= 0 && i < len(roles) && !e.in.Failed() {
			roles[i].Role = role
		}
	}
}

// next moves to the next row that is no remark, total or second header.
func (e *edgeList) next() bool {
	for e.row = e.in.table.Next(); e.row != nil; e.row = e.in.table.Next() {
		if first := e.row.At(0); first.IsNumber() || !e.isNoLink(first) {
			if n := len(e.row.Cells); n != e.MaxCells || e.FansOut {
				e.checkWidth()
			}
			return true
		}
		e.skip()
	}
	e.in.report.SkippedRows += e.in.table.Fillers
	return false
}

func (e *edgeList) skip() {
	e.in.report.SkippedRows++
	e.noteOnce(&e.noted.skip, "skipped %s, which is no link", e.row.String())
}

func (e *edgeList) noteOnce(done *bool, format, text string) {
	if !*done {
		*done = true
		e.in.Notef(e.row.Line, format, diag.Excerpt(text))
	}
}

func (e *edgeList) isNoLink(first *Cell) bool {
	switch row, text, byBlanks := e.row, first.String(), e.in.table.Separator == table.Blanks; {
	case e.IsHeader(row):
		return cell.IsWord(e.Name(e.Ends[1]))
	case first.Kind() != cell.Bare:
	case scan.HasCommentMark(text) && !cell.IsMissing(text): // a remark, where it cannot be a link from a hashtag
		commentedOut := e.Numbered && min(e.Ends[0], e.Ends[1]) == 0 && (byBlanks || cell.IsDigits(text[1:]))
		return commentedOut || len(row.Cells) == 1 || byBlanks && len(row.Cells) > e.MaxCells
	case cell.IsTotal(text):
		return e.Numbered || row.At(e.Ends[0]).IsEmpty() || row.At(e.Ends[1]).IsEmpty()
	}
	return false
}

func (e *edgeList) checkWidth() {
	row, sep := e.row, e.in.table.Separator
	// Among numbers, a space in place of the tab is not part of a name.
	if word, _, _ := strings.Cut(row.Text(0), " "); len(row.Cells) == 1 && sep == "\t" && cell.IsNumber(word) {
		if spaced := table.FromText(scan.Of(row.String()), table.Blanks).Next(); spaced != nil && e.Numbered {
			row.Cells = spaced.Cells
		}
	}
	switch n := len(row.Cells); {
	case e.FansOut && row.Width() == 2:
		e.in.Failf(row.Line, "%s has a node and a kind of link, but no other end", row.Excerpt())
	case e.FansOut, sep == "":
	case n <= max(e.Ends[0], e.Ends[1]):
		e.in.Failf(row.Line, "%s has %s, too few for a link with separator %s; the row is cut off or has another "+
			"separator (a node with no link takes an empty cell beside it)",
			row.Excerpt(), diag.Count(n, "column"), sep)
	case e.AnyWidth || n >= e.MinCells && row.Width() <= e.MaxCells:
	case n < e.MinCells && row.Unended:
		e.in.Fail(row.Line, errCutRow(row, e.MinCells))
	case n < e.MinCells && e.Header != nil, e.Header == nil && e.differsByWeight():
	default:
		e.in.Failf(row.Line, "%w; adjacency lists are not read", errWidth(row, e.MaxCells, sep))
	}
}

func errCutRow(row *table.Row, width int) error {
	return fmt.Errorf("the last row %s has %d of %d columns and no line end; the file looks truncated",
		row.Excerpt(), len(row.Cells), width)
}

func errWidth(row *table.Row, width int, sep table.Separator) error {
	return fmt.Errorf("%s has %d columns where %d are expected; quote a value that holds the separator (%s)",
		row.Excerpt(), len(row.Cells), width, sep)
}

// differsByWeight reports whether the row has, or lacks, a third cell that can
// only be a weight: an integer might also be a node or part of a name.
func (e *edgeList) differsByWeight() bool {
	third, amongNames := e.row.Text(2), !e.Numbered && e.in.table.Separator != table.Blanks
	if max(len(e.row.Cells), e.MaxCells) != 3 {
		return false
	} else if len(e.row.Cells) == 2 {
		return e.Attributes == 2 || e.Weight == 2 && (e.Fractions || amongNames)
	}
	return cell.IsNumber(third) && (!cell.IsInteger(third) || amongNames) || cell.IsDictionary(third)
}

// eachPair visits the ends of the row, of which one may be noNode. A list at
// one end is a link for each of its items; at both, it is a tuple that names a node.
func (e *edgeList) eachPair(visit func(u, v network.Node)) {
	ends := [2]*Cell{e.row.At(e.Ends[0]), e.row.At(e.Ends[1])}
	listed := csr.One(ends[0].Kind() != cell.List) // the end that may be a list
	items := ends[listed].Items()
	if e.FansOut {
		items = e.row.Cells[min(2, e.row.Width()):e.row.Width()]
	}
	if len(items) > 0 && ends[1-listed].Kind() != cell.List {
		for i := range items {
			if ends[listed] = &items[i]; items[i].Kind() == cell.List {
				e.in.Failf(e.row.Line, "%.60q is an object or a list, not a name; write one link a row", &items[i])
			}
			visit(e.nodeIn(ends[0]), e.nodeIn(ends[1]))
		}
	} else if u, v := e.nodeIn(ends[0]), e.nodeIn(ends[1]); u != noNode || v != noNode {
		visit(u, v)
	} else {
		e.skip()
	}
}

// nodeIn returns the node that a cell names.
func (e *edgeList) nodeIn(c *Cell) network.Node {
	if id, ok := c.ID(); ok {
		return network.Node{ID: id}
	}
	text, sep := c.String(), e.in.table.Separator
	switch {
	case c.IsGap():
		return noNode
	case c.Kind() == cell.Formula:
		e.in.Fail(e.row.Line, cell.ErrFormula)
	case c.Kind() != cell.Bare:
		e.quotedSpelling = e.quotedSpelling || cell.UsualSpelling(text, true) != text
		if sep != "" && strings.ContainsAny(text, "\r\n") {
			e.noteOnce(&e.noted.lineBreak, "the name %s runs over several lines; check its quotes", text)
		}
	case cell.IsMissing(text) && (e.MarksMissing || text == "-" || text[0] == '#' || sep == "\x01" && text == `\N`):
		e.noteOnce(&e.noted.missing, "took %s as an empty cell; put it in quotes if it is a name", text)
		return noNode
	case cell.IsMissing(text):
		e.noteOnce(&e.noted.missing, "took %s as a name; empty the cell if it is a missing value", text)
	case e.Numbered && !e.noted.stray && !cell.IsNumber(text):
		e.noteOnce(&e.noted.stray, "took %s as a name, though the other nodes are numbers", text)
	}
	if text[0] == '\'' && (sep == "," || sep == ";") {
		text = cell.RemoveApostrophe(text)
	}
	return network.Node{Name: text}
}

// relation returns that of the row, or nothing.
func (e *edgeList) relation() string {
	if u := e.row.At(e.Relation); e.Relation >= 0 && !u.IsGap() {
		return nameIn(u)
	}
	return ""
}
