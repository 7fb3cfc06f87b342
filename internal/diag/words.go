package diag

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count returns a number with its noun, as in "2 links".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Excerpt quotes the start of some input, safely for a terminal.
func Excerpt(text string) string {
	n, more := len(text), ""
	if n > 60 {
		for n, more = 60, "…"; n > 0 && !utf8.RuneStart(text[n]); {
			n--
		}
	}
	return strconv.Quote(text[:n] + more)
}

// Escape spells out the characters that would move the cursor, recolour a
// terminal or reorder a line.
func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		reorders := r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
		if reorders || unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// IsNil also finds a nil pointer inside the interface.
func IsNil(stream any) bool {
	v := reflect.ValueOf(stream)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
