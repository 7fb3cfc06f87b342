package graphio

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxFastDigits digits always fit an int64.
const maxFastDigits = 18

// parseID parses a non-negative integer without leading zeros. Other numbers
// are left to the Builder, which knows them by name.
func parseID[T string | []byte](text T) (id int64, ok bool) {
	if len(text) == 0 || len(text) > maxFastDigits || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	for i := range len(text) {
		c := text[i]
		if c-'0' > 9 {
			return 0, false
		}
		id = id*10 + int64(c-'0')
	}
	return id, true
}

func isDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
}

func isInteger(s string) bool { return isDigits(strings.TrimPrefix(s, "-")) }

// parseDecimal is ParseFloat without words such as Inf, and without hexadecimal.
func parseDecimal(s string) (float64, bool) {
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

// parseNumber is parseDecimal that also takes a decimal comma.
func parseNumber(s string) (float64, bool) { return parseDecimal(strings.Replace(s, ",", ".", 1)) }

func isNumber(s string) bool {
	if isDigits(s) {
		return true
	}
	_, ok := parseNumber(s)
	return ok
}

func isFraction(s string) bool {
	x, _ := parseNumber(s)
	return x != math.Trunc(x)
}

// parseAmount reads a number as a spreadsheet shows it: with groups of thousands, a true minus or a percent sign.
func parseAmount(s string, decimalComma bool) (float64, bool) {
	if x, ok := parseDecimal(s); ok && !(decimalComma && mayGroupThousands(strings.Replace(s, ".", ",", 1))) {
		return x, true
	} else if len(s) > 40 || strings.ContainsFunc(s, unicode.IsLetter) && !isNumber(s) {
		return 0, false
	}
	s, percent := strings.CutSuffix(strings.Replace(norm.NFKC.String(s), "−", "-", 1), "%")
	s = strings.TrimSpace(s)
	for _, mark := range [...]string{" ", "'", "’", ",", "."} {
		groups := strings.Split(s, mark)
		last := groups[len(groups)-1]
		isPoint := len(groups) == 2 && len(last) == 3 && (mark == "," && decimalComma || mark == "." && !decimalComma)
		if len(groups) > 1 && !isPoint && !slices.ContainsFunc(groups[1:len(groups)-1], func(g string) bool { return len(g) != 3 }) &&
			mayGroupThousands(groups[0]+","+last[:strings.IndexAny(last+".", ".,")]) {
			s = strings.Join(groups, "")
			break
		}
	}
	x, ok := parseNumber(s)
	if percent {
		x /= 100
	}
	return x, ok
}

// mayGroupThousands recognises a number such as 1,234.
func mayGroupThousands(s string) bool {
	whole, rest, _ := strings.Cut(strings.TrimPrefix(s, "-"), ",")
	return len(rest) == 3 && len(whole) <= 3 && isDigits(whole) && isDigits(rest) && whole[0] != '0'
}

// showsDecimalComma recognises a number whose comma cannot part thousands.
func showsDecimalComma(s string) bool {
	whole, rest, _ := strings.Cut(s, ",")
	_, ok := parseAmount(s, true)
	return ok && isDigits(rest) && whole != "" && !mayGroupThousands(s)
}
