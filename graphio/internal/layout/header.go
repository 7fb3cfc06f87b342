package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// FindHead returns the top of a table of links or nodes.
func FindHead(t *table.Table, opt Options) Head {
	d := &detector{Table: t, opt: opt}
	rows, _ := peek(t, SampleRows)
	d.findHeader(rows)
	return d.Head
}

// findHeader splits the sample into titles, a header if it has one, and data.
func (d *detector) findHeader(rows sample) {
	if d.Header, d.Data = d.Columns, rows; d.Columns != nil || len(rows) == 0 {
		return
	} else if d.opt.IsNode != nil {
		d.Head = d.nodeHead(rows)
		return
	}
	wanted := d.opt.Columns
	if r := d.opt.Relation; r != "" && r != None && !d.opt.NeedsRelation {
		wanted = append(slices.Clip(wanted), r)
	}
	byName := slices.ContainsFunc(wanted, func(c string) bool { return !cell.IsDigits(c) })
	hasColumns := func(r *table.Row) bool {
		return !slices.ContainsFunc(wanted, func(c string) bool { return indexOfColumn(r.Texts(), c) < 0 })
	}
	if d.opt.Header == "no" { // only what cannot be a link is a title
		at := slices.IndexFunc(rows, func(r *table.Row) bool { return len(r.Cells) > 1 })
		at = min(countTitles(rows), max(at, 0))
		d.Titles, d.Data = rows[:at], rows[at:]
		return
	}
	at := findNamedHeader(rows)
	if byName {
		at = slices.IndexFunc(rows[:min(len(rows), maxTitleRows)], hasColumns)
	}
	if at < 0 {
		at = countTitles(rows)
		d.Titles, d.Data = rows[:at], rows[at:]
		isOwn := isOwnHeader(d.Data)
		// SNAP and NumPy name the columns in a comment, such as "# id source target".
		for _, sep := range []table.Separator{cmp.Or(d.Separator, ","), table.Blanks, ","} {
			comment := split(d.Comment, sep)
			if !isOwn && len(comment) == 1 && len(comment[0].Cells) == d.Data.usualWidth() &&
				(byName && hasColumns(comment[0]) || isCommentedHeader(comment[0].Texts())) {
				d.Header = comment[0].Texts()
				return
			}
		}
		// With a header promised and numbers next, the last title was that header.
		if !byName && (d.opt.Header == "" && !isOwn || at > 0 && cell.IsNumber(d.Data[0].Text(0))) {
			return
		}
	}
	d.Titles, d.HeaderRow, d.Header, d.Data = rows[:at], rows[at], rows[at].Texts(), rows[at+1:]
	d.checkTitles()
	d.alignHeader()
}

// isCommentedHeader tells column names from prose such as "Format: source target".
func isCommentedHeader(cells []string) bool {
	ends, named := usualNames(cells)
	for i, c := range cells[:max(ends[0], ends[1])] {
		named = named && (slices.Contains(ends[:], i) || listed(indexWords, Key(c)) || namesAttribute(c))
	}
	return named
}

// alignHeader deals with a header that is short of names. R's write.table
// leaves out the first, above its row names; people leave out the last.
func (d *detector) alignHeader() {
	data := d.Data
	allQuoted := isQuoted(d.HeaderRow, 0) && data.all(func(r *table.Row) bool { return isQuoted(r, 0) })
	switch last, width := len(d.Header), data.usualWidth(); {
	case width <= last || !data.isEven() || data.allIn(last, isEmpty):
	case width > last+1: // the last name stands for a list of numbers
		if last > 2 && data.holdsNumbers(last-1) && data.holdsNumbers(last) {
			d.Header = slices.Concat(d.Header, make([]string, width-last))
		}
	case allQuoted, data.increases(0) && !data.holdsNumbers(1):
		d.Header = append([]string{""}, d.Header...)
	case data.increases(0) && d.opt.Columns == nil:
		d.Header = nil
		d.askEnds("the header is one name short, and the first column may be a row id", []int{1, 2})
	case data.holdsNumbers(last) || data.allIn(last, cell.IsDictionary):
		d.Header = append(d.Header, "")
	}
}

// findNamedHeader returns the index of the row with usual column names, or -1.
func findNamedHeader(s sample) int {
	for i, row := range s[:min(len(s), maxTitleRows)] {
		ends, ok := usualNames(row.Texts())
		below, u, v := s[i+1:], ends[0], ends[1]
		if !ok {
			continue
		} else if len(below) > 0 && filled(row) > below.usualWidth() {
			if _, next := usualNames(below[0].Texts()); next || nounOf(row.Text(u)) != "" {
				continue // a title such as "Links from source to target"
			}
		}
		// No network would link two nodes of these names.
		if listed(" sourcetarget srcdst ", Key(row.Text(u)+" "+row.Text(v))) && (i == 0 || !namesRecur(row, s, ends)) {
			return i
		}
		linksAbove := slices.ContainsFunc(s[:i], func(r *table.Row) bool { return fillsEnds(r, row, ends) })
		if (!linksAbove || row.Gap || below.holdsNumbers(u) && below.holdsNumbers(v)) && !namesRecur(row, below, ends) {
			return i
		}
	}
	return -1
}

func fillsEnds(r, header *table.Row, ends [2]int) bool {
	return len(r.Cells) == len(header.Cells) && r.Text(ends[0]) != "" && r.Text(ends[1]) != ""
}

// namesRecur reports whether the supposed column names, or their kin, are nodes
// further down. user3 is kin to user1, but not to User 1 or user_1.
func namesRecur(header *table.Row, below sample, ends [2]int) bool {
	u, v := header.Text(ends[0]), header.Text(ends[1])
	stem := u[:max(len(u)-1, 0)]
	isNode := func(c string) bool {
		mark, ok := strings.CutPrefix(c, stem)
		isKin := ok && stem != "" && strings.HasPrefix(v, stem) && (len(mark) == 1 || cell.IsDigits(mark))
		return c == u || c == v || isKin
	}
	return slices.ContainsFunc(below, func(r *table.Row) bool {
		return r.String() != header.String() && (isNode(r.Text(ends[0])) || isNode(r.Text(ends[1])))
	})
}

// isOwnHeader reports whether the first row names the columns in words of its own.
func isOwnHeader(s sample) bool {
	first, below, names := s[0], s[1:], s[0].Texts()
	aboveIndex := names[0] == "" && filled(first) == len(names)-1 && !below.anyIn(0, isEmpty) // of pandas or R
	switch {
	case filled(first) < 2 || len(below) == 0: // an index beside one column, which is then refused
		return aboveIndex && below.increases(0) && below.allIn(1, cell.IsWord)
	case aboveIndex && (below.increases(0) || names[1] == "0" && names[2] == "1" || !hasNumber(first)):
		return true
	case names[0] == "0" && names[1] == "1" && (len(names) == 2 || names[2] == "2"): // pandas' default names
		return below.allIn(0, cell.IsWord) && below.allIn(1, cell.IsWord)
	case hasNumber(first), names[0] != "" && names[1] != "" && namesRecur(first, below, [2]int{0, 1}):
		return false
	}
	for i, name := range names {
		aboveValues := below.holdsNumbers(i) || below.allIn(i, cell.IsDate)
		isUsual := i > 1 && len(name) > 3 && isAttributeWord(name) && !below.has(i, name)
		if isUsual || aboveValues && cell.IsWord(name) && !cell.IsDate(name) {
			return true
		}
	}
	return false
}

// countTitles returns how many rows stand above a table without usual column names.
func countTitles(s sample) (n int) {
	for gap := 1; gap < min(len(s), maxTitleRows); gap++ {
		if s[gap].Gap && isTitleBlock(s[n:gap], s[gap:]) {
			n = gap
		}
	}
	for n < min(len(s)-1, maxTitleRows) && isTitle(s[n], s[n+1:]) {
		n++
	}
	return n
}

// isTitleBlock judges rows that a blank line parts from the rest.
func isTitleBlock(block, rest sample) bool {
	width, hasHeader := rest.usualWidth(), isOwnHeader(rest)
	if hasHeader {
		rest = rest[1:]
	} else if len(block) == 1 && len(block[0].Cells) == width && isOwnHeader(slices.Concat(block, rest)) {
		return false
	}
	numbered := rest.holdsNumbers(0) && rest.holdsNumbers(1)
	return block.all(func(r *table.Row) bool {
		isProse := len(r.Cells) > width && !cell.IsNumber(r.Text(2)) && !cell.IsDictionary(r.Text(2))
		return r.Broken == nil && cell.IsWord(r.Text(0)) && (filled(r) == 1 || numbered || hasHeader || isProse)
	})
}

// isTitle judges a row that stands directly above the rest.
func isTitle(r *table.Row, rest sample) bool {
	width := rest.usualWidth()
	switch {
	case r.Broken != nil, hasNumber(r) && len(r.Cells) == width:
		return false
	case len(r.Cells) == 1, scan.HasCommentMark(r.String()) && len(r.Cells) > width:
		return true
	case filled(r) < filled(rest[0]) && isOwnHeader(rest): // names for groups of columns
		return true
	}
	isProse := filled(r) == 1 && !hasNumber(r) || cell.IsWord(r.Text(0)) && len(r.Cells) > width
	return isProse && rest.holdsNumbers(0) && rest.holdsNumbers(1)
}

// checkTitles refuses to skip rows above a header that look like more of its links.
func (d *detector) checkTitles() {
	ends, named := usualNames(d.Header)
	isNode := func(c string) bool { return cell.IsWord(c) && (d.Data.has(ends[0], c) || d.Data.has(ends[1], c)) }
	for _, r := range d.Titles {
		u, v := r.Text(ends[0]), r.Text(ends[1])
		isLink := cell.IsNumber(u) && cell.IsNumber(v) || isNode(u) || isNode(v)
		if named && isLink && fillsEnds(r, d.HeaderRow, ends) {
			const doubt = "this looks like a header, but line %d above it looks like a link; remove one of them"
			d.Ask(d.HeaderRow.Line, fmt.Sprintf(doubt, r.Line), diag.Use("Header", "no", "if both are links"))
		}
	}
}
