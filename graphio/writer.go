package graphio

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// An OutputFormat is a way to write rows.
type OutputFormat string

// The output formats.
const (
	Table     OutputFormat = "table" // aligned, for people
	CSV       OutputFormat = "csv"   // RFC 4180 with LF line ends, safe in a spreadsheet
	TSV       OutputFormat = "tsv"   // verbatim, so no cell may hold a tab or line break
	JSONLines OutputFormat = "jsonl" // one object a row
)

// ParseOutputFormat returns the format with the given name, in any case.
func ParseOutputFormat(name string) (OutputFormat, error) {
	switch f := OutputFormat(strings.ToLower(name)); f {
	case Table, CSV, TSV, JSONLines:
		return f, nil
	}
	return "", fmt.Errorf("output format %q is not one of table, csv, tsv, jsonl", name)
}

// A Writer streams rows in bounded memory. After an error it writes nothing
// more, and every later call returns that error. It is not safe for concurrent
// use.
type Writer struct {
	encoder     Encoder // nil for the formats of this package
	out         *bufio.Writer
	format      OutputFormat
	columns     []string
	table       alignedRows
	row         []byte
	apostrophes int
	err         error
}

// NewWriter returns a Writer for rows with the given columns. Every format but
// JSONLines starts with a header, even if no row follows. The caller must call
// [Writer.Flush] or [Writer.Close] after the last row.
func NewWriter(w io.Writer, format OutputFormat, columns ...string) *Writer {
	rows := newWriter(w, columns)
	if rows.err == nil {
		rows.format, rows.err = ParseOutputFormat(string(format))
	}
	if rows.format != JSONLines {
		header := make([]Cell, len(columns))
		for i, column := range columns {
			header[i] = Text(column)
		}
		rows.Write(header...) // every later call returns its error
	}
	return rows
}

// An Encoder writes rows in a format that another package brings.
type Encoder interface {
	Encode(row []Cell) error
	Close() error // ends the file
}

// NewEncodedWriter returns a Writer whose rows go to w through the Encoder that
// open returns. The caller must call [Writer.Close] after the last row.
func NewEncodedWriter(w io.Writer, open func(io.Writer) Encoder, columns ...string) *Writer {
	rows := newWriter(w, columns)
	if open == nil {
		rows.err = errNil("encoder")
	} else if rows.err == nil {
		rows.encoder = open(rows.out)
	}
	return rows
}

func newWriter(w io.Writer, columns []string) *Writer {
	rows := &Writer{out: bufio.NewWriterSize(w, 32<<10), columns: slices.Clone(columns)}
	if diag.IsNil(w) {
		rows.err = errNil("writer")
	} else if len(columns) == 0 {
		rows.err = errors.New("output needs at least one column")
	}
	return rows
}

// Write writes one row, which has a cell for each column.
func (w *Writer) Write(cells ...Cell) error {
	if w.err == nil {
		w.err = w.write(cells)
	}
	return w.err
}

// Flush writes the rows that are still held back, unless an [Encoder] holds them.
func (w *Writer) Flush() error {
	if w.err == nil && w.out == nil {
		w.err = errNil("writer")
	}
	if w.err == nil {
		w.err = cmp.Or(w.table.flush(w.out), w.out.Flush())
	}
	return w.err
}

// Close is Flush that also ends the file, for a format that has an end. It
// leaves the underlying writer open.
func (w *Writer) Close() error {
	if w.err == nil && w.encoder != nil {
		w.err = w.encoder.Close()
	}
	return w.Flush()
}

// Apostrophes returns how many [Name] cells were given a leading apostrophe.
// CSV does that to a name that starts with =, +, - or @ and is neither a plain
// number nor a plain @handle, and to such a name behind apostrophes of its own.
// The readers undo it.
func (w *Writer) Apostrophes() int { return w.apostrophes }

func (w *Writer) write(cells []Cell) error {
	if len(cells) != len(w.columns) {
		return fmt.Errorf("a row has %s for %s", diag.Count(len(cells), "cell"), diag.Count(len(w.columns), "column"))
	}
	if w.out == nil {
		return errNil("writer")
	} else if w.encoder != nil {
		return w.encoder.Encode(cells)
	} else if w.format == Table {
		return w.table.add(w.out, cells)
	}
	var err error
	switch w.row = w.row[:0]; w.format {
	case CSV:
		w.encodeCSV(cells)
	case TSV:
		err = w.encodeTSV(cells)
	case JSONLines:
		err = w.encodeJSON(cells)
	}
	if err != nil {
		return err
	}
	w.row = append(w.row, '\n')
	_, err = w.out.Write(w.row)
	return err
}

func (w *Writer) encodeCSV(cells []Cell) {
	for i, c := range cells {
		if i > 0 {
			w.row = append(w.row, ',')
		}
		if !c.IsText() {
			w.row = c.Append(w.row)
			continue
		}
		text, isName := c.String(), c.Kind() == cell.Name
		if isName && cell.NeedsApostrophe(text) {
			text = "'" + text
			w.apostrophes++
		}
		if needsQuotes(text) || isName && table.NeedsQuotes(text) {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		w.row = append(w.row, text...)
	}
}

// needsQuotes goes beyond encoding/csv, to other separators and to padding at
// either end, since readers sniff the one and trim the other.
func needsQuotes(text string) bool {
	return strings.ContainsAny(text, "\",;|\t\r\n") || text != strings.TrimSpace(text)
}

func (w *Writer) encodeTSV(cells []Cell) error {
	for i, c := range cells {
		if c.IsText() && strings.ContainsAny(c.String(), "\t\r\n") {
			return fmt.Errorf("TSV cannot hold the tab or line break in %s; write CSV or JSON Lines",
				diag.Excerpt(c.String()))
		}
		if i > 0 {
			w.row = append(w.row, '\t')
		}
		w.row = c.Append(w.row)
	}
	return nil
}

func (w *Writer) encodeJSON(cells []Cell) error {
	w.row = append(w.row, '{')
	for i, c := range cells {
		if i > 0 {
			w.row = append(w.row, ',')
		}
		w.row = append(appendJSONString(w.row, w.columns[i]), ':')
		switch {
		case c.IsText() && !utf8.ValidString(c.String()):
			return fmt.Errorf("JSON cannot hold %s, which is not UTF-8", diag.Excerpt(c.String()))
		case c.IsText():
			w.row = appendJSONString(w.row, c.String())
		case c.IsEmpty() || math.IsNaN(c.Float()) || math.IsInf(c.Float(), 0):
			w.row = append(w.row, "null"...)
		default:
			w.row = c.Append(w.row)
		}
	}
	w.row = append(w.row, '}')
	return nil
}

func appendJSONString(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == '"' || r == '\\' || !unicode.IsPrint(r) }) {
		return append(append(append(b, '"'), s...), '"')
	}
	quoted, _ := json.Marshal(s) // cannot fail for a string
	return append(b, quoted...)
}
