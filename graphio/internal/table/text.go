package table

import (
	"errors"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
)

// ByteOrderMark starts a file from Windows, and each seam of such files that were joined.
const ByteOrderMark = "\ufeff"

// FromText returns the table in src, whose preamble has been read.
func FromText(src *scan.Source, sep Separator) *Table {
	rows := &textRows{src: src, sep: sep, first: sep[0], other: sep[0], escapes: [2]byte{'"', '\\'}}
	if sep == Blanks {
		rows.other = '\t'
	}
	t := &Table{Log: src.Log, Separator: sep, next: rows.next}
	if len(sep) == 1 {
		t.Bulk = rows.integers
	}
	return t
}

// textRows splits lines into cells. Unlike encoding/csv it takes runs of blanks
// and CR line ends, tells quoted cells from bare ones, and allocates nothing for a row.
type textRows struct {
	src             *scan.Source
	sep             Separator
	first, other    byte            // either may start a separator
	unescaped       strings.Builder // holds many cells, to spare an allocation for each
	escapes         [2]byte         // of a quote; the one that fitted last is tried first
	firsts, seconds []int64
	verbatim        bool // an open quote in this row is text
}

func (r *textRows) next(row *Row) bool {
	for row.Gap, row.Fillers = false, 0; ; {
		line, ok := r.src.NextLine()
		if !ok {
			return false
		}
		row.Line, row.text = r.src.Line, strings.TrimPrefix(line, ByteOrderMark)
		switch trimmed := strings.TrimSpace(row.text); {
		case scan.IsComment(trimmed) || strings.HasPrefix(trimmed, "// "):
			continue
		case trimmed == "" || trimmed == "\x1a": // DOS ends files with Ctrl-Z
		case isDecoration(trimmed):
			row.Fillers++
		default:
			if row.Broken = r.split(row); row.Broken == scan.ErrOpenQuote {
				row.Broken = r.splitLines(row)
			}
			if row.Broken != nil {
				row.Cells = append(row.Cells[:0], cell.FromText(cell.Bare, row.text))
			}
			if row.Unended = r.src.LineEnd == ""; row.Width() > 0 {
				return true
			}
			row.Fillers++
		}
		row.Gap = true
	}
}

// isDecoration recognises the fences, rules and counts that come with pasted text or a database's output.
func isDecoration(line string) bool {
	switch line[:min(len(line), 1)] {
	case "`":
		return strings.HasPrefix(line, scan.Fence) && !strings.ContainsAny(line, ",;|\t ")
	case "-", "|", ":", "+":
		return strings.Contains(line, "---") && strings.Trim(line, "-|:+,; \t") == ""
	case "(":
		number, rest, _ := strings.Cut(line[1:], " ")
		return cell.IsDigits(number) && cell.IsOneOf(rest, "rows)", "row)", "rows affected)", "row affected)")
	}
	return false
}

// splitLines adds lines to the row for as long as a quote is open.
func (r *textRows) splitLines(row *Row) error {
	const maxLines = 1000
	if r.sep == "\t" && !r.closesBeforeTab() {
		r.verbatim = true
		defer func() { r.verbatim = false }()
		return r.split(row)
	}
	var joined strings.Builder
	joined.WriteString(row.text)
	err := scan.ErrOpenQuote
	for err == scan.ErrOpenQuote {
		joined.WriteString(r.src.LineEnd)
		line, ok := r.src.NextLine()
		if !ok {
			return err
		} else if r.src.Line-row.Line >= maxLines || joined.Len()+len(line) > scan.MaxBytes {
			r.src.Failf(row.Line, "a quote opens here and is not closed within the limit of 1000 lines and 16 MiB")
		}
		joined.WriteString(line)
		if row.text = joined.String(); strings.Count(line, `"`)%2 == 1 || strings.Contains(line, `\"`) {
			err = r.split(row)
		}
	}
	if err != nil {
		return errors.New("a quote opens here and is not closed at the end of a cell")
	}
	return nil
}

// closesBeforeTab reports whether the next lines go on with a quoted cell.
func (r *textRows) closesBeforeTab() bool {
	ahead := r.src.Peek(scan.BufferBytes / 4)
	i := strings.IndexAny(ahead, "\t\"")
	return i >= 0 && ahead[i] == '"' && (i+1 == len(ahead) || ahead[i+1] <= '"')
}

func (r *textRows) split(row *Row) error {
	row.Cells = row.Cells[:0]
	for rest := row.text; len(row.Cells) < MaxColumns; rest = rest[len(r.sep):] {
		rest = r.skipPadding(rest)
		afterEnds := len(row.Cells) >= 2
		if r.sep == Blanks && (rest == "" || afterEnds && scan.IsComment(rest)) {
			return nil
		}
		kind, end := cell.Bare, r.cellEnd(rest)
		text := rest[:end]
		if afterEnds && strings.HasPrefix(rest, "{") && cell.IsDictionary(strings.TrimSpace(rest)) {
			text, end = rest, len(rest)
		} else if strings.HasPrefix(rest, `"`) {
			if content, after, err := r.cutQuoted(rest); err == nil {
				kind, text, end = cell.Name, content, len(rest)-len(after)
			} else if err != errNotQuoted {
				return err
			}
		}
		if kind == cell.Bare && text != "" && (text[0]-'!' > '~'-'!' || text[len(text)-1]-'!' > '~'-'!') {
			text = strings.TrimSpace(text)
		}
		row.Cells = append(row.Cells, cell.FromText(kind, text))
		if rest = rest[end:]; rest == "" {
			return nil
		}
	}
	return errors.New("the row has more than the limit of 65536 columns")
}

func (r *textRows) skipPadding(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' && r.sep != "\t") {
		text = text[1:]
	}
	return text
}

// cellEnd returns the index of the first separator, or the length of text.
func (r *textRows) cellEnd(text string) int {
	first, other := r.first, r.other
	for i := range len(text) {
		if (text[i] == first || text[i] == other) && (len(r.sep) == 1 || strings.HasPrefix(text[i:], string(r.sep))) {
			return i
		}
	}
	return len(text)
}

var errNotQuoted = errors.New("the quotes are part of a bare name")

// cutQuoted returns the quoted cell that text starts with, and the rest from
// its separator on. A quote inside is doubled or else, as Spark writes it, follows a backslash.
func (r *textRows) cutQuoted(text string) (content, after string, err error) {
	var closed bool
	for i, escape := range r.escapes {
		inside, rest, ok := r.unquote(text[1:], escape)
		if r.sep != Blanks {
			rest = r.skipPadding(rest)
		}
		if ok && r.cellEnd(rest) == 0 {
			r.escapes[0], r.escapes[i] = escape, r.escapes[0]
			return inside, rest, nil
		} else if escape == '"' || !ok {
			content, closed = inside, ok
		}
		if !strings.Contains(text, `\"`) {
			break
		}
	}
	switch {
	case r.sep == "\t" && (closed || r.verbatim || r.cellEnd(text) < len(text)): // TSV often has no quoting
	case !closed:
		return "", "", scan.ErrOpenQuote
	case r.sep == Blanks || r.cellEnd(content) < len(content) || strings.ContainsAny(content, "\\\r\n"):
		return "", "", errors.New(`text follows a closing quote; write a quote inside a quoted name as ""`)
	}
	return "", "", errNotQuoted // as in "Weird Al" Yankovic
}

// unquote returns the text up to its closing quote. An escape counts before a quote or itself.
func (r *textRows) unquote(text string, escape byte) (content, after string, closed bool) {
	if r.unescaped.Len() > scan.BufferBytes {
		r.unescaped.Reset()
	}
	used, start := r.unescaped.Len(), 0
	for i := 0; i < len(text); i++ {
		if text[i] == escape && i+1 < len(text) && (text[i+1] == '"' || text[i+1] == escape) {
			r.unescaped.WriteString(text[start:i])
			start, i = i+1, i+1
		} else if text[i] == '"' && start == 0 {
			return text[:i], text[i+1:], true
		} else if text[i] == '"' {
			r.unescaped.WriteString(text[start:i])
			return r.unescaped.String()[used:], text[i+1:], true
		}
	}
	return "", "", false
}

// NeedsQuotes reports whether a reader could take a bare name for something else.
func NeedsQuotes(name string) bool {
	return cell.StartsWith(name, "#", "%", ByteOrderMark, "(", "[", "// ") || strings.Contains(name, "---") ||
		cell.IsMissing(name) || cell.IsTotal(name) || name == "source" || cell.UsualSpelling(name, true) != name
}

// integers parses rows of two plain integers straight from the read buffer.
func (r *textRows) integers(add func(firsts, seconds []int64)) (lastLine int) {
	const longestRow = 40
	for src, fill := r.src, r.src.Fill; ; fill = src.Refill {
		r.firsts, r.seconds, src.Text = r.scanPairs(r.firsts[:0], r.seconds[:0], src.Text)
		src.Line += len(r.firsts)
		if add(r.firsts, r.seconds); len(r.firsts) == 0 || len(src.Text) > longestRow || !fill() {
			return src.Line
		}
	}
}

func (r *textRows) scanPairs(firsts, seconds []int64, text string) (_, _ []int64, rest string) {
	first, other := r.first, r.other
	for {
		u, i := cell.ScanID(text)
		if i == 0 || i == len(text) || text[i] != first && text[i] != other {
			return firsts, seconds, text
		}
		v, n := cell.ScanID(text[i+1:])
		end := i + 1 + n
		if end < len(text) && text[end] == '\r' {
			end++
		}
		if n == 0 || end == len(text) || text[end] != '\n' {
			return firsts, seconds, text
		}
		firsts, seconds, text = append(firsts, u), append(seconds, v), text[end+1:]
	}
}
