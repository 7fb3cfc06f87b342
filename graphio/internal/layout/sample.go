package layout

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
)

// A sample is the first rows of a table.
type sample []*table.Row

func isEmpty(text string) bool { return text == "" }

func isQuoted(r *table.Row, i int) bool { return r.At(i).Kind() == cell.Name }

func endsIn(characters string) func(string) bool {
	return func(c string) bool { return c != "" && strings.Contains(characters, c[len(c)-1:]) }
}

func filled(r *table.Row) (n int) {
	for i := range r.Cells {
		if !r.At(i).IsEmpty() {
			n++
		}
	}
	return n
}

func hasNumber(r *table.Row) bool { return slices.ContainsFunc(r.Texts(), cell.IsNumber) }

func (s sample) count(test func(*table.Row) bool) (n int) {
	for _, r := range s {
		if test(r) {
			n++
		}
	}
	return n
}

// all is false for an empty sample, which is evidence of nothing.
func (s sample) all(test func(*table.Row) bool) bool {
	return len(s) > 0 && !slices.ContainsFunc(s, func(r *table.Row) bool { return !test(r) })
}

func (s sample) allIn(column int, test func(string) bool) bool {
	return s.all(func(r *table.Row) bool { return test(r.Text(column)) })
}

func (s sample) anyIn(column int, test func(string) bool) bool {
	return slices.ContainsFunc(s, func(r *table.Row) bool { return test(r.Text(column)) })
}

func (s sample) has(column int, value string) bool {
	return s.anyIn(column, func(c string) bool { return c == value })
}

func (s sample) hasKind(column int, kind cell.Kind) bool {
	return slices.ContainsFunc(s, func(r *table.Row) bool { return r.At(column).Kind() == kind })
}

func (s sample) isConstant(column int) bool {
	return s.allIn(column, func(c string) bool { return c == s[0].Text(column) })
}

func (s sample) isEven() bool {
	return s.all(func(r *table.Row) bool { return len(r.Cells) == len(s[0].Cells) })
}

// usualWidth is the most frequent number of cells, and the smaller in a tie.
func (s sample) usualWidth() int {
	frequency, best := map[int]int{}, 2
	for _, r := range s {
		if n := len(r.Cells); n >= 2 {
			frequency[n]++
			if frequency[n] > frequency[best] || frequency[n] == frequency[best] && n < best {
				best = n
			}
		}
	}
	return best
}

// holdsNumbers allows for gaps, and for one stray word in ten.
func (s sample) holdsNumbers(column int) bool {
	numbers, words := 0, 0
	for _, r := range s {
		if c := r.Text(column); cell.IsNumber(c) {
			numbers++
		} else if cell.IsWord(c) && !cell.IsTotal(c) && !scan.HasCommentMark(r.Text(0)) {
			words++
		}
	}
	return numbers > 0 && words*10 <= numbers
}

// rises reports whether a column has numbers, each at least step above the last.
func (s sample) rises(column int, step float64) bool {
	previous := -step
	return s.allIn(column, func(c string) bool {
		x, ok := cell.ParseDecimal(c)
		ok, previous = ok && x >= previous+step, x
		return ok
	})
}

// increases reports whether a column could be row numbers, some perhaps left out.
func (s sample) increases(column int) bool {
	return s.allIn(column, cell.IsDigits) && s.rises(column, 1)
}
