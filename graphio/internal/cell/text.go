package cell

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// IsWord reports whether text is neither a number nor a gap.
func IsWord(text string) bool { return text != "" && !IsNumber(text) && !IsMissing(text) }

// IsMissing knows what R, pandas, databases and spreadsheets write for nothing.
func IsMissing(text string) bool {
	switch text {
	case "-", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", `\N`,
		"#REF!", "#VALUE!", "#NAME?", "#DIV/0!":
		return true
	}
	return false
}

// IsTotal recognises the label of a spreadsheet's last row.
func IsTotal(text string) bool {
	return text != "" && text[0]|0x20 >= 'g' && IsOneOf(strings.TrimSuffix(text, ":"), "total", "totals", "sum", "grand total")
}

// IsOneOf reports whether text is one of words, in any case.
func IsOneOf(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(text) && strings.EqualFold(w, text) })
}

// StartsWith reports whether text has one of the prefixes.
func StartsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// ParseTruth returns 1 for a word that means yes, and 0 for one that means no.
func ParseTruth(text string) (x float64, ok bool) {
	if IsOneOf(text, "true", "yes", "t", "y") {
		return 1, true
	}
	return 0, IsOneOf(text, "false", "no", "f", "n")
}

// ParseYesNo is ParseTruth that also takes signs, and the numbers 1, 0 and −1.
func ParseYesNo(text string) (yes, ok bool) {
	x, ok := ParseDecimal(text)
	if !ok {
		x, ok = ParseTruth(text)
	}
	return x == 1 || text == "+", ok && (x == 0 || math.Abs(x) == 1) || text == "+" || text == "-"
}

// IsDictionary recognises the attributes that NetworkX writes after a link.
func IsDictionary(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}")
}

// Lookup returns one value of a Python dictionary, without its quotes.
func Lookup(dictionary, key string) string {
	for rest, found := dictionary, key != ""; found; {
		var before string
		before, rest, found = strings.Cut(rest, key)
		if !StartsWith(rest, "':", `":`) || !strings.HasSuffix(before, rest[:1]) {
			continue
		}
		value := strings.TrimSpace(rest[2:])
		if StartsWith(value, "'", `"`) {
			value, _, _ = strings.Cut(value[1:], value[:1])
			return value
		} else if strings.HasPrefix(value, "np.") { // as in np.float64(0.5)
			_, value, _ = strings.Cut(value, "(")
		}
		return value[:max(0, strings.IndexAny(value, ",})"))]
	}
	return ""
}

// SplitList returns the items of a list as Python, NumPy, JSON or a database prints it.
func SplitList(text string) (items []string, ok bool) {
	if len(text) < 2 || !slices.Contains([]string{"[]", "{}"}, text[:1]+text[len(text)-1:]) {
		return nil, false
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[]{},'\" \r\n", r) }), true
}

// UsualSpelling composes accents. If asNumber is set, it also turns 12.0 and
// 1e+05, as pandas and R write whole numbers, and full-width digits into integers.
func UsualSpelling(name string, asNumber bool) string {
	if asNumber && name != "" && name[0]-'0' <= 9 && strings.ContainsAny(name, ".+") {
		if x, ok := ParseDecimal(name); ok && IsWhole(x) {
			return strconv.FormatInt(int64(x), 10)
		}
	}
	if asNumber && name >= "０" && strings.Trim(name, "０１２３４５６７８９") == "" {
		return norm.NFKC.String(name)
	}
	return norm.NFC.String(name)
}

// IsWhole reports whether x stands for one integer and no other.
func IsWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) < 1<<53 }

// NeedsApostrophe reports whether a spreadsheet would evaluate name. Looking
// past apostrophes that are already there makes the escape reversible.
func NeedsApostrophe(name string) bool {
	name = strings.TrimLeft(name, "'")
	if StartsWith(name, "+", "-") {
		_, isPlainNumber := ParseDecimal(name)
		return !isPlainNumber
	} else if handle, ok := strings.CutPrefix(name, "@"); ok {
		return handle == "" || strings.ContainsFunc(handle, func(r rune) bool { return r != '_' && !IsAlphanumeric(r) })
	}
	return strings.HasPrefix(name, "=")
}

// RemoveApostrophe undoes the escape of a name that NeedsApostrophe.
func RemoveApostrophe(name string) string {
	if name != "" && name[0] == '\'' && NeedsApostrophe(name) {
		return name[1:]
	}
	return name
}

// IsAlphanumeric reports whether r is a letter or a digit.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
