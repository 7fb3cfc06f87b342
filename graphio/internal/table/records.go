package table

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
)

// FromJSON returns the table in JSON Lines, or in an array of objects or arrays.
// Each new key adds to the given columns; one of a nested object is named as in user.id.
func FromJSON(src *scan.Source, columns []string) *Table {
	r := &records{JSON: scan.JSON{Source: src}}
	r.table = &Table{Log: src.Log, Columns: slices.Clone(columns), next: r.next}
	if r.Next() == '[' {
		first := scan.JSON{Source: scan.Of(r.Peek(scan.BufferBytes)[1:])}
		r.inArray = (first.Opens() || first.Next() == ']') && r.Take('[')
	}
	return r.table
}

type records struct {
	scan.JSON
	table   *Table
	inArray bool
	started bool
	column  int // the next, if the keys come in the usual order
}

func (r *records) next(row *Row) bool {
	for r.more() {
		r.Start()
		opens := r.Next()
		row.Line, row.Cells, r.column = r.Line+1, append(row.Cells[:0], make([]cell.Cell, len(r.table.Columns))...), 0
		if opens == '{' {
			r.readObject(row, "")
		} else if value := r.Value(new(cell.Cell)); opens == '[' {
			row.Cells = value.Items()
		} else {
			r.Failf(row.Line, "expected a JSON object or array, found %.60q", value.String())
		}
		if row.Width() > 0 {
			return !r.Failed()
		}
	}
	return false
}

func (r *records) more() bool {
	if r.inArray && r.Take(']') {
		if r.inArray = false; r.Next() != 0 {
			r.Failf(r.Line+1, "more text follows the JSON")
		}
	} else if r.inArray && r.started {
		r.Expect(',')
	}
	r.started = true
	return !r.Failed() && (r.inArray || r.Next() != 0)
}

func (r *records) readObject(row *Row, prefix string) {
	const maxKeys = 1000
	r.Members(func(key string) {
		if prefix != "" {
			key = prefix + key
		}
		if r.Next() == '{' {
			r.readObject(row, key+".")
			return
		}
		columns := r.table.Columns
		if r.column >= len(columns) || columns[r.column] != key {
			r.column = slices.Index(columns, key)
		}
		if r.column < 0 {
			r.column, r.table.Columns = len(columns), append(columns, strings.Clone(key))
			row.Cells = append(row.Cells, cell.Cell{})
		}
		if r.column == maxKeys {
			r.Failf(row.Line, "the records have more than the limit of %d keys", maxKeys)
		}
		r.Value(&row.Cells[r.column])
		r.column++
	})
}
