// Package excel lets graphio read Excel workbooks (.xlsx and .xlsm).
package excel

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gravlink/gravlink/graphio"
)

const (
	maxUnpackedBytes = 1 << 30
	maxPartBytes     = 64 << 20   // for each part that is held in memory
	maxTokenBytes    = 1 << 20    // a cell holds 32,767 characters
	maxCells         = 30_000_000 // with the gaps between them
	maxNesting       = 200
	maxMerges        = 2_000_000

	// datedRows is how far down each number is checked for being a date. Below, it is like the last in its column.
	datedRows = 1000
)

// Extension returns the format for [graphio.Options]. Cells are read by value,
// not as they are shown, and dates become ISO 8601. Hidden and empty sheets are
// passed over. A workbook may unpack to 1 GiB.
func Extension() graphio.Extension {
	return graphio.Extension{
		Name: "excel",
		Match: func(head []byte) bool {
			return bytes.HasPrefix(head, []byte("PK")) && bytes.Contains(head, []byte("\nxl/workbook.xml\n"))
		},
		Open: open,
	}
}

type book struct {
	*excelize.File
	sheets []string
	open   []*excelize.Rows
	merged map[string]merges // by part
}

func open(file io.ReaderAt, size int64) (_ graphio.Book, err error) {
	defer explain(&err)
	merged := map[string]merges{}
	if err := checkParts(file, size, merged); err != nil {
		return nil, err
	}
	f, err := excelize.OpenReader(io.NewSectionReader(file, 0, size), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: 16 << 20})
	if err != nil {
		return nil, err
	}
	b := &book{File: f, merged: merged}
	for _, name := range f.GetSheetList() {
		if visible, _ := f.GetSheetVisible(name); visible && b.hasCells(name) {
			b.sheets = append(b.sheets, name)
		}
	}
	if b.sheets == nil {
		return nil, errors.Join(errors.New("every sheet is empty or hidden"), b.Close())
	}
	return b, nil
}

// explain also turns a panic of the library on a damaged file into an error.
func explain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("it is damaged: %v", r)
	}
	if *err != nil && *err != io.EOF {
		*err = fmt.Errorf("cannot read the workbook: %w", *err)
	}
}

// checkParts holds the workbook to the limits. It also finds broken XML, which
// excelize would take for the end of a sheet, and notes the merged cells.
func checkParts(file io.ReaderAt, size int64, merged map[string]merges) error {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	unpacked := uint64(size)
	for _, part := range archive.File {
		streamed := strings.HasPrefix(part.Name, "xl/worksheets/sheet") || part.Name == "xl/sharedStrings.xml"
		if unpacked += min(part.UncompressedSize64, maxUnpackedBytes); unpacked > maxUnpackedBytes || !streamed && part.UncompressedSize64 > maxPartBytes {
			return fmt.Errorf("it unpacks to more than the limit of %d MiB, or %d MiB for a part that is no sheet; save the sheet as CSV", maxUnpackedBytes>>20, maxPartBytes>>20)
		}
	}
	room := maxMerges
	for _, part := range archive.File {
		if strings.HasPrefix(part.Name, "xl/") && strings.HasSuffix(part.Name, ".xml") {
			merged[part.Name] = merges{}
			if err := checkXML(part, merged[part.Name], room); err != nil {
				return fmt.Errorf("its part %q is damaged: %w", part.Name, err)
			}
			room -= len(merged[part.Name])
		}
	}
	return nil
}

func checkXML(part *zip.File, merged merges, room int) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	limited := &io.LimitedReader{R: r}
	decoder := xml.NewDecoder(limited)
	for depth, cells := 0, 0; depth <= maxNesting; {
		limited.N = maxTokenBytes
		token, err := decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			if depth++; element.Name.Local == "row" {
				cells = 0
			} else if element.Name.Local == "c" && depth > 2 {
				cells++
			} else if element.Name.Local == "mergeCell" {
				merged.add(element)
			}
		case xml.EndElement:
			depth--
		}
		if limited.N == 0 {
			return fmt.Errorf("a tag or text is longer than the limit of %d MiB", maxTokenBytes>>20)
		} else if cells > excelize.MaxColumns {
			return excelize.ErrColumnNumber
		} else if len(merged) > room {
			return fmt.Errorf("more cells are merged than the limit of %d", maxMerges)
		} else if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
	return fmt.Errorf("elements are nested deeper than the limit of %d", maxNesting)
}

func (b *book) hasCells(sheet string) bool {
	rows, err := b.File.Rows(sheet)
	if err != nil {
		return false
	}
	defer rows.Close()
	for i := 0; i < excelize.TotalRows && rows.Next(); i++ {
		if cells, err := rows.Columns(); len(cells) > 0 || err != nil {
			return true
		}
	}
	return false
}

func (b *book) Sheets() []string { return b.sheets }

func (b *book) Close() error {
	for _, rows := range b.open {
		rows.Close()
	}
	return b.File.Close()
}

func (b *book) Rows(name string) ([]string, graphio.RowFunc, error) {
	raw, rawErr := b.File.Rows(name)
	shown, shownErr := b.File.Rows(name)
	properties, err := b.GetWorkbookProps()
	if err = errors.Join(rawErr, shownErr, err); err != nil {
		return nil, nil, err
	}
	b.open = append(b.open, raw, shown)
	s := &sheet{raw: raw, shown: shown, dated: map[int]bool{}, from1904: properties.Date1904 != nil && *properties.Date1904}
	s.merges = b.merged[b.partOf(name)]
	return nil, s.next, nil
}

// A sheet has its rows twice: only how a number is shown says that it is a date.
type sheet struct {
	filler
	raw, shown        *excelize.Rows
	dated             map[int]bool
	from1904          bool
	row, width, total int
	cells             []graphio.Cell
}

func (s *sheet) next() (_ []graphio.Cell, err error) {
	defer explain(&err)
	if !s.raw.Next() {
		return nil, io.EOF
	} else if s.row++; s.row > excelize.TotalRows {
		return nil, excelize.ErrMaxRows
	}
	values, err := s.raw.Columns(excelize.Options{RawCellValue: true})
	var shown []string
	if err == nil && s.row <= datedRows && s.shown.Next() {
		shown, err = s.shown.Columns()
	}
	for i, value := range values {
		number, notNumber := strconv.ParseFloat(value, 64)
		if notNumber == nil && i < len(shown) {
			s.dated[i] = looksLikeDate(shown[i], value)
		}
		if s.dated[i] && notNumber == nil {
			if date, err := excelize.ExcelDateToTime(number, s.from1904); err == nil && date.Year() <= 9999 {
				values[i] = date.Round(time.Millisecond).Format(time.RFC3339Nano)
			}
		}
	}
	s.cells, values = s.cells[:0], s.fill(s.row, values)
	for _, value := range values {
		s.cells = append(s.cells, graphio.Text(value))
	}
	// A sheet stores no empty cells at the end of a row, where CSV has them.
	if s.width = max(s.width, len(values), 2); len(values) > 0 {
		s.cells = append(s.cells, make([]graphio.Cell, s.width-len(values))...)
	}
	if s.total += len(s.cells); s.total > maxCells {
		return nil, fmt.Errorf("the sheet has more than the limit of %d cells; save it as CSV", maxCells)
	}
	return s.cells, err
}

// looksLikeDate tells a shown date or time from an amount, or an id such as 012-34-5678.
func looksLikeDate(shown, value string) bool {
	digits := strings.Join(strings.FieldsFunc(shown, func(r rune) bool { return r < '0' || r > '9' }), "")
	shown = strings.Trim(shown, "-( ")
	if _, err := strconv.ParseFloat(shown, 64); err == nil || strings.TrimLeft(digits, "0") == value {
		return false
	}
	for month := time.January; month <= time.December; month++ {
		if strings.Contains(shown, month.String()[:3]) {
			return true
		}
	}
	return strings.ContainsAny(shown, ":年") || strings.Count(shown, "-")+strings.Count(shown, "/")+strings.Count(shown, ".") >= 2
}
