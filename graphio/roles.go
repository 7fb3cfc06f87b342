package graphio

import (
	"slices"
	"strings"
)

// roles are the columns beside the ends that mean something, or -1.
type roles struct {
	weight, label, time int
	edgeType            int  // Gephi's Directed or Undirected
	attributes          int  // NetworkX's {…}, which may hold the weight and the time
	fractionalWeights   bool // the third column cannot be nodes
}

func noRoles() roles { return roles{weight: -1, label: -1, time: -1, edgeType: -1, attributes: -1} }

// A roleFinder hands out the columns beside the ends.
type roleFinder struct {
	*layout
	in   *input
	data sample
	free []int
	err  error
}

// findRoles gives each column its role, by the options, its name or its values.
func (l *layout) findRoles(in *input, data sample) error {
	f := roleFinder{layout: l, in: in, data: data}
	for i := range min(l.maxCells, 1000) {
		if !l.fansOut && !slices.Contains(l.ends[:], i) {
			f.free = append(f.free, i)
		}
	}
	l.attributes = f.take(func(i int) bool { return l.name(i) == "" && data.anyIn(i, isAttributes) })
	l.weight, l.time = f.takeChosen("Weight", in.weight), f.takeChosen("Time", in.time)
	l.edgeType = f.take(func(i int) bool {
		return columnKey(l.name(i)) == "type" && direction(columnKey(data[0].cell(i))) != 0 && isWord(data[0].cell(i))
	})
	f.findTime()
	f.findWeight()
	l.fractionalWeights = data.anyIn(2, isFraction)
	l.describe(in, data)
	return f.err
}

// take returns the first free column that passes the test, or -1.
func (f *roleFinder) take(test func(column int) bool) int {
	for at, i := range f.free {
		if test(i) {
			f.free = slices.Delete(f.free, at, at+1)
			return i
		}
	}
	return -1
}

// takeChosen returns the column that an option names. Beside a dictionary, a name is one of its keys.
func (f *roleFinder) takeChosen(option, column string) (i int) {
	if column == "" || column == ignore || f.attributes >= 0 && !isDigits(column) || f.err != nil {
		return -1
	}
	if i, f.err = f.findColumn(f.data, option, column); f.err == nil && f.take(func(j int) bool { return j == i }) < 0 && (i < f.maxCells || f.fansOut) {
		f.err = ask(0, "column "+f.title(i)+" already has another role", fix(option, "", "to name another"))
	}
	return i
}

func (f *roleFinder) findTime() {
	times, data := &f.in.times, f.data
	if f.in.time == "" {
		f.time = f.take(func(i int) bool {
			if f.konect {
				return i == 3
			}
			return names(timeWords, f.name(i)) && (data.holdsNumbers(i) || data.anyIn(i, isDate)) || data.allIn(i, isDate) || f.name(i) == "" && isClock(data, i, i > f.ends[1])
		})
	}
	if f.time >= 0 {
		times.column, times.compact = f.reference(f.time), data.allIn(f.time, isCompactDate)
		times.serial = strings.Contains(columnKey(f.name(f.time)), "date") && data.allIn(f.time, isSerialDate)
	} else if f.attributes >= 0 {
		for _, key := range [...]string{f.in.time, "time", "timestamp", "date"} {
			if times.column == "" && (key == f.in.time || attributeValue(data[0].cell(f.attributes), key) != "") {
				times.column = key
			}
		}
	}
}

func (f *roleFinder) findWeight() {
	weights, data := &f.in.weights, f.data
	for _, list := range [...]string{" weight ", weightWords} {
		if f.weight < 0 && f.attributes < 0 {
			f.weight = f.take(func(i int) bool { return f.namesOnly(list, i) && f.holdsValues(i) })
		}
	}
	f.label = f.take(func(i int) bool {
		return listed(labelWords, columnKey(f.name(i))) && f.holdsValues(i) && !data.allIn(i, isEmpty)
	})
	if f.weight < 0 {
		f.weight, f.label = f.label, -1
	}
	if weights.unsure = f.weight < 0 && f.attributes < 0 && !f.fansOut; weights.unsure {
		// Numbers after the ends are most likely weights, though only a name would say so.
		f.free = slices.DeleteFunc(f.free, func(i int) bool { // row ids
			return namesIndex(f.name(i)) || i == 0 && (f.name(i) == "" || listed(indexWords, columnKey(f.name(i))))
		})
		f.weight = f.take(func(i int) bool {
			name := f.name(i)
			isOther := namesAttribute(name) || nounOf(name) != "" || listed(indexWords, columnKey(name)) || slices.Contains(splitWords(name), "id")
			return i > max(f.ends[0], f.ends[1]) && (name == "" && i == 2 || len(f.free) == 1) && !isOther && f.holdsValues(i) && !data.allIn(i, isEmpty)
		})
		if f.weight < 0 && f.maxCells == 2 && (f.header == nil || f.anyWidth) {
			f.weight = 2 // which some rows may have
		}
		weights.unsure = !f.konect
		weights.zeroAsks = f.weight >= 0 && (f.name(f.weight) != "" || data.anyIn(f.weight, func(c string) bool { return isDigits(c) && len(c) > 4 }))
	}
	if weights.column = "weight"; f.weight >= 0 {
		weights.column, weights.decimalComma = f.reference(f.weight), data.anyIn(f.weight, showsDecimalComma)
	} else if f.in.usesWeights() {
		weights.column = f.in.weight
	}
}

func (f *roleFinder) holdsValues(column int) bool {
	return f.data.holdsNumbers(column) || f.data.allIn(column, func(c string) bool {
		_, isAmount := parseAmount(c, false)
		return isAmount || isTruth(c) || !isWord(c)
	})
}

// isClock recognises Unix times and, after the ends, a count that runs through the file.
func isClock(data sample, i int, afterEnds bool) bool {
	last, _ := parseNumber(data[len(data)-1].cell(i))
	return data.allIn(i, isUnixTime) || afterEnds && len(data) > 2 && data.rises(i, 0) && !data.isConstant(i) &&
		(last >= 100 || last > 1 && data[0].cell(i) == "0" && data.allIn(i, isDigits))
}

// namesOnly is names, but not for one of several such as home_score and away_score, nor for match_num.
func (l *layout) namesOnly(list string, i int) bool {
	words := splitWords(l.name(i))
	return names(list, l.name(i)) && (len(words) == 1 || words[len(words)-1] != "num" && !slices.ContainsFunc(l.header, func(other string) bool {
		return other != l.name(i) && strings.HasSuffix(columnKey(other), words[len(words)-1])
	}))
}
