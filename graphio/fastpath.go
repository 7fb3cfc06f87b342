package graphio

import (
	"bytes"

	"github.com/gravlink/gravlink"
)

// Large edge lists are nearly always two plain integers a row. The loop here
// parses such rows straight from the read buffer, in one pass and without
// cells. It stops at anything else and leaves that one row to the general
// reader, so it never has to decide or report anything.

func (e *edgeList) suitsFastPath() bool {
	distance := e.ends[1] - e.ends[0]
	return (distance == 1 || distance == -1) && !e.bipartite
}

// addIntegerRows adds the plain rows at the start of the unread text, and
// returns their number.
func (e *edgeList) addIntegerRows(b *gravlink.Builder) (rows int) {
	text := e.src.unread()
	if len(text) == 0 || text[0] > '9' || e.src.terminator == "\r" {
		return 0
	}
	// With a line end last, no scan needs to look for the end of the buffer.
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	sep, otherSep := byte(e.sep), byte(e.sep)
	if e.sep == blanks {
		otherSep = '\t'
	}
	leading := min(e.ends[0], e.ends[1])
	mayEnd := e.anyWidth || e.minCells <= leading+2 && leading+2 <= e.maxCells

	start := 0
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
			if end = e.skipExtraCells(text, end, leading+2); end < 0 {
				break
			}
		}
		b.AddLink(u, v)
		rows++
		start = end + 1
	}
	e.src.pos += start
	e.src.line += rows
	return rows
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
		if end == i+quotes || quotes == 1 && text[end] != '"' || text[end+quotes] != byte(e.sep) {
			return len(text) - 1
		}
		i = end + quotes + 1
	}
}

// skipExtraCells returns the index of the LF that ends the row, of which so many
// cells end at i, or -1 if the rest of the row needs a closer look.
func (e *edgeList) skipExtraCells(text []byte, i, cells int) int {
	sep := byte(e.sep)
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
