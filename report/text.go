package report

import (
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"

	"github.com/gravlink/gravlink/internal/diag"
)

// The most characters that are shown of a name, of a sentence that may hold names, and of a command.
const (
	maxName     = 120
	maxSentence = 600
	maxCommand  = 5000
)

// plain spells out the characters that are invisible or would reorder the text
// around them, and cuts the middle from what is longer than most: long names, such
// as addresses, often differ only at their ends.
func plain(text string, most int) string { return diag.Escape(shorten(text, most)) }

func shorten(text string, most int) string {
	runes := []rune(text)
	if tail := (most - 1) / 3; len(runes) > most {
		return string(runes[:most-1-tail]) + "…" + string(runes[len(runes)-tail:])
	}
	return string(runes)
}

// inline prepares a name for a sentence, where one in a right-to-left script would
// take the numbers and commas beside it along.
func inline(name string) string {
	const isolate, end = "\u2068", "\u2069"
	name = plain(name, maxName/2)
	if strings.ContainsFunc(name, func(r rune) bool {
		properties, _ := bidi.LookupRune(r)
		return properties.Class() == bidi.R || properties.Class() == bidi.AL
	}) {
		return isolate + name + end
	}
	return name
}

// sentence gives a message of the library a capital and a full stop.
func sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}

// number writes 1234567 as 1,234,567.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// decimal writes a mean or a ratio with as many places as matter.
func decimal(x float64) string {
	if x >= 9.95 {
		return number(int(min(x, 2e9) + 0.5))
	}
	return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0")
}

var joint = regexp.MustCompile(`([_./:@|])(\pL)`)

// wrap lets a line break after the marks that join words, as in an address, where a browser would not.
func wrap(text string) template.HTML {
	return template.HTML(joint.ReplaceAllString(template.HTMLEscapeString(text), "$1<wbr>$2"))
}
