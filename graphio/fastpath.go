package graphio

import (
	"bytes"
)

// Large edge lists are nearly always two plain integers a row. The loop here
// parses such rows straight from the read buffer, in one pass and without
// cells. It stops at anything else and leaves that one row to the general
// reader, so it never has to decide or report anything.

func (e *linkReader) suitsFastPath() bool {
	last := max(e.ends[0], e.ends[1])
	return last-min(e.ends[0], e.ends[1]) == 1 && len(e.sep) == 1 && (e.weight < 0 || e.weight > last) && e.label < 0 && !e.dynamic &&
		!e.net.prefixed && !e.net.hasValues() && e.in.minWeight == nil && !(e.in.directed && (e.symmetric || e.edgeType >= 0))
}

// addIntegerRows adds the plain rows at the start of the unread text.
func (e *linkReader) addIntegerRows() {
	text := e.src.unread()
	if len(text) == 0 || text[0] > '9' || e.src.terminator == "\r" {
		return
	}
	// With a line end last, no scan needs to look for the end of the buffer.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	sep, otherSep := e.sep[0], e.sep[0]
	if e.sep == blanks {
		otherSep = '\t'
	}
	leading := min(e.ends[0], e.ends[1])
	mayEnd := e.anyWidth || e.minCells <= leading+2 && leading+2 <= e.maxCells

	b, swapped, largest, start, rows := &e.net.builder, e.ends[0] > e.ends[1], e.largest, 0, 0
	for start < len(text) {
		first := start
		if leading > 0 || text[first] == ' ' {
			first = e.skipLeadingCells(text, first, leading)
		}
		u, i := scanDigits(text, first)
		if !isPlainID(text, first, i) || text[i] != sep && text[i] != otherSep {
			break
		}
		for i++; text[i] == ' '; i++ {
		}
		v, end := scanDigits(text, i)
		if !isPlainID(text, i, end) {
			break
		}
		if text[end] != '\n' || !mayEnd {
			extra := end
			if end = e.skipExtraCells(text, end, leading+2); end < 0 || !e.isPlainLink(text[extra:end], leading+2) {
				break
			}
		}
		if largest = max(largest, uint64(u-1), uint64(v-1)); swapped {
			u, v = v, u
		}
		if e.net.leastSecond = min(e.net.leastSecond, v); u == e.net.leastSecond {
			e.net.sharesNames = true
		}
		b.AddLink(u, v)
		rows++
		start = end + 1
	}
	e.src.pos += start
	e.src.line += rows
	e.rows, e.largest = e.rows+rows, largest
}

// isPlainLink reports whether the rest of a row, after so many cells, has no
// weight or a plain one above zero.
func (e *linkReader) isPlainLink(rest []byte, cells int) bool {
	const lone = " {'weight': "
	switch {
	case e.weight < 0 && (e.attributes < 0 || len(rest) < len(lone)) || len(rest) < 2 || e.in.weight == ignore:
		return true
	case e.weight < 0 && view(rest[1:len(lone)]) == lone[1:]:
		return e.isPlainWeight(rest[len(lone):], '}')
	case e.weight < 0:
		value := attributeValue(view(rest), "weight")
		return value == "" || e.isPlainWeight([]byte(value), 0)
	}
	for ; cells < e.weight && len(rest) > 0; cells++ {
		rest = e.skipPadding(rest[1:])
		rest = rest[e.cellEnd(rest):]
	}
	return len(rest) > 0 && e.isPlainWeight(e.skipPadding(rest[1:]), e.sep[0])
}

// isPlainWeight notes a short decimal above zero that ends with text or at stop.
func (e *linkReader) isPlainWeight(text []byte, stop byte) bool {
	digits, i := scanDigits(text, 0)
	x, length := float64(digits), i
	if i < len(text) && text[i] == '.' {
		var scale int64 = 1
		for i++; i < len(text) && text[i]-'0' <= 9; i++ {
			digits, scale = 10*digits+int64(text[i]-'0'), 10*scale
		}
		x, length = float64(digits)/float64(scale), i-1 // exact operands, so rounded as ParseFloat does
	}
	if length > 15 { // too long to be exact
		x, _ = parseDecimal(view(text[:i]))
	}
	if !(x > 0) || i < len(text) && text[i] != stop && text[i] != '\r' {
		return false
	}
	e.in.weights.present = true
	e.in.weights.note(x)
	return true
}

func scanDigits(text []byte, i int) (value int64, end int) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		value = value*10 + int64(text[i]-'0')
	}
	return value, i
}

func isPlainID(text []byte, start, end int) bool {
	return end-start == 1 || uint(end-start-1) < maxFastDigits && text[start] != '0'
}

// skipLeadingCells steps over padding and n cells of row numbers, which R puts
// in quotes. If it meets anything else it returns the index of a line end.
func (e *edgeList) skipLeadingCells(text []byte, i, n int) int {
	for ; ; n-- {
		for text[i] == ' ' {
			i++
		}
		if n == 0 {
			return i
		}
		quotes := 0
		if text[i] == '"' {
			quotes = 1
		}
		_, end := scanDigits(text, i+quotes)
		if end == i+quotes || quotes == 1 && text[end] != '"' || text[end+quotes] != e.sep[0] {
			return len(text) - 1
		}
		i = end + quotes + 1
	}
}

// skipExtraCells returns the index of the LF that ends the row, of which so many
// cells end at i, or -1 if the rest of the row needs a closer look.
func (e *edgeList) skipExtraCells(text []byte, i, cells int) int {
	sep := e.sep[0]
	if c := text[i]; c != sep && c != '\r' && c != '\n' && (c != '\t' || e.sep != blanks) {
		return -1
	}
	for start := i; text[i] != '\n'; i++ {
		switch c := text[i]; {
		case c > ',' && c < '{' && c != sep:
		case e.sep == blanks && isBlank(c):
			if text[i+1] > ' ' {
				cells++
			}
		case c == sep:
			cells++
		case c == '\r' && text[i+1] == '\n', c == '+', c == ',', c == ' ':
		case c == '{' && text[i-1] == sep: // NetworkX's attributes, to the end of the line
			rest := text[i : i+bytes.IndexByte(text[i:], '\n')]
			if rest = bytes.TrimSuffix(rest, []byte("\r")); !isAttributes(view(rest)) || bytes.IndexByte(rest, '\r') >= 0 {
				return -1
			}
			i += len(rest) - 1
		default:
			return -1
		}
		if i-start > maxColumns/2 {
			return -1
		}
	}
	if !e.anyWidth && (cells < e.minCells || cells > e.maxCells) {
		return -1
	}
	return i
}
