package graphio

import (
	"cmp"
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

// findRoles gives each column its role, by the options, its name or its values.
func (l *layout) findRoles(in *input, data sample) (err error) {
	var rest []int
	for i := range l.maxCells {
		if !l.fansOut && !slices.Contains(l.ends[:], i) && len(rest) < 1000 {
			rest = append(rest, i)
		}
	}
	take := func(test func(i int) bool) int {
		at := slices.IndexFunc(rest, test)
		if at < 0 {
			return -1
		}
		defer func() { rest = slices.Delete(rest, at, at+1) }()
		return rest[at]
	}
	l.attributes = take(func(i int) bool { return l.name(i) == "" && data.anyIn(i, isAttributes) })
	chosen := func(option, column string) int {
		if column == "" || column == ignore || l.attributes >= 0 && !isDigits(column) || err != nil {
			return -1
		}
		var i int
		if i, err = l.findColumn(data, option, column); err == nil && take(func(j int) bool { return j == i }) < 0 && (i < l.maxCells || l.fansOut) {
			err = ask(0, "column "+l.title(i)+" already has another role", fix(option, "", "to name another"))
		}
		return i
	}
	l.weight, l.time = chosen("Weight", in.weight), chosen("Time", in.time)
	last := max(l.ends[0], l.ends[1])
	isValue := func(i int) bool {
		return data.holdsNumbers(i) || !data.anyIn(i, func(c string) bool { _, ok := parseAmount(c, false); return isWord(c) && !ok && !isTruth(c) })
	}
	if in.time == "" {
		l.time = take(func(i int) bool {
			if l.konect {
				return i == 3
			}
			return names(timeWords, l.name(i)) && !data.allIn(i, isEmpty) || data.allIn(i, isDate) || l.name(i) == "" && isClock(data, i, i > last)
		})
	}
	if l.weight < 0 && l.attributes < 0 {
		for _, list := range [...]string{" weight ", weightWords} {
			if l.weight < 0 {
				l.weight = take(func(i int) bool { return l.namesOnly(list, i) && isValue(i) })
			}
		}
	}
	l.label = take(func(i int) bool {
		return listed(labelWords, columnKey(l.name(i))) && isValue(i) && !data.allIn(i, isEmpty)
	})
	if l.weight < 0 {
		l.weight, l.label = l.label, -1
	}
	l.edgeType = take(func(i int) bool {
		return columnKey(l.name(i)) == "type" && listed(" directed undirected mutual ", columnKey(data[0].cell(i)))
	})
	in.weights = weightRules{column: "weight"}
	if l.weight < 0 && l.attributes < 0 && !l.fansOut {
		// A column of numbers after the ends is most likely a weight, though only a name would say so.
		l.weight = take(func(i int) bool {
			name := l.name(i)
			return i > last && (name == "" && i == 2 || len(rest) == 1) && isValue(i) && !data.allIn(i, isEmpty) &&
				!namesAttribute(name) && nounOf(name) == "" && !listed(indexWords, columnKey(name)) && !slices.Contains(splitWords(name), "id")
		})
		if l.weight < 0 && l.maxCells == 2 && (l.header == nil || l.anyWidth) {
			l.weight = 2 // which some rows may have
		}
		in.weights.unsure = !l.konect
		in.weights.zeroAsks = l.weight >= 0 && !l.konect && (l.name(l.weight) != "" || data.anyIn(l.weight, func(c string) bool { return isDigits(c) && len(c) > 4 }))
	}
	if l.weight >= 0 {
		in.weights.column = l.reference(l.weight)
		in.weights.decimalComma = data.anyIn(l.weight, showsDecimalComma)
	}
	l.fractionalWeights = data.anyIn(2, func(c string) bool { return isNumber(c) && !isInteger(c) })
	l.describe(in, data)
	return err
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

// findColumn returns the column that an option names.
func (l *layout) findColumn(data sample, option, column string) (int, error) {
	i := indexOfColumn(l.header, column)
	if i < 0 && l.konect {
		i = cmp.Or(map[string]int{"weight": 2, "time": 3}[column], -1)
	}
	if i < 0 || i >= max(len(l.header), data.usualWidth()) && !data.anyIn(i, isNumber) {
		fault := ask(l.headerLine, "there is no column "+excerpt(column), fix(option, "", "with a name or a position from 1"))
		fault.Columns = l.columns(data)
		return -1, fault
	}
	return i, nil
}

// columns lists the columns, with a value from each.
func (l *layout) columns(data sample) []Column {
	columns := make([]Column, max(len(l.header), data.usualWidth()))
	for i := range columns {
		columns[i].Name = l.name(i)
		if at := slices.IndexFunc(data, func(r sampleRow) bool { return r.cell(i) != "" }); at >= 0 {
			columns[i].Example = data[at].cell(i)
		}
	}
	return columns
}

// describe fills in the report.
func (l *layout) describe(in *input, data sample) {
	r := &in.report
	r.Separator, r.Header, r.Roles = l.separator.String(), l.header != nil, l.columns(data)
	for role, i := range map[Role]int{FirstEnd: l.ends[0], SecondEnd: l.ends[1], Weight: l.weight, Label: l.label, Time: l.time, Direction: l.edgeType, Attributes: l.attributes} {
		if i >= 0 && i < len(r.Roles) {
			r.Roles[i].Role = role
		}
	}
	r.Columns = [2]string{l.title(l.ends[0]), l.title(l.ends[1])}
	_, directedWords, _ := strings.Cut(endWords, "object")
	r.Direction = l.directed || listed(directedWords+" ", columnKey(r.Columns[0])+"/"+columnKey(r.Columns[1])) ||
		l.edgeType >= 0 && data.anyIn(l.edgeType, func(c string) bool { return strings.EqualFold(c, "directed") })
	if l.time >= 0 {
		in.times.column = l.reference(l.time)
		in.times.compact = data.allIn(l.time, isCompactDate)
		in.times.serial = strings.Contains(columnKey(l.name(l.time)), "date") && data.allIn(l.time, isSerialDate)
	}
	if l.attributes >= 0 && in.time != "" {
		in.times.column = in.time
	} else if l.attributes >= 0 && l.time < 0 {
		for _, key := range [...]string{"time", "timestamp", "date"} {
			if attributeValue(data[0].cell(l.attributes), key) != "" {
				in.times.column = key
			}
		}
	}
	if l.attributes >= 0 && l.weight < 0 && in.usesWeights() {
		in.weights.column = in.weight
	}
}
