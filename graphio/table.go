package graphio

import (
	"bufio"
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

const (
	tableBlockRows = 1000
	// One very long name should not push every other row off the screen.
	maxPaddedWidth = 60
)

// A table aligns rows a block at a time. Columns widen between blocks, but
// never narrow.
type table struct {
	block   [][]string
	widths  []int
	numeric []bool
}

func (t *table) add(out *bufio.Writer, cells []Cell) error {
	if t.widths == nil {
		t.widths, t.numeric = make([]int, len(cells)), make([]bool, len(cells))
	}
	row := make([]string, len(cells))
	for i, c := range cells {
		row[i] = displayText(c)
		t.widths[i] = max(t.widths[i], min(uniseg.StringWidth(row[i]), maxPaddedWidth))
		t.numeric[i] = t.numeric[i] || c.isNumber()
	}
	if t.block = append(t.block, row); len(t.block) < tableBlockRows {
		return nil
	}
	return t.flush(out)
}

func (t *table) flush(out *bufio.Writer) error {
	var line []byte
	for _, row := range t.block {
		line = line[:0]
		for i, text := range row {
			padding := strings.Repeat(" ", max(0, t.widths[i]-uniseg.StringWidth(text)))
			if t.numeric[i] {
				line = append(line, padding+text+"  "...)
			} else {
				line = append(line, text+padding+"  "...)
			}
		}
		if _, err := out.Write(append(bytes.TrimRight(line, " "), '\n')); err != nil {
			return err
		}
	}
	t.block = t.block[:0]
	return nil
}

func displayText(c Cell) string {
	switch {
	case c.kind != floatCell:
		return escapeControls(string(c.appendTo(nil)))
	case math.Abs(c.float) >= 999999.5 && math.Abs(c.float) < 1e15:
		return strconv.FormatFloat(c.float, 'f', 0, 64)
	}
	return strconv.FormatFloat(c.float, 'g', 6, 64)
}

// escapeControls spells out the characters that would move the cursor, recolour
// a terminal or reorder a line.
func escapeControls(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
