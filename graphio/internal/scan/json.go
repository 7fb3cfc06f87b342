package scan

import (
	"encoding/json"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/diag"
)

// JSON reads one value at a time. Unlike the tokens of encoding/json, it
// allocates nothing for a plain value, knows its line, and takes the NaN and
// Infinity that Python writes.
type JSON struct {
	*Source
	depth int
	size  int // of the values since Start
}

// Start begins a record, a node or a link, whose size is limited.
func (j *JSON) Start() { j.size = 0 }

// Next skips blanks and comments, and returns the next byte without consuming it, or 0.
func (j *JSON) Next() byte {
	for !j.Failed() && (j.Text != "" || j.Peek(1) != "") {
		switch c := j.Text[0]; c {
		case ' ', '\t':
			j.Text = j.Text[1:]
		case '\n', '\r':
			j.NextByte()
		case '#', '/', '`':
			j.NextLine()
		default:
			return c
		}
	}
	return 0
}

// Take consumes c if that is next.
func (j *JSON) Take(c byte) bool {
	if (j.Text == "" || j.Text[0] != c) && j.Next() != c {
		return false
	}
	j.Text = j.Text[1:]
	return true
}

// Expect consumes c, or fails.
func (j *JSON) Expect(c byte) {
	if !j.Take(c) {
		j.unexpected()
	}
}

func (j *JSON) unexpected() {
	if j.Next() == 0 {
		j.Failf(j.Line+1, "the JSON ends before its brackets are closed; the file looks truncated")
	}
	line, _ := j.PeekLine()
	j.Failf(j.Line+1, "malformed JSON at %s", diag.Excerpt(line))
}

// Opens reports whether an object or an array is next.
func (j *JSON) Opens() bool { return j.Next()|0x20 == '{' }

// Members calls visit for each member of the next object or array, with its key
// if it has one. Visit must read the value. Any other value is skipped.
func (j *JSON) Members(visit func(key string)) {
	if !j.Opens() {
		j.Value(new(cell.Cell))
		return
	}
	closing := j.Text[0] + 2 // as in ASCII
	j.Text = j.Text[1:]
	if j.depth++; j.depth > MaxNesting {
		j.Fail(j.Line+1, ErrTooDeep)
	}
	for more := !j.Take(closing); more && !j.Failed(); {
		key := ""
		if closing == '}' {
			key = j.string()
			j.Expect(':')
		}
		visit(key)
		if more = j.Take(','); !more {
			j.Expect(closing)
		}
	}
	j.depth--
}

// Skip consumes the next value, of any size.
func (j *JSON) Skip() {
	j.Start()
	j.Members(func(string) { j.Skip() })
}

// Value fills in and returns a cell, which is quicker than copying one. An object becomes the list of its values.
func (j *JSON) Value(value *cell.Cell) *cell.Cell {
	if j.size += 8; j.size > MaxBytes {
		j.Fail(j.Line+1, ErrTooLong)
	}
	switch j.Next() {
	case '"':
		*value = cell.FromText(cell.Name, j.string())
	case '[', '{':
		var items []cell.Cell
		j.Members(func(string) { items = append(items, *j.Value(value)) })
		*value = cell.FromList(items)
	default:
		j.literal(value)
	}
	return value
}

func (j *JSON) literal(value *cell.Cell) {
	text := j.Peek(512)
	id, n := cell.ScanID(text)
	ok := n > 0
	for ; n < len(text) && text[n] > '*' && text[n] != ',' && text[n]|0x20 != '}'; n++ {
		ok = false
	}
	if *value = cell.FromInt(id); !ok {
		*value, ok = cell.FromNumber(text[:n])
	}
	switch word := j.Text[:n]; {
	case ok:
	case word == "true" || word == "false":
		*value = cell.FromBool(word == "true")
	case word == "null" || word == "NaN" || word == "Infinity" || word == "-Infinity":
		*value = cell.Cell{}
	case n == len(j.Text) && j.r == nil:
		j.Text, n = "", 0
		fallthrough
	default:
		j.unexpected()
	}
	j.Text = j.Text[n:]
}

func (j *JSON) string() string {
	j.Expect('"')
	n, plain := 0, true
	for more := true; more; more = n >= len(j.Text) && j.Fill() {
		for text := j.Text; n < len(text) && text[n] != '"'; n++ {
			if text[n] < ' ' || text[n] == '\\' {
				plain, n = false, n+1
			}
		}
		if j.size+n > MaxBytes {
			j.Fail(j.Line+1, ErrTooLong)
		}
	}
	text := j.Text[:min(n, len(j.Text))]
	j.Text, j.size = j.Text[len(text):], j.size+n
	if j.Expect('"'); plain {
		return text
	}
	var unescaped string
	if err := json.Unmarshal([]byte(`"`+text+`"`), &unescaped); err != nil || strings.Contains(unescaped, "\x00") {
		j.Failf(j.Line+1, "malformed JSON, or a NUL, in the string %s", diag.Excerpt(text))
	}
	return unescaped
}
