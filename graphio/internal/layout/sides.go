package layout

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
)

// judgeSides notes what the names and the first rows show of the sides.
func (d *detector) judgeSides() {
	u, v, data := d.Ends[0], d.Ends[1], d.Data
	switch d.Sides = sidesOfNames(d.Name(u), d.Name(v)); {
	case d.KONECT == "bip":
		d.Sides = network.TwoSides
	case d.KONECT != "":
		d.Sides = network.OneSet
	case d.Sides == network.Doubted && !d.Numbered:
		d.Sides = network.Unsaid
	}
	isUnusual := func(c string) bool { return cell.UsualSpelling(c, true) != c } // as pandas writes a column with gaps
	isFirstEnd := func(c string) bool { return c != "" && !cell.IsMissing(c) && data.has(u, c) }
	d.SharesNames = data[:min(len(data), 16)].anyIn(v, isFirstEnd) ||
		d.Numbered && data.anyIn(u, isUnusual) != data.anyIn(v, isUnusual)

	graded := d.Weight == 2 && d.holdsGrades(2)
	d.Rated = d.Sides == network.Unsaid && d.Header == nil && d.Numbered && (graded || u < d.Time && d.Time < v)
}

// holdsGrades recognises ratings such as 4 and 3.5.
func (d *detector) holdsGrades(column int) bool {
	isGrade := func(c string) bool { x, _ := cell.ParseNumber(c); return x > 0 && x <= 10 && cell.IsWhole(2*x) }
	return d.Data.allIn(column, isGrade) && !d.Data.isConstant(column)
}

// sidesOfNames judges the names of the two columns.
func sidesOfNames(first, second string) network.Sides {
	saysNothing := func(word string) bool { return cell.IsDigits(word) || len(word) > 1 && isGeneric(word) }
	u, v := slices.DeleteFunc(splitWords(first), saysNothing), slices.DeleteFunc(splitWords(second), saysNothing)
	a, b, drug := kindOf(u), kindOf(v), kindOf([]string{"drug"})
	isTarget := func(words []string) bool { return slices.Equal(words, []string{"target"}) }
	switch {
	case slices.ContainsFunc(slices.Concat(u, v), func(w string) bool { return listed(partnerWords, w) }):
		return network.Unsaid
	case a > 0 && b > 0 && a != b, a == drug && isTarget(v), b == drug && isTarget(u),
		Key(first+" "+second) == "firstsidesecondside":
		return network.TwoSides
	case len(u) == 0 || len(v) == 0 || AreUsualEnds(first, second):
		return network.Unsaid
	}
	pairs := " " + endWords + " " + endMarks + " home/away first/second in/out "
	for _, x := range u {
		for _, y := range v {
			areNextLetters := len(x+y) == 2 && (x[0]+1 == y[0] || y[0]+1 == x[0])
			areMarks := areNextLetters || listed(pairs, x+"/"+y) || listed(pairs, y+"/"+x)
			if x == y || areMarks && min(len(u), len(v)) == 1 {
				return network.Unsaid
			}
		}
	}
	return network.Doubted
}

// ImpliesDirection reports whether the names of the ends do, as sender and recipient.
func ImpliesDirection(ends [2]string) bool {
	_, directed, _ := strings.Cut(endWords, "object")
	return listed(directed+" ", Key(ends[0])+"/"+Key(ends[1]))
}
