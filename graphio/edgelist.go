package graphio

import (
	"bytes"
	"slices"
	"strings"
)

// An edgeList yields the two ends of each row below the header.
type edgeList struct {
	*layout
	rowReader
	in *input

	// Either end may be empty. Both are valid until the next row.
	u, v []byte

	noted struct{ skip, oneEnd, stray, missing, lineBreak bool }
	// quotedSpelling is set once quotes have marked an unusual spelling as meant.
	quotedSpelling bool
}

func openEdgeList(in *input) (*edgeList, error) {
	find := findLayout
	if in.format == formatSIF {
		find = sifLayout
	}
	l, err := find(in)
	if err != nil {
		return nil, err
	}
	return &edgeList{layout: l, rowReader: rowReader{src: in.source, sep: l.separator}, in: in}, nil
}

// sifLayout is that of Cytoscape's simple interaction format, where names may hold spaces if the file has tabs.
func sifLayout(in *input) (*layout, error) {
	l := &layout{ends: [2]int{0, 2}, roles: noRoles(), anyWidth: true, fansOut: true}
	if l.separator = in.separator; l.separator == "" && bytes.ContainsRune(in.peek(sampleBytes), '\t') {
		l.separator = "\t"
	} else if l.separator == "" {
		l.separator = blanks
	}
	return l, nil
}

// nextEnds reads one row, and reports whether it names any node. At the end it
// returns io.EOF.
func (e *edgeList) nextEnds() (ok bool, err error) {
	err = e.next()
	e.in.report.SkippedRows += e.fillers
	e.fillers = 0
	if err != nil {
		return false, err
	}
	if e.isRepeatedHeader() || e.isRemark() || e.isTotalRow() {
		e.in.report.SkippedRows++
		e.noteOnce(&e.noted.skip, "skipped %s, which is no link", e.text)
		return false, nil
	}
	if err := e.checkWidth(); err != nil {
		return false, err
	}
	if e.u, e.v = e.nodeIn(e.ends[0]), e.nodeIn(e.ends[1]); len(e.u)+len(e.v) == 0 {
		e.in.report.SkippedRows++
		return false, nil
	}
	return true, nil
}

func (e *edgeList) noteOnce(done *bool, format string, text []byte) {
	if !*done {
		*done = true
		e.in.notef(e.line, format, excerpt(text))
	}
}

// isRepeatedHeader recognises the seam of two files that were joined.
func (e *edgeList) isRepeatedHeader() bool {
	return view(e.text) == e.headerText && isWord(e.name(e.ends[1])) && !e.in.hasColumnNames
}

// isRemark recognises a comment with no blank after its mark, where it cannot
// be a link from a hashtag.
func (e *edgeList) isRemark() bool {
	first := e.cells[0]
	if first.quoted || !hasCommentMark(view(first.text)) || isMissingValue(view(first.text)) {
		return false
	}
	commentedOut := e.numbered && min(e.ends[0], e.ends[1]) == 0 && (e.sep == blanks || isDigits(view(first.text[1:])))
	return commentedOut || len(e.cells) == 1 || e.sep == blanks && len(e.cells) > e.maxCells
}

func (e *edgeList) isTotalRow() bool {
	if first := e.cells[0]; first.quoted || !isTotal(view(first.text)) {
		return false
	}
	return e.numbered || slices.ContainsFunc(e.ends[:], func(i int) bool { return e.cell(i) == "" })
}

func (e *edgeList) checkWidth() error {
	if len(e.cells) == 1 && e.sep == "\t" && e.numbered {
		// Among numbers, a space in place of the tab is not part of a name.
		e.sep = blanks
		err := e.split()
		if e.sep = "\t"; err != nil || !isNumber(e.cell(0)) {
			e.cells = append(e.cells[:0], rawCell{text: e.text})
		}
	}
	n := len(e.cells)
	switch {
	case e.fansOut && e.width() == 2:
		return errorAt(e.line, "%s has a node and a kind of link, but no other end", excerpt(e.text))
	case e.fansOut, e.sep == cellBreak:
		return nil
	case n <= max(e.ends[0], e.ends[1]):
		return errorAt(e.line, "%s has %s, too few for a link with separator %s; the row is cut off or has another separator (a node with no link takes an empty cell beside it)",
			excerpt(e.text), count(n, "column"), e.sep)
	case e.anyWidth || n >= e.minCells && (n <= e.maxCells || e.width() <= e.maxCells):
		return nil
	case n < e.minCells && e.src.terminator == "":
		return errorAt(e.line, "the last row %s has %d of %d columns and no line end; the file looks truncated", excerpt(e.text), n, e.minCells)
	case n < e.minCells && e.header != nil, e.header == nil && e.differsByWeight():
		return nil
	}
	return errorAt(e.line, "%s has %d columns where %d are expected; quote a name that holds the separator (%s), and write one link a row (adjacency lists are not read)",
		excerpt(e.text), n, e.maxCells, e.sep)
}

// differsByWeight reports whether the row has, or lacks, a third cell that can
// only be a weight: an integer might also be a node or part of a name.
func (e *edgeList) differsByWeight() bool {
	if max(len(e.cells), e.maxCells) != 3 {
		return false
	}
	amongNames := !e.numbered && e.sep != blanks
	if len(e.cells) == 2 {
		return e.attributes == 2 || e.weight == 2 && (e.fractionalWeights || amongNames)
	}
	return isNumber(e.cell(2)) && (!isInteger(e.cell(2)) || amongNames) || isAttributes(e.cell(2))
}

// nodeIn returns the node that a column of the row names, if any.
func (e *edgeList) nodeIn(column int) []byte {
	text := e.cell(column)
	if text == "" {
		return nil
	}
	c := e.cells[column]
	switch {
	case c.quoted:
		e.quotedSpelling = e.quotedSpelling || usualSpelling(text, true) != text
		if bytes.ContainsAny(c.text, "\r\n") && e.sep != cellBreak {
			e.noteOnce(&e.noted.lineBreak, "the name %s runs over several lines; check its quotes", c.text)
		}
	case isMissingValue(text) && (e.marksMissing || text == "-" || text[0] == '#'):
		e.noteOnce(&e.noted.missing, "took %s as an empty cell; put it in quotes if it is a name", c.text)
		return nil
	case isMissingValue(text):
		e.noteOnce(&e.noted.missing, "took %s as a name; empty the cell if it is a missing value", c.text)
	case e.numbered && !e.noted.stray && !isNumber(text):
		e.noteOnce(&e.noted.stray, "took %s as a name, though the other nodes are numbers", c.text)
	}
	if e.sep == "," || e.sep == ";" {
		return removeApostrophe(c.text)
	}
	return c.text
}

// meansMoreUnquoted reports whether the reader could take a bare name for
// something else, so that the writer must quote it.
func meansMoreUnquoted(name string) bool {
	return hasCommentMark(name) || isMissingValue(name) || isTotal(name) || name == "source" ||
		strings.HasPrefix(name, byteOrderMark) || startsWithAny(name, "(", "[", "// ") || strings.Contains(name, "---") || usualSpelling(name, true) != name
}
