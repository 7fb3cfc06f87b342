package graphio

import (
	"strings"
	"unicode"
)

func isEmpty(cell string) bool { return cell == "" }

func isWord(cell string) bool { return cell != "" && !isNumber(cell) && !isMissingValue(cell) }

// isMissingValue knows what R, pandas, databases and spreadsheets write for nothing.
func isMissingValue(cell string) bool {
	switch cell {
	case "-", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", `\N`, "#REF!", "#VALUE!", "#NAME?", "#DIV/0!":
		return true
	}
	return false
}

func isTotal(cell string) bool {
	cell = strings.TrimSuffix(cell, ":")
	for _, word := range [...]string{"total", "totals", "sum", "grand total"} {
		if len(cell) == len(word) && strings.EqualFold(cell, word) {
			return true
		}
	}
	return false
}

func isTruth(cell string) bool {
	return len(cell) < 6 && listed(" true false yes no ", strings.ToLower(cell))
}

// isAttributes recognises the dictionary that NetworkX writes after a link.
func isAttributes(cell string) bool {
	return strings.HasPrefix(cell, "{") && strings.HasSuffix(cell, "}")
}

// opensBracket recognises the first half of a printed tuple, such as (1, 2).
func opensBracket(cell string) bool {
	return startsWithAny(cell, "(", "[") && !strings.ContainsAny(cell, ")]")
}

// endsIn returns a test for cells that end in one of the characters.
func endsIn(characters string) func(string) bool {
	return func(c string) bool { return c != "" && strings.Contains(characters, c[len(c)-1:]) }
}

// isPlainWord reports whether text is safe to type without quotes.
func isPlainWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// attributeValue returns one value of a Python dictionary, without its quotes.
func attributeValue(attributes, key string) string {
	for _, quote := range [...]string{"'", `"`} {
		if _, value, ok := strings.Cut(attributes, quote+key+quote+":"); ok {
			if value = strings.TrimSpace(value); startsWithAny(value, "'", `"`) {
				value, _, _ = strings.Cut(value[1:], value[:1])
				return value
			}
			if startsWithAny(value, "np.") { // as in np.float64(0.5)
				_, value, _ = strings.Cut(value, "(")
			}
			return value[:strings.IndexAny(value+"}", ",})")]
		}
	}
	return ""
}
