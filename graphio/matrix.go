package graphio

import (
	"slices"
	"strings"
)

// checkShape refuses the tables of numbers or names that have no link a row.
// It suggests no option, since any two of their columns give a wrong network.
func checkShape(rows, data sample, wholeFile bool) error {
	line, width := rows[0].line, data.usualWidth()
	switch {
	case wholeFile && len(data) == 2 && width > 4 && data.all(func(r sampleRow) bool { return !slices.ContainsFunc(r.cells, isWord) }) && len(rows) == 2:
		return errorAt(line, "two rows of %d numbers look like one link a column; transpose them", width)
	case isMatrix(rows, wholeFile):
		return errorAt(line, "this looks like an adjacency matrix, not a list of links; save it with one link a row or as Matrix Market")
	case data.allIn(0, endsIn(":")), data.anyIn(1, func(c string) bool { return c == "{}" || startsWithAny(c, "{'") }):
		return errorAt(line, "this looks like an adjacency list, which is not read; write one link a row")
	case data.allIn(0, opensBracket), width == 2 && data.allIn(1, endsIn(";,")):
		return errorAt(line, "%s has punctuation around its names; remove it", excerpt(data[0].text))
	}
	return nil
}

// checkOneNodeACell asks if many of the second ends are lists of other rows' nodes.
func (l *layout) checkOneNodeACell(data sample) error {
	isNode := func(name string) bool { return data.has(l.ends[0], strings.Trim(name, ` []{}'"`)) }
	lists := slices.DeleteFunc(slices.Clone(data), func(r sampleRow) bool {
		parts := strings.FieldsFunc(r.cell(l.ends[1]), func(c rune) bool { return c == ',' || c == ';' || c == '|' })
		return len(parts) < 2 || len(slices.DeleteFunc(parts, isNode)) > len(parts)-2
	})
	if 4*len(lists) <= len(data) {
		return nil
	}
	return ask(lists[0].line, excerpt(lists[0].cell(l.ends[1]))+" looks like a list of nodes; write one link a row",
		fix("Columns", "", "to name the two ends if it is one name"))
}

// isMatrix recognises an adjacency or incidence matrix, with or without labels.
func isMatrix(rows sample, wholeFile bool) bool {
	top, body, left := rows[0], rows, 0
	if slices.ContainsFunc(top.cells[min(1, len(top.cells)):], isWord) || top.cell(0) == "" {
		body = rows[1:]
	}
	width := body.usualWidth()
	if len(body) < 2 || width < 3 {
		return false
	}
	if body.allIn(0, isWord) || top.cell(0) == "" {
		left = 1
	}
	if labels := top.cells[max(len(top.cells)-width+1, 0):]; left == 1 && len(body) < len(rows) && len(labels) >= len(body) &&
		labels[0] == body[0].cell(0) && labels[1] == body[1].cell(0) && (top.cell(0) == "" || len(labels) > 2) {
		return true // the labels above are those beside
	}
	square := len(body) == width-left && wholeFile
	binary, symmetric, hollow, zeros := true, square, square, 0
	for i, r := range body {
		for j := left; j < width; j++ {
			x, _ := parseNumber(r.cell(j))
			if isWord(r.cell(j)) || len(r.cells) < width {
				return false
			} else if x == 0 && j < left+3 {
				zeros++
			}
			binary = binary && (x == 0 || x == 1 || top.cell(j) == r.cell(j) && i == 0 && j < 3 && top.cell(0) == "0" && top.cell(1) == "1")
			symmetric = symmetric && r.cell(j) == body[j-left].cell(i+left)
			hollow = hollow && (i != j-left || x == 0)
		}
	}
	// No edge list has so many columns of numbers, and one hub numbered 0 cannot make so many zeros.
	width -= left
	return width >= 16 && (square || len(body) == len(rows) || 2*zeros > len(body)) || square && width > 4 ||
		len(body) > 2 && (binary || width > 2 && (symmetric || hollow) || width > 3 && zeros > 2*len(body))
}
