package graphio

import (
	"math"
	"slices"
)

// No edge list has this many columns and numbers in all of them.
const minMatrixColumns = 16

// isMatrix reports whether rows are an adjacency or incidence matrix, with or
// without labels above and beside it.
func isMatrix(rows sample, wholeFile bool) bool {
	if hasMirroredLabels(rows) {
		return true
	}
	if len(rows) < 2 || rows.usualWidth() < 3 {
		return false
	}
	for top := range 2 {
		for left := range 2 {
			body := rows[top:]
			hasRowLabels := body.allIn(0, isWord) || top == 1 && rows[0].cell(0) == ""
			if hasRowLabels != (left == 1) {
				continue
			}
			if grid := parseGrid(body, left); grid != nil && gridIsMatrix(grid, wholeFile, top+left > 0 && !isNumber(rows[0].cell(0))) {
				return true
			}
		}
	}
	return false
}

// hasMirroredLabels looks for the names of the first row down the first column.
func hasMirroredLabels(rows sample) bool {
	if len(rows) < 3 {
		return false
	}
	labels, body := rows[0].cells, rows[1:]
	if len(labels) == body.usualWidth() {
		if labels[0] != "" && (isNumber(labels[0]) || len(labels) < 4 && parseGrid(body, 1) == nil) {
			return false
		}
		labels = labels[1:]
	} else if len(labels) != body.usualWidth()-1 {
		return false
	}
	return len(labels) >= len(body) && body.allIn(0, func(c string) bool { return slices.Contains(labels, c) }) &&
		body[0].cell(0) == labels[0] && body[1].cell(0) == labels[1]
}

// parseGrid returns the numbers from column left on, or nil if there is
// anything else. Gaps are zeros.
func parseGrid(rows sample, left int) [][]float64 {
	width := rows.usualWidth()
	for width > left && rows.allIn(width-1, isEmpty) {
		width--
	}
	if width-left < 2 {
		return nil
	}
	var grid [][]float64
	for _, r := range rows {
		values := make([]float64, width-left)
		for i := range values {
			c, ok := r.cell(left+i), true
			if c != "" && c != "-" && !isMissingValue(c) {
				values[i], ok = parseNumber(c)
			}
			if !ok || len(r.cells) < width {
				return nil
			}
		}
		grid = append(grid, values)
	}
	return grid
}

func gridIsMatrix(grid [][]float64, wholeFile, labelled bool) bool {
	height, width := len(grid), len(grid[0])
	square := height == width && wholeFile
	binary, symmetric, hollow, zeros := true, square, square, 0
	var fractional [2]bool // the would-be ends
	for i, row := range grid {
		for j := range fractional {
			fractional[j] = fractional[j] || row[j] != math.Trunc(row[j])
		}
		for j, x := range row {
			binary = binary && (x == 0 || x == 1)
			symmetric = symmetric && x == grid[j][i]
			hollow = hollow && (i != j || x == 0)
			if x == 0 && j < 3 {
				zeros++
			}
		}
	}
	switch {
	case width >= minMatrixColumns, square && width > 4, width > 3 && fractional[0] && fractional[1]:
		return true
	case width == 2 || height < 3:
		return binary && height >= 3 && labelled
	}
	// One hub numbered 0 cannot put so many zeros in the first three columns.
	return binary || symmetric || hollow || width > 3 && zeros > 2*height
}
