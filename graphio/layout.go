package graphio

import (
	"errors"
	"slices"
	"strings"
)

// A layout says where the links of an edge list are, and what a sound row is.
type layout struct {
	preamble
	header     []string // aligned with the data; nil if there is none
	headerLine int
	headerText string
	ends       [2]int
	roles
	sidedColumns

	// A row of another width may have a name that was split or cut off.
	minCells, maxCells int
	anyWidth           bool
	triples            bool // a row is a node, a kind of link and another node
	fansOut            bool // as in SIF, it may have any number of others, or none

	numbered     bool // the nodes are numbers
	marksMissing bool // a bare NA or NULL is no name
}

var errNoRows = errors.New("no rows")

// startLayout reads the preamble, and returns the sample split by its separator.
func startLayout(in *input) (l *layout, rows sample, wholeFile bool, err error) {
	l = &layout{roles: noRoles()}
	if l.preamble, err = readPreamble(in); err != nil {
		return nil, nil, false, err
	}
	text, wholeFile := peekSample(in.source, sampleLines)
	if l.separator == "" {
		l.separator = chooseSeparator(text, in.line)
	}
	if rows = splitSample(text, in.source, l.separator); len(rows) == 0 {
		if all := (rowReader{src: in.source, sep: l.separator}); all.next() == nil {
			return nil, nil, false, errorAt(all.line, "the first row is too far down; remove the empty rows above it")
		}
		return nil, nil, false, errNoRows
	}
	return l, rows, wholeFile, nil
}

// findLayout consumes everything above the data.
func findLayout(in *input) (*layout, error) {
	l, rows, wholeFile, err := startLayout(in)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r sampleRow) bool { return len(r.cells) > 1 }) {
		if err := (&rowReader{src: in.source, sep: l.separator}).next(); err != nil {
			return nil, err
		}
		return nil, ask(rows[0].line, "found no links: "+excerpt(rows[0].text)+" has one column, and a link or a pair needs two", fix("Separator", "", "if they are there"))
	}
	titles, data, err := l.findHeader(in, rows)
	switch {
	case err != nil:
	case len(data) == 0:
		err = errNoRows
	case in.columns != nil:
		for i := 0; i < 2 && err == nil; i++ {
			l.ends[i], err = l.findColumn(data, "Columns", in.columns[i])
		}
		if err == nil && l.ends[0] == l.ends[1] {
			err = l.askColumns(data, "both ends were given the same column")
		}
	case l.konect:
		l.ends = [2]int{0, 1}
	default:
		if _, named := usualNames(l.header); !named {
			err = checkShape(rows[len(titles):], data, wholeFile)
		}
		if err == nil {
			err = l.findEnds(in, data)
		}
		if err == nil {
			err = l.checkOneNodeACell(data)
		}
	}
	if err != nil {
		return nil, err
	}
	if l.triples && !data[0].gap && titles.all(func(r sampleRow) bool { return len(r.cells) == 1 && isWord(r.text) && !strings.Contains(r.text, " ") }) {
		titles, data, l.fansOut = nil, rows, true // lone nodes
	} else if l.header != nil && len(data) > 1 && l.isUnitsRow(data) {
		titles, data = append(slices.Clip(titles), data[0]), data[1:]
	}
	l.measure(in, data)
	in.skipTo(data[0].line, titles)
	err = l.findRoles(in, data)
	l.judgeSides(data)
	return l, err
}

// findHeader splits the sample around its header, if it has one.
func (l *layout) findHeader(in *input, rows sample) (titles, data sample, err error) {
	byName := slices.ContainsFunc(in.columns, func(c string) bool { return !isDigits(c) })
	hasColumns := func(r sampleRow) bool {
		return !slices.ContainsFunc(in.columns, func(c string) bool { return indexOfColumn(r.cells, c) < 0 })
	}
	at := -1
	switch {
	case in.hasColumnNames:
		at = 0
	case byName:
		at = slices.IndexFunc(rows[:min(len(rows), maxTitleRows)], hasColumns)
	case in.header != "no":
		at = findNamedHeader(rows)
	}
	if at < 0 {
		if at = countTitles(rows); in.header == "no" { // only what cannot be a link is a title
			at = min(at, slices.IndexFunc(rows, func(r sampleRow) bool { return len(r.cells) > 1 }))
		}
		titles, data = rows[:at], rows[at:]
		// SNAP and NumPy name the columns in a comment, such as "# id source target".
		for _, sep := range []separator{l.separator, blanks, ","} {
			comment := splitSample([]byte(l.lastComment), sourceOf(nil, 0), sep)
			if in.header != "no" && len(comment) == 1 && len(comment[0].cells) == data.usualWidth() && !isOwnHeader(data) &&
				(byName && hasColumns(comment[0]) || isCommentedHeader(comment[0].cells)) {
				l.header, l.headerLine = comment[0].cells, in.line
				return titles, data, nil
			}
		}
		// With a header promised and numbers next, the last title was that header.
		if in.header == "no" || !byName && (in.header == "" && !isOwnHeader(data) || at > 0 && isNumber(data[0].cell(0))) {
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

// isCommentedHeader tells column names from prose such as "Format: source target".
func isCommentedHeader(cells []string) bool {
	ends, named := usualNames(cells)
	for i, c := range cells[:max(ends[0], ends[1])] {
		named = named && (slices.Contains(ends[:], i) || listed(indexWords, columnKey(c)) || namesAttribute(c))
	}
	return named
}

// alignHeader deals with a header that is short of names. R's write.table
// leaves out the first, above its row names; people leave out the last.
func (l *layout) alignHeader(in *input, header sampleRow, data sample) error {
	switch last, width := len(header.cells), data.usualWidth(); {
	case width <= last || !data.isEven() || data.allIn(last, isEmpty):
	case width > last+1: // the last name stands for a list of numbers
		if last > 2 && data.holdsNumbers(last-1) && data.holdsNumbers(last) {
			l.header = slices.Concat(l.header, make([]string, width-last))
		}
	case header.quoted[0] && data.all(func(r sampleRow) bool { return r.quoted[0] }), data.increases(0) && !data.holdsNumbers(1):
		l.header = append([]string{""}, l.header...)
	case data.increases(0) && in.columns == nil:
		l.header = nil
		return l.askColumns(data, "the header is one name short, and the first column may be a row id", 1, 2)
	case data.holdsNumbers(last) || data.allIn(last, isAttributes):
		l.header = append(slices.Clip(l.header), "")
	}
	return nil
}

// isUnitsRow recognises a second header row, such as "-,-,kg" or "(id),(id)".
func (l *layout) isUnitsRow(data sample) bool {
	return !slices.ContainsFunc(l.ends[:], func(end int) bool {
		c := data[0].cell(end)
		return c != "" && (data[0].quoted[end] || c != "-" && !(startsWithAny(c, "(", "[") && data[1:].holdsNumbers(end)))
	})
}

// measure learns what a sound row looks like.
func (l *layout) measure(in *input, data sample) {
	l.anyWidth = in.columns != nil || l.konect || l.fansOut
	l.numbered = data.holdsNumbers(l.ends[0]) && data.holdsNumbers(l.ends[1])
	l.marksMissing = l.numbered || data.all(func(r sampleRow) bool {
		return !slices.ContainsFunc(l.ends[:], func(i int) bool { return isWord(r.cell(i)) && !r.quoted[i] })
	})
	if l.maxCells = len(l.header); l.header == nil {
		l.maxCells = data.usualWidth()
	}
	for l.minCells = l.maxCells; l.minCells > 2 && data.allIn(l.minCells-1, isEmpty); {
		l.minCells--
	}
}
