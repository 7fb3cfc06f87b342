package graphio

import (
	"fmt"
	"slices"
)

// countTitles returns how many rows stand above a table without usual column names.
func countTitles(s sample) int {
	n := 0
	for gap := 1; gap < min(len(s), maxTitleRows); gap++ {
		if s[gap].gap && isTitleBlock(s[n:gap], s[gap:]) {
			n = gap
		}
	}
	for n < min(len(s)-1, maxTitleRows) && isTitle(s[n], s[n+1:]) {
		n++
	}
	return n
}

// isTitleBlock judges rows that a blank line parts from the table.
func isTitleBlock(block, table sample) bool {
	width, hasHeader := table.usualWidth(), isOwnHeader(table)
	if len(block) == 1 && len(block[0].cells) == width && !hasHeader && isOwnHeader(slices.Concat(block, table)) {
		return false
	}
	if hasHeader {
		table = table[1:]
	}
	numbered := table.holdsNumbers(0) && table.holdsNumbers(1)
	return block.all(func(r sampleRow) bool {
		isProse := len(r.cells) > width && !isNumber(r.cell(2)) && !isAttributes(r.cell(2))
		return !r.broken && isWord(r.cell(0)) && (r.filled() == 1 || numbered || hasHeader || isProse)
	})
}

// isTitle judges a row that stands directly above the table.
func isTitle(r sampleRow, table sample) bool {
	width := table.usualWidth()
	switch {
	case r.broken:
		return false
	case len(r.cells) == 1, hasCommentMark(r.text) && len(r.cells) > width:
		return true
	case slices.ContainsFunc(r.cells, isNumber) && len(r.cells) == width:
		return false
	case r.filled() < table[0].filled() && isOwnHeader(table): // names for groups of columns
		return true
	}
	isProse := r.filled() == 1 && slices.ContainsFunc(r.cells, isWord) || isWord(r.cell(0)) && len(r.cells) > width
	return isProse && table.holdsNumbers(0) && table.holdsNumbers(1)
}

// checkTitles refuses to skip rows above a header that look like more of its links.
func checkTitles(titles sample, header sampleRow, data sample) error {
	ends, named := usualNames(header.cells)
	if !named {
		return nil
	}
	isNode := func(name string) bool { return data.has(ends[0], name) || data.has(ends[1], name) }
	for _, r := range titles {
		u, v := r.cell(ends[0]), r.cell(ends[1])
		if len(r.cells) == len(header.cells) && u != "" && v != "" && (isNumber(u) && isNumber(v) || isWord(u) && isNode(u) || isWord(v) && isNode(v)) {
			return ask(header.line, fmt.Sprintf("this looks like a header, but line %d above it looks like a link; remove one of them", r.line), fix("Header", "no", "if both are links"))
		}
	}
	return nil
}

// skipTo consumes the titles and whatever else is above a line.
func (in *input) skipTo(line int, titles sample) {
	if in.report.SkippedRows = len(titles); len(titles) > 0 {
		in.notef(titles[0].line, "skipped %s above the table, from %s", count(len(titles), "row"), excerpt(titles[0].text))
	}
	for ok := true; ok && in.line < line-1; {
		_, ok = in.nextLine()
	}
}
