package graphio

import (
	"math"
	"strconv"
	"strings"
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
