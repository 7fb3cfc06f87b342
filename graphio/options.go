package graphio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// Options override what the readers work out for themselves. An empty field,
// or "auto", leaves the choice to the reader. Errors and notices refer to each
// field by the flag of the gravlink command that sets it.
type Options struct {
	// Format (--input-format) is "edgelist", "gml", "graphml", "pajek" or "mtx".
	Format string

	// Separator (--separator) is "tab", "semicolon", "comma", "bar", "blanks"
	// (any run of spaces and tabs), or one punctuation character.
	Separator string

	// Header (--header) is "yes" if the first row of an edge list names its
	// columns, and "no" if it is a link.
	Header string

	// Columns (--columns) are the two columns that hold the ends of each link,
	// by header name or by position from 1.
	Columns []string

	// Encoding (--encoding) is a WHATWG label such as "windows-1252" or
	// "shift_jis". The default is UTF-8. A byte-order mark overrides both.
	Encoding string

	// Name stands for the input in errors and reports. It defaults to the path.
	Name string
}

// Validate returns an error if a field has a value that no file could satisfy.
// The readers call it too.
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// settings are Options that were checked. Zero values mean automatic.
type settings struct {
	format    string
	separator separator
	header    string
	columns   []string
	encoding  string
}

const (
	formatEdgeList     = "edgelist"
	formatGML          = "gml"
	formatGraphML      = "graphml"
	formatPajek        = "pajek"
	formatMatrixMarket = "mtx"
)

func (o Options) parse() (settings, error) {
	s := settings{format: keyword(o.Format), header: keyword(o.Header), encoding: keyword(o.Encoding)}
	switch s.format {
	case "", formatEdgeList, formatGML, formatGraphML, formatPajek, formatMatrixMarket:
	case "csv", "tsv":
		s.format = formatEdgeList
	default:
		return s, fmt.Errorf("--input-format %q is not one of edgelist, gml, graphml, pajek, mtx", o.Format)
	}
	if !slices.Contains([]string{"", "yes", "no"}, s.header) {
		return s, fmt.Errorf("--header %q is not one of yes, no, auto", o.Header)
	}
	if s.encoding != "" {
		if _, err := htmlindex.Get(s.encoding); err != nil {
			return s, fmt.Errorf("--encoding %q is unknown; try a name such as utf-8, windows-1252, utf-16le or shift_jis", o.Encoding)
		}
	}
	for _, c := range o.Columns {
		s.columns = append(s.columns, strings.TrimSpace(c))
	}
	if c := s.columns; c != nil && (len(c) != 2 || slices.Contains(c, "") || c[0] == c[1]) {
		return s, errors.New("--columns takes two different columns, by name or by position from 1, as in source,target or 2,3")
	}
	var err error
	s.separator, err = parseSeparator(o.Separator)
	return s, err
}

func keyword(s string) string {
	if s = strings.ToLower(s); s != "auto" {
		return s
	}
	return ""
}

// A separator is the byte between cells, or blanks.
type separator byte

// blanks stands for any run of spaces and tabs.
const blanks separator = ' '

// usualSeparators is in order of preference.
var usualSeparators = [...]separator{'\t', ';', ',', '|', blanks}

func (s separator) String() string {
	switch s {
	case '\t':
		return "tab"
	case ';':
		return "semicolon"
	case ',':
		return "comma"
	case '|':
		return "bar"
	case blanks:
		return "blanks"
	}
	return string(rune(s))
}

func parseSeparator(text string) (separator, error) {
	word := keyword(text)
	switch word {
	case "":
		return 0, nil
	case `\t`:
		return '\t', nil
	case "space", "spaces", "blank":
		return blanks, nil
	case "pipe":
		return '|', nil
	}
	for _, s := range usualSeparators {
		if word == s.String() {
			return s, nil
		}
	}
	if len(word) == 1 && strings.Contains("\t !$&*+,-./:;<=>?@\\^_|~", word) {
		return separator(word[0]), nil
	}
	return 0, fmt.Errorf("--separator %q is not tab, semicolon, comma, bar, blanks or one punctuation character", text)
}
