package graphio

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A layout says where the links of an edge list are, and what a sound row is.
type layout struct {
	preamble
	firstLine  int      // of the data
	header     []string // aligned with the data; nil if there is none
	headerLine int
	headerText string
	ends       [2]int

	// A row of another width may have a name that was split or cut off.
	minCells, maxCells int
	anyWidth           bool

	numbered          bool // the nodes are numbers
	fractionalWeights bool // the third column cannot be nodes
	marksMissing      bool // a bare NA or NULL is no name
}

var errNoRows = errors.New("no rows")

// findLayout consumes everything above the data.
func findLayout(in *input) (*layout, error) {
	p, err := readPreamble(in.source)
	if err != nil {
		return nil, err
	}
	l := &layout{preamble: p, anyWidth: in.columns != nil || p.konect}
	if in.separator != 0 {
		l.separator = in.separator
	}
	text, wholeFile := peekSample(in.source)
	var rows sample
	if l.separator == 0 {
		l.separator, rows = chooseSeparator(text, in.line)
	} else {
		rows = splitSample(text, in.line, l.separator)
	}
	if len(rows) == 0 {
		return nil, l.explainEmptySample(in)
	}
	if !slices.ContainsFunc(rows, func(r sampleRow) bool { return len(r.cells) > 1 }) {
		return nil, l.explainOneColumn(in, rows[0])
	}

	titles, data, err := l.findHeader(in, rows)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, errNoRows
	}
	if _, named := findEndNames(l.header); in.columns == nil && !named && !l.konect && isMatrix(rows[len(titles):], wholeFile) {
		return nil, errorAt(rows[len(titles)].line, "this looks like an adjacency matrix, not a list of links; save it with one link a row or as Matrix Market, or name the two ends with --columns")
	}
	if err := l.findEnds(in, data); err != nil {
		return nil, err
	}
	if l.header != nil && len(data) > 1 && l.isUnitsRow(data) {
		titles, data = append(slices.Clip(titles), data[0]), data[1:]
	}
	l.measure(data)
	l.describe(&in.report, titles, data)
	for in.line < l.firstLine-1 {
		if _, ok := in.nextLine(); !ok {
			break
		}
	}
	return l, nil
}

// explainEmptySample makes sure that no row lies beyond a sample without any.
func (l *layout) explainEmptySample(in *input) error {
	rows := rowReader{src: in.source, sep: l.separator}
	if rows.next() == nil {
		return errorAt(rows.line, "the first link is too far down; remove the empty rows above it")
	}
	return errNoRows
}

func (l *layout) explainOneColumn(in *input, first sampleRow) error {
	rows := rowReader{src: in.source, sep: l.separator}
	if err := rows.next(); err != nil {
		return err
	}
	return errorAt(first.line, "found no links: %s has one column, and a link or a pair needs two; if they are there, set --separator", excerpt(first.text))
}

// findHeader splits the sample around its header, if it has one.
func (l *layout) findHeader(in *input, rows sample) (titles, data sample, err error) {
	byName := slices.ContainsFunc(in.columns, func(c string) bool { return !isDigits(c) })
	at := -1
	switch {
	case in.header == "no" && byName:
		return nil, nil, errors.New("with --header no, --columns takes positions, as in 1,2")
	case byName:
		at = findOwnHeader(rows, in.columns)
	case in.header != "no":
		at = findNamedHeader(rows)
	}
	if at < 0 {
		at = countTitles(rows)
		if in.header == "no" { // only what cannot be a link is a title
			at = min(at, slices.IndexFunc(rows, func(r sampleRow) bool { return len(r.cells) > 1 }))
		}
		titles, data = rows[:at], rows[at:]
		switch {
		case in.header == "no", l.takeCommentAsHeader(in, data):
			return titles, data, nil
		case byName:
		case in.header == "" && !isOwnHeader(data):
			return titles, data, nil
		case at > 0 && isNumber(data[0].cell(0)): // the last title is the header that was promised
			return titles, data, nil
		}
	}
	titles, header, data := rows[:at], rows[at], rows[at+1:]
	l.header, l.headerLine, l.headerText = header.cells, header.line, header.text
	if err := checkTitles(titles, header, data); err != nil {
		return nil, nil, err
	}
	return titles, data, l.alignHeader(in, header, data)
}

// takeCommentAsHeader uses a comment like "# id source target", as SNAP and
// NumPy write, but not prose like "# source to target".
func (l *layout) takeCommentAsHeader(in *input, data sample) bool {
	for _, sep := range []separator{l.separator, blanks, ','} {
		comment := splitSample([]byte(l.lastComment), 0, sep)
		if len(comment) != 1 || len(comment[0].cells) != data.usualWidth() || isOwnHeader(data) {
			continue
		}
		cells := comment[0].cells
		names, named := findEndNames(cells)
		for i, c := range cells[:max(names.columns[0], names.columns[1])] {
			named = named && (slices.Contains(names.columns[:], i) || namesIndex(c) || namesWeight(c) || namesTime(columnKey(c)))
		}
		if named || in.columns != nil && !isDigits(in.columns[0]+in.columns[1]) && findOwnHeader(comment, in.columns) == 0 {
			l.header, l.headerLine = cells, in.line
			return true
		}
	}
	return false
}

// alignHeader deals with a header that is one name short. R's write.table
// leaves out the first, above its row names; people leave out the last.
func (l *layout) alignHeader(in *input, header sampleRow, data sample) error {
	last := len(header.cells)
	if !data.all(func(r sampleRow) bool { return len(r.cells) == last+1 }) || data.allIn(last, isEmpty) {
		return nil
	}
	quotedLikeR := header.quoted[0] && data.all(func(r sampleRow) bool { return r.quoted[0] })
	switch {
	case quotedLikeR || data.increases(0) && !data.holdsNumbers(1):
		l.header = append([]string{""}, l.header...)
	case data.increases(0) && in.columns == nil:
		return errorAt(header.line, "the header has %d names for %d columns; use --columns 2,3 if the first holds row numbers, and --columns 1,2 if not", last, last+1)
	case data.holdsNumbers(last) || data.allIn(last, isAttributes):
		l.header = append(slices.Clip(l.header), "")
	}
	return nil
}

// isUnitsRow recognises a second header row, such as "-,-,kg" or "(id),(id)".
func (l *layout) isUnitsRow(data sample) bool {
	first := data[0]
	for _, end := range l.ends {
		c := first.cell(end)
		bracketed := startsWithAny(c, "(", "[") && data[1:].holdsNumbers(end)
		if c != "-" && c != "" && !bracketed || c != "" && first.quoted[end] {
			return false
		}
	}
	return true
}

// measure learns what a sound row looks like.
func (l *layout) measure(data sample) {
	l.firstLine = data[0].line
	l.numbered = data.holdsNumbers(l.ends[0]) && data.holdsNumbers(l.ends[1])
	l.marksMissing = l.numbered || data.all(func(r sampleRow) bool {
		return !slices.ContainsFunc(l.ends[:], func(i int) bool { return isWord(r.cell(i)) && !r.quoted[i] })
	})
	l.fractionalWeights = data.anyIn(2, func(c string) bool { return isNumber(c) && !isInteger(c) })
	l.maxCells = len(l.header)
	if l.header == nil {
		l.maxCells = data.usualWidth()
	}
	for l.minCells = l.maxCells; l.minCells > 2 && data.allIn(l.minCells-1, isEmpty); {
		l.minCells--
	}
}

// describe fills in the report from the sample.
func (l *layout) describe(r *Report, titles, data sample) {
	r.Separator, r.Header, r.Direction = l.separator.String(), l.header != nil, l.directed
	if r.SkippedRows = len(titles); len(titles) > 0 {
		r.notef("skipped %s above the links, from line %d: %s", count(len(titles), "row"), titles[0].line, excerpt(titles[0].text))
	}
	for i, end := range l.ends {
		if r.Columns[i] = strconv.Itoa(end + 1); end < len(l.header) && l.header[end] != "" {
			r.Columns[i] = l.header[end]
		}
	}
	for i := range l.maxCells {
		if i == l.ends[0] || i == l.ends[1] {
			continue
		}
		name := sampleRow{cells: l.header}.cell(i)
		isWeight := namesWeight(name) || i == max(l.ends[0], l.ends[1])+1 && name == "" && data.holdsNumbers(i)
		if isWeight && data.anyIn(i, isZero) {
			r.notef("some rows have a weight of 0; they count as links too")
		}
		r.Weights = r.Weights || isWeight || data.anyIn(i, func(c string) bool { return isAttributes(c) && strings.Contains(c, "weight") })
		r.Direction = r.Direction || columnKey(name) == "type" && data.anyIn(i, func(c string) bool { return strings.EqualFold(c, "directed") })
	}
}

func isZero(cell string) bool {
	x, ok := parseNumber(cell)
	return ok && x == 0
}
