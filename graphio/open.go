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
