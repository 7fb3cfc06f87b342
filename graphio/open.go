package graphio

import (
	"cmp"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// An Extension reads a compression or a binary format of tables. Those that
// bring a dependency are subpackages, and go in [Options.Extensions].
type Extension struct {
	// Name is its name in Options.Format and in reports.
	Name string

	// Match reports whether a file that starts with head, which is up to 512
	// bytes, is of its kind. The head of a zip archive is followed by the
	// names of its members, a line each.
	Match func(head []byte) bool

	// Unpack is set for a compression.
	Unpack func(packed io.Reader) (io.ReadCloser, error)

	// Open is set for a format of tables.
	Open func(file io.ReaderAt, size int64) (Book, error)
}

// A Book is a file of one or more tables.
type Book interface {
	// Sheets returns the names of the tables, or nil if the format has just one.
	Sheets() []string

	// Rows returns one table. Its columns are nil unless the format names them.
	Rows(sheet string) (columns []string, next RowFunc, err error)

	Close() error
}

// A RowFunc returns the next row of a table, which is valid until the next
// call, or io.EOF. A [Name] cell is taken as it is. A [Text] cell is read as in
// CSV, where padding, comments and marks such as NA are not names.
type RowFunc func() ([]Cell, error)

// A columnarBook stores each column by itself, as Parquet does.
type columnarBook interface {
	Only(columns []int)                                    // lets the other cells of later rows be empty
	Integers(add func(firsts, seconds []int64)) (rows int) // as in table.Table
}

// openBook returns the chosen table of a file. Its rows are numbered after the given line.
func (in *input) openBook(e Extension, file *io.SectionReader, line int) *table.Table {
	if in.Format != "" && in.Format != e.Name {
		in.Failf(0, "this file is %s, not %s", formats.Title(e.Name), formats.Title(in.Format))
	}
	book, err := e.Open(file, file.Size())
	if in.Fail(0, err); err != nil {
		return nil
	}
	in.closers, in.report.Format, in.report.inRows = append(in.closers, book), e.Name, true
	if sheets := book.Sheets(); sheets != nil {
		in.report.Sheet = in.chooseSheet(sheets)
	}
	columns, next, err := book.Rows(in.report.Sheet)
	in.Fail(0, err)
	t := table.FromCells(columns, next, line, in.Log)
	if book, ok := book.(columnarBook); ok {
		in.book = book
		in.need(in.needed)
		t.Bulk = func(add func(firsts, seconds []int64)) int { return t.Lines + book.Integers(add) }
	}
	return t
}

// need spares a columnarBook the other columns, in this part and those to come.
func (in *input) need(columns []int) {
	if in.needed = columns; in.book != nil && columns != nil {
		in.book.Only(columns)
	}
}

// chooseSheet takes the sheet that was asked for, the only one, or the one named for what is wanted.
func (in *input) chooseSheet(sheets []string) string {
	usual := map[bool][]string{false: {"edges", "links", "edgelist", "pairs"}, true: {"nodes", "vertices", "nodelist"}}
	chosen := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		if in.Sheet != "" {
			return !strings.EqualFold(name, in.Sheet)
		}
		return len(sheets) > 1 && !slices.Contains(usual[in.isNode != nil], layout.Key(name))
	})
	if len(chosen) == 1 {
		return chosen[0]
	}
	doubt := "the workbook has " + diag.Count(len(sheets), "sheet")
	if in.Sheet != "" {
		doubt = "the workbook has no sheet " + diag.Excerpt(in.Sheet) + ", but " + diag.Count(len(sheets), "other")
	}
	var quoted []string
	for _, name := range sheets {
		quoted = append(quoted, diag.Excerpt(name))
	}
	in.Ask(0, doubt+listOf(": ", shorten(quoted, 20), ""), diag.Use("Sheet", "", "to name one"))
	return ""
}

func (in *input) open(r io.Reader) {
	if f, ok := r.(*os.File); ok && isFolder(f) {
		in.openFolder(f.Name())
	} else {
		in.table = in.openFile(r, in.Name, &table.Table{})
	}
	if in.Sheet != "" && in.report.Sheet == "" {
		in.Failf(0, "%s applies only to a workbook", in.report.spell("Sheet", ""))
	}
	isGraph, hasColumns := in.table == nil, in.table != nil && in.table.Columns != nil
	noteUnused := func(option string, unused bool) {
		if unused {
			in.Notef(0, "%s does not apply to %s", in.report.spell(option, ""), formats.Title(in.report.Format))
		}
	}
	noteUnused("Separator", in.Separator != "" && (isGraph || in.table.Separator == ""))
	noteUnused("Encoding", in.Encoding != "" && in.report.inRows)
	noteUnused("Header", in.Header != "" && isGraph || in.Header == "no" && hasColumns)
	noteUnused("Columns", in.Columns != nil && isGraph)
}

// openFile returns the table in r, or else sets text. The table goes on from the one before it, in a folder.
func (in *input) openFile(r io.Reader, name string, before *table.Table) *table.Table {
	file := in.unwrap(r, name)
	if in.Failed() {
		return nil
	} else if file.whole != nil {
		return in.openBook(file.format, file.whole, before.Lines)
	} else if slices.ContainsFunc(in.Extensions, func(e Extension) bool { return e.Name == in.Format }) {
		in.Failf(0, "this file is not %s", formats.Title(in.Format))
	}
	in.Fail(0, refuseBinary(file.name, file.head))
	src, format := in.decode(file), in.Format
	if src.Line = before.Lines; format == "" {
		format = formats.Detect(src, file.name)
	}
	if format == formats.JSON {
		format = formats.KindOfJSON(src)
	}
	switch in.report.Format = format; format {
	case formats.Records:
		return table.FromJSON(src, before.Columns)
	case formats.EdgeList, formats.SIF:
		return in.openText(src, before.Separator)
	}
	in.text = src
	return nil
}

func (in *input) openText(src *scan.Source, sep table.Separator) *table.Table {
	preamble := table.ReadPreamble(src)
	switch sep = cmp.Or(sep, preamble.Hint); {
	case in.Separator != "":
		sep, _ = table.ParseSeparator(in.Separator)
	case sep != "":
	case in.report.Format == formats.SIF: // whose names may hold spaces if it has tabs
		if sep = table.Blanks; strings.Contains(src.Peek(4<<20), "\t") {
			sep = "\t"
		}
	case in.isNode != nil:
		sep = layout.NodeSeparator(layout.Top(src), in.isNode)
	default:
		sep = layout.Separator(layout.Top(src))
	}
	t := table.FromText(src, sep)
	t.Preamble = preamble
	return t
}

// xmlEncoding finds the encoding in an XML declaration.
var xmlEncoding = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

func (in *input) decode(file content) *scan.Source {
	label := in.Encoding
	// A declaration that is legible as ASCII cannot be UTF-16, whatever it says.
	found := xmlEncoding.FindStringSubmatch(strings.ToLower(file.head))
	if found != nil && !strings.HasPrefix(found[1], "utf-16") {
		label = cmp.Or(label, found[1])
	}
	var decoder transform.Transformer = transform.Nop // the Source checks UTF-8, to name the line
	if encoding, err := htmlindex.Get(cmp.Or(label, "utf-8")); err != nil {
		in.Ask(1, "the declared encoding "+diag.Excerpt(label)+" is unknown", diag.Use("Encoding", "", "to name it"))
	} else if encoding != unicode.UTF8 {
		decoder = encoding.NewDecoder()
	}
	decoded := decoder != transform.Nop || cell.StartsWith(file.head, "\xff\xfe", "\xfe\xff")
	return scan.New(transform.NewReader(file.stream, unicode.BOMOverride(decoder)), decoded, in.Log)
}
