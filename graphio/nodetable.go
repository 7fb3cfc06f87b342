package graphio

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
)

// A NodeReport says how a table of nodes was understood.
type NodeReport struct {
	Report // its Roles are the kinds of the columns
	gravlink.TableReport
	Side gravlink.Side // that the header names, if any
}

// String returns the report on one line.
func (r NodeReport) String() string {
	text := count(r.Matched+r.Joined, "node")
	if r.Side != gravlink.NoSide {
		text += fmt.Sprintf(" of the %v", r.Side)
	}
	if r.File != "" {
		text = escapeControls(r.File) + ": " + text
	}
	text += fmt.Sprintf(", %d of them new; %s of the network not in it", r.Joined, count(r.Missing, "node"))
	for _, role := range [...]Role{Numbers, Categories, Words, Features, Unused} {
		var columns []string
		for i, c := range r.Roles {
			if c.Role == role {
				columns = append(columns, c.title(i))
			}
		}
		text += listOf("; "+role.String()+" (", shorten(columns, 10), ")")
	}
	return text
}

// ReadNodeTable returns g with the attributes in r, a table with the nodes'
// names in its first column. Nodes that only the table has join the graph. The
// report says which columns were found to be numbers, categories or text.
//
// With two sides, ends are what the network calls them, as in [Report.Columns]:
// the table is of the side that heads its first column, or else of the side
// that has its names. A node with two rows, or a table that matches no node, is
// an [*Error].
func ReadNodeTable(r io.Reader, g *gravlink.Graph, ends [2]string, opt Options) (*gravlink.Graph, NodeReport, error) {
	if g == nil {
		return nil, NodeReport{}, errNil("graph")
	}
	t := &nodeTable{g: g, ends: ends}
	with, report, err := readWith(r, opt, nodeSheets, t.read)
	if err != nil {
		return nil, NodeReport{}, err
	}
	return with, NodeReport{report, t.matches, t.side}, nil
}

type nodeTable struct {
	*layout
	g       *gravlink.Graph
	ends    [2]string
	side    gravlink.Side
	matches gravlink.TableReport

	key     int // the column of names
	names   []string
	lines   []int
	columns []attributeColumn
}

// find looks a name up on the table's side, or on either.
func (t *nodeTable) find(name string) (id int64, err error) {
	if id, err = t.g.IDOn(max(t.side, gravlink.FirstSide), name); err != nil && t.side == gravlink.NoSide {
		return t.g.IDOn(gravlink.SecondSide, name)
	}
	return id, err
}

func (t *nodeTable) read(in *input) (_ *gravlink.Graph, err error) {
	var top sample
	if t.layout, top, err = openNodeRows(in, "a table of nodes"); err != nil {
		return nil, err
	}
	data := t.findTop(in, top)
	if len(data) == 0 {
		return nil, errNoNodes
	}
	if err := t.readRows(in, data); err != nil {
		return nil, err
	}
	in.report.Separator, in.report.Header, in.report.Roles = t.separator.String(), t.header != nil, t.layout.columns(data)[:len(t.columns)]
	in.report.Roles[t.key].Role = NodeName
	with, matches, err := t.g.WithTable(gravlink.Table{Names: t.names, Side: t.side, Columns: finishColumns(in, t.columns, len(t.names))})
	var repeated *gravlink.RepeatedNodeError
	switch t.matches = matches; {
	case errors.As(err, &repeated):
		return nil, errorAt(t.lines[repeated.Row], "the node %s is repeated from %s", excerpt(repeated.Name), strings.TrimSuffix(in.report.place(t.lines[repeated.FirstRow]), ": "))
	case errors.Is(err, gravlink.ErrNoMatch):
		return nil, errorAt(0, "%w: its first column, which must hold their names, starts with %s", err, excerpt(t.names[0]))
	case errors.Is(err, gravlink.ErrAmbiguous) && isWord(t.ends[0]):
		return nil, errorAt(0, "%w; head the first column %s or %s to say which", err, excerpt(t.ends[0]), excerpt(t.ends[1]))
	case errors.Is(err, gravlink.ErrAmbiguous):
		return nil, errorAt(0, "%w; head the first column source or target to say which", err)
	}
	return with, err
}

// findTop consumes the titles and the header, and returns the rest of the sample.
func (t *nodeTable) findTop(in *input, top sample) sample {
	isNode := func(name string) bool { _, err := findName(t.find, name); return err == nil }
	wholeLines := top.count(func(r sampleRow) bool { return isNode(r.text) })
	firstCells := top.count(func(r sampleRow) bool { return len(r.cells) > 1 && isNode(r.cell(0)) })
	if t.separator == blanks && in.separator == "" && wholeLines > firstCells {
		t.separator, top = "\t", in.sampleBy("\t", sampleLines) // a list of names, which may hold spaces
	}
	at := 0
	for wide := top.usualWidth(); !in.hasColumnNames && at < min(len(top)-1, maxTitleRows) && top[len(top)-1].filled() > 1; at++ {
		isSize := at == 0 && wide > 3 && len(top[0].cells) == 2 && isDigits(top[0].cell(0)+top[0].cell(1)) // as above embeddings
		isGroups := top[at].filled() < top[at+1].filled() && headsNodes(top[at+1].cell(0)) && !isNode(top[at+1].cell(0))
		if !isSize && !isGroups && (isNode(top[at].cell(0)) || top[at].filled() > 1 && !top[at+1].gap || top[at].filled() >= wide && len(top[at].cells) == wide) {
			break
		}
	}
	first, data := top[at], top[at+1:]
	likeData := isNode(first.cell(0)) && !headsNodes(first.cell(0)) || isNumber(first.cell(0))
	for i, c := range first.cells[1:] {
		likeData = likeData || !headsNodes(first.cell(0)) && first.cell(0) != "" && c != "" && (isNumber(c) || data.has(i+1, c))
	}
	if in.header == "no" || in.header == "" && (likeData || len(first.cells) == 1 && !headsNodes(first.cell(0)) && !data.holdsNumbers(0)) {
		data = top[at:]
	} else if t.header, t.headerText = first.cells, first.text; len(data) > 0 {
		if data.all(func(r sampleRow) bool { return len(r.cells) == len(t.header)+1 }) && !data.allIn(len(t.header), isEmpty) { // R's row names
			t.header = append([]string{""}, t.header...)
		}
		if startsWithIndex(t.header, data, isNode) {
			t.key = 1
		}
	}
	for len(data) > 0 && t.key < len(data[0].cells)-1 && t.name(t.key) == "" && data.allIn(t.key, isEmpty) {
		t.key++
	}
	t.findSide()
	if len(data) > 0 {
		in.skipTo(data[0].line, top[:at])
	}
	return data
}

// findSide takes the side that the first column is headed with, by its name or its noun.
func (t *nodeTable) findSide() {
	name := t.name(t.key)
	for end, other := range t.ends {
		noun := nounOf(name)
		if t.g.TwoSided() && isWord(name) && (columnKey(name) == columnKey(other) || noun != "" && noun == nounOf(other) && noun != nounOf(t.ends[1-end]) ||
			t.side == gravlink.NoSide && columnKey(name) == [...]string{"source", "target"}[end]) {
			t.side = sideOf(end)
		}
	}
}

func (t *nodeTable) readRows(in *input, data sample) error {
	width := len(t.header)
	if t.header == nil {
		if width = 1; slices.ContainsFunc(data, func(r sampleRow) bool { return len(r.cells) > 1 }) {
			width = data.usualWidth()
		}
	}
	t.columns = make([]attributeColumn, max(width, t.key+1))
	for i := range t.columns {
		t.columns[i].commaIsDecimal = t.separator == ";" || data.anyIn(i, showsDecimalComma)
	}
	hasUnits := len(data) > 1 && data[1].cell(t.key) != "" && !slices.ContainsFunc(data[0].cells, isNumber)
	for rows := (rowReader{src: in.source, sep: t.separator}); ; {
		err := rows.next()
		name := string(removeApostrophe([]byte(rows.cell(t.key))))
		switch {
		case err == io.EOF && len(t.names) == 0:
			return errNoNodes
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		case view(rows.text) == t.headerText && !in.hasColumnNames:
			continue
		case name == "" && rows.line == data[0].line && hasUnits:
			in.report.SkippedRows++
			continue
		case name == "":
			return errorAt(rows.line, "%s has no name in its first column", excerpt(rows.text))
		case rows.width() > width:
			return errorAt(rows.line, "%s has %d columns where %d are expected; quote a value that holds the separator (%s)", excerpt(rows.text), rows.width(), width, t.separator)
		case len(rows.cells) < width && rows.src.terminator == "" && len(data[0].cells) == width:
			return errorAt(rows.line, "the last row %s has %d of %d columns and no line end; the file looks truncated", excerpt(rows.text), len(rows.cells), width)
		}
		if !isDigits(name) {
			if id, err := findName(t.find, name); err == nil {
				name = t.g.Name(id)
			} else if isTotal(name) && !rows.cells[t.key].quoted {
				in.report.SkippedRows++
				in.notef(rows.line, "skipped %s, which is no node", excerpt(rows.text))
				continue
			}
		}
		for i := range t.columns {
			if i > t.key {
				t.columns[i].add(rows.cell(i), i < len(rows.cells) && rows.cells[i].quoted)
			}
		}
		t.names, t.lines = append(t.names, name), append(t.lines, rows.line)
	}
}
