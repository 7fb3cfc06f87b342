package graphio

import (
	"strings"
	"testing"
)

var gmlCases = []readCase{
	{name: "labels", text: `Creator "a graph [ tool" graph [ directed 1 node [ id 1 label "A&M &amp; Jos&#233;" ] node [ id 2 label "x?a&copy=1" ] node [ id 3 ] edge [ source 1 target 2 value 2 ] ]`,
		graph: "A&M & José~x?a&copy=1 / 3", says: "direction (--directed), weights (--weight "},
	{name: "Gephi's words", text: "graph\r[\rnode[id A]node[id B]\r# note\redge[source A target B]]", graph: "A~B"},
	{name: "igraph's names, edges first", text: `graph [ edge [ source +1 target 02 ] node [ id 1 name "a" ] node [ id 2 name "b" graphics [ label "no" ] ] ]`, graph: "a~b"},
	{name: "clashing labels", text: `graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] node [ id 3 label "x (1)" ] node [ id 4 label "5" ] node [ id 5 ] edge [ source 1 target 2 ] ]`,
		graph: "x (1) (1)~x (2) / 5 / 5 (4) / x (1)", says: "3 nodes"},
	{name: "two graphs", text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ] graph [ ]", graph: "1~2", says: "first of 2"},
	{name: "truncated", text: "graph [\nnode [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]\n", fails: "truncated"},
	{name: "open string", text: "graph [\nnode [ id 1 label \"a ]\n]", fails: "line 2"},
	{name: "undeclared", text: "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", fails: `line 2: an edge refers to the node "2"`},
	{name: "same id", text: "graph [ node [ id 1 ]\nnode [ id 1 ] ]", fails: "line 2: two nodes"},
	{name: "no id", text: `graph [ node [ label "a" ] ]`, fails: "no id"},
	{name: "no target", text: "graph [ node [ id 1 ] edge [ source 1 ] ]", fails: "target"},
	{name: "two targets", text: "graph [ edge [ source 1 target 2 target 3 ] ]", fails: "twice"},
	{name: "bracket missing", text: "graph [ node [ id 1 node [ id 2 ] ] ]", fails: "] is missing"},
	{name: "bracket too many", text: "graph [ node [ id 1 ] ] node [ id 2 ] ]", fails: "expected a GML key"},
	{name: "deep", text: "graph [" + strings.Repeat(" a [", 1000), fails: "limit"},
}

func graphML(body string) string {
	return "<?xml version=\"1.0\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n" + body + "</graphml>\n"
}

func labelledPair(key, u, v string) string {
	return graphML(`<key id="k" for="node" attr.name="` + key + `"/><graph><node id="n0"><data key="k">` + u +
		`</data></node><node id="n1"><data key="k">` + v + `</data></node><edge source="n0" target="n1"/></graph>`)
}

var graphMLCases = []readCase{
	{name: "ids", text: graphML(`<key id="w" for="edge" attr.name="weight"/><graph edgedefault="directed"><edge source="a&amp;b" target="c"><data key="w">2</data></edge><node id="a&amp;b"><data key="label">x</data></node><node id="c"><port name="p"/></node><node id="d"/></graph>`),
		graph: "a&b~c / d", says: "direction (--directed), weights (--weight "},
	{name: "igraph", text: labelledPair("name", "ann", "<![CDATA[bob]]>"), graph: "ann~bob"},
	{name: "Gephi", text: labelledPair("label", "ann", " bob\n"), graph: "ann~bob"},
	{name: "yEd", text: labelledPair("", "<y:ShapeNode><y:NodeLabel>ann<y:LabelModel/></y:NodeLabel></y:ShapeNode>", ""), graph: "ann~n1"},
	{name: "class labels", text: labelledPair("label", "red", "red"), graph: "n0~n1"},
	{name: "declared encoding", text: strings.Replace(labelledPair("name", "Zo\xeb", "a"), "?>", ` encoding="ISO-8859-1"?>`, 1), graph: "Zoë~a"},
	{name: "nested", text: graphML(`<graph><node id="g"><graph><node id="a"/></graph></node><node id="b"/><edge source="a" target="b"/></graph>`), graph: "a~b / g", says: "flattened"},
	{name: "two graphs", text: graphML(`<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph><graph><node id="c"/></graph>`), graph: "a~b", says: "first of 2"},
	{name: "hyperedge", text: graphML(`<graph><hyperedge/></graph>`), fails: "line 3: hyperedges"},
	{name: "undeclared", text: graphML(`<graph><node id="a"/><edge source="a" target="b"/></graph>`), fails: "not declared"},
	{name: "truncated", text: strings.TrimSuffix(labelledPair("name", "a", "b"), "</graphml>\n"), fails: "truncated"},
	{name: "own entity", text: `<!DOCTYPE g [<!ENTITY e "x">]><graphml><graph><node id="&e;"/></graph></graphml>`, fails: "malformed XML"},
	{name: "deep", text: "<graphml>" + strings.Repeat("<a>", 1000), fails: "limit"},
}

var pajekCases = []readCase{
	{name: "sections", text: "*Network x\n*Vertices 5\n1 \"a b\" 0.1 0.2\n2 c\n3 \"say \"hi\"\"\n*Arcs :1 \"likes\"\n1 2 2.5\n*Edgeslist\n2 3 -4\n",
		graph: `4~c / a b~c / c~say "hi" / 5`, says: "direction (--directed), weights (--weight "},
	{name: "quotes in labels", text: "*Vertices 2\n1 \"Al \"B\" C\" 0 0 ic \"Red\"\n2 \"5\"\" 0 0\n*Edges\n1 2\n", graph: `5"~Al "B" C`},
	{name: "matrix", text: "*vertices 3\n*matrix\n0 1 0\n0 0 1\n0 0 0\n", graph: numbers},
	{name: "two modes", text: "*Vertices 3 1\n*Matrix\n0 1\n", graph: "1~3 / 2 / two sides"},
	{name: "label of another's number", text: "*Vertices 2\n1 \"2\"\n*Edges\n1 2\n", graph: "2~2 (1)", says: "distinct"},
	{name: "labels that swap numbers", text: "*Vertices 3\n1 \"3\"\n3 \"1\"\n*Edges\n1 2\n", graph: "2~3 / 1"},
	{name: "project", text: "*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n1\n*Network second\n*Vertices 9\n*Edges\n8 9\n", graph: "1~2", says: "second network"},
	{name: "from 0", text: "*Vertices 2\n*Edges\n0 1\n", fails: "line 3: node 0 is outside"},
	{name: "cut off", text: "*Vertices 2\n*Edges\n1 2\n1", fails: "line 4"},
	{name: "short matrix", text: "*Vertices 2\n*Matrix\n0 1\n", fails: "2 by 2"},
	{name: "long matrix", text: "*Vertices 1\n*Matrix\n0 1\n", fails: "more than"},
	{name: "open quote", text: "*Vertices 2\n1 \"a\n", fails: "line 2"},
	{name: "unknown section", text: "*Vertices 2\n*Edgez\n1 2\n", fails: "Edgez"},
}

const banner = "%%MatrixMarket matrix "

var matrixMarketCases = []readCase{
	{name: "general", text: banner + "coordinate real general\n% note\n\n4 4 4\n1 2 .5\n2 1 1D0\n3 2 -1\n1 4 0\n", graph: numbers + " / 4", says: "1 repeat, 1 non-link, direction (--directed), weights (--weight weight)\nline 8: left out 1 row"},
	{name: "one percent sign", text: "%MatrixMarket MATRIX Coordinate Pattern Symmetric\n3 3 2\n2 1\n3 2\n", graph: numbers},
	{name: "complex", text: banner + "coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 2 1 0\n", graph: numbers},
	{name: "array", text: banner + "array integer general\n3 3\n0\n1\n0\n0\n0\n1\n0\n0\n0\n", graph: numbers},
	{name: "symmetric array", text: banner + "array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n", graph: numbers},
	{name: "skew array", text: banner + "array real skew-symmetric\n3 3\n1\n0\n1\n", graph: numbers},
	{name: "rectangular", text: banner + "coordinate pattern general\n2 3 1\n1 2\n", graph: "1~2 / 1 / 2 / 3 / two sides"},
	{name: "too many", text: banner + "coordinate pattern general\n2 2 1\n1 2\n2 1\n", fails: "line 4"},
	{name: "out of range", text: banner + "coordinate pattern general\n2 2 1\n1 3\n", fails: "line 3: node 3"},
	{name: "no value", text: banner + "coordinate real general\n2 2 1\n1 2\n", fails: "lacks the value"},
	{name: "NaN", text: banner + "coordinate real general\n2 2 1\n1 2 nan\n", fails: "line 3"},
	{name: "unknown word", text: banner + "coordinate real upper\n", fails: "upper"},
	{name: "no banner", text: "3 3 2\n1 2\n2 3\n", opt: Options{Format: "mtx"}, fails: "banner"},
	{name: "no banner, unannounced", text: "3 3 2\n1 2\n2 3\n", fails: "line 1"},
}

func TestGML(t *testing.T)          { runCases(t, gmlCases) }
func TestGraphML(t *testing.T)      { runCases(t, graphMLCases) }
func TestPajek(t *testing.T)        { runCases(t, pajekCases) }
func TestMatrixMarket(t *testing.T) { runCases(t, matrixMarketCases) }

func TestForeignFilesAreNamed(t *testing.T) {
	runCases(t, []readCase{
		{name: "xlsx", text: "PK\x03\x04\x14\x00[Content_Types].xml", fails: "workbook"},
		{name: "xls", text: "\xd0\xcf\x11\xe0\xa1\xb1", fails: "workbook"},
		{name: "zip", text: "PK\x03\x04\x14\x00links.csv", fails: "zip"},
		{name: "xz", text: "\xfd7zXZ\x00\x00", fails: "xz"},
		{name: "tar.gz", text: gzipped(strings.Repeat("\x00", 257) + "ustar\x0000"), fails: "tar"},
		{name: "HTML", text: "<!DOCTYPE html>\n<html><br>", fails: "web page"},
		{name: "DL", text: "DL n=3\nformat = edgelist1\ndata:\n1 2\n", fails: "UCINET"},
		{name: "TGF", text: "1 ann\n2 bob\n#\n1 2\n", fails: "Trivial Graph Format"},
		{name: "DIMACS", text: "c note\np edge 3 2\ne 1 2\ne 2 3\n", fails: "DIMACS"},
		{name: "names in brackets", text: "[1],[2]\n[2],<b>\n", graph: "<b>~[2] / [1]~[2]"},
		{name: "a node called graph", text: "graph tree {}\ntree leaf {}\n", graph: "graph~tree / leaf~tree"},
	})
}
