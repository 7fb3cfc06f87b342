package graphio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/attributes"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// A NodeReport says how a table of nodes was understood.
type NodeReport struct {
	Report // its Roles are the kinds of the columns
	gravlink.TableReport
	Side gravlink.Side // that the header or the options name, if any
}

// String returns the report on one line.
func (r NodeReport) String() string {
	text := diag.Count(r.Matched+r.Joined, "node")
	if r.Side != gravlink.NoSide {
		text += fmt.Sprintf(" of the %v", r.Side)
	}
	text += fmt.Sprintf(", %d of them new; %s of the network not in it", r.Joined, diag.Count(r.Missing, "node"))
	for _, role := range [...]Role{Numbers, Categories, Words, Features, Unused} {
		var columns []string
		for i, c := range r.Roles {
			if c.Role == role {
				columns = append(columns, c.title(i))
			}
		}
		text += listOf("; "+role.String()+" (", shorten(columns, 10), ")")
	}
	return inFile(r.File, text)
}

// ReadNodeTable returns g with the attributes in r, a table with the nodes'
// names in its first column or in [Options.Key]. Nodes that only the table has join
// the graph. The report says which columns are numbers, categories, text or features.
//
// With two sides, ends are what the network calls them, as in [Report.Columns]:
// the table is of [Options.Side], or of the side that heads its names, or else of
// the side that has them. A node with two rows, or a table that matches no node,
// is an [*Error].
func ReadNodeTable(r io.Reader, g *gravlink.Graph, ends [2]string, opt Options) (*gravlink.Graph, NodeReport, error) {
	if g == nil {
		return nil, NodeReport{}, errNil("graph")
	}
	t := &nodeTable{g: g, ends: ends}
	with, report, err := readWith(r, nodeInput(opt, t.find), t.read)
	return with, NodeReport{report, t.matches, t.side}, err
}

func nodeInput(opt Options, find func(string) (int64, error)) *input {
	isNode := func(name string) bool { _, err := findName(find, name); return err == nil }
	return &input{Options: opt, isNode: isNode}
}

var errNoNodes = errors.New("the file names no nodes")

// nameIn returns the name in a cell of a file of nodes.
func nameIn(c *Cell) string {
	if c.IsGap() {
		return ""
	}
	return cell.RemoveApostrophe(c.String())
}

type nodeTable struct {
	layout.Nodes
	g       *gravlink.Graph
	ends    [2]string
	side    gravlink.Side
	matches gravlink.TableReport

	names   []string
	lines   []int
	values  int
	columns []*attributes.Column
}

// find looks a name up on the table's side, or on either.
func (t *nodeTable) find(name string) (id int64, err error) {
	if id, err = t.g.IDOn(max(t.side, gravlink.FirstSide), name); err != nil && t.side == gravlink.NoSide {
		return t.g.IDOn(gravlink.SecondSide, name)
	}
	return id, err
}

func (t *nodeTable) read(in *input) *gravlink.Graph {
	if !t.g.TwoSided() {
		in.refuse("a network with one set of nodes", "Side")
	}
	if !in.isTable("a table of nodes", "a name", "Columns") {
		return nil
	}
	t.side = map[string]gravlink.Side{"first": gravlink.FirstSide, "second": gravlink.SecondSide}[in.Side]
	opt := in.forLayout()
	opt.Ends = t.ends
	t.Nodes = layout.DetectNodes(in.table, opt)
	if end := layout.EndOf(t.Name(t.Key), t.ends); end >= 0 && t.g.TwoSided() && in.Side == "" {
		t.side = network.SideOf(end)
	}
	in.describe(&t.Head)
	if t.readRows(in); t.names == nil {
		in.Fail(0, errNoNodes)
	}
	if in.Failed() {
		return nil
	}
	columns := attributes.Finish(t.columns, in.Log)
	in.report.Roles = append(in.report.Roles, make([]Column, len(t.columns))...)[:len(t.columns)]
	for i, c := range t.columns {
		in.report.Roles[i].Name, in.report.Roles[i].Role = c.Name, Role(c.Kind)
	}
	in.report.Roles[t.Key].Role = NodeName
	with, matches, err := t.g.WithTable(gravlink.Table{Names: t.names, Side: t.side, Columns: columns})
	otherKey := diag.Use("Key", "", "if another column has the names")
	var repeated *gravlink.RepeatedNodeError
	switch t.matches = matches; {
	case errors.As(err, &repeated):
		file, line := in.report.Locate(t.lines[repeated.FirstRow])
		in.Fail(t.lines[repeated.Row], fmt.Errorf("the node %s is repeated from %s", diag.Excerpt(repeated.Name),
			inFile(file, strings.TrimSuffix(in.report.place(line), ": "))), otherKey)
	case errors.Is(err, gravlink.ErrNoMatch):
		in.Fail(0, fmt.Errorf("%w: column %s starts with %s", err, t.Title(t.Key), diag.Excerpt(t.names[0])), otherKey)
	case errors.Is(err, gravlink.ErrAmbiguous):
		in.Fail(0, err, diag.Use("Side", "first", "if the table is of the network's first column"),
			diag.Use("Side", "second", "if it is of the second"))
	}
	in.Fail(0, err)
	return with
}

func (t *nodeTable) readRows(in *input) {
	width, sep := max(len(t.Header), t.Key+1), in.table.Separator
	if t.Header == nil && slices.ContainsFunc(t.Data, func(r *table.Row) bool { return len(r.Cells) > 1 }) {
		width = t.Width()
	}
	for row := in.table.Next(); row != nil; row = in.table.Next() {
		t.addColumns(in, max(width, len(in.table.Columns)))
		name := nameIn(row.At(t.Key))
		isUnits := name == "" && row == t.Data[0] && len(t.Data) > 1 && !slices.ContainsFunc(row.Texts(), cell.IsNumber)
		switch isTotal := cell.IsTotal(name) && row.At(t.Key).Kind() == cell.Bare && !in.isNode(name); {
		case t.IsHeader(row), isUnits, isTotal:
			in.report.SkippedRows++
			in.Notef(row.Line, "skipped %s, which is no node", row.Excerpt())
			continue
		case name == "":
			in.Failf(row.Line, "%s has no name in column %s", row.Excerpt(), t.Title(t.Key))
		case row.Width() > len(t.columns):
			in.Fail(row.Line, errWidth(row, width, sep))
		case len(row.Cells) < width && row.Unended && len(t.Data[0].Cells) == width:
			in.Fail(row.Line, errCutRow(row, width))
		case slices.ContainsFunc(row.Cells, func(c Cell) bool { return c.Kind() == cell.Formula }):
			in.Fail(row.Line, cell.ErrFormula)
		}
		if id, err := findName(t.find, name); err == nil {
			name = t.g.Name(id)
		}
		for i, c := range t.columns {
			if i > t.Key || i < t.Key && in.Key != "" && (t.Header == nil || !layout.IsIndex(c.Name)) {
				t.values += c.Add(row.At(i))
			}
		}
		t.names, t.lines = append(t.names, strings.Clone(name)), append(t.lines, row.Line)
		in.CheckKept(len(t.names) + t.values/16)
	}
}

// addColumns makes sure of so many columns. JSON records may bring more at any row.
func (t *nodeTable) addColumns(in *input, width int) {
	for i := len(t.columns); i < width; i++ {
		c := &attributes.Column{Name: in.columnName(&t.Head, i), Rows: len(t.names), Typed: in.table.Separator == ""}
		c.DecimalComma = in.table.Separator == ";" ||
			slices.ContainsFunc(t.Data, func(r *table.Row) bool { return cell.ShowsDecimalComma(r.Text(i)) })
		t.columns = append(t.columns, c)
	}
}
