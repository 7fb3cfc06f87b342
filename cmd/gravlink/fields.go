package main

import (
	"io"

	"github.com/gravlink/gravlink/graphio"
)

// A field is a cell with its column's name, for rows whose columns depend on the network.
type field struct {
	name  string
	value graphio.Cell
}

// writeFields writes at least one row. All must have the same columns.
func (a *app) writeFields(w io.Writer, rows ...[]field) error {
	var names []string
	for _, f := range rows[0] {
		names = append(names, f.name)
	}
	out := a.newRowWriter(w, names)
	for _, row := range rows {
		var cells []graphio.Cell
		for _, f := range row {
			cells = append(cells, f.value)
		}
		_ = out.Write(cells...) // Close returns the first error
	}
	return out.Close()
}
