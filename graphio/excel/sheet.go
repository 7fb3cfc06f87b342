package excel

import (
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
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

type sheet struct {
	*part
	merges map[place]int // the last row of each run of merged cells down a column, by its top cell
	held   []heldCell    // by column

	row, nextRow int // nextRow is that of the open element, or 0 between rows
	width, total int
	filledRows   int
	cells        []cell.Cell
}

type heldCell struct {
	cell.Cell
	lastRow int
}

// Rows reads the sheet twice, since its merged cells are listed after its rows.
func (b *book) Rows(name string) ([]string, graphio.RowFunc, error) {
	s := &sheet{part: b.openPart(b.parts[name]), merges: map[place]int{}}
	for p := b.openPart(b.parts[name]); p.find("mergeCell"); {
		from, to, _ := strings.Cut(p.attribute("ref"), ":")
		if top, bottom := parsePlace(from), parsePlace(to); top.column == bottom.column {
			s.merges[top] = bottom.row
		}
		if len(s.merges) > maxMerges {
			b.Failf(0, "more cells are merged than the limit of %d", maxMerges)
		}
	}
	return nil, s.next, b.err()
}

func (s *sheet) next() ([]graphio.Cell, error) {
	if s.row++; s.nextRow == 0 {
		if !s.find("row") {
			return nil, cmp.Or(s.err(), io.EOF)
		}
		s.nextRow = max(parsePlace(s.attribute("r")).row, s.row)
	}
	if s.cells = s.cells[:0]; s.nextRow > maxRows {
		s.Failf(0, "a row number exceeds the limit of %d", maxRows)
	} else if s.row == s.nextRow {
		s.readRow()
		s.fillMerged()
	}
	if s.total += len(s.cells); s.total > maxCells {
		s.Failf(0, "the sheet has more than the limit of %d cells; save it as CSV", maxCells)
	}
	return s.cells, s.err()
}

func (s *sheet) readRow() {
	for depth, column := s.depth, 0; s.findBelow(depth, "c"); {
		if column = max(parsePlace(s.attribute("r")).column, column+1); column > maxColumns {
			s.Failf(0, "a column number exceeds the limit of %d", maxColumns)
		} else if value := s.readCell(); !value.IsEmpty() {
			s.cells = append(append(s.cells, make([]cell.Cell, column-1-len(s.cells))...), value)
		}
	}
	// A sheet stores no empty cells at the end of a row, where CSV has them.
	if s.nextRow, s.width = 0, max(s.width, len(s.cells), 2); len(s.cells) > 0 {
		s.cells = append(s.cells, make([]cell.Cell, s.width-len(s.cells))...)
	}
}

func (s *sheet) readCell() cell.Cell {
	kind, style, text, formula := s.attribute("t"), parsePlace(s.attribute("s")).row, "", ""
	for depth := s.depth; s.findBelow(depth, "v", "is", "f"); {
		switch s.element.Name.Local {
		case "v":
			text = s.text()
		case "is":
			text = s.richText()
		case "f":
			formula = "=" + s.text()
		}
	}
	x, isNumber := cell.ParseDecimal(text)
	switch isNumber = isNumber && (kind == "" || kind == "n"); {
	case formula != "" && (text == "" && kind != "str" || text == "0" && s.recalculates):
		return cell.FromText(cell.Formula, formula)
	case kind == "b":
		return cell.FromBool(text == "1")
	case kind == "s":
		i, ok := cell.ParseID(text)
		if !ok || i >= int64(len(s.strings)) {
			s.Failf(0, "it is damaged: a cell refers to a string that it lacks")
			return cell.Cell{}
		}
		text = s.strings[i]
	case isNumber && uint(style) < uint(len(s.dated)) && s.dated[style]:
		if s.from1904 {
			x += 1462
		}
		return cell.FromTime(math.Round(cell.SerialToUnix(x)*1000) / 1000)
	case isNumber && !cell.IsInteger(text):
		return cell.FromFloat(x)
	}
	return cell.FromText(cell.Bare, strings.TrimSpace(text))
}

// fillMerged repeats a merged cell in each of its rows. But two or more that
// span the first two rows are a tall header, since they would make the same link twice.
func (s *sheet) fillMerged() {
	s.held = append(s.held, make([]heldCell, max(0, len(s.cells)-len(s.held)))...)
	merged := 0
	for i := range s.cells {
		if s.row <= s.held[i].lastRow {
			merged++
		} else {
			s.held[i] = heldCell{s.cells[i], s.merges[place{i + 1, s.row}]}
		}
	}
	if len(s.cells) > 0 {
		s.filledRows++
	}
	for i := 0; i < len(s.cells) && (s.filledRows != 2 || merged < 2); i++ {
		s.cells[i] = s.held[i].Cell
	}
}
