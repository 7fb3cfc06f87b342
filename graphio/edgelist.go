package graphio

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// An edgeList yields the two ends of each row below the header.
type edgeList struct {
	*layout
	rowReader
	report *Report

	// Either end may be empty. Both are valid until the next row.
	u, v []byte

	noted struct{ skip, oneEnd, stray, missing, lineBreak bool }
	// quotedSpelling is set once quotes have marked an unusual spelling as meant.
	quotedSpelling bool
}

func openEdgeList(in *input) (*edgeList, error) {
	l, err := findLayout(in)
	if err != nil {
		return nil, err
	}
	return &edgeList{layout: l, rowReader: rowReader{src: in.source, sep: l.separator}, report: &in.report}, nil
}

// nextEnds reads one row, and reports whether it names any node. At the end it
// returns io.EOF.
func (e *edgeList) nextEnds() (ok bool, err error) {
	err = e.next()
	e.report.SkippedRows += e.fillers
	e.fillers = 0
	if err != nil {
		return false, err
	}
	if e.isRepeatedHeader() || e.isRemark() || e.isTotalRow() {
		e.report.SkippedRows++
		e.noteOnce(&e.noted.skip, "line %d: skipped %s, which is no link", e.text)
		return false, nil
	}
	if err := e.checkWidth(); err != nil {
		return false, err
	}
	if e.u, e.v = e.name(e.cells[e.ends[0]]), e.name(e.cells[e.ends[1]]); len(e.u)+len(e.v) == 0 {
		e.report.SkippedRows++
		return false, nil
	}
	return true, nil
}

func (e *edgeList) noteOnce(done *bool, format string, text []byte) {
	if !*done {
		*done = true
		e.report.notef(format, e.line, excerpt(text))
	}
}

// isRepeatedHeader recognises the seam of two files that were joined.
func (e *edgeList) isRepeatedHeader() bool {
	return view(e.text) == e.headerText && isWord(sampleRow{cells: e.header}.cell(e.ends[1]))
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
	return e.numbered || slices.ContainsFunc(e.ends[:], func(i int) bool { return i >= len(e.cells) || len(e.cells[i].text) == 0 })
}

func (e *edgeList) checkWidth() error {
	if len(e.cells) == 1 && e.sep == '\t' && e.numbered {
		// Among numbers, a space in place of the tab is not part of a name.
		e.sep = blanks
		err := e.split()
		if e.sep = '\t'; err != nil || !isNumber(view(e.cells[0].text)) {
			e.cells = append(e.cells[:0], rawCell{text: e.text})
		}
	}
	n := len(e.cells)
	switch {
	case n <= max(e.ends[0], e.ends[1]):
		return errorAt(e.line, "%s has %s, too few for a link with separator %s; the row is cut off or needs another --separator (a node with no link takes an empty cell beside it)",
			excerpt(e.text), count(n, "column"), e.sep)
	case e.anyWidth || n >= e.minCells && (n <= e.maxCells || e.width() <= e.maxCells):
		return nil
	case n < e.minCells && e.src.terminator == "":
		return errorAt(e.line, "the last row %s has %d of %d columns and no line end; the file looks truncated", excerpt(e.text), n, e.minCells)
	case n < e.minCells && e.header != nil, e.header == nil && e.differsByWeight():
		return nil
	}
	return errorAt(e.line, "%s has %d columns where %d are expected; quote a name that holds the separator (%s), or name the two ends with --columns to ignore the rest (adjacency lists are not read)",
		excerpt(e.text), n, e.maxCells, e.sep)
}

// differsByWeight reports whether the row has, or lacks, a third cell that can
// only be a weight: an integer might also be a node or part of a name.
func (e *edgeList) differsByWeight() bool {
	if max(len(e.cells), e.maxCells) != 3 {
		return false
	}
	if len(e.cells) == 2 {
		return e.report.Weights && (e.fractionalWeights || !e.numbered && e.sep != blanks)
	}
	third := view(e.cells[2].text)
	isWeight := isNumber(third) && (!isInteger(third) || !e.numbered && e.sep != blanks)
	e.report.Weights = e.report.Weights || isWeight
	return isWeight || isAttributes(third)
}

// name returns the node that a cell names, if any.
func (e *edgeList) name(c rawCell) []byte {
	text := view(c.text)
	switch {
	case text == "":
		return nil
	case c.quoted:
		e.quotedSpelling = e.quotedSpelling || usualSpelling(text, true) != text
		if bytes.ContainsAny(c.text, "\r\n") {
			e.noteOnce(&e.noted.lineBreak, "line %d: the name %s runs over several lines; check its quotes", c.text)
		}
	case isMissingValue(text) && e.marksMissing:
		e.noteOnce(&e.noted.missing, "line %d: took %s as an empty cell; put it in quotes if it is a name", c.text)
		return nil
	case isMissingValue(text):
		e.noteOnce(&e.noted.missing, "line %d: took %s as a name; empty the cell if it is a missing value", c.text)
	case e.numbered && !e.noted.stray && !isNumber(text):
		e.noteOnce(&e.noted.stray, "line %d: took %s as a name, though the other nodes are numbers", c.text)
	}
	if e.sep == ',' || e.sep == ';' {
		return removeApostrophe(c.text)
	}
	return c.text
}

// meansMoreUnquoted reports whether the reader could take a bare name for
// something else, so that the writer must quote it.
func meansMoreUnquoted(name string) bool {
	return hasCommentMark(name) || isMissingValue(name) || isTotal(name) || name == "source" || name == "-" ||
		strings.HasPrefix(name, byteOrderMark) || startsWithAny(name, "(", "[", "// ") || usualSpelling(name, true) != name
}

func readPairs(in *input) ([]NamedPair, error) {
	errNoPairs := errors.New("the file has no pairs")
	if in.format != formatEdgeList {
		return nil, errors.New("pairs must be a list with two names in each row, not " + formatTitle(in.format))
	}
	list, err := openEdgeList(in)
	if err == errNoRows {
		return nil, errNoPairs
	}
	var pairs []NamedPair
	for err == nil {
		var ok bool
		if ok, err = list.nextEnds(); !ok {
			continue
		}
		if len(list.u) == 0 || len(list.v) == 0 {
			return nil, errorAt(list.line, "%s has one name, and a pair needs two", excerpt(list.text))
		}
		u, v := list.sidedNames()
		pairs = append(pairs, NamedPair{U: strings.Clone(u), V: strings.Clone(v), Line: list.line})
	}
	if err != io.EOF {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, errNoPairs
	}
	in.report.Links = len(pairs)
	return pairs, nil
}

// sidedNames lends the ends as strings. A bipartite KONECT file numbers both
// sides from 1, so there the side is part of the name.
func (e *edgeList) sidedNames() (u, v string) {
	if e.bipartite {
		return "L" + view(e.u), "R" + view(e.v)
	}
	return view(e.u), view(e.v)
}
