package layout

import (
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
)

// Top returns the whole lines at the start of src that make a sample.
func Top(src *scan.Source) string {
	for size := 16 << 10; ; size *= 4 {
		head := src.Peek(size)
		if len(head) < size || size > scan.MaxBytes {
			return head
		}
		head = head[:strings.LastIndexAny(head, "\r\n")+1]
		if _, whole := table.FromText(scan.Of(head), "\t").Peek(SampleRows); !whole {
			return head
		}
	}
}

// split keeps a row with bad quotes as one cell, since the separator may be the wrong one.
func split(text string, sep table.Separator) sample {
	rows, _ := table.FromText(scan.Of(text), sep).Peek(SampleRows)
	return rows
}

// Separator returns the separator of a table that starts with text.
func Separator(text string) table.Separator {
	byBlanks := split(text, table.Blanks)
	var best sample
	bestSep, bestFit, headerLine := table.Blanks, 0, 0
	for _, sep := range table.UsualSeparators {
		if sep == table.Blanks || !strings.Contains(text, string(sep)) {
			continue
		}
		s := split(text, sep)
		if sep == "\t" && s.allIn(0, endsIn(",;")) || sep == "::" && !s.allIn(0, cell.IsDigits) {
			continue // padding; part of a name
		}
		// The first column names settle it, unless they are words in a title.
		if h := findNamedHeader(s); h >= 0 && (h == len(s)-1 || fit(s[h:], sep) > 1 || fit(byBlanks, sep) == 0) {
			if headerLine == 0 || s[h].Line < headerLine {
				bestSep, headerLine = sep, s[h].Line
			}
		} else if n := fit(s, sep); headerLine == 0 && n > bestFit {
			best, bestSep, bestFit = s, sep, n
		}
	}
	fitsFew := bestFit == 0 || 2*bestFit <= len(best) && bestFit < fit(byBlanks, table.Blanks)
	if headerLine == 0 && (fitsFew || blanksFitBetter(byBlanks, best, string(bestSep))) {
		return table.Blanks
	}
	return bestSep
}

// fit counts the rows that were split, if any has two cells with text. It adds
// the lines that a stray quote swallowed, so that no other separator wins by default.
func fit(s sample, sep table.Separator) (n int) {
	if slices.ContainsFunc(s, func(r *table.Row) bool { return filled(r) >= 2 }) {
		n = s.count(func(r *table.Row) bool { return len(r.Cells) >= 2 })
	}
	for _, r := range s {
		if r.Broken != nil && sep != table.Blanks && strings.ContainsAny(r.String(), "\r\n") {
			n += strings.Count(r.String(), string(sep))
		}
	}
	return n
}

// blanksFitBetter recognises rows whose names are parted by blanks, although
// sep is in most of them: in a decimal comma, or in NetworkX's attributes.
func blanksFitBetter(byBlanks, bySep sample, sep string) bool {
	if sep == "\t" {
		return tabsAreBlanks(byBlanks, bySep)
	}
	if len(byBlanks) > 1 && !strings.Contains(byBlanks[0].String(), sep) {
		byBlanks = byBlanks[1:] // perhaps a header
	}
	return byBlanks.all(func(r *table.Row) bool {
		u, v, extra := r.Text(0), r.Text(1), r.Text(2)
		isValue := cell.IsDictionary(extra) || len(r.Cells) == 3 && (cell.IsNumber(extra) || cell.IsDate(extra))
		return cell.IsDigits(u) && cell.IsDigits(v) || isValue && !strings.Contains(u+v, sep)
	})
}

// tabsAreBlanks recognises tabs that are mixed with spaces, or repeated to align columns.
func tabsAreBlanks(byBlanks, byTabs sample) bool {
	hasSpace := func(c string) bool { return strings.Contains(c, " ") }
	if byBlanks.allIn(0, cell.IsDigits) && byBlanks.allIn(1, cell.IsDigits) &&
		byTabs.allIn(0, hasSpace) && !byTabs.anyIn(1, hasSpace) {
		return true // a tab only before the weight
	}
	return byBlanks.isEven() && !byTabs.isEven() && byTabs.all(func(r *table.Row) bool {
		return len(r.Cells) == 1 || !slices.ContainsFunc(r.Texts(), hasSpace)
	})
}

// NodeSeparator is Separator for a file with a node in each row, unless another finds more of the network's names.
func NodeSeparator(text string, isNode func(string) bool) table.Separator {
	matches := func(sep table.Separator) int {
		return split(text, sep).count(func(r *table.Row) bool { return isNode(r.Text(0)) })
	}
	candidates := append([]table.Separator{Separator(text), "\t"}, table.UsualSeparators[:]...)
	return slices.MaxFunc(candidates, func(a, b table.Separator) int { return matches(a) - matches(b) })
}
