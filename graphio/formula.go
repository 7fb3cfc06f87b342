package graphio

import (
	"strings"
	"unicode"
)

// needsApostrophe reports whether CSV output puts an apostrophe before name.
// Looking past apostrophes that are already there makes the escape reversible.
func needsApostrophe(name string) bool {
	name = strings.TrimLeft(name, "'")
	if name == "" {
		return false
	}
	switch name[0] {
	case '=':
		return true
	case '+', '-':
		_, isPlainNumber := parseDecimal(name)
		return !isPlainNumber
	case '@':
		return name == "@" || strings.ContainsFunc(name[1:], func(r rune) bool {
			return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
	}
	return false
}

func removeApostrophe(name []byte) []byte {
	if len(name) > 0 && name[0] == '\'' && needsApostrophe(string(name)) {
		return name[1:]
	}
	return name
}
