package graphio

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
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
	TextNames   [2]bool   // the format declares the names at each end to be text, even if they look like numbers
	Parts       int       // the files of a folder
	SkippedRows int       // titles, totals and the like; not comments or blank lines

	Nodes    int
	Links    int    // for ReadPairs, the number of pairs
	Isolated int    // nodes with no link, which are kept
	Sides    [2]int // the nodes of each side; zero with one set
	NonLinks int    // rows left out for their weight or label; their nodes are kept
	Dates    bool   // the times were dates, and are now Unix seconds

	Facts, Relations int // of a graph with types

	KnownNonLinks int     // the pairs of those rows that the graph keeps as known non-links
	LowestGrade   float64 // if above 0, the weights look like ratings, and even this one counts as a link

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
	parts []part
}

// A Doubt is something that the reader assumed: its Line as in [Error], its Text and its Fixes.
type Doubt = diag.Doubt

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
	Relation   Role = "relation"
	Direction  Role = "direction"  // Gephi's Directed or Undirected
	Attributes Role = "attributes" // NetworkX's dictionary
)

// The roles in a table of nodes.
const (
	NodeName   Role = "name"
	Numbers    Role = "numbers"
	Categories Role = "categories"
	Words      Role = "text"
	Features   Role = "features" // a list of numbers, or one of many columns of them that form a vector
)

func (r Role) String() string { return cmp.Or(string(r), "unused") }

func (c Column) title(index int) string { return cmp.Or(diag.Escape(c.Name), strconv.Itoa(index+1)) }

// String returns the report on one line.
func (r Report) String() string {
	size := diag.Count(r.Links, "pair")
	if r.Nodes > 0 {
		var kinds []string
		if r.Sides[0] > 0 {
			kinds = append(kinds, fmt.Sprintf("two sides of %d and %d", r.Sides[0], r.Sides[1]))
		}
		if r.Isolated > 0 {
			kinds = append(kinds, fmt.Sprintf("%d isolated", r.Isolated))
		}
		if size = diag.Count(r.Links, "link"); r.Facts > 0 {
			size = diag.Count(r.Facts, "fact") + " of " + diag.Count(r.Relations, "relation")
		}
		size = diag.Count(r.Nodes, "node") + listOf(" (", kinds, ")") + ", " + size
	}
	if r.KnownNonLinks > 0 {
		size += ", " + diag.Count(r.KnownNonLinks, "non-link")
	}
	text := size + "; " + r.ReadAs() + listOf("; dropped ", r.dropped(), "")
	if r.LowestGrade > 0 {
		text += fmt.Sprintf("; even the lowest grade, %g, counts as a link (%s)",
			r.LowestGrade, r.spell("MinWeight", ""))
	}
	if r.SkippedRows > 0 {
		text += "; skipped " + diag.Count(r.SkippedRows, "row")
	}
	return inFile(r.File, text)
}

// ReadAs returns the part of [Report.String] that gives the format, the columns and the layers in use.
func (r Report) ReadAs() string {
	used := csr.Map(r.Used, func(s Setting) string { return layerNames[s.Option] })
	return strings.Join(r.understood(), ", ") + listOf("; using ", used, "")
}

// LeftOut returns the part of [Report.String] that lists the links and layers that were dropped, if any.
func (r Report) LeftOut() string { return strings.Join(r.dropped(), ", ") }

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
	parts := []string{formats.Title(r.Format)}
	if r.Parts > 0 {
		parts[0] += " in " + diag.Count(r.Parts, "part")
	}
	for _, part := range [...][2]string{{"", r.Compression}, {"sheet ", r.Sheet}, {"separator ", r.Separator}} {
		if part[1] != "" {
			parts = append(parts, part[0]+diag.Escape(part[1]))
		}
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
	for i, n := range [...]int{r.SelfLoops, r.Repeats, r.NonLinks * csr.One(r.KnownNonLinks == 0)} {
		if n > 0 {
			parts = append(parts, diag.Count(n, [...]string{"self-loop", "repeat", "non-link"}[i]))
		}
	}
	for _, s := range r.Unused {
		parts = append(parts, layerNames[s.Option]+" ("+r.spell(s.Option, s.Value)+")")
	}
	return parts
}

var layerNames = map[string]string{"Directed": "direction", "Weight": "weights", "Time": "times", "Relation": "types"}

// Headings returns what to call the two sides of a network: the names of their columns, if the file has any.
func (r Report) Headings() [2]string {
	if first, second := r.Columns[0], r.Columns[1]; strings.Trim(first, "0123456789") != "" && first != second {
		return r.Columns
	}
	return csr.SideNames
}
