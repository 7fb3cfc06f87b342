package graphio

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"
)

// The layout of an edge list is worked out from its first rows.
const (
	sampleLines = 128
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
func peekSample(src *source) (text []byte, wholeFile bool) {
	for size := 16 << 10; ; size *= 4 {
		head := src.peek(size)
		lines, rows, end := sourceOf(head, 0), 0, 0
		for rows < sampleLines {
			line, ok := lines.nextLine()
			if !ok || lines.terminator == "" && len(head) == size {
				break
			}
			if line = bytes.TrimSpace(line); len(line) > 0 && !isComment(view(line)) {
				rows++
			}
			end = lines.pos
		}
		if rows == sampleLines || len(head) < size || size >= sampleBytes && rows > 0 || size > maxLineBytes {
			return head[:end], end == len(head) && len(head) < size
		}
	}
}

// splitSample splits the text that follows the given line. A row with bad
// quotes is kept as one cell, since the separator may be the wrong one.
func splitSample(text []byte, line int, sep separator) (s sample) {
	rows := rowReader{src: sourceOf(text, line), sep: sep}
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

// increases reports whether a column could be row numbers, some perhaps left out.
func (s sample) increases(column int) bool {
	previous := -1
	return s.allIn(column, func(c string) bool {
		n, err := strconv.Atoi(c)
		ok := err == nil && n > previous
		previous = n
		return ok
	})
}

// countsRows reports whether a column is 0, 1, 2… or 1, 2, 3….
func (s sample) countsRows(column int) bool {
	if !s.increases(column) {
		return false
	}
	first, _ := strconv.Atoi(s[0].cell(column))
	return first <= 1 && s[len(s)-1].cell(column) == strconv.Itoa(first+len(s)-1)
}

// shareWords reports whether some word is in both columns.
func (s sample) shareWords(a, b int) bool {
	seen := map[string]bool{}
	for _, r := range s {
		seen[r.cell(a)] = true
	}
	return s.anyIn(b, func(c string) bool { return seen[c] && isWord(c) })
}

func isEmpty(cell string) bool { return cell == "" }

func isWord(cell string) bool { return cell != "" && !isNumber(cell) && !isMissingValue(cell) }

// isMissingValue knows what R, pandas, databases and spreadsheets write for nothing.
func isMissingValue(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", `\N`, "#REF!", "#VALUE!", "#NAME?", "#DIV/0!":
		return true
	}
	return false
}

func isTotal(cell string) bool {
	cell = strings.TrimSuffix(cell, ":")
	for _, word := range [...]string{"total", "totals", "sum", "grand total"} {
		if len(cell) == len(word) && strings.EqualFold(cell, word) {
			return true
		}
	}
	return false
}
