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
	"github.com/gravlink/gravlink/internal/csr"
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
	encoder         Encoder // nil for the formats of this package
	out             *bufio.Writer
	format          OutputFormat
	columns         []string
	table           alignedRows
	row             []byte
	apostrophes     int
	protectsNumbers bool
	err             error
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
		rows.Write(csr.Map(columns, Text)...) // every later call returns its error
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
		w.err, w.encoder = w.encoder.Close(), nil
	}
	return w.Flush()
}

// Apostrophes returns how many [Name] cells were given a leading apostrophe.
// CSV does that to a name that starts with =, +, - or @ and is neither a plain
// number nor a plain @handle, and to such a name behind apostrophes of its own.
// The readers undo it.
func (w *Writer) Apostrophes() int { return w.apostrophes }

// ProtectNumbers has CSV put an apostrophe before the names that a spreadsheet would take for a number or a
// date and spell otherwise, such as 007, 1e5 and 1/2. The readers undo that too, but other programs do not.
func (w *Writer) ProtectNumbers() { w.protectsNumbers = true }

func (w *Writer) write(cells []Cell) error {
	switch {
	case len(cells) != len(w.columns):
		return fmt.Errorf("a row has %s for %s", diag.Count(len(cells), "cell"), diag.Count(len(w.columns), "column"))
	case w.encoder != nil:
		return w.encoder.Encode(cells)
	case w.format == "":
		return errors.New("the writer is closed, or was never opened")
	case w.format == Table:
		return w.table.add(w.out, cells)
	}
	row, between, end := w.row[:0], ",", "\n"
	if w.format == TSV {
		between = "\t"
	} else if w.format == JSONLines {
		row, end = append(row, '{'), "}\n"
	}
	for i := range cells {
		if i > 0 {
			row = append(row, between...)
		}
		if w.format == JSONLines {
			row = append(appendJSONString(row, w.columns[i]), ':')
		}
		switch c := &cells[i]; {
		case !c.IsText() && w.format == JSONLines && (c.IsGap() || math.IsInf(c.Float(), 0)):
			row = append(row, "null"...)
		case !c.IsText(), w.format == TSV && !strings.ContainsAny(c.String(), "\t\r\n"):
			row = c.Append(row)
		case w.format == CSV:
			row = append(row, w.inCSV(c.String(), c.Kind() == cell.Name)...)
		case w.format == TSV:
			return fmt.Errorf("TSV cannot hold the tab or line break in %.60q; write CSV or JSON Lines", c)
		case !utf8.ValidString(c.String()):
			return fmt.Errorf("JSON cannot hold %.60q, which is not UTF-8", c)
		default:
			row = appendJSONString(row, c.String())
		}
	}
	w.row = append(row, end...)
	_, err := w.out.Write(w.row)
	return err
}

// inCSV quotes more than encoding/csv does, since readers look for other separators and trim padding.
func (w *Writer) inCSV(text string, isName bool) string {
	if isName && (cell.NeedsApostrophe(text) || w.protectsNumbers && cell.IsRespelled(text)) {
		text = "'" + text
		w.apostrophes++
	}
	if strings.ContainsAny(text, "\",;|\x01\t\r\n") || text != strings.TrimSpace(text) ||
		isName && table.NeedsQuotes(text) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func appendJSONString(b []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == '"' || r == '\\' || !unicode.IsPrint(r) }) {
		return append(append(append(b, '"'), s...), '"')
	}
	quoted, _ := json.Marshal(s) // cannot fail for a string
	return append(b, quoted...)
}

// A Cell is one value in a row. The zero Cell has no value: it is written as
// nothing, or as null in JSON. Its method Value returns what it holds: a
// string, an int64, a float64, a bool or nil.
type Cell = cell.Cell

// Name returns a cell for a node's name, or other text that came from outside.
// It stays text even if it looks like a number, and CSV keeps spreadsheets from
// evaluating it.
func Name(name string) Cell { return cell.FromText(cell.Name, name) }

// Text returns a cell for the program's own words, which get no apostrophe.
func Text(text string) Cell { return cell.FromText(cell.Bare, text) }

// Int returns a cell for an integer.
func Int(n int) Cell { return cell.FromInt(int64(n)) }

// Float returns a cell for a number. Tables round it to six significant digits;
// the other formats write the shortest form that reads back exactly. JSON has
// null for NaN and the infinities.
func Float(x float64) Cell { return cell.FromFloat(x) }

// Bool returns a cell that is written as true or false.
func Bool(b bool) Cell { return cell.FromBool(b) }
