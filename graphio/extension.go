package graphio

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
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

// openBook makes the chosen table of a file the text to read.
func (in *input) openBook(e Extension, file io.ReaderAt, size int64) error {
	book, err := e.Open(file, size)
	if err != nil {
		return err
	}
	in.closers = append(in.closers, book)
	in.report.Format, in.report.inRows = e.Name, true
	if sheets := book.Sheets(); sheets != nil {
		if in.report.Sheet, err = in.chooseSheet(sheets); err != nil {
			return err
		}
	}
	columns, next, err := book.Rows(in.report.Sheet)
	if err == nil {
		in.useRows(columns, next)
	}
	return err
}

// chooseSheet takes the sheet that was asked for, the only one, or the one named for what is wanted.
func (in *input) chooseSheet(sheets []string) (string, error) {
	chosen := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		if in.sheet != "" {
			return !strings.EqualFold(name, in.sheet)
		}
		return len(sheets) > 1 && !listed(in.sheetWords, columnKey(name))
	})
	if len(chosen) == 1 {
		return chosen[0], nil
	}
	quoted := make([]string, min(len(sheets), 20))
	for i := range quoted {
		quoted[i] = excerpt(sheets[i])
	}
	doubt := "the workbook has " + count(len(sheets), "sheet")
	if in.sheet != "" {
		doubt = "the workbook has no sheet " + excerpt(in.sheet) + ", but " + count(len(sheets), "other")
	}
	return "", ask(0, doubt+listOf(": ", quoted, ""), fix("Sheet", "", "to name one"))
}

// useRows reads rows as text, so that one set of rules serves every table.
func (in *input) useRows(columns []string, next RowFunc) {
	if in.separator != "" || in.encoding != "" && in.report.inRows || columns != nil && in.header == "no" {
		in.notef(0, "%s, %s and %s do not apply to %s", in.report.spell("Separator", ""), in.report.spell("Encoding", ""),
			in.report.spell("Header", "no"), formatTitle(in.report.Format))
	}
	rows := &rowText{next: next}
	in.source, in.format, in.separator, in.report.inRows = newSource(rows), formatEdgeList, cellBreak, true
	if columns != nil {
		header := make([]Cell, len(columns))
		for i, name := range columns {
			header[i] = Name(name)
		}
		rows.add(header)
		in.hasColumnNames, in.header, in.line = true, "yes", -1
	}
}

// rowText writes each row as a line.
type rowText struct {
	next RowFunc
	text bytes.Buffer
	rows int
	err  error
}

func (t *rowText) Read(p []byte) (int, error) {
	for t.text.Len() < len(p) && t.err == nil {
		var cells []Cell
		if cells, t.err = t.next(); t.err == nil {
			t.rows++
			t.add(cells)
		} else if _, located := t.err.(*Error); !located && t.err != io.EOF {
			t.err = &Error{Line: t.rows + 1, Err: t.err}
		}
	}
	if t.text.Len() == 0 {
		return 0, t.err
	}
	return t.text.Read(p)
}

func (t *rowText) add(cells []Cell) {
	line := t.text.AvailableBuffer()
	for i, c := range cells {
		if i > 0 {
			line = append(line, cellBreak...)
		}
		if c.isText() && (strings.ContainsAny(c.text, "\"\r\n"+string(cellBreak)) || strings.HasPrefix(c.text, "{") ||
			c.kind == nameCell && (c.text != strings.TrimSpace(c.text) || meansMoreUnquoted(c.text))) {
			line = fmt.Appendf(line, `"%s"`, strings.ReplaceAll(c.text, `"`, `""`))
		} else if c.float == c.float {
			line = c.appendTo(line)
		}
	}
	t.text.Write(append(line, '\n'))
}
