package excel

import (
	"encoding/xml"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// merges has, for the top cell of each run of merged cells down a column, its
// last row. They are gathered here because excelize would load the whole sheet.
type merges map[place]int

type place struct{ column, row int } // from 1

func (m merges) add(element xml.StartElement) {
	for _, a := range element.Attr {
		top, bottom, _ := strings.Cut(a.Value, ":")
		column, row, _ := excelize.CellNameToCoordinates(top)
		if lastColumn, lastRow, _ := excelize.CellNameToCoordinates(bottom); lastColumn == column && lastRow > row {
			m[place{column, row}] = lastRow
		}
	}
}

// partOf returns the name of a sheet's file in the archive.
func (b *book) partOf(sheet string) string {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	stored, _ := b.Pkg.Load("xl/_rels/workbook.xml.rels")
	text, _ := stored.([]byte)
	xml.Unmarshal(text, &list) // excelize has found the sheet by it
	for _, s := range b.WorkBook.Sheets.Sheet {
		for _, r := range list.Relationship {
			if s.Name == sheet && s.ID == r.ID {
				return path.Join("xl", strings.TrimPrefix(r.Target, "/xl/"))
			}
		}
	}
	return ""
}

// A filler repeats a merged cell's value in each of its rows.
type filler struct {
	merges
	held        []heldValue // by column
	belowHeader bool
}

type heldValue struct {
	text    string
	lastRow int
}

func (f *filler) fill(row int, values []string) []string {
	if !f.belowHeader || len(values) == 0 { // a header two rows tall is still one header
		f.belowHeader = f.belowHeader || len(values) > 1 && strings.Join(values[:len(values)-1], "") != ""
		return values
	}
	for i := range max(len(values), len(f.held)) {
		if i == len(values) {
			values = append(values, "")
		} else if i == len(f.held) {
			f.held = append(f.held, heldValue{})
		}
		if row <= f.held[i].lastRow {
			values[i] = f.held[i].text
		} else {
			f.held[i] = heldValue{values[i], f.merges[place{i + 1, row}]}
		}
	}
	return values
}
