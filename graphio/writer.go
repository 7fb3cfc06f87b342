package graphio

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
	table       table
	row         []byte
	apostrophes int
	err         error
}

// NewWriter returns a Writer for rows with the given columns. Every format but
// JSONLines starts with a header, even if no row follows. The caller must call
// [Writer.Flush] or [Writer.Close] after the last row.
func NewWriter(w io.Writer, format OutputFormat, columns ...string) *Writer {
	rows := &Writer{out: bufio.NewWriterSize(w, 32<<10), columns: slices.Clone(columns)}
	if rows.format, rows.err = ParseOutputFormat(string(format)); rows.err != nil {
		return rows
	}
	if rows.err = checkOutput(w, columns); rows.err == nil && rows.format != JSONLines {
		header := make([]Cell, len(columns))
		for i, column := range columns {
			header[i] = Text(column)
		}
		rows.err = rows.write(header)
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
	rows := &Writer{out: bufio.NewWriterSize(w, 32<<10), columns: slices.Clone(columns)}
	if rows.err = checkOutput(w, columns); rows.err == nil && open == nil {
		rows.err = errNil("encoder")
	} else if rows.err == nil {
		rows.encoder = open(rows.out)
	}
	return rows
}

func checkOutput(w io.Writer, columns []string) error {
	if isNil(w) {
		return errNil("writer")
	} else if len(columns) == 0 {
		return errors.New("output needs at least one column")
	}
	return nil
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
		w.err = w.table.flush(w.out)
	}
	if w.err == nil {
		w.err = w.out.Flush()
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
		return fmt.Errorf("a row has %s for %s", count(len(cells), "cell"), count(len(w.columns), "column"))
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
		if c.kind == nameCell && needsApostrophe(c.text) {
			c.text = "'" + c.text
			w.apostrophes++
		}
		if c.isText() && needsQuotes(c.text) || c.kind == nameCell && meansMoreUnquoted(c.text) {
			w.row = append(w.row, '"')
			w.row = append(w.row, strings.ReplaceAll(c.text, `"`, `""`)...)
			w.row = append(w.row, '"')
		} else {
			w.row = c.appendTo(w.row)
		}
	}
}

// needsQuotes goes beyond encoding/csv, to other separators and to padding at
// either end, since readers sniff the one and trim the other.
func needsQuotes(text string) bool {
	return strings.ContainsAny(text, "\",;|\t\r\n") || text != strings.TrimSpace(text)
}

func (w *Writer) encodeTSV(cells []Cell) error {
	for i, c := range cells {
		if strings.ContainsAny(c.text, "\t\r\n") {
			return fmt.Errorf("TSV cannot hold the tab or line break in %s; write CSV or JSON Lines", excerpt(c.text))
		}
		if i > 0 {
			w.row = append(w.row, '\t')
		}
		w.row = c.appendTo(w.row)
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
		case !utf8.ValidString(c.text):
			return fmt.Errorf("JSON cannot hold %s, which is not UTF-8", excerpt(c.text))
		case c.isText():
			w.row = appendJSONString(w.row, c.text)
		case c.kind == emptyCell || math.IsNaN(c.float) || math.IsInf(c.float, 0):
			w.row = append(w.row, "null"...)
		default:
			w.row = c.appendTo(w.row)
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
