// Package excel lets graphio read Excel workbooks (.xlsx and .xlsm).
package excel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// The XML is decoded here, since the libraries that stream a sheet give only
// text, without the number format that makes a date or the formula behind a value.

const (
	maxUnpackedBytes = 1 << 30
	maxElementBytes  = 4 << 20 // for a cell, which holds 32,767 characters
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
	parts   map[string]string // by sheet, and by kind for the strings and styles
	strings []string
	dated   []bool // by style

	from1904     bool
	recalculates bool // its writer has not worked out the formulas
}

func open(file io.ReaderAt, size int64) (graphio.Book, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	b, unpacked := &book{archive: archive, parts: map[string]string{}}, uint64(size)
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxUnpackedBytes); unpacked > maxUnpackedBytes {
			b.Failf(0, "it unpacks to more than the limit of %d MiB; save the sheet as CSV", maxUnpackedBytes>>20)
		}
	}
	b.readWorkbook()
	b.readStyles()
	for p := b.openPart(b.parts["/sharedStrings"]); p.find("si") && len(b.strings) < maxCells; {
		b.strings = append(b.strings, p.richText())
	}
	if b.sheets == nil {
		b.Failf(0, "every sheet is empty or hidden")
	}
	return b, b.err()
}

func (b *book) err() error {
	if b.Failed() {
		return fmt.Errorf("cannot read the workbook: %w", b.Fault.Err)
	}
	return nil
}

func (b *book) readWorkbook() {
	targets := map[string]string{}
	for p := b.openPart("xl/_rels/workbook.xml.rels"); p.find("Relationship"); {
		target := path.Join("xl", strings.TrimPrefix(p.attribute("Target"), "/xl/"))
		targets[p.attribute("Id")], b.parts["/"+path.Base(p.attribute("Type"))] = target, target
	}
	for p := b.openPart("xl/workbook.xml"); p.find("workbookPr", "calcPr", "sheet"); {
		b.from1904 = b.from1904 || cell.IsOneOf(p.attribute("date1904"), "1", "true")
		b.recalculates = b.recalculates || cell.IsOneOf(p.attribute("fullCalcOnLoad"), "1", "true")
		name, target := p.attribute("name"), targets[p.attribute("id")]
		if cell.IsOneOf(p.attribute("state"), "", "visible") && b.openPart(target).find("v", "is", "f") {
			b.sheets, b.parts[name] = append(b.sheets, name), target
			delete(targets, p.attribute("id"))
		}
	}
}

var (
	// literals are the parts of a number format that are shown as they stand, or set its colour or language.
	literals     = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)
	builtinDates = regexp.MustCompile(`^(1[4-7]|22|2[7-9]|3[0-146]|5[0-478])$`)
)

// readStyles finds those whose format shows a date. One of only hours, minutes and seconds is a duration.
func (b *book) readStyles() {
	codes, ofCells := map[string]string{}, false
	for p := b.openPart(b.parts["/styles"]); p.find("numFmt", "cellXfs", "cellStyleXfs", "xf"); {
		switch id := p.attribute("numFmtId"); p.element.Name.Local {
		case "numFmt":
			codes[id] = cmp.Or(codes[id], strings.ToLower(literals.ReplaceAllString(p.attribute("formatCode"), "")))
		case "xf":
			code, custom := codes[id]
			isDate := strings.ContainsAny(code, "yd") || strings.Contains(code, "mmm") || !custom && builtinDates.MatchString(id)
			if ofCells {
				b.dated = append(b.dated, isDate)
			}
		default:
			ofCells = p.element.Name.Local == "cellXfs"
		}
	}
}

func (b *book) Sheets() []string { return b.sheets }

func (b *book) Close() error { return nil }

// A part streams the elements of one XML file of the archive. A fault ends it.
type part struct {
	*book
	name    string
	limited io.LimitedReader
	decoder *xml.Decoder // nil if there is no such file
	element xml.StartElement
	depth   int
}

func (b *book) openPart(name string) *part {
	p := &part{book: b, name: name}
	if file, err := b.archive.Open(name); err == nil { // which holds nothing that needs closing
		p.limited.R, p.decoder = file, xml.NewDecoder(&p.limited)
	}
	return p
}

// token returns nil at the end.
func (p *part) token() xml.Token {
	if p.decoder == nil || p.Failed() {
		return nil
	}
	p.limited.N = maxElementBytes
	token, err := p.decoder.Token()
	switch element := token.(type) {
	case xml.StartElement:
		p.element, p.depth = element, p.depth+1
	case xml.EndElement:
		p.depth--
	}
	if p.limited.N == 0 || p.depth > scan.MaxNesting {
		p.Failf(0, "its part %q passes the limit of 4 MiB in a tag or text, or of 200 levels", p.name)
	} else if err != nil && err != io.EOF {
		p.Failf(0, "its part %q is damaged: %w", p.name, err)
	}
	return token
}

// find moves to the next element with one of the names.
func (p *part) find(names ...string) bool { return p.findBelow(-1, names...) }

// findBelow is find within the element that is open at a depth.
func (p *part) findBelow(depth int, names ...string) bool {
	for token := p.token(); token != nil && p.depth >= depth; token = p.token() {
		if _, opens := token.(xml.StartElement); opens && slices.Contains(names, p.element.Name.Local) {
			return true
		}
	}
	return false
}

func (p *part) attribute(name string) string {
	for _, a := range p.element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// text reads the element to its end.
func (p *part) text() string {
	var text []byte
	for depth := p.depth; p.depth >= depth && !p.Failed(); {
		data, _ := p.token().(xml.CharData)
		text = append(text, data...)
	}
	return string(text)
}

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// richText joins the runs of a string, without its phonetic guide.
func (p *part) richText() string {
	var text strings.Builder
	for depth := p.depth; p.findBelow(depth, "t", "rPh"); {
		if isRun, run := p.element.Name.Local == "t", p.text(); isRun {
			text.WriteString(run)
		}
	}
	return escaped.ReplaceAllStringFunc(text.String(), func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16)
		return string(rune(cmp.Or(r, unicode.ReplacementChar)))
	})
}
