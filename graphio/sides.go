package graphio

import (
	"slices"
	"strings"
)

// A sidedness is what a file says about the nodes of its two ends.
type sidedness int

const (
	unsaid  sidedness = iota // one set, unless no name is at both ends
	doubted                  // as unsaid, but whole numbers at both ends may be two numberings
	oneSet
	twoSides
)

// sidedColumns is what the start of a table shows of its sides.
type sidedColumns struct {
	sides       sidedness
	sharesNames bool // some name is at both ends
	respelled   bool // one end has 7.0 for 7, as pandas writes a column with gaps, so the names cannot be compared yet
	rated       bool // the rows are two numbers with a grade and a time, or a time between them, under no header
}

func (l *layout) judgeSides(data sample) {
	switch l.sides = sidesOfNames(l.name(l.ends[0]), l.name(l.ends[1])); {
	case l.bipartite:
		l.sides = twoSides
	case l.konect:
		l.sides = oneSet
	case l.sides == doubted && !l.numbered:
		l.sides = unsaid
	}
	for _, r := range data[:min(len(data), 16)] {
		name := r.cell(l.ends[1])
		l.sharesNames = l.sharesNames || name != "" && !isMissingValue(name) && data.has(l.ends[0], name)
	}
	hasPoint := func(c string) bool { return strings.HasSuffix(c, ".0") }
	l.respelled = l.numbered && data.anyIn(l.ends[0], hasPoint) != data.anyIn(l.ends[1], hasPoint)
	l.rated = l.sides == unsaid && l.header == nil && l.numbered && (l.ends[0] < l.time && l.time < l.ends[1] ||
		l.weight == 2 && l.time == 3 && !data.isConstant(2) && data.allIn(2, func(c string) bool { x, _ := parseNumber(c); return x > 0 && x <= 10 }))
}

// sidesOfNames judges the names of the two columns.
func sidesOfNames(first, second string) sidedness {
	telling := func(name string) []string {
		return slices.DeleteFunc(splitWords(name), func(w string) bool { return len(w) == 1 || isDigits(w) || isGeneric(w) })
	}
	if ends := columnKey(first + " " + second); ends == "firstsidesecondside" {
		return twoSides
	}
	u, v := telling(first), telling(second)
	if slices.ContainsFunc(slices.Concat(u, v), func(w string) bool { return listed(partnerWords, w) }) {
		return unsaid
	}
	drug := kindOf([]string{"drug"})
	switch a, b := kindOf(u), kindOf(v); {
	case a > 0 && b > 0 && a != b, a == drug && slices.Equal(v, []string{"target"}), b == drug && slices.Equal(u, []string{"target"}):
		return twoSides
	}
	for pair := range strings.FieldsSeq(endWords + " " + endMarks + " home/away first/second in/out") {
		a, b, _ := strings.Cut(pair, "/")
		for range 2 {
			if i, j := slices.Index(u, a), slices.Index(v, b); i >= 0 && j >= 0 {
				u, v = slices.Delete(u, i, i+1), slices.Delete(v, j, j+1)
			}
			a, b = b, a
		}
	}
	if len(u) == 0 || len(v) == 0 || slices.ContainsFunc(u, func(w string) bool { return slices.Contains(v, w) }) ||
		namedEnds([]string{first, second}) != nil {
		return unsaid
	}
	return doubted
}

func askSides(line int, doubt string) error {
	return ask(line, doubt, fix("Sides", "two", "if each column numbers its own kind of thing"), fix("Sides", "one", "if equal numbers are the same node"))
}
