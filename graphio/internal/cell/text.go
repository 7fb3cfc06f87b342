package cell

import (
	"math"
	"regexp"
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
	return text != "" && (text[0]|0x20 == 't' || text[0]|0x20 == 's' || text[0]|0x20 == 'g') && // asked of every row
		IsOneOf(strings.TrimSuffix(text, ":"), "total", "totals", "sum", "grand total")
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
		}
		return WithoutType(value[:max(0, strings.IndexAny(value, ",}"))])
	}
	return ""
}

// WithoutType returns the value in NumPy's np.float64(0.5), and any other text as it is.
func WithoutType(text string) string {
	if _, value, ok := strings.Cut(text, "("); ok && strings.HasPrefix(text, "np.") {
		return strings.TrimSuffix(value, ")")
	}
	return text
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
	hasOwn := strings.HasPrefix(name, "'")
	if name = strings.TrimLeft(name, "'"); hasOwn && IsRespelled(name) {
		return true
	} else if StartsWith(name, "+", "-") {
		_, isPlainNumber := ParseDecimal(name)
		return !isPlainNumber
	} else if handle, ok := strings.CutPrefix(name, "@"); ok {
		return handle == "" || strings.ContainsFunc(handle, func(r rune) bool { return r != '_' && !IsAlphanumeric(r) })
	}
	return strings.HasPrefix(name, "=")
}

// numberOrDate matches the parts of what a spreadsheet converts. MARCH1 is a gene, and a date.
var numberOrDate = regexp.MustCompile(`(?i)^(\de?|[-+.,/:% ()$€£]|[ap]m|jan(uary)?|feb(ruary)?|mar(ch)?|` +
	`apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)+$`)

// IsRespelled reports whether a spreadsheet may take name for a number, a date or a truth value, and show it otherwise.
func IsRespelled(name string) bool {
	const exactDigits = 15
	if n, err := strconv.Atoi(name); err == nil && strconv.Itoa(n) == name && len(name) <= exactDigits {
		return false
	}
	return IsOneOf(name, "true", "false") || strings.ContainsAny(name, "0123456789") && numberOrDate.MatchString(name)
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

// ScanID parses the integer at the start of text, and returns its length. That is 0
// for a sign, a leading zero or more digits than an int64 always holds.
func ScanID(text string) (id int64, n int) {
	const maxDigits = 18
	for ; n < len(text) && text[n]-'0' <= 9; n++ {
		id = id*10 + int64(text[n]-'0')
	}
	if n > 1 && (n > maxDigits || text[0] == '0') {
		return 0, 0
	}
	return id, n
}

// ParseID is ScanID for all of text.
func ParseID(text string) (id int64, ok bool) {
	id, n := ScanID(text)
	return id, n > 0 && n == len(text)
}

// ParseCount parses a non-negative integer in any spelling.
func ParseCount(text string) (int64, bool) {
	n, err := strconv.Atoi(text)
	return int64(n), err == nil && n >= 0
}

// IsDigits reports whether s is one or more digits.
func IsDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// IsInteger is IsDigits that allows a minus.
func IsInteger(s string) bool { return IsDigits(strings.TrimPrefix(s, "-")) }

// ParseDecimal is ParseFloat without words such as Inf, and without hexadecimal.
func ParseDecimal(s string) (float64, bool) {
	for i := range len(s) {
		if c := s[i]; c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

// ParseNumber is ParseDecimal that also takes a decimal comma.
func ParseNumber(s string) (float64, bool) { return ParseDecimal(strings.Replace(s, ",", ".", 1)) }

// IsNumber reports whether ParseNumber takes s.
func IsNumber(s string) bool {
	_, ok := ParseNumber(s)
	return ok || IsDigits(s)
}

// IsFraction reports whether s is a number that is not whole.
func IsFraction(s string) bool {
	x, _ := ParseNumber(s)
	return x != math.Trunc(x)
}

// ParseAmount reads a number as a spreadsheet shows it: with groups of thousands, a true minus or a percent sign.
func ParseAmount(s string, decimalComma bool) (float64, bool) {
	if x, ok := ParseDecimal(s); ok && !(decimalComma && MayGroupThousands(strings.Replace(s, ".", ",", 1))) {
		return x, true
	} else if len(s) > 40 || strings.ContainsFunc(s, unicode.IsLetter) && !IsNumber(s) {
		return 0, false
	}
	s, percent := strings.CutSuffix(strings.Replace(norm.NFKC.String(s), "−", "-", 1), "%")
	s = strings.TrimSpace(s)
	for _, mark := range [...]string{" ", "'", "’", ",", "."} {
		groups := strings.Split(s, mark)
		last := groups[len(groups)-1]
		isPoint := len(groups) == 2 && len(last) == 3 && (mark == "," && decimalComma || mark == "." && !decimalComma)
		isOdd := func(group string) bool { return len(group) != 3 }
		if len(groups) > 1 && !isPoint && !slices.ContainsFunc(groups[1:len(groups)-1], isOdd) &&
			MayGroupThousands(groups[0]+","+last[:strings.IndexAny(last+".", ".,")]) {
			s = strings.Join(groups, "")
			break
		}
	}
	x, ok := ParseNumber(s)
	if percent {
		x /= 100
	}
	return x, ok
}

// MayGroupThousands recognises a number such as 1,234.
func MayGroupThousands(s string) bool {
	whole, rest, _ := strings.Cut(strings.TrimPrefix(s, "-"), ",")
	return len(rest) == 3 && len(whole) <= 3 && IsDigits(whole) && IsDigits(rest) && whole[0] != '0'
}

// ShowsDecimalComma recognises a number whose comma cannot part thousands.
func ShowsDecimalComma(s string) bool {
	whole, rest, _ := strings.Cut(s, ",")
	_, ok := ParseAmount(s, true)
	return ok && IsDigits(rest) && whole != "" && !MayGroupThousands(s)
}
