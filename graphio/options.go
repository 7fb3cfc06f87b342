package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/table"
)

// Options override what the readers work out for themselves, and ask for the
// layers that they would drop. An empty field, or "auto" among fixed words,
// leaves the choice to the reader. Columns go by name or by position from 1.
type Options struct {
	// Format is "edgelist", "sif", "gml", "graphml", "gexf", "json", "jsonl",
	// "dot", "pajek", "mtx", "ntriples", or the name of one of the Extensions.
	Format string

	// Separator is "tab", "semicolon", "comma", "bar", "ctrl-a", "blanks" (any
	// run of spaces and tabs), or up to four punctuation characters.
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

	// LinkIf is the column whose yes or no says whether each row is a link, or
	// "none" if no column beside the weight does.
	LinkIf string

	// Time is the column or attribute that says when each row happened: in
	// numbers, or in dates, which become Unix seconds.
	Time string

	// Relation is the column or attribute that has the type of each link, which makes the graph
	// [gravlink.Typed]. A header of head, relation and tail, or of subject, predicate and object,
	// declares it, and so does N-Triples. With "none", no type is read.
	Relation string

	// DateOrder is "dmy", "mdy" or "ymd", for dates such as 01/02/24.
	DateOrder string

	// Key is the column of a table of nodes that has their names, and Side is
	// "first" or "second" if the table is of that side.
	Key, Side string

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
func (o Options) Validate() error { return o.normalize() }

// normalize checks the fields, and gives each value one spelling. Automatic is empty.
func (o *Options) normalize() (err error) {
	refuse := func(option, format string, args ...any) {
		if err == nil {
			err = fmt.Errorf("%s %s", wording{spelling: o.Spell}.spell(option, ""), fmt.Sprintf(format, args...))
		}
	}
	keyword := func(option string, value *string, choices ...string) {
		typed := *value
		if *value = strings.ToLower(typed); *value == "auto" {
			*value = ""
		} else if typed != "" && choices != nil && !slices.Contains(choices, *value) {
			refuse(option, "%q is not one of %s", typed, strings.Join(choices, ", "))
		}
	}
	known := strings.Fields(formats.Names)
	for _, e := range o.Extensions {
		if e.Name == "" || e.Match == nil || (e.Unpack == nil) == (e.Open == nil) {
			refuse("Extensions", "need a Name, a Match, and either Unpack or Open")
		} else if e.Open != nil {
			known = append(known, e.Name)
		}
	}
	if cell.IsOneOf(o.Format, "csv", "tsv") {
		o.Format = formats.EdgeList
	}
	keyword("Format", &o.Format, known...)
	keyword("Header", &o.Header, "yes", "no", "auto")
	keyword("Sides", &o.Sides, "one", "two")
	keyword("Side", &o.Side, "first", "second")
	keyword("DateOrder", &o.DateOrder, "dmy", "mdy", "ymd")
	keyword("Encoding", &o.Encoding)
	keyword("Separator", &o.Separator)
	o.Columns = append([]string(nil), o.Columns...) // nil if it is empty
	for i, column := range o.Columns {
		o.Columns[i] = strings.TrimSpace(column)
	}
	for _, column := range []*string{&o.Weight, &o.LinkIf, &o.Time, &o.Key, &o.Relation} {
		if *column = strings.TrimSpace(*column); cell.IsOneOf(*column, layout.None) {
			*column = layout.None
		}
	}
	_, unknownEncoding := htmlindex.Get(cmp.Or(o.Encoding, "utf-8"))
	_, knownSeparator := table.ParseSeparator(cmp.Or(o.Separator, ","))
	switch c := o.Columns; {
	case unknownEncoding != nil:
		refuse("Encoding", "%q is unknown; try a name such as utf-8, windows-1252, utf-16le or shift_jis", o.Encoding)
	case !knownSeparator:
		refuse("Separator", "%q is not tab, semicolon, comma, bar, ctrl-a, blanks or up to four punctuation characters",
			o.Separator)
	case len(c) > 0 && (len(c) != 2 || slices.Contains(c, "") || c[0] == c[1]):
		refuse("Columns", "takes two different columns, by name or by position from 1, as in source,target or 2,3")
	case len(c) > 0 && o.Header == "no" && !cell.IsDigits(c[0]+c[1]):
		refuse("Columns", "takes positions, as in 1,2, when there is no header")
	case o.MinWeight != nil && (math.IsNaN(*o.MinWeight) || math.IsInf(*o.MinWeight, 0)):
		refuse("MinWeight", "must be a finite number")
	case o.MinWeight != nil && o.Weight == layout.None:
		refuse("MinWeight", "needs the weights, which were set to none")
	case o.DateOrder != "" && o.Time == "":
		refuse("DateOrder", "needs a column of times")
	}
	return err
}

func (in *input) forLayout() layout.Options {
	layers := network.Options{Directed: in.Directed, Sides: in.Sides, Weight: in.Weight, MinWeight: in.MinWeight}
	layers.Time, layers.DateOrder, layers.Relation = in.Time, in.DateOrder, in.Relation
	return layout.Options{
		Options: layers, Header: in.Header, Columns: in.Columns, LinkIf: in.LinkIf, Key: in.Key, IsNode: in.isNode,
		NeedsRelation: in.hasFacts,
	}
}
