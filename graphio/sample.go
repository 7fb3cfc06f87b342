package graphio

import (
	"bytes"
	"io"
	"slices"
)

// The layout of an edge list is worked out from its first rows, and from more
// of them if several columns could be the ends.
const (
	sampleLines = 128
	deepLines   = 4096
	sampleBytes = 4 << 20
)

type sampleRow struct {
	line   int
	text   string
	cells  []string
	quoted []bool
	gap    bool
	broken bool // its quotes do not fit
}

// cell is empty past the end of the row.
func (r sampleRow) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func (r sampleRow) filled() (n int) {
	for _, c := range r.cells {
		if c != "" {
			n++
		}
	}
	return n
}

type sample []sampleRow

// peekSample returns whole lines from the start of the unread text.
func peekSample(src *source, most int) (text []byte, wholeFile bool) {
	for size := 16 << 10; ; size *= 4 {
		head := src.peek(size)
		lines, rows, end := sourceOf(head, 0), 0, 0
		for rows < most {
			line, ok := lines.nextLine()
			if !ok || lines.terminator == "" && len(head) == size {
				break
			}
			if line = bytes.TrimSpace(line); len(line) > 0 && !isComment(view(line)) {
				rows++
			}
			end = lines.pos
		}
		if rows == most || len(head) < size || size >= sampleBytes && rows > 0 || size > maxLineBytes {
			return head[:end], end == len(head) && len(head) < size
		}
	}
}

// deepSample returns more of the rows that data starts.
func (in *input) deepSample(l *layout, data sample) sample {
	return slices.DeleteFunc(in.sampleBy(l.separator, deepLines), func(r sampleRow) bool { return r.line < data[0].line })
}

func (in *input) sampleBy(sep separator, lines int) sample {
	text, _ := peekSample(in.source, lines)
	return splitSample(text, in.source, sep)
}

// splitSample splits the text that is next in src. A row with bad
// quotes is kept as one cell, since the separator may be the wrong one.
func splitSample(text []byte, src *source, sep separator) (s sample) {
	rows := rowReader{src: sourceOf(text, src.line), sep: sep}
	for {
		err := rows.next()
		if err == io.EOF {
			return s
		}
		if err != nil {
			rows.cells = []rawCell{{text: rows.text}}
		}
		row := sampleRow{line: rows.line, text: string(rows.text), gap: rows.gap, broken: err != nil,
			cells: make([]string, len(rows.cells)), quoted: make([]bool, len(rows.cells))}
		for i, c := range rows.cells {
			row.cells[i], row.quoted[i] = string(c.text), c.quoted
		}
		s = append(s, row)
	}
}

func (s sample) count(test func(sampleRow) bool) (n int) {
	for _, r := range s {
		if test(r) {
			n++
		}
	}
	return n
}

// all is false for an empty sample, which is evidence of nothing.
func (s sample) all(test func(sampleRow) bool) bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(r sampleRow) bool { return !test(r) })
}

func (s sample) allIn(column int, test func(string) bool) bool {
	return s.all(func(r sampleRow) bool { return test(r.cell(column)) })
}

func (s sample) anyIn(column int, test func(string) bool) bool {
	return slices.ContainsFunc(s, func(r sampleRow) bool { return test(r.cell(column)) })
}

func (s sample) isConstant(column int) bool {
	return s.all(func(r sampleRow) bool { return r.cell(column) == s[0].cell(column) })
}

func (s sample) isEven() bool {
	return s.all(func(r sampleRow) bool { return len(r.cells) == len(s[0].cells) })
}

func (s sample) has(column int, value string) bool {
	return s.anyIn(column, func(c string) bool { return c == value })
}

// usualWidth is the most frequent number of cells, and the smaller in a tie.
func (s sample) usualWidth() int {
	frequency, best := map[int]int{}, 2
	for _, r := range s {
		if n := len(r.cells); n >= 2 {
			frequency[n]++
			if frequency[n] > frequency[best] || frequency[n] == frequency[best] && n < best {
				best = n
			}
		}
	}
	return best
}

// holdsNumbers allows for gaps, and for one stray word in ten.
func (s sample) holdsNumbers(column int) bool {
	numbers, words := 0, 0
	for _, r := range s {
		if c := r.cell(column); isNumber(c) {
			numbers++
		} else if isWord(c) && !isTotal(c) && !hasCommentMark(r.text) {
			words++
		}
	}
	return numbers > 0 && words*10 <= numbers
}

// rises reports whether a column has numbers, each at least step above the last.
func (s sample) rises(column int, step float64) bool {
	previous := -step
	return s.allIn(column, func(c string) bool {
		x, ok := parseDecimal(c)
		ok, previous = ok && x >= previous+step, x
		return ok
	})
}

// increases reports whether a column could be row numbers, some perhaps left out.
func (s sample) increases(column int) bool { return s.allIn(column, isDigits) && s.rises(column, 1) }
