package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/diag"
)

// Roles are the columns beside the ends that mean something, or -1.
type Roles struct {
	Weight, Time    int
	Relation, Kinds int   // the types that are in use, and those that could be
	Label           int   // says whether a row is a link
	Direction       int   // Gephi's Directed or Undirected
	Attributes      int   // NetworkX's {…}, which may hold the weight and the time
	YesNo           []int // may say whether a row is a link, if all the rows show both answers and no third

	Weights   network.Weights
	Times     network.Times
	Fractions bool // are in the third column, so that it cannot be nodes
}

// findRoles gives each column its role, by the options, its name or its values.
func (d *detector) findRoles() {
	for i := range min(d.MaxCells, 1000) {
		isIndex := namesIndex(d.Name(i)) || listed(" id index idx ", Key(d.Name(i))) ||
			i == 0 && (IsIndex(d.Name(i)) && !d.Data.allIn(i, cell.IsDate) || listed(indexWords, Key(d.Name(i))))
		if !d.FansOut && !slices.Contains(d.Ends[:], i) && !isIndex && i != d.Relation {
			d.free = append(d.free, i)
		}
	}
	others := len(d.free)
	d.Attributes = d.take(func(i int) bool { return d.Name(i) == "" && d.Data.anyIn(i, cell.IsDictionary) })
	d.Weight, d.Time = d.takeChosen("Weight", d.opt.Weight), d.takeChosen("Time", d.opt.Time)
	d.Label = d.takeChosen("LinkIf", d.opt.LinkIf)
	d.Direction = d.take(func(i int) bool {
		return Key(d.Name(i)) == "type" && cell.IsOneOf(d.Data[0].Text(i), "directed", "undirected", "mutual")
	})
	d.findTime()
	d.findWeight(others)
	d.findLabels()
	d.Fractions = d.Data.anyIn(2, cell.IsFraction)
}

// take returns the first free column that passes the test, or -1.
func (d *detector) take(test func(column int) bool) int {
	at := slices.IndexFunc(d.free, test)
	if at < 0 {
		return -1
	}
	column := d.free[at]
	d.free = slices.Delete(d.free, at, at+1)
	return column
}

// takeChosen returns the column that an option names. Beside a dictionary, a name is one of its keys.
func (d *detector) takeChosen(option, column string) int {
	if column == "" || column == None || d.Attributes >= 0 && !cell.IsDigits(column) && option != "LinkIf" {
		return -1
	}
	i := d.findColumn(option, column)
	if d.take(func(j int) bool { return j == i }); d.FansOut || slices.Contains(d.Ends[:], i) {
		d.Ask(0, "column "+d.Title(i)+" already has another role", diag.Use(option, "", "to name another"))
	}
	return i
}

func (d *detector) findTime() {
	data := d.Data
	if d.opt.Time == "" {
		d.Time = d.take(func(i int) bool {
			if d.KONECT != "" {
				return i == 3
			}
			return names(network.TimeWords, d.Name(i)) && (data.holdsNumbers(i) || data.anyIn(i, cell.IsDate)) ||
				data.allIn(i, cell.IsDate) || d.Name(i) == "" && d.isClock(i)
		})
	}
	if d.Time >= 0 {
		isSerial := func(c string) bool { x, _ := cell.ParseNumber(c); return x > 20000 && x < 60000 } // 1954 to 2064
		compact := data.count(func(r *table.Row) bool { return cell.IsCompactDate(r.Text(d.Time)) })
		d.Times.Column, d.Times.Compact = d.Reference(d.Time), 2*compact > len(data)
		d.Times.Serial = slices.ContainsFunc(splitWords(d.Name(d.Time)), isDateWord) && data.allIn(d.Time, isSerial)
	} else if d.Attributes >= 0 {
		d.Times.Column = d.opt.Time
		for _, key := range [...]string{"time", "timestamp", "date"} {
			if d.Times.Column == "" && cell.Lookup(data[0].Text(d.Attributes), key) != "" {
				d.Times.Column = key
			}
		}
	}
}

func isDateWord(word string) bool { return listed(" date datetime ", word) }

// isClock recognises Unix times and, after the ends, a count that runs through the file.
func (d *detector) isClock(i int) bool {
	data := d.Data
	last, _ := cell.ParseNumber(data[len(data)-1].Text(i))
	counts := last >= 100 || last > 1 && data[0].Text(i) == "0" && data.allIn(i, cell.IsDigits)
	return data.allIn(i, cell.IsUnixTime) ||
		i > d.Ends[1] && len(data) > 2 && counts && data.rises(i, 0) && !data.isConstant(i)
}

// findWeight also settles what a 0 means. A column that the user did not name drops
// rows only if it is called weight, or is the only other one and looks like a weight.
func (d *detector) findWeight(others int) {
	chosen := d.Weight >= 0 || d.Attributes >= 0
	for _, list := range [...]string{" weight ", network.WeightWords, labelWords} {
		if d.Weight < 0 && !chosen {
			d.Weight = d.take(func(i int) bool { return d.namesOnly(list, i) && d.holdsValues(i) })
		}
	}
	known := d.Weight >= 0 || d.KONECT != ""
	if d.Weight < 0 && !chosen { // numbers after the ends are most likely weights, though only a name would say so
		d.Weight = d.take(func(i int) bool {
			name := d.Name(i)
			isOther := namesAttribute(name) || nounOf(name) != "" || listed(indexWords, Key(name)) ||
				slices.Contains(splitWords(name), "id")
			isNext := i > max(d.Ends[0], d.Ends[1]) && (name == "" && i == 2 || len(d.free) == 1)
			return isNext && !isOther && d.holdsValues(i)
		})
		known = known || d.Name(d.Weight) == "" && d.Data.anyIn(d.Weight, cell.IsFraction)
		if d.Weight < 0 && d.MaxCells == 2 && d.Separator != "" && !d.FansOut && (d.Header == nil || d.AnyWidth) {
			d.Weight = 2 // which some rows may have
		}
	}
	if d.Weight < 0 {
		d.Weights.Column = cmp.Or(d.opt.Weight, "weight")
		return
	}
	isSure := chosen || d.KONECT != "" || Key(d.Name(d.Weight)) == "weight" || d.isTruthLabel(d.Weight)
	d.Weights = network.Weights{
		Column:       d.Reference(d.Weight),
		ZerosAsk:     !isSure && !(known && others == 1),
		DecimalComma: d.Data.anyIn(d.Weight, cell.ShowsDecimalComma),
		Signs:        d.isYesNo(d.Weight) && (d.Data.has(d.Weight, "+") || names(labelWords, d.Name(d.Weight))),
	}
}

// findLabels finds the other columns that do or may say whether a row is a link.
// A user who names the weight has settled those that are not named like a label.
func (d *detector) findLabels() {
	if d.opt.LinkIf != "" || d.opt.Weight == None {
		return
	}
	d.Label = d.take(d.isTruthLabel)
	chosen := d.opt.Weight != "" || d.opt.MinWeight != nil
	for _, i := range d.free {
		isLabel := listed(labelWords, Key(d.Name(i))) && !(chosen && d.isYesNo(d.Weight))
		isKindOfLink := d.Header == nil && d.Ends[0] < i && i < d.Ends[1]
		isOther := isKindOfLink || names(network.TimeWords+otherWords, d.Name(i)) && Key(d.Name(i)) != "class"
		if (d.isYesNo(i) || d.Name(i) != "" && d.Data.allIn(i, isEmpty)) && (isLabel || !chosen && !isOther) {
			d.YesNo = append(d.YesNo, i)
		}
	}
}

// isTruthLabel recognises true and false under a name such as label or linked, as score writes them.
func (d *detector) isTruthLabel(i int) bool {
	return listed(labelWords, Key(d.Name(i))) && d.isYesNo(i) && !d.Data.anyIn(i, cell.IsNumber) && !d.Data.has(i, "+")
}

func (d *detector) isYesNo(i int) bool {
	return !d.Data.allIn(i, isEmpty) && d.Data.allIn(i, func(c string) bool {
		_, ok := cell.ParseYesNo(c)
		return ok || c == "" || cell.IsMissing(c)
	})
}

func (d *detector) holdsValues(i int) bool {
	isAmount := func(c string) bool { _, ok := cell.ParseAmount(c, false); return ok || !cell.IsWord(c) }
	return d.Data.holdsNumbers(i) || d.isYesNo(i) || d.Data.hasKind(i, cell.Formula) ||
		d.Data.allIn(i, isAmount) && (d.Name(i) != "" || !d.Data.allIn(i, isEmpty))
}

// namesOnly is names, but not for one of several such as home_score and away_score, nor for match_num.
func (d *detector) namesOnly(list string, i int) bool {
	words := splitWords(d.Name(i))
	if list == labelWords || len(words) < 2 {
		return listed(list, Key(d.Name(i))) && (list != labelWords || !d.Data.allIn(i, isEmpty))
	}
	last := words[len(words)-1]
	isRival := func(other string) bool { return other != d.Name(i) && strings.HasSuffix(Key(other), last) }
	return names(list, d.Name(i)) && last != "num" && !slices.ContainsFunc(d.Header, isRival)
}

// MayDropRows reports whether a column of this name would be looked at as a weight or a label.
func MayDropRows(name string) bool { return names(network.WeightWords+labelWords, name) }
