package graphio

import (
	"slices"
)

// The ends of a link are the two columns that share their values. A row id, a
// clock, a measure and a handful of kinds are no ends.

// A profile is what the sample shows of one column.
type profile struct {
	index                 int
	values                map[string]bool
	numbers, sorted       bool
	clock, rowID, handful bool // such a column may still be an end, but leaves doubt
}

func profiles(data sample, columns []int) (all []profile) {
	sizes := []int{0, 0}
	for _, i := range columns[:min(len(columns), 40)] {
		p := profile{index: i, values: map[string]bool{}, numbers: data.holdsNumbers(i), sorted: data.rises(i, 0)}
		for _, r := range data {
			if c := r.cell(i); c != "" && !isMissingValue(c) {
				p.values[usualSpelling(c, true)] = true
			}
		}
		p.clock, p.rowID = p.sorted && data.allIn(i, isUnixTime), len(data) >= 5 && data.increases(i)
		if all = append(all, p); !p.clock && !p.rowID {
			sizes = append(sizes, len(p.values))
		}
	}
	slices.Sort(sizes)
	for i, p := range all { // a sorted end shows few of its values
		all[i].handful = (len(p.values) < 2 || 2*len(p.values) < sizes[len(sizes)-2]) && !(i == 0 && p.sorted)
	}
	return all
}

// common returns how many values are in both columns, and their share of those in either.
func common(a, b profile) (both int, share float64) {
	for value := range a.values {
		if b.values[value] {
			both++
		}
	}
	return both, float64(both) / float64(max(len(a.values)+len(b.values)-both, 1))
}

// isNoEnd reports whether a column's name or values leave no doubt.
func (l *layout) isNoEnd(data sample, i int) bool {
	name := l.name(i)
	return name == "" && i < len(l.header)-1 || namesIndex(name) || namesAttribute(name) ||
		data.holdsNumbers(i) && (data.anyIn(i, isFraction) || i > 1 && names(labelWords, name)) ||
		data.allIn(i, isDate) || data.allIn(i, isAttributes) || data.allIn(i, isArrow)
}

// findEnds chooses the two columns that hold the links, or asks.
func (l *layout) findEnds(in *input, data sample) error {
	var used, able, nouns []int // a table need not start in the first column of its sheet
	for i := range min(max(len(l.header), data.usualWidth()), 1000) {
		if data.allIn(i, isEmpty) && l.name(i) == "" {
			continue
		} else if used = append(used, i); l.isNoEnd(data, i) {
			continue
		}
		if able = append(able, i); nounOf(l.name(i)) != "" && !slices.ContainsFunc(nouns, func(j int) bool { return nounOf(l.name(j)) == nounOf(l.name(i)) }) {
			nouns = append(nouns, i)
		}
	}
	if len(able) > 2 && data.increases(able[0]) && (listed(indexWords, columnKey(l.name(able[0]))) ||
		l.header == nil && data.allIn(able[1], isWord) && data.allIn(able[2], isWord) && !data.isConstant(able[1])) {
		able = able[1:]
	}
	named := slices.DeleteFunc(namedEnds(l.header), func(e [2]int) bool { // from and to may be a span of time
		return data.allIn(e[0], isDate) || len(able) > 3 && e[0] > able[1] && data.allIn(e[0], isYear)
	})
	switch {
	case len(used) < 2:
		return errorAt(data[0].line, "found no links: only one column has names in it")
	case len(named) > 0 && l.separator == blanks && named[0][0]+named[0][1] > 1 && data.usualWidth() < len(l.header):
		return l.askColumns(data, "the header has more words than the rows have columns")
	case len(named) > 0:
		if l.ends = named[0]; len(able) < 2 || max(l.ends[0], l.ends[1]) <= able[1] || len(named) == 1 && l.ends[0] < l.ends[1] && (nouns == nil || nouns[0] >= l.ends[0]) {
			return nil
		}
		return l.chooseNamed(in.deepSample(l, data), named)
	case len(able) < 2:
		l.ends = [2]int(used)
		p := profiles(data, used[:2])
		both, _ := common(p[0], p[1])
		isGrouping := nounOf(l.name(used[0])) != "" && columnKey(l.name(used[0])) != "target" && listed(" class category type kind ", columnKey(l.name(used[1])))
		if len(used) == 2 && (l.header == nil || isGrouping) || both > 0 && (l.header == nil || l.name(used[0]) != "" && !namesAttribute(l.name(used[1]))) {
			return nil
		}
		return l.askColumns(data, "no two columns look like the ends of a link")
	case columnKey(l.name(able[0])) == "id" && listed(" label name ", columnKey(l.name(able[1]))):
		return l.askColumns(data, "this looks like a table of nodes, not of links")
	}
	byName := len(nouns) == 2 || len(nouns) > 2 && nouns[1] == able[1]
	if l.ends = [2]int(able); byName {
		l.ends = [2]int(nouns)
	}
	others := slices.DeleteFunc(able, func(i int) bool {
		return slices.Contains(l.ends[:], i) || len(data) > 64 && i > l.ends[1] && data.isConstant(i)
	})
	if len(others) == 0 {
		return nil
	}
	data = in.deepSample(l, data)
	return l.testEnds(data, profiles(data, slices.Concat(l.ends[:], others)), byName)
}

// chooseNamed handles a header with rival names for the ends.
func (l *layout) chooseNamed(data sample, named [][2]int) error {
	var best []int
	most := 0
	for _, ends := range named {
		p := profiles(data, ends[:])
		if both, _ := common(p[0], p[1]); both > most && !p[1].handful {
			best, most = ends[:], both
		}
	}
	if len(named) == 1 && most > 0 {
		return nil
	}
	return l.askColumns(data, "the header leaves doubt about which columns are the ends of the links", best...)
}

// testEnds keeps the first two of columns as the ends, unless the values cast doubt on them.
func (l *layout) testEnds(data sample, columns []profile, byName bool) error {
	a, b, c := columns[0], columns[1], columns[2]
	_, shared := common(a, b)
	_, next := common(b, c)
	rivals := l.findRivals(columns, shared, byName)
	isKindOfLink := !b.numbers && shared == 0 && len(b.values) <= min((len(data)+1)/2, len(a.values), len(c.values))
	countsRows := a.rowID && !c.handful && (len(data) >= 10 && shared < 0.75 || next >= 0.4 && len(b.values) < len(data))
	couldBeEnd := func(p profile) bool {
		return p.isPlain() && !p.clock && (!p.numbers && !byName || a.handful || b.handful)
	}
	switch {
	case l.header == nil && isKindOfLink && slices.Equal(rivals, []int{a.index, c.index}):
		l.ends[1], l.triples = c.index, c.index == 2
		l.fansOut = l.triples && !data.isEven() && !(data.holdsNumbers(3) && (!c.numbers || l.isNoEnd(data, 3)))
	case rivals != nil:
		return l.askColumns(data, "other columns look more like the ends of the links than "+l.title(a.index)+" and "+l.title(b.index), rivals...)
	case !byName && (countsRows || a.clock && !data.anyIn(b.index, isUnixTime)):
		if len(columns) == 3 {
			rivals = []int{b.index, c.index}
		}
		return l.askColumns(data, "column "+l.title(a.index)+" may be a row id or a clock", rivals...)
	case shared == 0 && slices.ContainsFunc(columns[2:], couldBeEnd):
		return l.askColumns(data, "no two columns share their values, so any two could be the ends of the links")
	}
	return nil
}

func (p profile) isPlain() bool { return !p.handful && !p.rowID }

// findRivals returns the pair with the most values in common, of those that clearly beat the first two's share.
func (l *layout) findRivals(columns []profile, shared float64, byName bool) (rivals []int) {
	a, b, most := columns[0], columns[1], 0
	for j, q := range columns[2:] {
		for _, p := range columns[:j+2] {
			both, share := common(p, q)
			wins := shared == 0 || a.numbers && a.rowID
			if p.numbers { // Numbers coincide by chance, and a sorted end shows too little of what it shares.
				fair := !a.sorted || a.clock || shared == 0 && p.index != a.index
				wins = share > 2*shared && (share >= 0.5 || share >= 0.1 && fair) || both >= 20 && share >= 0.7 && 1-share < (1-shared)/2
				wins = wins && (!byName || b.handful || listed(partnerWords, nounOf(l.name(q.index))))
			}
			if wins && both > most && p.isPlain() && q.isPlain() && !(p.clock && q.clock) {
				rivals, most = []int{min(p.index, q.index), max(p.index, q.index)}, both
			}
		}
	}
	return rivals
}

// askColumns shows the columns, and suggests the ends if they are given.
func (l *layout) askColumns(data sample, doubt string, ends ...int) error {
	fault := ask(l.headerLine, doubt, fix("Columns", "", "to name the two ends"))
	if ends != nil {
		fault.Fixes = []Fix{fix("Columns", l.reference(ends[0])+","+l.reference(ends[1]), "")}
	}
	if fault.Columns = l.columns(data); l.header == nil {
		fault.Line = data[0].line
	}
	return fault
}

func isArrow(cell string) bool { return cell != "" && listed(" - -- -> --> <-> => → – — ", cell) }
