package excel

import (
	"cmp"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/csr"
)

type place struct{ column, row int } // from 1

// parsePlace reads a reference such as B12.
func parsePlace(reference string) (p place) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range reference[:len(reference)-len(digits)] {
		p.column = min(26*p.column+int(letter-'A')+1, maxColumns+1)
	}
	p.row, _ = strconv.Atoi(digits)
	return p
}

type storedRow struct {
	Number int          `xml:"r,attr"`
	Cells  []storedCell `xml:"c"`
}

type storedCell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   uint     `xml:"s,attr"`
	Value   string   `xml:"v"`
	Formula *string  `xml:"f"`
	Inline  richText `xml:"is"`
}

// Rows reads the sheet twice, since its merged cells are listed after its rows.
func (b *book) Rows(name string) ([]string, graphio.RowFunc, error) {
	merges := map[place]int{} // the last row of each run of merged cells down a column, by its top cell
	for merge := range elements[attributes](b, b.parts[name], "mergeCell") {
		from, to, _ := strings.Cut(merge.get("ref"), ":")
		if top, bottom := parsePlace(from), parsePlace(to); top.column == bottom.column {
			merges[top] = bottom.row
		}
		b.checkLimit(len(merges), maxMerges, "merged ranges")
	}
	next, stop := iter.Pull(b.rows(b.parts[name], &filler{merges: merges}))
	b.stop = stop
	return nil, func() ([]graphio.Cell, error) {
		if cells, ok := next(); ok {
			return cells, b.err()
		}
		return nil, cmp.Or(b.err(), io.EOF)
	}, b.err()
}

// rows yields every row, even those that are not stored.
func (b *book) rows(part string, merged *filler) iter.Seq[[]cell.Cell] {
	return func(yield func([]cell.Cell) bool) {
		number, width, total := 0, 2, 0
		for row := range elements[storedRow](b, part, "row") {
			b.checkLimit(max(row.Number, number+1), maxRows, "rows")
			for number++; number < row.Number; number++ {
				if !yield(nil) {
					return
				}
			}
			cells := b.cellsOf(row)
			if width = max(width, len(cells)); cells != nil { // a sheet stores no empty cells at the end of a row
				cells = merged.fill(number, append(cells, make([]cell.Cell, width-len(cells))...))
			}
			total += len(cells)
			if b.checkLimit(total, maxCells, "cells"); !yield(cells) {
				return
			}
		}
	}
}

func (b *book) cellsOf(row storedRow) (cells []cell.Cell) {
	column := 0
	for _, c := range row.Cells {
		column = max(parsePlace(c.Place).column, column+1)
		b.checkLimit(column, maxColumns, "columns")
		if value := b.valueOf(c); !value.IsEmpty() {
			cells = append(append(cells, make([]cell.Cell, column-1-len(cells))...), value)
		}
	}
	return cells
}

func (b *book) valueOf(c storedCell) cell.Cell {
	x, isNumber := cell.ParseDecimal(c.Value)
	switch isNumber = isNumber && (c.Type == "" || c.Type == "n"); {
	case c.Formula != nil && (c.Value == "" && c.Type != "str" || c.Value == "0" && b.Calculation.is("fullCalcOnLoad")):
		return cell.FromText(cell.Formula, "="+*c.Formula)
	case c.Type == "b":
		return cell.FromBool(c.Value == "1")
	case c.Type == "s" && x >= 0 && x < float64(len(b.strings)):
		c.Value = b.strings[int(x)]
	case c.Type == "s":
		b.Failf(0, "it is damaged: a cell refers to a string that it lacks")
	case c.Type == "inlineStr":
		c.Value = c.Inline.String()
	case isNumber && c.Style < uint(len(b.dated)) && b.dated[c.Style]:
		days := x + float64(1462*csr.One(b.Properties.is("date1904")))
		return cell.FromTime(math.Round(cell.SerialToUnix(days)*1000) / 1000)
	case isNumber && !cell.IsInteger(c.Value):
		return cell.FromFloat(x)
	}
	return cell.FromText(cell.Bare, strings.TrimSpace(c.Value))
}

// A filler repeats a merged cell in each of its rows.
type filler struct {
	merges   map[place]int
	held     []cell.Cell // by column
	lastRows []int       // of the held cells
	filled   int         // rows so far
}

// fill leaves two or more cells that span the first two rows: they are a tall header, or the same link twice.
func (f *filler) fill(row int, cells []cell.Cell) []cell.Cell {
	merged := 0
	for i, c := range cells {
		if i == len(f.held) {
			f.held, f.lastRows = append(f.held, c), append(f.lastRows, 0)
		}
		if row <= f.lastRows[i] {
			merged++
		} else {
			f.held[i], f.lastRows[i] = c, f.merges[place{i + 1, row}]
		}
	}
	if f.filled++; f.filled == 2 && merged > 1 {
		return cells
	}
	return slices.Clone(f.held)
}
