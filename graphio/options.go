package graphio

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// Options override what the readers work out for themselves, and ask for the
// layers that they would drop. An empty field, or "auto" among fixed words,
// leaves the choice to the reader. Columns go by name or by position from 1.
type Options struct {
	// Format is "edgelist", "sif", "gml", "graphml", "gexf", "json", "jsonl",
	// "dot", "pajek", "mtx", or the name of one of the Extensions.
	Format string

	// Separator is "tab", "semicolon", "comma", "bar", "blanks" (any run of
	// spaces and tabs), or up to four punctuation characters.
	Separator string

	// Header is "yes" if the first row of a table names its columns, and "no"
	// if it is a link.
	Header string

	// Columns are the two columns that hold the ends of each link.
	Columns []string

	// Encoding is a WHATWG label such as "windows-1252" or "shift_jis". The
	// default is UTF-8. A byte-order mark overrides both.
	Encoding string

	// Sheet names the sheet of a workbook.
	Sheet string

	// Directed keeps the direction of each link, from its first end to its second.
	Directed bool

	// Sides is "one" if both ends name one set of nodes, and "two" if each end
	// has nodes of its own.
	Sides string

	// Weight is the column or attribute whose values the graph keeps as
	// weights. With "none", every row is a link, whatever its weight or label.
	Weight string

	// MinWeight, if set, keeps only the rows with at least this weight. By
	// default a weight of 0 is no link, and a negative one is an error.
	MinWeight *float64

	// Time is the column or attribute that says when each row happened: in
	// numbers, or in dates, which become Unix seconds.
	Time string

	// DateOrder is "dmy" or "mdy", for dates such as 01/02/2024.
	DateOrder string

	// Extensions are further formats and compressions, such as those of this
	// package's subpackages.
	Extensions []Extension

	// Name stands for the input in errors and reports. It defaults to the path.
	Name string

	// Spell words a setting in errors, notices and the report, for a program
	// whose users know the options by other names.
	Spell func(Setting) string
}

// Validate returns an error if a field has a value that no file could satisfy.
// The readers call it too.
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// settings are Options that were checked. Zero values mean automatic.
type settings struct {
	format, header, encoding, sheet string
	separator                       separator
	columns                         []string
	directed                        bool
	sides, weight, time, dateOrder  string
	minWeight                       *float64
	extensions                      []Extension
}

// ignore is the Weight that makes every row a link.
const ignore = "none"

func (s *settings) usesWeights() bool { return s.weight != "" && s.weight != ignore }

const (
	formatEdgeList     = "edgelist"
	formatSIF          = "sif"
	formatGML          = "gml"
	formatGraphML      = "graphml"
	formatGEXF         = "gexf"
	formatJSON         = "json"
	formatRecords      = "jsonl"
	formatDOT          = "dot"
	formatPajek        = "pajek"
	formatMatrixMarket = "mtx"
)

func (o Options) parse() (s settings, err error) {
	refuse := func(option, format string, args ...any) {
		if err == nil {
			err = fmt.Errorf("%s %s", wording{spelling: o.Spell}.spell(option, ""), fmt.Sprintf(format, args...))
		}
	}
	oneOf := func(option, value string, choices ...string) string {
		if keyword(value) != "" && !slices.Contains(choices, keyword(value)) {
			refuse(option, "%q is not one of %s", value, strings.Join(choices, ", "))
		}
		return keyword(value)
	}
	formats := []string{formatEdgeList, formatSIF, formatGML, formatGraphML, formatGEXF, formatJSON, formatRecords, formatDOT, formatPajek, formatMatrixMarket}
	for _, e := range o.Extensions {
		if e.Name == "" || e.Match == nil || (e.Unpack == nil) == (e.Open == nil) {
			refuse("Extensions", "need a Name, a Match, and either Unpack or Open")
		} else if e.Open != nil {
			formats = append(formats, e.Name)
		}
	}
	if listed(" csv tsv ", keyword(o.Format)) {
		o.Format = formatEdgeList
	}
	s = settings{
		format: oneOf("Format", o.Format, formats...), header: oneOf("Header", o.Header, "yes", "no", "auto"),
		sides: oneOf("Sides", o.Sides, "one", "two"), dateOrder: oneOf("DateOrder", o.DateOrder, "dmy", "mdy"),
		encoding: keyword(o.Encoding), sheet: o.Sheet, directed: o.Directed, extensions: o.Extensions,
		weight: strings.TrimSpace(o.Weight), minWeight: o.MinWeight, time: strings.TrimSpace(o.Time),
	}
	if strings.EqualFold(s.weight, ignore) {
		s.weight = ignore
	}
	if s.encoding != "" {
		if _, unknown := htmlindex.Get(s.encoding); unknown != nil {
			refuse("Encoding", "%q is unknown; try a name such as utf-8, windows-1252, utf-16le or shift_jis", o.Encoding)
		}
	}
	for _, c := range o.Columns {
		s.columns = append(s.columns, strings.TrimSpace(c))
	}
	switch c := s.columns; {
	case c != nil && (len(c) != 2 || slices.Contains(c, "") || c[0] == c[1]):
		refuse("Columns", "takes two different columns, by name or by position from 1, as in source,target or 2,3")
	case c != nil && s.header == "no" && !isDigits(c[0]+c[1]):
		refuse("Columns", "takes positions, as in 1,2, when there is no header")
	case s.minWeight != nil && (math.IsNaN(*s.minWeight) || math.IsInf(*s.minWeight, 0)):
		refuse("MinWeight", "must be a finite number")
	case s.minWeight != nil && s.weight == ignore:
		refuse("MinWeight", "needs the weights, which were set to none")
	case s.dateOrder != "" && s.time == "":
		refuse("DateOrder", "needs a column of times")
	}
	var ok bool
	if s.separator, ok = parseSeparator(o.Separator); !ok {
		refuse("Separator", "%q is not tab, semicolon, comma, bar, blanks or up to four punctuation characters", o.Separator)
	}
	return s, err
}

func keyword(s string) string {
	if s = strings.ToLower(s); s != "auto" {
		return s
	}
	return ""
}

// A separator is the text between cells.
type separator string

const (
	blanks    separator = " "    // stands for any run of spaces and tabs
	cellBreak separator = "\x1f" // between the cells of a table that was not text
)

// usualSeparators is in order of preference.
var usualSeparators = [...]separator{"\t", ";", ",", "|", "::", blanks}

func (s separator) String() string {
	switch s {
	case "\t":
		return "tab"
	case ";":
		return "semicolon"
	case ",":
		return "comma"
	case "|":
		return "bar"
	case blanks:
		return "blanks"
	case cellBreak:
		return ""
	}
	return string(s)
}

func parseSeparator(text string) (separator, bool) {
	word := keyword(text)
	switch word {
	case `\t`, "\t":
		return "\t", true
	case " ", "space", "spaces", "blank":
		return blanks, true
	case "pipe":
		return "|", true
	}
	for _, s := range usualSeparators {
		if word == s.String() {
			return s, true
		}
	}
	return separator(word), len(word) <= 4 && strings.Trim(word, "!$&*+,-./:;<=>?@\\^_|~") == ""
}
