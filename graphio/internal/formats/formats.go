// Package formats tells the formats of text apart, and reads those that declare their nodes and links.
package formats

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/internal/diag"
)

// The formats, as options name them.
const (
	EdgeList     = "edgelist"
	SIF          = "sif"
	GML          = "gml"
	GraphML      = "graphml"
	GEXF         = "gexf"
	JSON         = "json"
	Records      = "jsonl"
	DOT          = "dot"
	Pajek        = "pajek"
	MatrixMarket = "mtx"
	NTriples     = "ntriples"
)

// Names lists them.
const Names = "edgelist sif gml graphml gexf json jsonl dot pajek mtx ntriples"

// Read adds the graph in src to n. It returns the format, which for XML only the root element shows.
func Read(format string, src *scan.Source, n *network.Network) string {
	readers := map[string]func(*scan.Source, *network.Network){
		GML: readGML, JSON: readJSON, DOT: readDOT, Pajek: readPajek, MatrixMarket: readMatrixMarket,
		NTriples: readNTriples,
	}
	if read, ok := readers[format]; ok {
		read(src, n)
		return format
	}
	return readXML(src, n)
}

// Title is how a message calls a format.
func Title(format string) string {
	titles := map[string]string{
		EdgeList: "edge list", GraphML: "GraphML", MatrixMarket: "Matrix Market", Records: "JSON records",
		NTriples: "N-Triples",
	}
	if title, ok := titles[cmp.Or(format, EdgeList)]; ok {
		return title
	} else if len(format) <= 4 {
		return strings.ToUpper(format)
	}
	return strings.ToUpper(format[:1]) + format[1:]
}

// These match the first lines, in lower case and without comments.
var (
	xmlStart     = regexp.MustCompile(`^<(\?xml|!--|!doctype|graphml|gexf|html|graph |table)`)
	tripleStart  = regexp.MustCompile(`^(<\w+:[^\s<>]*>|_:\S+)\s*<\w+:[^\s<>]*>\s*[<_"].*\.(\s*#.*)?\n`)
	jsonStart    = regexp.MustCompile(`^(//.*\n)*([\[{][\[{\s]*"[^"]*"\s*:|\[\s*\[|[\[{]\n|\[[^\]]*,.*\]\n)`)
	dotStart     = regexp.MustCompile(`^(//.*\n|/\*(?s:.*?)\*/\s*)*(strict\s+)?(di)?graph([ \t][^\n{\[]*)?\n?\{`)
	networkxRow  = regexp.MustCompile(`^graph \S+ \{(\}|'|".*":.*\}\n)`) // of a node called graph
	gmlStart     = regexp.MustCompile(`(?m)^(([^"\n,;]|"[^"\n]*")*\s)?graph\s*\[`)
	otherFormats = map[string]*regexp.Regexp{
		"GDF":                  regexp.MustCompile(`^nodedef>`),
		"UCINET DL":            regexp.MustCompile(`^dl( .*=|( .*)?\n(n ?=|format))`),
		"Tulip TLP":            regexp.MustCompile(`^\(tlp `),
		"a LEDA graph":         regexp.MustCompile(`^leda\.graph\n`),
		"DIMACS":               regexp.MustCompile(`^(c( .*)?\n)*p (edge|sp|col) \S+ \S+\n`),
		"Cytoscape's CX":       regexp.MustCompile(`^\[\s*\{\s*"(cxversion|numberverification)"`),
		"Turtle":               regexp.MustCompile(`^(@prefix|@base|prefix \w*: ?<)`),
		"Trivial Graph Format": regexp.MustCompile(`^(\d+\s+[^\d\s].*\n){2,}#\n`),
	}
)

// Detect tells the format from the start of the text. File names are no guide,
// since pipes have none and .txt and .net hold anything; but SIF and LGL have no other mark.
func Detect(src *scan.Source, name string) string {
	const window, enoughLines = 60 << 10, 40
	if cell.IsOneOf(path.Ext(name), ".gz", ".bz2", ".xz", ".zst") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	var start string
	for lines := scan.Of(src.Peek(window)); strings.Count(start, "\n") < enoughLines && lines.Text != ""; {
		line, _ := lines.NextLine()
		line = strings.ToLower(strings.TrimSpace(line[:min(len(line), 1024)]))
		word, _ := cutWord(line)
		u, v, _ := strings.Cut(line, ",")
		v, _, _ = strings.Cut(v, ",")
		switch {
		case start == "" && scan.HasCommentMark(line) && strings.HasPrefix(strings.Trim(line, "% "), "matrixmarket"):
			return MatrixMarket
		case word == "*vertices":
			return Pajek
		case scan.HasCommentMark(line) && (line != "#" || start == ""), line == "", strings.HasPrefix(line, scan.Fence):
		case start == "" && !strings.ContainsAny(line, "<[{:") && layout.AreUsualEnds(u, v):
			return EdgeList // whatever the names below resemble
		default:
			start += line + "\n"
		}
	}
	other := map[string]string{".lgl": "igraph's LGL"}[strings.ToLower(path.Ext(name))]
	for title, pattern := range otherFormats {
		if pattern.MatchString(start) {
			other = title
		}
	}
	switch {
	case cell.IsOneOf(path.Ext(name), ".sif"):
		return SIF
	case other != "":
		src.Ask(0, "this looks like "+other+", which is not read; export the network as CSV, GML or GraphML",
			diag.Use("Format", "", "if it is one of those"))
	case tripleStart.MatchString(start) || cell.IsOneOf(path.Ext(name), ".nt", ".nq"):
		return NTriples
	case xmlStart.MatchString(start):
		return GraphML
	case jsonStart.MatchString(start) || start == "[]\n" || start == "{}\n":
		return JSON
	case dotStart.MatchString(start) && !networkxRow.MatchString(start):
		return DOT
	case strings.Contains(start, "graph") && gmlStart.MatchString(start):
		return GML
	}
	return EdgeList
}

// KindOfJSON tells a graph from Records: JSON Lines, or an array of objects or arrays.
func KindOfJSON(src *scan.Source) string {
	for size := scan.BufferBytes; ; size *= 16 {
		head := src.Peek(size)
		j := scan.JSON{Source: scan.Of(head)}
		inArray, hasGraph, isFlat := j.Take('['), false, true
		j.Members(func(key string) {
			if j.Opens() {
				hasGraph = hasGraph || inArray && key == "data" ||
					!inArray && cell.IsOneOf(key, "nodes", "links", "edges", "elements", "adjacency", "graph")
				isFlat = false
			}
			j.Skip()
		})
		switch isCut := j.Failed() && len(head) == size && size <= scan.MaxBytes; {
		case isCut && !hasGraph:
		case inArray && hasGraph, !inArray && !isFlat && j.Next() == 0:
			return JSON
		default:
			return Records
		}
	}
}
