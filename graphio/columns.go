package graphio

import (
	"slices"
	"strconv"
	"strings"
)

// findEnds chooses the two columns that hold the links.
func (l *layout) findEnds(in *input, data sample) error {
	if in.columns != nil {
		return l.useColumns(in.columns, data)
	}
	if names, ok := findEndNames(l.header); ok {
		l.ends = names.columns
		if l.separator == blanks && l.ends[0]+l.ends[1] > 1 && data.usualWidth() < len(l.header) {
			return errorAt(l.headerLine, "the header has more words than the rows have columns; quote its names, or give the two ends by position with --columns")
		}
		return nil
	}
	// A table need not start in the first column of its sheet.
	var used []int
	for i := range max(len(l.header), data.usualWidth()) {
		if !data.allIn(i, isEmpty) || i < len(l.header) && l.header[i] != "" {
			used = append(used, i)
		}
	}
	if len(used) < 2 {
		return errorAt(data[0].line, "found no links: only one column has names in it")
	}
	if l.header != nil {
		return l.endsUnderOwnHeader(in, used, data)
	}
	return l.endsWithoutHeader(in, used, data)
}

func (l *layout) useColumns(columns []string, data sample) error {
	for i, column := range columns {
		position, err := strconv.Atoi(column)
		switch width := max(len(l.header), data.usualWidth()); {
		case err != nil:
			if l.ends[i] = indexOfColumn(l.header, column); l.ends[i] < 0 {
				return errorAt(l.headerLine, "--columns names %q, but the first row has %s", column, excerpt(strings.Join(l.header, ", ")))
			}
		case position < 1 || position > width:
			return errorAt(data[0].line, "--columns asks for column %d, but the columns run from 1 to %d", position, width)
		default:
			l.ends[i] = position - 1
		}
	}
	if l.ends[0] == l.ends[1] {
		return errorAt(l.headerLine, "--columns names the same column twice")
	}
	return nil
}

func (l *layout) endsUnderOwnHeader(in *input, used []int, data sample) error {
	name := sampleRow{cells: l.header}.cell
	isIndex := func(i int) bool {
		key := columnKey(name(i))
		return key == "" || strings.HasPrefix(key, "unnamed") || namesIndex(key) && data.increases(i)
	}
	for len(used) > 2 && isIndex(used[0]) && (name(used[0]) == "" || !namesWeight(name(used[2]))) {
		used = used[1:]
	}
	l.ends = [2]int{used[0], used[1]}
	u, v := name(used[0]), name(used[1])
	isNodeTable := columnKey(u) == "id" && slices.Contains([]string{"label", "name"}, columnKey(v))
	if isNodeTable || u == "" && data.countsRows(used[0]) || namesAttribute(u) || namesAttribute(v) {
		return errorAt(l.headerLine, "the columns %s and %s do not look like the two ends of a link; name those with --columns", excerpt(u), excerpt(v))
	}
	if err := checkEndsShareNames(used, data); err != nil {
		return err
	}
	if strings.HasPrefix(columnKey(u), "user") && startsWithAny(columnKey(v), "item", "movie", "product") && data.holdsNumbers(used[0]) && data.holdsNumbers(used[1]) {
		return errorAt(l.headerLine, "%s and %s number two kinds of node, so equal numbers would be joined; give one kind a prefix, or name both with --columns if they share one numbering", excerpt(u), excerpt(v))
	}
	if slices.ContainsFunc(used[2:], func(i int) bool { return !namesWeight(name(i)) }) {
		in.report.notef("took the columns %s and %s as the ends of each link; --columns chooses others", excerpt(u), excerpt(v))
	}
	return nil
}

func namesAttribute(column string) bool {
	return namesWeight(column) || slices.Contains([]string{"date", "time", "timestamp", "year", "type"}, columnKey(column))
}

// checkEndsShareNames refuses the first two columns when no name is in both,
// but another pair shares names or is of one kind, as the ends of links are.
func checkEndsShareNames(used []int, data sample) error {
	if len(used) == 2 || data.shareWords(used[0], used[1]) || data.holdsNumbers(used[0]) && data.holdsNumbers(used[1]) {
		return nil
	}
	used = used[:min(len(used), 5)]
	for i, b := range used {
		for _, a := range used[:i] {
			if data.shareWords(a, b) || data.holdsNumbers(used[0]) && data.allIn(a, isWord) && data.allIn(b, isWord) {
				return errorAt(data[0].line, "columns %d and %d look more like the ends of the links than the first two; choose with --columns %[1]d,%[2]d or --columns %d,%d", a+1, b+1, used[0]+1, used[1]+1)
			}
		}
	}
	return nil
}

func (l *layout) endsWithoutHeader(in *input, used []int, data sample) error {
	l.ends = [2]int{used[0], used[1]}
	first := data[0]
	if l.konect {
		return nil
	}
	if data.allIn(used[0], func(c string) bool { return strings.HasSuffix(c, ":") }) {
		return errorAt(first.line, "%s looks like a row of an adjacency list, which is not read; write one link a row, or set --separator : if each row has one", excerpt(first.text))
	}
	if data.allIn(used[0], opensBracket) || len(used) == 2 && data.allIn(used[1], endsStatement) {
		return errorAt(first.line, "%s has punctuation around its names; remove it, or use --columns 1,2 to keep it", excerpt(first.text))
	}
	if len(used) == 2 {
		return nil
	}
	a, b, c := used[0], used[1], used[2]
	thirdIsWord := data.anyIn(c, isWord) && !data.holdsNumbers(c) && !data.anyIn(c, isAttributes)
	isConstant := func(i int) bool { return data.allIn(i, func(s string) bool { return s == first.cell(i) }) }
	switch {
	case data.allIn(b, isArrow):
		l.ends = [2]int{a, c}
	case data.increases(a) && data.allIn(b, isWord) && thirdIsWord:
		l.ends = [2]int{b, c}
		in.report.notef("took column %d as row numbers; --columns chooses other columns", a+1)
	case thirdIsWord && len(data) > 1 && isConstant(b) && !isConstant(c):
		return errorAt(first.line, "the middle column is always %s; use --columns 1,3 if it is the kind of link, and --columns 1,2 if it is a node", excerpt(first.cell(b)))
	case len(data) >= 10 && data.countsRows(a) && data.allIn(c, isInteger) && !isConstant(c):
		return errorAt(first.line, "the first column counts the rows; use --columns 2,3 if it is an index, and --columns 1,2 if it holds nodes")
	case thirdIsWord || len(used) > 3:
		in.report.notef("took columns %d and %d of %d as the ends of each link; --columns chooses others", a+1, b+1, used[len(used)-1]+1)
		return checkEndsShareNames(used, data)
	}
	return nil
}

func isArrow(cell string) bool {
	return slices.Contains([]string{"-", "--", "->", "-->", "<->", "=>", "→", "–", "—"}, cell)
}

// opensBracket recognises the first half of a printed tuple, such as (1, 2).
func opensBracket(cell string) bool {
	return startsWithAny(cell, "(", "[") && !strings.ContainsAny(cell, ")]")
}

func endsStatement(cell string) bool {
	return strings.HasSuffix(cell, ";") || strings.HasSuffix(cell, ",")
}
