package graphio

import (
	"bytes"
	"slices"
	"strings"
)

// chooseSeparator returns the separator of the text that follows the given line.
func chooseSeparator(text []byte, line int) separator {
	at := sourceOf(nil, line)
	byBlanks := splitSample(text, at, blanks)
	var best sample
	bestSep, bestFit, headerLine := blanks, 0, 0
	for _, sep := range usualSeparators {
		if sep == blanks || !bytes.Contains(text, []byte(sep)) {
			continue
		}
		s := splitSample(text, at, sep)
		if sep == "\t" && s.allIn(0, endsIn(",;")) || sep == "::" && !s.allIn(0, isDigits) { // padding; part of a name
			continue
		}
		// The first column names settle it, unless they are words in a title.
		if h := findNamedHeader(s); h >= 0 && (h == len(s)-1 || fit(s[h:]) > 1 || fit(byBlanks) == 0) {
			if headerLine == 0 || s[h].line < headerLine {
				bestSep, headerLine = sep, s[h].line
			}
		} else if n := fit(s) + fitInsideOpenQuotes(s, sep); headerLine == 0 && n > bestFit {
			best, bestSep, bestFit = s, sep, n
		}
	}
	if headerLine == 0 && (bestFit == 0 || 2*bestFit <= len(best) && bestFit < fit(byBlanks) || blanksFitBetter(byBlanks, best, bestSep)) {
		return blanks
	}
	return bestSep
}

// fit counts the rows that were split, if any has two cells with text.
func fit(s sample) int {
	if !slices.ContainsFunc(s, func(r sampleRow) bool { return r.filled() >= 2 }) {
		return 0
	}
	return s.count(func(r sampleRow) bool { return len(r.cells) >= 2 })
}

// fitInsideOpenQuotes counts the lines with sep that a stray quote swallowed,
// so that the quote is reported and no other separator wins by default.
func fitInsideOpenQuotes(s sample, sep separator) (n int) {
	for _, r := range s {
		if r.broken && strings.ContainsAny(r.text, "\r\n") {
			lines := strings.FieldsFunc(r.text, func(c rune) bool { return c == '\n' || c == '\r' })
			n += len(slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, string(sep)) }))
		}
	}
	return n
}

// tabsAreBlanks recognises tabs that are mixed with spaces, or repeated to align columns.
func tabsAreBlanks(byBlanks, byTabs sample) bool {
	hasSpace := func(c string) bool { return strings.Contains(c, " ") }
	if byBlanks.allIn(0, isDigits) && byBlanks.allIn(1, isDigits) && byTabs.allIn(0, hasSpace) && !byTabs.anyIn(1, hasSpace) {
		return true // a tab only before the weight
	}
	return byBlanks.isEven() && !byTabs.isEven() && byTabs.all(func(r sampleRow) bool {
		return len(r.cells) == 1 || !slices.ContainsFunc(r.cells, hasSpace)
	})
}

// blanksFitBetter recognises rows whose names are parted by blanks, although
// sep is in most of them: in a decimal comma, or in NetworkX's attributes.
func blanksFitBetter(byBlanks, bySep sample, sep separator) bool {
	if sep == "\t" {
		return tabsAreBlanks(byBlanks, bySep)
	}
	if len(byBlanks) > 1 && !strings.Contains(byBlanks[0].text, string(sep)) {
		byBlanks = byBlanks[1:] // perhaps a header
	}
	return byBlanks.all(func(r sampleRow) bool {
		u, v, extra := r.cell(0), r.cell(1), r.cell(2)
		if isDigits(u) && isDigits(v) {
			return true
		}
		return !strings.Contains(u+v, string(sep)) && (isAttributes(extra) || len(r.cells) == 3 && (isNumber(extra) || isDate(extra)))
	})
}
