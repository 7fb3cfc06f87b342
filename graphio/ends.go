package graphio

import (
	"math"
	"slices"
	"strings"
)

// The ends of a link are the two columns that share their values. A row id, a
// clock, a measure and a handful of kinds are no ends.

// A profile is what the sample shows of one column.
type profile struct {
	index           int
	values          map[string]bool
	numbers, sorted bool
	clock, rowID    bool // either may still be an end, with large or sorted ids
}

func (l *layout) profile(data sample, i int) profile {
	p := profile{index: i, values: map[string]bool{}, numbers: data.holdsNumbers(i), sorted: data.rises(i, 0)}
	for _, r := range data {
		if c := r.cell(i); c != "" && !isMissingValue(c) {
			p.values[usualSpelling(c, true)] = true
		}
	}
	p.clock, p.rowID = p.sorted && data.allIn(i, isUnixTime), len(data) >= 10 && data.increases(i)
	return p
}

// overlap is the share of two columns' values that are in both.
func overlap(a, b profile) float64 {
	both := 0
	for value := range a.values {
		if b.values[value] {
			both++
		}
	}
	return float64(both) / float64(max(len(a.values)+len(b.values)-both, 1))
}

// isHandful reports whether p has too few values to be the end opposite other.
func (p profile) isHandful(other profile) bool {
	return len(p.values) < 2 || 2*len(p.values) < len(other.values)
}

// isNoEnd reports whether a column's name or values leave no doubt.
func (l *layout) isNoEnd(data sample, i int) bool {
	name, fractions := l.name(i), data.count(func(r sampleRow) bool {
		x, ok := parseNumber(r.cell(i))
		return ok && x != math.Trunc(x)
	})
	isIndex := l.header != nil && i < len(l.header)-1 && name == "" || strings.HasPrefix(name, "Unnamed") || strings.HasPrefix(name, "__index")
	return isIndex || namesAttribute(name) || fractions > 0 && data.holdsNumbers(i) || names(labelWords, name) && i > 1 && data.holdsNumbers(i) ||
		data.allIn(i, isDate) || data.allIn(i, isAttributes) || data.allIn(i, isArrow)
}

// findEnds chooses the two columns that hold the links, or asks.
func (l *layout) findEnds(in *input, data sample) error {
	var used []int // a table need not start in the first column of its sheet
	for i := range min(max(len(l.header), data.usualWidth()), 1000) {
		if !data.allIn(i, isEmpty) || l.name(i) != "" {
			used = append(used, i)
		}
	}
	if len(used) < 2 {
		return errorAt(data[0].line, "found no links: only one column has names in it")
	}
	able := slices.DeleteFunc(slices.Clone(used), func(i int) bool { return l.isNoEnd(data, i) })
	if len(able) > 2 && data.increases(able[0]) && (listed(indexWords, columnKey(l.name(able[0]))) ||
		l.header == nil && data.allIn(able[1], isWord) && data.allIn(able[2], isWord) && !data.allIn(able[1], data[0].is(able[1]))) {
		able = able[1:]
	}
	var nouns []int
	for _, i := range able {
		if nounOf(l.name(i)) != "" {
			nouns = append(nouns, i)
		}
	}
	named := slices.DeleteFunc(namedEnds(l.header), func(e [2]int) bool { return data.allIn(e[0], isDate) })
	isFirst := len(named) > 0 && (len(able) < 2 || max(named[0][0], named[0][1]) <= able[1])
	switch {
	case isFirst, len(named) == 1 && !slices.ContainsFunc(nouns, func(i int) bool { return i < min(named[0][0], named[0][1]) }):
		l.ends = named[0]
		if l.separator == blanks && l.ends[0]+l.ends[1] > 1 && data.usualWidth() < len(l.header) {
			return l.askColumns(data, "the header has more words than the rows have columns")
		}
		return nil
	case len(named) > 0:
		return l.chooseNamed(in.deepSample(l, data), named)
	case len(able) < 2:
		a, b := l.profile(data, used[0]), l.profile(data, used[1])
		if l.ends = [2]int(used); l.header == nil && len(used) == 2 || overlap(a, b) > 0 && l.name(a.index) != "" == (l.header != nil) && !namesAttribute(l.name(b.index)) {
			return nil
		}
		return l.askColumns(data, "no two columns look like the ends of a link")
	case columnKey(l.name(able[0])) == "id" && listed(" label name ", columnKey(l.name(able[1]))):
		return l.askColumns(data, "this looks like a table of nodes, not of links")
	}
	if l.ends = [2]int(able); len(nouns) == 2 && nounOf(l.name(nouns[0])) != nounOf(l.name(nouns[1])) {
		l.ends = [2]int(nouns)
	}
	if !slices.ContainsFunc(able, func(i int) bool {
		return !slices.Contains(l.ends[:], i) && (i < l.ends[1] || len(data) < sampleLines/2 || !data.allIn(i, data[0].is(i)))
	}) {
		return nil
	}
	return l.testEnds(in.deepSample(l, data), able[:min(len(able), 30)], len(nouns) >= 2 && l.ends == [2]int(nouns))
}

// chooseNamed handles a header with several pairs of names for the ends.
func (l *layout) chooseNamed(data sample, named [][2]int) error {
	best, most := named[0], 0.0
	for _, ends := range named {
		a, b := l.profile(data, ends[0]), l.profile(data, ends[1])
		if shared := overlap(a, b) * float64(min(len(a.values), len(b.values))); shared > most && len(a.values) > 1 {
			best, most = ends, shared
		}
	}
	if l.ends = best; most == 0 {
		return l.askColumns(data, "the header leaves doubt about which columns are the ends of the links")
	} else if len(named) > 1 {
		return l.askColumns(data, "several pairs of columns could be the ends of the links", best[:]...)
	}
	return nil
}

// testEnds keeps l.ends unless the values cast doubt on them.
func (l *layout) testEnds(data sample, able []int, byName bool) error {
	a, b := l.profile(data, l.ends[0]), l.profile(data, l.ends[1])
	columns := []profile{a, b}
	for _, i := range able {
		if i != a.index && i != b.index {
			columns = append(columns, l.profile(data, i))
		}
	}
	c, shared := columns[2], overlap(a, b)
	if l.header == nil && !b.numbers && shared+overlap(b, c) == 0 && overlap(a, c) > 0 &&
		len(b.values) <= min((len(data)+1)/2, len(a.values), len(c.values)) { // a node, a kind of link and a node
		l.ends[1], l.triples = c.index, c.index == 2
		l.fansOut = l.triples && !data.all(func(r sampleRow) bool { return len(r.cells) == len(data[0].cells) }) &&
			!(data.holdsNumbers(3) && (!c.numbers || l.isNoEnd(data, 3)))
		return nil
	}
	var rivals []int
	best := 2 * shared
	for j, q := range columns[2:] {
		for i, p := range columns[:j+2] {
			least := 0.0
			if p.numbers { // numbers coincide by chance, and a sorted end shows few of its values
				if least = 0.1; a.sorted && (shared > 0 || i == 0) {
					least = 0.5
				}
				if byName || p.rowID || q.rowID || q.isHandful(p) || p.isHandful(q) || i == 0 && q.isHandful(b) {
					continue
				}
			} else if shared > 0 && !a.rowID && !a.numbers || len(q.values) < 2 {
				continue
			}
			if o := overlap(p, q); o > best && o >= least {
				rivals, best = []int{min(p.index, q.index), max(p.index, q.index)}, o
			}
		}
	}
	switch {
	case rivals != nil:
		return l.askColumns(data, "other columns look more like the ends of the links than "+l.title(a.index)+" and "+l.title(b.index), rivals...)
	case byName:
	case a.clock && !data.anyIn(b.index, isUnixTime), a.rowID && !c.isHandful(b) && shared <= max(overlap(b, c), 0.5):
		if len(columns) == 3 {
			rivals = []int{b.index, c.index}
		}
		return l.askColumns(data, "column "+l.title(a.index)+" may be a row id or a clock", rivals...)
	case shared == 0 && slices.ContainsFunc(columns[2:], func(p profile) bool { return !p.numbers && !p.isHandful(a) || !p.numbers && !p.isHandful(b) }):
		return l.askColumns(data, "no two columns share their values, so any two could be the ends of the links")
	}
	return nil
}

// askColumns shows the columns, and suggests the ends if they are given.
func (l *layout) askColumns(data sample, doubt string, ends ...int) error {
	fault := ask(max(l.headerLine, 0), doubt, fix("Columns", "", "to name the two ends"))
	if ends != nil {
		fault.Fixes = []Fix{fix("Columns", l.reference(ends[0])+","+l.reference(ends[1]), "")}
	}
	if fault.Columns = l.columns(data); fault.Line == 0 {
		fault.Line = data[0].line
	}
	return fault
}

func isArrow(cell string) bool { return cell != "" && listed(" - -- -> --> <-> => → – — ", cell) }
