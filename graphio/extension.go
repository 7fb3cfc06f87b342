package graphio

import (
	"io"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// An Extension reads a compression or a binary format of tables. Those that
// bring a dependency are subpackages, and go in [Options.Extensions].
type Extension struct {
	// Name is its name in Options.Format and in reports.
	Name string

	// Match reports whether a file that starts with head, which is up to 512
	// bytes, is of its kind. The head of a zip archive is followed by the
	// names of its members, a line each.
	Match func(head []byte) bool

	// Unpack is set for a compression.
	Unpack func(packed io.Reader) (io.ReadCloser, error)

	// Open is set for a format of tables.
	Open func(file io.ReaderAt, size int64) (Book, error)
}

// A Book is a file of one or more tables.
type Book interface {
	// Sheets returns the names of the tables, or nil if the format has just one.
	Sheets() []string

	// Rows returns one table. Its columns are nil unless the format names them.
	Rows(sheet string) (columns []string, next RowFunc, err error)

	Close() error
}

// A RowFunc returns the next row of a table, which is valid until the next
// call, or io.EOF. A [Name] cell is taken as it is. A [Text] cell is read as in
// CSV, where padding, comments and marks such as NA are not names.
type RowFunc func() ([]Cell, error)

// A columnarBook stores each column by itself, as Parquet does.
type columnarBook interface {
	Only(columns []int)                                    // lets the other cells of later rows be empty
	Integers(add func(firsts, seconds []int64)) (rows int) // as in table.Table
}

// openBook returns the chosen table of a file. Its rows are numbered after the given line.
func (in *input) openBook(e Extension, file *io.SectionReader, line int) *table.Table {
	if in.Format != "" && in.Format != e.Name {
		in.Failf(0, "this file is %s, not %s", formats.Title(e.Name), formats.Title(in.Format))
	}
	book, err := e.Open(file, file.Size())
	if in.Fail(0, err); err != nil {
		return nil
	}
	in.closers, in.report.Format, in.report.inRows = append(in.closers, book), e.Name, true
	if sheets := book.Sheets(); sheets != nil {
		in.report.Sheet = in.chooseSheet(sheets)
	}
	columns, next, err := book.Rows(in.report.Sheet)
	in.Fail(0, err)
	t := table.FromCells(columns, next, line, in.Log)
	if book, ok := book.(columnarBook); ok {
		in.book = book
		in.need(in.needed)
		t.Bulk = func(add func(firsts, seconds []int64)) int { return t.Lines + book.Integers(add) }
	}
	return t
}

// need spares a columnarBook the other columns, in this part and those to come.
func (in *input) need(columns []int) {
	if in.needed = columns; in.book != nil && columns != nil {
		in.book.Only(columns)
	}
}

// chooseSheet takes the sheet that was asked for, the only one, or the one named for what is wanted.
func (in *input) chooseSheet(sheets []string) string {
	usual := map[bool][]string{false: {"edges", "links", "edgelist", "pairs"}, true: {"nodes", "vertices", "nodelist"}}
	chosen := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		if in.Sheet != "" {
			return !strings.EqualFold(name, in.Sheet)
		}
		return len(sheets) > 1 && !slices.Contains(usual[in.isNode != nil], layout.Key(name))
	})
	if len(chosen) == 1 {
		return chosen[0]
	}
	doubt := "the workbook has " + diag.Count(len(sheets), "sheet")
	if in.Sheet != "" {
		doubt = "the workbook has no sheet " + diag.Excerpt(in.Sheet) + ", but " + diag.Count(len(sheets), "other")
	}
	quoted := csr.Map(sheets, diag.Excerpt)
	in.Ask(0, doubt+listOf(": ", shorten(quoted, 20), ""), diag.Use("Sheet", "", "to name one"))
	return ""
}
