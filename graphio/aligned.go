package graphio

import (
	"bufio"
	"math"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/diag"
)

const (
	tableBlockRows = 1000
	// One very long name should not push every other row off the screen.
	maxPaddedWidth = 60
)

// alignedRows are aligned a block at a time. Columns widen between blocks, but
// never narrow.
type alignedRows struct {
	block   [][]string
	widths  []int
	numeric []bool
}

func (t *alignedRows) add(out *bufio.Writer, cells []Cell) error {
	if t.widths == nil {
		t.widths, t.numeric = make([]int, len(cells)), make([]bool, len(cells))
	}
	row := make([]string, len(cells))
	for i, c := range cells {
		row[i] = displayText(c)
		t.widths[i] = max(t.widths[i], min(uniseg.StringWidth(row[i]), maxPaddedWidth))
		t.numeric[i] = t.numeric[i] || c.IsNumber()
	}
	if t.block = append(t.block, row); len(t.block) < tableBlockRows {
		return nil
	}
	return t.flush(out)
}

func (t *alignedRows) flush(out *bufio.Writer) (err error) {
	for _, row := range t.block {
		line := ""
		for i, text := range row {
			padding := strings.Repeat(" ", max(0, t.widths[i]-uniseg.StringWidth(text)))
			if t.numeric[i] {
				line += padding + text + "  "
			} else {
				line += text + padding + "  "
			}
		}
		_, err = out.WriteString(strings.TrimRight(line, " ") + "\n") // which keeps its first error
	}
	t.block = t.block[:0]
	return err
}

func displayText(c Cell) string {
	switch {
	case c.Kind() != cell.Float:
		return diag.Escape(c.String())
	case math.Abs(c.Float()) >= 999999.5 && math.Abs(c.Float()) < 1e15:
		return strconv.FormatFloat(c.Float(), 'f', 0, 64)
	}
	return strconv.FormatFloat(c.Float(), 'g', 6, 64)
}
