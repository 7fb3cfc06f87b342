// Package table gives every kind of table one iterator of typed cells.
package table

import (
	"io"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// MaxColumns limits a row.
const MaxColumns = 1 << 16

// A Row is a row with anything in it.
type Row struct {
	Cells   []cell.Cell
	Line    int
	Fillers int   // the rules and rows of empty cells just above it
	Gap     bool  // those or a blank line are just above it
	Unended bool  // the text ends in it, without a line end
	Broken  error // its quotes do not fit, and it is one cell

	text string
}

// At returns a cell, which is empty if the row lacks it.
func (r *Row) At(i int) *cell.Cell {
	if uint(i) >= uint(len(r.Cells)) {
		return &noCell
	}
	return &r.Cells[i]
}

var noCell cell.Cell

// Text returns a cell as text.
func (r *Row) Text(i int) string { return r.At(i).String() }

// Texts returns every cell as text.
func (r *Row) Texts() []string {
	return csr.Map(r.Cells, func(c cell.Cell) string { return c.String() })
}

// String returns the row as it was written, or else with commas.
func (r *Row) String() string {
	if r.text == "" {
		return strings.Join(r.Texts(), ",")
	}
	return r.text
}

// Excerpt quotes the start of the row.
func (r *Row) Excerpt() string { return diag.Excerpt(r.String()) }

// Width counts the cells up to the last one that is not empty.
func (r *Row) Width() int {
	n := len(r.Cells)
	for n > 0 && r.Cells[n-1].IsEmpty() {
		n--
	}
	return n
}

// A Table is a stream of rows, whose start can be looked at before it is read.
type Table struct {
	*diag.Log
	Preamble
	Columns   []string  // nil unless the format names them; those of JSON grow as it is read
	Separator Separator // empty unless the table is text
	Fillers   int       // the rules and rows of empty cells so far
	Lines     int       // the last line or row that was read ahead

	// Bulk, if set, does the work of Integers without cells, and returns the line that it has reached.
	Bulk func(add func(firsts, seconds []int64)) (lastLine int)

	next  func(*Row) bool
	ahead []*Row
	row   Row
	pair  [2]int64
}

// New returns the table whose rows next fills in.
func New(next func(*Row) bool, log *diag.Log) *Table { return &Table{Log: log, next: next} }

// FromCells returns the table whose rows next returns until io.EOF. They are
// numbered after the given line. A sheet, which has no columns, may have
// comments and rules as text does.
func FromCells(columns []string, next func() ([]cell.Cell, error), line int, log *diag.Log) *Table {
	t := &Table{Log: log, Columns: columns, Lines: line}
	t.next = func(row *Row) bool {
		for row.Gap, row.Fillers = false, 0; !log.Failed(); {
			cells, err := next()
			if t.Lines++; err == io.EOF {
				break
			}
			log.Fail(t.Lines, err)
			row.Cells, row.Line = cells, t.Lines
			if first := row.At(0); columns == nil && first.Kind() == cell.Bare && scan.IsComment(first.String()) {
				continue
			} else if row.Width() > 0 && (columns != nil || !isDecoration(row.Text(0))) {
				return !log.Failed()
			}
			row.Gap, row.Fillers = true, row.Fillers+min(len(cells), 1)
		}
		return false
	}
	return t
}

// Next returns the next row, which is valid until the next call, or nil at the end.
func (t *Table) Next() *Row {
	row := &t.row
	if len(t.ahead) > 0 {
		row, t.ahead = t.ahead[0], t.ahead[1:]
	} else if !t.read() {
		return nil
	}
	if t.Fail(row.Line, row.Broken); t.Failed() {
		return nil
	}
	t.Fillers += row.Fillers
	return row
}

// Integers passes on the next rows for as long as each starts with two plain integers, as in nearly every
// large edge list. A row of text must have nothing else, and one of JSON no new key.
func (t *Table) Integers(add func(firsts, seconds []int64)) (lastLine int) {
	if t.Bulk != nil && len(t.ahead) == 0 {
		t.Lines = t.Bulk(add)
	}
	for columns := len(t.Columns); t.Bulk == nil && t.Separator == "" && len(t.ahead) == 0 && t.read(); {
		u, isU := t.row.At(0).ID()
		v, isV := t.row.At(1).ID()
		if t.pair = [2]int64{u, v}; isU && isV && t.row.Fillers == 0 && len(t.Columns) == columns {
			add(t.pair[:1], t.pair[1:])
		} else {
			t.ahead = append(t.ahead, &t.row)
		}
	}
	return t.Lines
}

func (t *Table) read() bool {
	if t.next != nil && t.next(&t.row) {
		t.Lines = t.row.Line
		return true
	} else if t.next != nil {
		t.next, t.Fillers = nil, t.Fillers+t.row.Fillers
	}
	return false
}

// Peek returns up to n rows without consuming them, or fewer if they are large.
func (t *Table) Peek(n int) (rows []*Row, whole bool) {
	const mostBytes, fewestRows = 4 << 20, 4
	var copies []Row
	var cells []cell.Cell
	for size := 0; len(t.ahead) < n && (size < mostBytes || len(t.ahead) < fewestRows) && t.read(); {
		copies, cells = append(copies, t.row), append(cells, t.row.Cells...) // fewer allocations than clones
		row := &copies[len(copies)-1]
		row.Cells = slices.Clip(cells[len(cells)-len(row.Cells):])
		t.ahead, size = append(t.ahead, row), size+len(row.text)
		for _, c := range row.Cells {
			size += 8 * (1 + len(c.Items()))
		}
	}
	return slices.Clone(t.ahead), t.next == nil
}

// Skip consumes the rows above a line, which Peek has returned.
func (t *Table) Skip(line int) {
	t.ahead = slices.DeleteFunc(t.ahead, func(r *Row) bool { return r.Line < line })
	if len(t.ahead) > 0 {
		t.ahead[0].Fillers = 0
	}
}
