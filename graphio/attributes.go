package graphio

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
)

// From this many columns of numbers without gaps, they are one vector, such as an embedding.
const minFeatures = 32

// An attributeColumn collects one column of a table of nodes, whose kind only all its values show.
type attributeColumn struct {
	commaIsDecimal bool

	numbers                []float64 // NaN unless the cell is one
	words                  []string  // the other cells; shorter if the last rows have none
	seen                   map[string]string
	numberCount, wordCount int
}

func (c *attributeColumn) add(cell string, quoted bool) {
	x, ok := parseAmount(cell, c.commaIsDecimal)
	isCode := isDigits(cell) && (len(cell) > 15 || len(cell) > 1 && cell[0] == '0') // which a number would not keep
	switch {
	case ok && !isCode:
		c.numberCount++
	case cell == "" || !quoted && (isMissingValue(cell) || listed(" ? inf -inf Inf -Inf Infinity ", cell)):
		x = math.NaN()
	default:
		word, known := c.seen[cell]
		if !known {
			if word = strings.Clone(cell); c.seen == nil {
				c.seen = map[string]string{}
			}
			if len(c.seen) < 1<<16 {
				c.seen[word] = word
			}
		}
		c.words = append(append(c.words, make([]string, len(c.numbers)-len(c.words))...), word)
		x, c.wordCount = math.NaN(), c.wordCount+1
	}
	c.numbers = append(c.numbers, x)
}

// texts returns every cell as text.
func (c *attributeColumn) texts() []string {
	texts := append(c.words, make([]string, len(c.numbers)-len(c.words))...)
	for row, x := range c.numbers {
		if x == x {
			texts[row] = strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return texts
}

// kind says what the column holds. It turns dates into numbers.
func (c *attributeColumn) kind(name string) Role {
	switch {
	case c.numberCount+c.wordCount == 0:
		return Unused
	case c.wordCount == 0 && c.numbersAreCodes(name):
		return Categories
	case c.wordCount*10 <= c.numberCount && !c.numbersAreCodes(name), c.numberCount == 0 && c.parseDates():
		return Numbers
	}
	words, lists := 0, 0
	for _, text := range c.words {
		words += strings.Count(text, " ") + min(len(text), 1)
		lists += min(strings.Count(text, "|")+strings.Count(text, ";"), 1)
	}
	varied := len(c.seen) == 1<<16 || 5*len(c.seen) > c.wordCount
	if cells := c.wordCount + c.numberCount; words >= 4*cells || words >= 2*cells && varied || 5*lists > cells {
		return Words
	}
	return Categories
}

// numbersAreCodes reports whether the numbers are whole, and under a name such
// as department or group_id or, with no name, few.
func (c *attributeColumn) numbersAreCodes(name string) bool {
	const codeWords = " id code label type kind class category cluster department dept zip postcode region state gender sex "
	if name != "" && !names(codeWords, name) && (nounOf(name) == "" || strings.HasSuffix(name, "s")) { // a plural counts them
		return false
	}
	distinct := map[float64]bool{}
	for _, x := range c.numbers {
		if x == x && x != math.Trunc(x) || name == "" && 10*len(distinct) > c.numberCount {
			return false
		} else if name == "" && x == x {
			distinct[x] = true
		}
	}
	return name != "" || len(distinct) > 2
}

func (c *attributeColumn) parseDates() bool {
	var rules timeRules
	numbers := slices.Clone(c.numbers)
	for pass := range 2 { // the first may settle the order of day and month
		for row, text := range c.words {
			var err error
			if text != "" {
				numbers[row], err = rules.parse(text)
			}
			if err != nil && (err != errEitherOrder || pass == 1) {
				return false
			}
		}
	}
	c.numbers, c.words, c.numberCount, c.wordCount = numbers, nil, c.wordCount, 0
	return rules.dates
}

// finishColumns gives each column its role in the report, and returns those with values.
func finishColumns(in *input, columns []attributeColumn, rows int) (finished []gravlink.Column) {
	roles := in.report.Roles
	var full []int
	for i := range columns {
		if roles[i].Role == NodeName {
			continue
		}
		if roles[i].Role = columns[i].kind(roles[i].Name); roles[i].Role == Numbers && columns[i].numberCount == rows {
			full = append(full, i)
		}
	}
	taken := map[string]bool{}
	if len(full) >= minFeatures {
		features := mat.NewDense(rows, len(full), nil)
		for j, i := range full {
			features.SetCol(j, columns[i].numbers)
			roles[i].Role, columns[i].numbers = Features, nil
		}
		finished, taken["features"] = append(finished, gravlink.FeatureColumn("features", features)), true
	}
	for i := range columns {
		c, name := &columns[i], roles[i].Name
		for name == "" || taken[name] {
			name = strings.TrimSpace(name + " column " + strconv.Itoa(i+1))
		}
		switch taken[name] = true; roles[i].Role {
		case Numbers:
			if c.wordCount > 0 {
				in.notef(0, "took %s of the column %s as gaps, such as %s, since the rest are numbers", count(c.wordCount, "cell"), excerpt(name), excerpt(c.words[len(c.words)-1]))
			}
			finished = append(finished, gravlink.NumberColumn(name, c.numbers))
		case Categories:
			finished = append(finished, gravlink.CategoryColumn(name, c.texts()))
		case Words:
			finished = append(finished, gravlink.TextColumn(name, c.texts()))
		}
	}
	return finished
}
