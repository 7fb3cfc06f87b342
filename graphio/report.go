package graphio

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
)

// A Report says how a file was understood and what was left out.
type Report struct {
	File        string // Options.Name or the path; may be empty
	Format      string // spelled as in Options.Format
	Compression string // "gzip", "bzip2", "zip", an extension's name, or empty

	// Tables only.
	Sheet       string    // of a workbook
	Separator   string    // spelled as in Options.Separator; empty unless the table is text
	Header      bool      // whether a row named the columns
	Columns     [2]string // the columns of the two ends, by name or position
	Roles       []Column  // every column, in order
	SkippedRows int       // titles, totals and the like; not comments or blank lines

	Nodes    int
	Links    int    // for ReadPairs, the number of pairs
	Isolated int    // nodes with no link, which are kept
	Sides    [2]int // the nodes of each side; zero with one set
	NonLinks int    // rows left out for a weight or label of 0, or below Options.MinWeight; their nodes are kept
	Dates    bool   // the times were dates, and are now Unix seconds

	// Used are the layers that were asked for, and Unused the settings that
	// would keep those which the file has and the graph lacks.
	Used, Unused []Setting

	gravlink.Dropped

	// Notices are doubts and choices that the file's owner should see, one
	// sentence each. String does not include them.
	Notices []string

	// Doubts are the notices that an option would settle, in parts.
	Doubts []Doubt

	wording
}

// A Doubt is something that the reader assumed.
type Doubt struct {
	Line  int // as in Error
	Text  string
	Fixes []Fix
}

// A Column is one column of a table.
type Column struct {
	Name    string // empty without a header
	Example string // its first value
	Role    Role
}

// A Role is what a column holds.
type Role string

// The roles of columns. Those from Weight on count whether or not the graph keeps them.
const (
	Unused     Role = ""
	FirstEnd   Role = "first end"
	SecondEnd  Role = "second end"
	Weight     Role = "weight"
	Label      Role = "label" // whether the row is a link, beside a weight
	Time       Role = "time"
	Direction  Role = "direction"  // Gephi's Directed or Undirected
	Attributes Role = "attributes" // NetworkX's dictionary
)

// The roles in a table of nodes.
const (
	NodeName   Role = "name"
	Numbers    Role = "numbers"
	Categories Role = "categories"
	Words      Role = "text"
	Features   Role = "features" // one of many columns of numbers, which form a vector
)

func (r Role) String() string { return cmp.Or(string(r), "unused") }

func (c Column) title(index int) string { return cmp.Or(escapeControls(c.Name), strconv.Itoa(index+1)) }

// String returns the report on one line.
func (r Report) String() string {
	size := count(r.Links, "pair")
	if r.Nodes > 0 {
		var kinds []string
		if r.Sides[0] > 0 {
			kinds = append(kinds, fmt.Sprintf("two sides of %d and %d", r.Sides[0], r.Sides[1]))
		}
		if r.Isolated > 0 {
			kinds = append(kinds, fmt.Sprintf("%d isolated", r.Isolated))
		}
		size = count(r.Nodes, "node") + listOf(" (", kinds, ")") + ", " + count(r.Links, "link")
	}
	if r.File != "" {
		size = escapeControls(r.File) + ": " + size
	}
	var used []string
	for _, s := range r.Used {
		used = append(used, layerName(s.Option))
	}
	text := size + listOf("; ", r.understood(), "") + listOf("; using ", used, "") + listOf("; dropped ", r.dropped(), "")
	if r.SkippedRows > 0 {
		text += "; skipped " + count(r.SkippedRows, "row")
	}
	return text
}

func listOf(before string, parts []string, after string) string {
	if len(parts) == 0 {
		return ""
	}
	return before + strings.Join(parts, ", ") + after
}

func shorten(parts []string, most int) []string {
	if len(parts) <= most {
		return parts
	}
	return append(parts[:most-1], fmt.Sprintf("%d more", len(parts)-most+1))
}

func (r Report) understood() []string {
	parts := []string{formatTitle(r.Format)}
	if r.Compression != "" {
		parts = append(parts, r.Compression)
	}
	if r.Sheet != "" {
		parts = append(parts, "sheet "+escapeControls(r.Sheet))
	}
	if r.Separator != "" {
		parts = append(parts, "separator "+r.Separator)
	}
	if r.Roles == nil {
		return parts
	}
	if parts = append(parts, "no header"); r.Header {
		parts[len(parts)-1] = "header"
	}
	if r.Columns != [2]string{"1", "2"} {
		parts = append(parts, "columns "+r.Columns[0]+" and "+r.Columns[1])
	}
	var unused []string
	for i, c := range r.Roles {
		switch name := c.title(i); {
		case c.Role == Unused && c.Name+c.Example != "":
			unused = append(unused, name)
		case c.Role != Unused && c.Role != FirstEnd && c.Role != SecondEnd:
			parts = append(parts, fmt.Sprintf("%s in column %s", c.Role, name))
		}
	}
	if unused != nil {
		parts = append(parts, listOf("unused (", shorten(unused, 6), ")"))
	}
	return parts
}

func (r Report) dropped() (parts []string) {
	if r.SelfLoops > 0 {
		parts = append(parts, count(r.SelfLoops, "self-loop"))
	}
	if r.Repeats > 0 {
		parts = append(parts, count(r.Repeats, "repeat"))
	}
	if r.NonLinks > 0 {
		parts = append(parts, count(r.NonLinks, "non-link"))
	}
	for _, s := range r.Unused {
		parts = append(parts, layerName(s.Option)+" ("+r.spell(s.Option, s.Value)+")")
	}
	return parts
}

func layerName(option string) string {
	switch option {
	case "Weight":
		return "weights"
	case "Time":
		return "times"
	}
	return "direction"
}

func (in *input) notef(line int, format string, args ...any) {
	in.report.Notices = append(in.report.Notices, in.report.place(line)+fmt.Sprintf(format, args...))
}

func (in *input) doubt(line int, text string, fixes ...Fix) {
	in.report.Doubts = append(in.report.Doubts, Doubt{line, text, fixes})
	in.notef(line, "%s%s", text, in.report.advice(fixes))
}

func formatTitle(format string) string {
	switch format {
	case formatEdgeList, "":
		return "edge list"
	case formatGraphML:
		return "GraphML"
	case formatMatrixMarket:
		return "Matrix Market"
	case formatRecords:
		return "JSON records"
	case formatSIF, formatGML, formatGEXF, formatJSON, formatDOT:
		return strings.ToUpper(format)
	}
	return strings.ToUpper(format[:1]) + format[1:]
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
