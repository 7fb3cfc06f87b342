package layout

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// checkShape refuses the tables that have no link a row. It suggests no
// option, since any two of their columns give a wrong network.
func (d *detector) checkShape(rows sample, whole bool) {
	line, data, width := rows[0].Line, d.Data, d.Data.usualWidth()
	hasNoWord := func(r *table.Row) bool { return !slices.ContainsFunc(r.Texts(), cell.IsWord) }
	opensTuple := func(c string) bool { return cell.StartsWith(c, "(", "[") && !strings.ContainsAny(c, ")]") }
	switch {
	case whole && len(rows) == 2 && width > 4 && d.Header == nil && data.all(hasNoWord):
		d.Failf(line, "two rows of %d numbers look like one link a column; transpose them", width)
	case isMatrix(d.Columns, rows, whole):
		d.Failf(line, "this looks like an adjacency matrix; save it with one link a row or as Matrix Market")
	case data.allIn(0, endsIn(":")), data.anyIn(1, func(c string) bool { return cell.StartsWith(c, "{}", "{'") }):
		d.Failf(line, "this looks like an adjacency list, which is not read; write one link a row")
	case data.allIn(0, opensTuple), width == 2 && data.allIn(1, endsIn(";,")):
		d.Failf(line, "%s has punctuation around its names; remove it", data[0].Excerpt())
	}
}

// checkOneNodeACell asks if many of the second ends are lists in text: in brackets, or of other rows' nodes.
func (d *detector) checkOneNodeACell() {
	isNode := func(name string) bool { return d.Data.has(d.Ends[0], strings.Trim(name, ` []{}'"`)) }
	lists := slices.DeleteFunc(slices.Clone(d.Data), func(r *table.Row) bool {
		text := r.Text(d.Ends[1])
		parts := strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ';' || c == '|' })
		items, _ := cell.SplitList(text)
		isList := len(items) > 1 && text[0] != r.String()[0] || len(parts)-len(slices.DeleteFunc(parts, isNode)) > 1
		return !isList || !r.At(d.Ends[1]).IsText()
	})
	if 4*len(lists) > len(d.Data) {
		d.Ask(lists[0].Line, diag.Excerpt(lists[0].Text(d.Ends[1]))+" looks like a list of nodes; write one link a row",
			diag.Use("Columns", "", "to name the two ends if it is one name"))
	}
}

// isMatrix recognises an adjacency or incidence matrix, with or without labels. Top is its declared columns, if any.
func isMatrix(top []string, body sample, whole bool) bool {
	headed, left := top != nil, 0
	if !headed {
		top = body[0].Texts()
		headed = slices.ContainsFunc(top[1:], cell.IsWord) || top[0] == ""
		body = body[csr.One(headed):]
	}
	width := body.usualWidth()
	if len(body) < 2 || width < 3 {
		return false
	} else if body.allIn(0, cell.IsWord) || top[0] == "" {
		left = 1
	}
	labels := top[max(len(top)-width+1, 0):]
	if left == 1 && headed && len(labels) >= len(body) && (top[0] == "" || len(labels) > 2) &&
		labels[0] == body[0].Text(0) && labels[1] == body[1].Text(0) {
		return true // the labels above are those beside
	}
	square := len(body) == width-left && whole
	binary, symmetric, hollow, zeros := true, square, square, 0
	for i, r := range body {
		for j := left; j < width; j++ {
			x, _ := cell.ParseNumber(r.Text(j))
			if cell.IsWord(r.Text(j)) || len(r.Cells) < width {
				return false
			} else if x == 0 && j < left+3 {
				zeros++
			}
			isHeading := i == 0 && j == 2 && top[0] == "0" && top[1] == "1"
			binary = binary && (x == 0 || x == 1 || isHeading)
			symmetric = symmetric && r.Text(j) == body[j-left].Text(i+left)
			hollow = hollow && (i != j-left || x == 0)
		}
	}
	// No edge list has so many columns of numbers, and one hub numbered 0 cannot make so many zeros.
	width -= left
	return width >= 16 && (square || !headed || 2*zeros > len(body)) || square && width > 4 ||
		len(body) > 2 && (binary || width > 2 && (symmetric || hollow) || width > 3 && zeros > 2*len(body))
}
