package cell

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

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
	if n, ok := ParseID(text); ok {
		return n, true
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n >= 0
}

// IsDigits reports whether s is one or more digits.
func IsDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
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
	if s == "" {
		return 0, false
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
