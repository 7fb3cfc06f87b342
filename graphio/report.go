package graphio

import (
	"fmt"
	"strings"

	"github.com/gravlink/gravlink"
)

// A Report says how a file was understood and what was left out.
type Report struct {
	File        string // Options.Name or the path; may be empty
	Format      string // spelled as in Options.Format
	Compression string // "gzip", "bzip2" or empty

	// Edge lists only.
	Separator   string    // spelled as in Options.Separator
	Header      bool      // whether a row named the columns
	Columns     [2]string // the columns of the two ends, by name or position
	SkippedRows int       // titles, totals and the like; not comments or blank lines

	Nodes    int
	Links    int // for ReadPairs, the number of pairs
	Isolated int // nodes with no link, which are kept

	gravlink.Dropped

	// Notices are doubts and choices that the file's owner should see, one
	// sentence each. String does not include them.
	Notices []string
}

// String returns the report on one line.
func (r Report) String() string {
	var s strings.Builder
	if r.File != "" {
		s.WriteString(escapeControls(r.File) + ": ")
	}
	if r.Nodes == 0 {
		s.WriteString(count(r.Links, "pair"))
	} else {
		s.WriteString(count(r.Nodes, "node"))
		if r.Isolated > 0 {
			fmt.Fprintf(&s, " (%d isolated)", r.Isolated)
		}
		s.WriteString(", " + count(r.Links, "link"))
	}
	s.WriteString("; " + strings.Join(r.understood(), ", "))
	if dropped := r.dropped(); dropped != nil {
		s.WriteString("; dropped " + strings.Join(dropped, ", "))
	}
	if r.SkippedRows > 0 {
		s.WriteString("; skipped " + count(r.SkippedRows, "row"))
	}
	return s.String()
}

func (r Report) understood() []string {
	parts := []string{formatTitle(r.Format)}
	if r.Compression != "" {
		parts = append(parts, r.Compression)
	}
	if r.Format != formatEdgeList {
		return parts
	}
	parts = append(parts, "separator "+r.Separator, "no header")
	if r.Header {
		parts[len(parts)-1] = "header"
	}
	if r.Columns != [2]string{"1", "2"} {
		parts = append(parts, escapeControls("columns "+r.Columns[0]+" and "+r.Columns[1]))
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
	if r.Direction {
		parts = append(parts, "direction")
	}
	if r.Weights {
		parts = append(parts, "weights")
	}
	return parts
}

func (r *Report) notef(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func formatTitle(format string) string {
	switch format {
	case formatGML:
		return "GML"
	case formatGraphML:
		return "GraphML"
	case formatPajek:
		return "Pajek"
	case formatMatrixMarket:
		return "Matrix Market"
	}
	return "edge list"
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
