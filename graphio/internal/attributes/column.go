// Package attributes finds the kind of each column in a table of nodes, which only all its values show.
package attributes

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// The kinds of column, as graphio's roles name them.
const numbers, categories, text, features = "numbers", "categories", "text", "features"

// A Column collects the values of one attribute. Its name may end in a type of RecBole's, as in age:token.
type Column struct {
	Name         string
	Rows         int  // so far, of which the first may be gaps that were never added
	Typed        bool // the format says which cells are text
	DecimalComma bool
	Kind         string // set by Finish; empty if the column is unused

	// Each of these is shorter than Rows if the last rows have none.
	numbers []float64 // NaN unless the cell is one
	words   []string
	vectors [][]float64

	seen                              map[string]string
	numberCount, wordCount, listCount int
	declaredText, abridged            bool
}

func put[T any](values []T, row int, value, gap T) []T {
	for len(values) < row {
		values = append(values, gap)
	}
	return append(values, value)
}

// Add adds the cell of the next row, and returns how many values it holds.
func (c *Column) Add(value *cell.Cell) int {
	c.Rows++
	if value.IsGap() {
		return 1
	} else if x := value.Float(); value.Kind() == cell.Time || value.IsNumber() && math.Abs(x) < 1e15 {
		c.addNumber(x)
		return 1
	} else if value.Kind() == cell.List {
		return c.addList(value.Items())
	}
	written := value.String()
	items, isList := cell.SplitList(written)
	if !isList && strings.HasSuffix(c.Name, ":float_seq") {
		items, isList = strings.Fields(strings.ReplaceAll(written, ",", " ")), true
	}
	x, isNumber := cell.ParseAmount(written, c.DecimalComma)
	isCode := cell.IsDigits(written) && (len(written) > 15 || len(written) > 1 && written[0] == '0')
	isGap := cell.IsMissing(written) || cell.IsOneOf(written, "?", "inf", "+inf", "-inf", "infinity")
	switch c.declaredText = c.declaredText || c.Typed && value.Kind() == cell.Name; {
	case isList:
		c.abridged = c.abridged || len(items) == 7 && items[3] == "..." // as NumPy prints over 1,000 numbers
		toCell := func(item string) cell.Cell { return cell.FromText(cell.Bare, cell.WithoutType(item)) }
		return c.addList(csr.Map(items, toCell))
	case isNumber && !isCode: // which a number would not keep
		c.addNumber(x)
	case !isGap || value.Kind() == cell.Name:
		c.addWords(written)
	}
	return 1
}

func (c *Column) addNumber(x float64) {
	c.numbers, c.numberCount = put(c.numbers, c.Rows-1, x, math.NaN()), c.numberCount+1
}

func (c *Column) addWords(written string) {
	word, known := c.seen[written]
	if !known {
		if word = strings.Clone(written); c.seen == nil {
			c.seen = map[string]string{}
		}
		if len(c.seen) < 1<<16 {
			c.seen[word] = word
		}
	}
	c.words, c.wordCount = put(c.words, c.Rows-1, word, ""), c.wordCount+1
}

// addList adds a vector if every item is a number or a gap, and otherwise words.
func (c *Column) addList(items []cell.Cell) int {
	vector := make([]float64, len(items))
	for i, item := range items {
		x, ok := item.Float(), item.IsNumber()
		if item.Kind() == cell.Bare {
			x, ok = cell.ParseDecimal(item.String())
		}
		if ok && x == x {
			vector[i] = x
		} else if !item.IsGap() && !cell.IsMissing(item.String()) {
			list := cell.FromList(items)
			c.addWords(list.String())
			c.listCount++
			return len(items)
		}
	}
	if len(items) > 0 {
		c.vectors, c.listCount = put(c.vectors, c.Rows-1, vector, nil), c.listCount+1
	}
	return len(items)
}

// texts returns every value as text.
func (c *Column) texts() []string {
	texts := put(c.words, c.Rows, "", "")[:c.Rows]
	for row, x := range c.numbers {
		if x == x {
			texts[row] = strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	for row, vector := range c.vectors {
		for _, x := range vector {
			texts[row] += strconv.FormatFloat(x, 'f', -1, 64) + " "
		}
	}
	return texts
}

// kind says what the column holds. It turns dates into numbers.
func (c *Column) kind(log *diag.Log) string {
	cells := c.numberCount + c.wordCount
	isRagged := slices.ContainsFunc(c.vectors, func(v []float64) bool { return v != nil && len(v) != c.width() })
	switch {
	case cells+c.listCount == 0:
		return ""
	case c.vectors != nil && cells == 0 && !isRagged:
		return features
	case c.abridged, slices.ContainsFunc(c.vectors, hasFraction) && c.wordCount < c.listCount:
		log.Notef(0, "left out the column %s, whose lists of numbers differ in length or are cut short by ...",
			diag.Excerpt(c.Name))
		return ""
	case 5*c.listCount > cells, strings.HasSuffix(c.Name, ":token_seq"):
		return text
	case strings.HasSuffix(c.Name, ":token"), c.wordCount == 0 && c.numbersAreCodes():
		return categories
	case c.wordCount*10 <= c.numberCount && !c.numbersAreCodes(), c.numberCount == 0 && c.parseDates():
		return numbers
	}
	words, lists := 0, 0
	for _, written := range c.words {
		words += strings.Count(written, " ") + min(len(written), 1)
		lists += min(strings.Count(written, "|")+strings.Count(written, ";"), 1)
	}
	varied := len(c.seen) == 1<<16 || 5*len(c.seen) > c.wordCount
	if words >= 4*cells || words >= 2*cells && varied || 5*lists > cells {
		return text
	}
	return categories
}

func (c *Column) width() int { return len(c.vectors[len(c.vectors)-1]) }

func hasFraction(values []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool { return x == x && x != math.Trunc(x) })
}

// numbersAreCodes reports whether the numbers are whole, and are declared as
// text, or are under a name such as department or, with no name, are few.
func (c *Column) numbersAreCodes() bool {
	if hasFraction(c.numbers) || strings.HasSuffix(c.Name, ":float") {
		return false
	} else if c.Name != "" {
		return c.declaredText || layout.NamesCodes(c.Name)
	}
	distinct := len(slices.Compact(slices.DeleteFunc(slices.Sorted(slices.Values(c.numbers)), math.IsNaN)))
	return distinct > 2 && 10*distinct <= c.numberCount
}

func (c *Column) parseDates() bool {
	var clock cell.Clock
	times := slices.Repeat([]float64{math.NaN()}, len(c.words))
	for pass := range 2 { // the first may settle the order of day and month
		for row, written := range c.words {
			var err error
			if date := cell.FromText(cell.Bare, written); written != "" {
				times[row], err = clock.Parse(&date)
			}
			if err != nil && (err != cell.ErrOrder || pass == 1) || err == nil && written != "" && !clock.Dates {
				return false
			}
		}
	}
	c.numbers, c.words, c.numberCount, c.wordCount = times, nil, c.wordCount, 0
	return true
}

// Finish gives each column its Kind, and returns those with values.
func Finish(columns []*Column, log *diag.Log) (finished []gravlink.Column) {
	const minFeatures = 32 // from this many columns of numbers without gaps, they are one vector
	var full []*Column
	for _, c := range columns {
		if c.Kind = c.kind(log); c.Kind == numbers && c.numberCount == c.Rows {
			full = append(full, c)
		}
	}
	taken := map[string]bool{features: len(full) >= minFeatures}
	if taken[features] {
		matrix := mat.NewDense(full[0].Rows, len(full), nil)
		for j, c := range full {
			matrix.SetCol(j, c.numbers)
			c.Kind, c.numbers = features, nil
		}
		finished = append(finished, gravlink.FeatureColumn(features, matrix))
	}
	for i, c := range columns {
		name := c.Name
		for name == "" || taken[name] {
			name = strings.TrimSpace(name + " column " + strconv.Itoa(i+1))
		}
		switch taken[name] = true; {
		case c.Kind == numbers:
			if c.wordCount > 0 {
				log.Notef(0, "took %s of the column %s as gaps, such as %s, since the rest are numbers",
					diag.Count(c.wordCount, "cell"), diag.Excerpt(name), diag.Excerpt(c.words[len(c.words)-1]))
			}
			finished = append(finished, gravlink.NumberColumn(name, put(c.numbers, c.Rows, 0, math.NaN())[:c.Rows]))
		case c.Kind == categories:
			finished = append(finished, gravlink.CategoryColumn(name, c.texts()))
		case c.Kind == text:
			finished = append(finished, gravlink.TextColumn(name, c.texts()))
		case c.Kind == features && c.vectors != nil:
			matrix := mat.NewDense(c.Rows, c.width(), nil)
			for row, vector := range c.vectors {
				copy(matrix.RawRowView(row), vector)
			}
			finished = append(finished, gravlink.FeatureColumn(name, matrix))
		}
	}
	return finished
}
