package layout

import (
	"slices"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// Two columns are plain, and so is one known pair of names. Otherwise the first
// two are the ends only if the values show that no other column could be one.

// findEnds chooses the two columns that hold the links, or asks.
func (d *detector) findEnds() {
	var used, able, nouns []int // a table need not start in the first column of its sheet
	seen := map[string]bool{"": true}
	for i := range min(d.Width(), 1000) {
		if d.Data.allIn(i, isEmpty) && d.Name(i) == "" {
			continue
		} else if used = append(used, i); d.isNoEnd(i) {
			continue
		}
		able = append(able, i)
		if noun := nounOf(d.Name(i)); !seen[noun] {
			nouns, seen[noun] = append(nouns, i), true
		}
	}
	if len(able) > 2 && d.isRowID(able) {
		able = able[1:]
	}
	named := slices.DeleteFunc(namedEnds(d.Header), func(e [2]int) bool { // from and to may be a span of time
		return d.Data.allIn(e[0], cell.IsDate) || len(able) > 3 && e[0] > able[1] && d.Data.allIn(e[0], isYear)
	})
	switch {
	case len(used) < 2:
		d.Failf(d.Data[0].Line, "found no links: only one column has names in it")
	case len(named) > 0:
		d.checkNamedPair(named, able, nouns)
	case len(able) < 2 && len(used) == 3 && slices.Contains(used, d.Relation):
		d.Ends = [2]int(slices.DeleteFunc(slices.Clone(used), func(i int) bool { return i == d.Relation }))
	case len(able) < 2:
		d.checkDoubtfulPair(used)
	case Key(d.Name(able[0])) == "id" && listed(" label name ", Key(d.Name(able[1]))):
		d.askEnds("this looks like a table of nodes, not of links", nil)
	case len(able) == 2:
		d.Ends = [2]int(able)
	case len(nouns) > 2:
		d.askEnds("the header names more than two kinds of thing", likelyEnds(d.profiles(nouns)))
	case len(nouns) == 2:
		d.checkNouns([2]int(nouns), d.profiles(able))
	default:
		d.checkFirstTwo(d.profiles(able))
	}
	isRival := func(i int) bool { // beside only a weight or a time, one row for each user is ordinary
		isMeasure := !slices.Contains(able, i) || d.Header == nil && d.holdsGrades(2)
		return !slices.Contains(d.Ends[:], i) && i != d.Relation && (!isMeasure || kindOf(splitWords(d.Name(i))) > 0)
	}
	if len(named) == 0 && slices.ContainsFunc(used, isRival) {
		d.checkRepeats(d.profiles(d.Ends[:]))
	}
}

// checkRepeats asks about an end that has no value twice, whatever its name.
func (d *detector) checkRepeats(ends []profile) {
	const sure = 20 // rows; with fewer, that may be chance
	for i, p := range ends {
		if p.distinct && p.rows >= sure && !p.shares(ends[1-i]) {
			d.askEnds("column "+d.Title(p.index)+" has no value twice, so it may be a row id and no end", nil)
		}
	}
}

// isNoEnd reports whether the user, or a column's name or values, leave no doubt.
func (d *detector) isNoEnd(i int) bool {
	name, data := d.Name(i), d.Data
	isArrow := func(c string) bool { return listed(" - -- -> --> <-> => → – — ", c) }
	isChosen := func(column string) bool { return column != "" && indexOfColumn(d.Header, column) == i }
	return i == d.Relation || slices.ContainsFunc([]string{d.opt.Weight, d.opt.LinkIf, d.opt.Time}, isChosen) ||
		name == "" && i < len(d.Header)-1 || namesIndex(name) || namesAttribute(name) ||
		data.holdsNumbers(i) && data.anyIn(i, cell.IsFraction) || i > 1 && d.isYesNo(i) || data.hasKind(i, cell.Bool) ||
		data.allIn(i, cell.IsDate) || data.allIn(i, cell.IsDictionary) || data.allIn(i, isArrow)
}

// isRowID judges the first of three or more columns.
func (d *detector) isRowID(columns []int) bool {
	beforeNames := d.Header == nil && d.Data.allIn(columns[1], cell.IsWord) && d.Data.allIn(columns[2], cell.IsWord) &&
		!d.Data.isConstant(columns[1])
	return d.Data.increases(columns[0]) && (beforeNames || listed(indexWords, Key(d.Name(columns[0]))))
}

func isYear(text string) bool {
	return len(text) == 4 && cell.IsDigits(text) && text >= "1500" && text < "2100"
}

// checkNamedPair takes the first pair of names such as source and target, unless other columns come before it.
func (d *detector) checkNamedPair(named [][2]int, able, nouns []int) {
	d.Ends = named[0]
	u, v := d.Ends[0], d.Ends[1]
	if d.Separator == table.Blanks && u+v > 1 && d.Data.usualWidth() < len(d.Header) {
		d.askEnds("the header has more words than the rows have columns", nil)
	}
	if len(able) < 2 || max(u, v) <= able[1] || len(named) == 1 && u < v && (len(nouns) < 2 || nouns[1] >= u) {
		return
	}
	var columns []int
	for _, ends := range named {
		columns = append(columns, ends[:]...)
	}
	const doubt = "the header leaves doubt about which columns are the ends of the links"
	if p := d.profiles(columns); len(named) > 1 {
		d.askEnds(doubt, likelyEnds(p))
	} else if p[0].common(p[1]) == 0 {
		d.askEnds(doubt, nil)
	}
}

// checkDoubtfulPair takes the first two columns, although one looks like no end.
func (d *detector) checkDoubtfulPair(used []int) {
	d.Ends = [2]int(used)
	first, second, p := d.Name(used[0]), d.Name(used[1]), d.profiles(used[:2])
	isGrouping := nounOf(first) != "" && Key(first) != "target" && listed(" class category type kind ", Key(second))
	isAlike := d.Header == nil && p[0].numbers == p[1].numbers
	shares := p[0].common(p[1]) > 0 && (d.Header == nil || first != "" && !namesAttribute(second))
	if !shares && !(len(used) == 2 && (isGrouping || isAlike)) {
		d.askEnds("no two columns look like the ends of a link", nil)
	}
}

// checkNouns takes two kinds of thing, such as user and item, unless a column before them could be a third.
func (d *detector) checkNouns(ends [2]int, columns []profile) {
	d.Ends = ends
	hasFew := slices.ContainsFunc(columns, func(p profile) bool { return p.few && slices.Contains(ends[:], p.index) })
	for _, p := range columns {
		isName := !p.numbers && Key(d.Name(p.index)) != "name" || slices.Contains(splitWords(d.Name(p.index)), "id")
		if nounOf(d.Name(p.index)) == "" && isName && !p.few && !p.distinct && (p.index < ends[1] || hasFew) {
			d.askEnds("column "+d.Title(p.index)+" could be an end of the links too", nil)
		}
	}
}

// checkFirstTwo takes the first two of three or more columns, if the values rule out the others.
func (d *detector) checkFirstTwo(columns []profile) {
	a, b, c := columns[0], columns[1], columns[2]
	d.Ends = [2]int{a.index, b.index}
	isKindOfLink := !b.numbers && a.common(b) == 0 && len(b.values) <= min((b.rows+1)/2, len(a.values), len(c.values))
	if d.Header == nil && isKindOfLink && a.shares(c) {
		d.Ends[1], d.triples = c.index, c.index == 2
		d.FansOut = d.triples && !d.Data.isEven() && !(d.Data.holdsNumbers(3) && (!c.numbers || d.isNoEnd(3)))
		return
	}
	for _, c := range columns[2:] {
		isClock := c.sorted && !a.sorted && c.rows >= 10 && a.shares(b)
		isMeasure := c.numbers && (d.Name(c.index) == "" || c.distinct) // any other may be an end of unknown name
		arePlain := !a.few && !b.few && (c.few || len(c.values) < 2 && c.rows > 1 || isMeasure && !a.countsRows)
		isRating := c.index == 2 && d.holdsGrades(2) && (d.opt.Sides != "" || d.Data.allIn(3, cell.IsUnixTime))
		if !isClock && !isRating && (a.shares(c) || b.shares(c) || !a.shares(b) && !arePlain) {
			d.askEnds("more than two columns could be the ends of the links", likelyEnds(columns))
		}
	}
}

// askEnds shows the columns, and suggests the likely ends if there are any.
func (d *detector) askEnds(doubt string, likely []int) {
	fix := diag.Use("Columns", "", "to name the two ends")
	if likely != nil {
		fix = diag.Use("Columns", d.Reference(likely[0])+","+d.Reference(likely[1]), "")
	}
	if slices.Equal(likely, []int{0, 2}) && d.Width() == 3 && d.opt.Relation == "" && !d.Data.holdsNumbers(1) {
		fix.When = "for links without types"
		d.AskAboutColumns(d.topLine(), doubt, fix,
			diag.Use("Relation", d.Reference(1), "if that has the type of each link"))
	}
	d.AskAboutColumns(d.topLine(), doubt, fix)
}

// A profile is what a deeper sample shows of one column.
type profile struct {
	index, rows     int
	values          map[string]bool
	numbers, sorted bool
	countsRows      bool // as a row id or a clock does
	distinct        bool // no value is repeated
	few             bool // it has at most half as many values as two other columns
}

func (d *detector) profiles(columns []int) (all []profile) {
	data, _ := peek(d.Table, DeepRows)
	width, sizes := d.Width(), []int{0, 0}
	data = slices.DeleteFunc(data, func(r *table.Row) bool { return r.Line < d.DataLine() || len(r.Cells) > width })
	for _, i := range columns[:min(len(columns), 40)] {
		p := profile{index: i, rows: len(data), values: map[string]bool{}}
		for _, r := range data {
			if c := r.Text(i); c != "" && !cell.IsMissing(c) {
				p.values[cell.UsualSpelling(c, true)] = true
			}
		}
		p.numbers, p.sorted, p.distinct = data.holdsNumbers(i), data.rises(i, 0), len(p.values) == len(data)
		p.countsRows = p.sorted && (p.distinct && len(data) >= 5 || data.allIn(i, cell.IsUnixTime))
		if all = append(all, p); !p.countsRows {
			sizes = append(sizes, len(p.values))
		}
	}
	slices.Sort(sizes)
	for i, p := range all { // a sorted end shows few of its values
		all[i].few = 2*len(p.values) <= sizes[len(sizes)-2] && !(i == 0 && p.sorted && !p.countsRows)
	}
	return all
}

func (p profile) common(q profile) (both int) {
	for value := range p.values {
		both += csr.One(q.values[value])
	}
	return both
}

// shares reports whether two columns draw on one set of names. Numbers coincide
// by chance, so at least half of all their values must be in both.
func (p profile) shares(q profile) bool {
	both := p.common(q)
	if p.numbers || q.numbers {
		return both >= 3 && 3*both >= len(p.values)+len(q.values)
	}
	return both > 0
}

// likelyEnds returns the only two plain columns, or two that share their values with no third.
func likelyEnds(columns []profile) (ends []int) {
	partners := func(p profile) []profile {
		isOther := func(q profile) bool { return q.index == p.index || !p.shares(q) }
		return slices.DeleteFunc(slices.Clone(columns), isOther)
	}
	columns = slices.DeleteFunc(slices.Clone(columns), func(p profile) bool {
		return p.few || (p.countsRows || p.distinct && p.rows >= 10) && len(partners(p)) == 0
	})
	if len(columns) == 2 {
		return []int{columns[0].index, columns[1].index}
	}
	most := 0
	for _, p := range columns {
		if q := partners(p); len(q) == 1 && len(partners(q[0])) == 1 && p.common(q[0]) > most {
			ends, most = []int{p.index, q[0].index}, p.common(q[0])
		}
	}
	return ends
}
