// Package excel lets graphio read Excel workbooks (.xlsx and .xlsm).
package excel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// The XML is decoded here, since the libraries that stream a sheet give only
// text, without the number format that makes a date or the formula behind a value.

const (
	maxUnpackedBytes = 1 << 30
	maxRows          = 1 << 20
	maxColumns       = 1 << 14
	maxCells         = 30_000_000 // with the gaps between them
	maxMerges        = 2_000_000
)

// Extension returns the format for [graphio.Options]. Cells are read by value,
// not as they are shown. Hidden and empty sheets are passed over. A workbook may unpack to 1 GiB.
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
	diag.Log
	archive *zip.Reader
	sheets  []string
	parts   map[string]string // by sheet, by id, and by kind for the strings and styles
	strings []string
	dated   []bool // by style
	stop    func() // ends the reading of a sheet
	workbook
}

type workbook struct {
	Properties  attributes   `xml:"workbookPr"`
	Calculation attributes   `xml:"calcPr"`
	Listed      []attributes `xml:"sheets>sheet"`
}

// attributes are all that matters of most elements.
type attributes struct {
	All []xml.Attr `xml:",any,attr"`
}

func (a attributes) get(name string) string { return scan.Attribute(a.All, name) }

func (a attributes) is(name string) bool { return cell.IsOneOf(a.get(name), "1", "true") }

func open(file io.ReaderAt, size int64) (graphio.Book, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	b, unpacked := &book{archive: archive, parts: map[string]string{}, stop: func() {}}, uint64(size)
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxUnpackedBytes); unpacked > maxUnpackedBytes {
			b.Failf(0, "it unpacks to more than the limit of %d MiB; save the sheet as CSV", maxUnpackedBytes>>20)
		}
	}
	for r := range elements[attributes](b, "xl/_rels/workbook.xml.rels", "Relationship") {
		target := path.Join("xl", strings.TrimPrefix(r.get("Target"), "/xl/"))
		b.parts["/"+r.get("Id")], b.parts["/"+path.Base(r.get("Type"))] = target, target
	}
	for b.workbook = range elements[workbook](b, "xl/workbook.xml", "workbook") {
		b.findSheets()
	}
	for s := range elements[styles](b, b.parts["/styles"], "styleSheet") {
		b.dated = s.dated()
	}
	for text := range elements[richText](b, b.parts["/sharedStrings"], "si") {
		b.strings = append(b.strings, text.String())
		b.checkLimit(len(b.strings), maxCells, "strings")
	}
	if b.sheets == nil {
		b.Failf(0, "every sheet is empty or hidden")
	}
	return b, b.err()
}

func (b *book) findSheets() {
	for _, sheet := range b.Listed {
		name, id := sheet.get("name"), "/"+sheet.get("id")
		for c := range elements[storedCell](b, b.parts[id], "c") {
			if c.Value+c.Inline.String() != "" || c.Formula != nil {
				if cell.IsOneOf(sheet.get("state"), "", "visible") {
					b.sheets, b.parts[name] = append(b.sheets, name), b.parts[id]
				}
				break
			}
		}
		delete(b.parts, id) // so that no part is searched twice
	}
}

func (b *book) checkLimit(n, limit int, things string) {
	if n > limit {
		b.Failf(0, "it exceeds the limit of %d %s; save the sheet as CSV", limit, things)
	}
}

func (b *book) err() error {
	if b.Failed() {
		return fmt.Errorf("cannot read the workbook: %w", b.Fault.Err)
	}
	return nil
}

func (b *book) Sheets() []string { return b.sheets }

func (b *book) Close() error {
	b.stop()
	return nil
}

// elements decodes those of one name in a file of the archive, if it has that file. A fault ends them.
func elements[T any](b *book, part, name string) iter.Seq[T] {
	return func(yield func(T) bool) {
		file, err := b.archive.Open(part)
		if err != nil {
			return
		}
		defer file.Close()
		limited := &io.LimitedReader{R: file}
		for decoder, depth := xml.NewDecoder(limited), 0; !b.Failed(); b.checkLimit(depth, scan.MaxNesting, "levels") {
			var value T
			limited.N = scan.MaxBytes
			token, err := decoder.Token()
			if start, opens := token.(xml.StartElement); opens && start.Name.Local == name {
				if err = decoder.DecodeElement(&value, &start); err == nil && !yield(value) {
					return
				}
			} else if _, closes := token.(xml.EndElement); opens || closes {
				depth += csr.One(opens) - csr.One(closes)
			}
			if b.checkLimit(scan.MaxBytes+1-int(limited.N), scan.MaxBytes, "bytes in an element"); err == io.EOF {
				return
			} else if err != nil {
				b.Failf(0, "its part %q is damaged: %w", part, err)
			}
		}
	}
}

type styles struct {
	Formats []attributes `xml:"numFmts>numFmt"`
	OfCells []attributes `xml:"cellXfs>xf"`
}

var (
	// literals are the parts of a number format that are shown as they stand, or set its colour or language.
	literals     = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
	dateCodes    = regexp.MustCompile(`(?i)y|d|mmm`)
	builtinDates = regexp.MustCompile(`^(1[4-7]|22|2[7-9]|3[0-146]|5[0-478])$`)
	escaped      = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
)

// dated says which styles show a date. One of only hours, minutes and seconds is a duration.
func (s styles) dated() (dated []bool) {
	custom := map[string]bool{}
	for _, format := range s.Formats {
		custom[format.get("numFmtId")] = dateCodes.MatchString(literals.ReplaceAllString(format.get("formatCode"), ""))
	}
	for _, style := range s.OfCells {
		isDate, isCustom := custom[style.get("numFmtId")]
		dated = append(dated, isDate || !isCustom && builtinDates.MatchString(style.get("numFmtId")))
	}
	return dated
}

type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

func (t richText) String() string {
	return escaped.ReplaceAllStringFunc(t.Plain+strings.Join(t.Runs, ""), func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(cmp.Or(r, unicode.ReplacementChar)))
	})
}
