package graphio

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unsafe"
)

const (
	codeFence     = "```"
	byteOrderMark = "\ufeff"
)

// A rowReader splits lines into cells. Unlike encoding/csv it takes runs of
// blanks and CR line ends, tells quoted cells from bare ones, and allocates
// nothing for a row.
type rowReader struct {
	src *source
	sep separator

	// The current row, which is valid until the next call.
	line    int
	text    []byte
	cells   []rawCell
	gap     bool // a blank line, a rule or a row of empty cells came before it
	fillers int  // rules and rows of empty cells so far

	joined, unquoted []byte
	verbatim         bool // an open quote in this row is text
}

type rawCell struct {
	text   []byte
	quoted bool
}

var errOpenQuote = errors.New("a quote opens here and is never closed")

// next moves to the next row with anything in it, or returns io.EOF.
func (r *rowReader) next() error {
	for r.gap = false; ; {
		line, ok := r.src.nextLine()
		if !ok {
			return io.EOF
		}
		// Files that were joined have a mark at each seam.
		r.line, r.text = r.src.line, bytes.TrimPrefix(line, []byte(byteOrderMark))
		switch trimmed := view(bytes.TrimSpace(r.text)); {
		case isComment(trimmed) || strings.HasPrefix(trimmed, "// "):
			continue
		case trimmed == "" || trimmed == "\x1a": // DOS ends files with Ctrl-Z
		case isDecoration(trimmed):
			r.fillers++
		default:
			if err := r.splitRow(); err != nil {
				return &Error{Line: r.line, Err: err}
			}
			if r.width() > 0 {
				return nil
			}
			r.fillers++
		}
		r.gap = true
	}
}

// view lends b as a string, which must not outlive the current row.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func hasCommentMark(line string) bool { return line != "" && (line[0] == '#' || line[0] == '%') }

func isComment(line string) bool {
	if !hasCommentMark(line) {
		return false
	}
	rest := strings.TrimLeft(line, line[:1])
	return rest == "" || isBlank(rest[0])
}

// isDecoration recognises the fences, rules and counts that come with pasted text or a database's output.
func isDecoration(line string) bool {
	switch line[0] {
	case '`':
		return strings.HasPrefix(line, codeFence) && !strings.ContainsAny(line, ",;|\t ")
	case '-', '|', ':', '+':
		return strings.Contains(line, "---") && strings.Trim(line, "-|:+,; \t") == ""
	case '(':
		number, rest, _ := strings.Cut(line[1:], " ")
		return isDigits(number) && (rest == "rows)" || rest == "row)" || rest == "rows affected)" || rest == "row affected)")
	}
	return false
}

// cell lends a column of the row, which is empty if the row lacks it.
func (r *rowReader) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return view(r.cells[i].text)
}

// width counts the cells up to the last one that is not empty.
func (r *rowReader) width() int {
	n := len(r.cells)
	for n > 0 && len(r.cells[n-1].text) == 0 {
		n--
	}
	return n
}

// splitRow splits text, adding lines for as long as a quote is open.
func (r *rowReader) splitRow() error {
	err := r.split()
	if err != errOpenQuote {
		return err
	}
	r.joined = append(r.joined[:0], r.text...)
	if r.text = r.joined; r.sep == "\t" && !r.closesBeforeTab() {
		r.verbatim = true
		defer func() { r.verbatim = false }()
		return r.split()
	}
	for err == errOpenQuote {
		r.joined = append(r.joined, r.src.terminator...)
		line, ok := r.src.nextLine()
		if !ok {
			return errOpenQuote
		}
		if r.src.line-r.line >= maxRowLines && r.sep != cellBreak || len(r.joined)+len(line) > maxLineBytes {
			return errors.New("a quote opens here and is not closed within the limit of 1000 lines and 16 MiB")
		}
		r.joined = append(r.joined, line...)
		if r.text = r.joined; bytes.Count(line, []byte(`"`))%2 == 1 {
			err = r.split()
		}
	}
	if err != nil {
		return errors.New("a quote opens here and is not closed at the end of a cell")
	}
	if r.sep == cellBreak { // rows are counted, not lines
		r.src.line = r.line
	}
	return nil
}

// closesBeforeTab reports whether the next lines go on with a quoted cell.
func (r *rowReader) closesBeforeTab() bool {
	ahead := r.src.peek(bufferBytes / 4)
	i := bytes.IndexAny(ahead, "\t\"")
	return i >= 0 && ahead[i] == '"' && (i+1 == len(ahead) || ahead[i+1] <= '"')
}

func (r *rowReader) split() error {
	r.cells, r.unquoted = r.cells[:0], r.unquoted[:0]
	for rest := r.text; len(r.cells) < maxColumns; {
		rest = r.skipPadding(rest)
		if r.sep == blanks && (len(rest) == 0 || len(r.cells) >= 2 && isComment(view(rest))) {
			return nil
		}
		cell, n, err := r.cutCell(rest)
		if err != nil {
			return err
		}
		if r.cells = append(r.cells, cell); n == len(rest) {
			return nil
		}
		rest = rest[n+len(r.sep):]
	}
	return errors.New("the row has more than the limit of 65536 columns")
}

func (r *rowReader) skipPadding(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' && r.sep != "\t") {
		text = text[1:]
	}
	return text
}

// cellEnd returns the index of the first separator, or the length of text.
func (r *rowReader) cellEnd(text []byte) int {
	first, other := r.sep[0], r.sep[0]
	if r.sep == blanks {
		other = '\t'
	}
	for i, c := range text {
		if (c == first || c == other) && (len(r.sep) == 1 || strings.HasPrefix(view(text[i:]), string(r.sep))) {
			return i
		}
	}
	return len(text)
}

// cutCell returns the first cell of text, and the index of the separator after it.
func (r *rowReader) cutCell(text []byte) (cell rawCell, end int, err error) {
	if len(r.cells) >= 2 && len(text) > 0 && text[0] == '{' && isAttributes(view(bytes.TrimSpace(text))) {
		return rawCell{text: bytes.TrimSpace(text)}, len(text), nil // NetworkX's attributes
	}
	if len(text) > 0 && text[0] == '"' {
		content, after, closed := r.unquote(text[1:])
		if r.sep != blanks {
			after = r.skipPadding(after)
		}
		switch {
		case closed && r.cellEnd(after) == 0:
			return rawCell{content, true}, len(text) - len(after), nil
		case r.sep == "\t" && (closed || r.verbatim || r.cellEnd(text) < len(text)):
			// TSV often has no quoting, so a quote that wraps no cell is text.
		case !closed:
			return cell, 0, errOpenQuote
		case r.sep == blanks || r.cellEnd(content) < len(content) || bytes.ContainsAny(content, "\\\r\n"):
			// Otherwise, as in "Weird Al" Yankovic, the quotes are part of a bare name.
			return cell, 0, errors.New(`text follows a closing quote; write a quote inside a quoted name as ""`)
		}
	}
	end = r.cellEnd(text)
	return rawCell{text: bytes.TrimSpace(text[:end])}, end, nil
}

func (r *rowReader) unquote(text []byte) (content, after []byte, closed bool) {
	start := len(r.unquoted)
	for {
		i := bytes.IndexByte(text, '"')
		if i < 0 {
			return nil, nil, false
		}
		r.unquoted = append(r.unquoted, text[:i]...)
		if text = text[i+1:]; len(text) == 0 || text[0] != '"' {
			return r.unquoted[start:], text, true
		}
		r.unquoted, text = append(r.unquoted, '"'), text[1:]
	}
}
