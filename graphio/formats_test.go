package graphio

import (
	"strings"
	"testing"
)

var gmlCases = []readCase{
	{name: "labels",
		text:  `Creator "a graph [ tool" graph [ directed 1 node [ id 1 label "A&M &amp; Jos&#233;" ] node [ id 2 label "x?a&copy=1" ] node [ id 3 ] edge [ source 1 target 2 value 2 ] ]`,
		graph: "A&M & José~x?a&copy=1 / 3", says: "direction (--directed), weights (--weight "},
	{name: "Gephi's words", text: "graph\r[\rnode[id A]node[id B]\r# note\redge[source A target B]]", graph: "A~B"},
	{name: "igraph's names, edges first",
		text: `graph [ edge [ source +1 target 02 ] node [ id 1 name "a" ] node [ id 2 name "b" graphics [ label "no" ] ] ]`, graph: "a~b"},
	{name: "clashing labels",
		text:  `graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] node [ id 3 label "x (1)" ] node [ id 4 label "5" ] node [ id 5 ] edge [ source 1 target 2 ] ]`,
		graph: "x (1) (1)~x (2) / 5 / 5 (4) / x (1)", says: "3 nodes"},
	{name: "Gephi's hashtags", text: "graph [\nnode [ id #a ] node [ id b ] # c\nedge [ source #a target b ] ]",
		graph: "#a~b"},
	{name: "two graphs", text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ] graph [ ]",
		graph: "1~2", says: "first of 2"},
	{name: "truncated", text: "graph [\nnode [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ]\n", fails: "truncated"},
	{name: "open string", text: "graph [\nnode [ id 1 label \"a ]\n]", fails: "line 2"},
	{name: "undeclared", text: "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]",
		fails: `line 2: an edge refers to the node "2"`},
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
	{name: "ids",
		text:  graphML(`<key id="w" for="edge" attr.name="weight"/><graph edgedefault="directed"><edge source="a&amp;b" target="c"><data key="w">2</data></edge><node id="a&amp;b"><data key="label">x</data></node><node id="c"><port name="p"/></node><node id="d"/></graph>`),
		graph: "a&b~c / d", says: "direction (--directed), weights (--weight "},
	{name: "igraph", text: labelledPair("name", "ann", "<![CDATA[bob]]>"), graph: "ann~bob"},
	{name: "Gephi", text: labelledPair("label", "ann", " bob\n"), graph: "ann~bob"},
	{name: "yEd", text: labelledPair("", "<y:ShapeNode><y:NodeLabel>ann<y:LabelModel/></y:NodeLabel></y:ShapeNode>",
		""), graph: "ann~n1"},
	{name: "class labels", text: labelledPair("label", "red", "red"), graph: "n0~n1"},
	{name: "numbers as labels",
		text: strings.NewReplacer("n0", "0", "n1", "1").Replace(labelledPair("label", "1", "7")), graph: "0~1"},
	{name: "declared encoding", text: strings.Replace(labelledPair("name", "Zo\xeb", "a"), "?>",
		` encoding="ISO-8859-1"?>`, 1), graph: "Zoë~a"},
	{name: "nested",
		text: graphML(`<graph><node id="g"><graph><node id="a"/></graph></node><node id="b"/><edge source="a" target="b"/></graph>`), graph: "a~b / g", says: "flattened"},
	{name: "two graphs",
		text: graphML(`<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph><graph><node id="c"/></graph>`), graph: "a~b", says: "first of 2"},
	{name: "a side by default", graph: "b~a / two sides",
		text: graphML(`<key id="s" for="node" attr.name="bipartite"><default>0</default></key>` +
			`<graph><node id="a"><data key="s">1</data></node><node id="b"/><edge source="a" target="b"/></graph>`)},
	{name: "hyperedge", text: graphML(`<graph><hyperedge/></graph>`), fails: "line 3: hyperedges"},
	{name: "undeclared", text: graphML(`<graph><node id="a"/><edge source="a" target="b"/></graph>`),
		fails: "not declared"},
	{name: "truncated", text: strings.TrimSuffix(labelledPair("name", "a", "b"), "</graphml>\n"), fails: "truncated"},
	{name: "own entity", text: `<!DOCTYPE g [<!ENTITY e "x">]><graphml><graph><node id="&e;"/></graph></graphml>`,
		fails: "malformed XML"},
	{name: "deep", text: "<graphml>" + strings.Repeat("<a>", 1000), fails: "limit"},
}

var pajekCases = []readCase{
	{name: "sections",
		text:  "*Network x\n*Vertices 5\n1 \"a b\" 0.1 0.2\n2 c\n3 \"say \"hi\"\"\n*Arcs :1 \"likes\"\n1 2 2.5\n*Edgeslist\n2 3 -4\n",
		graph: `4~c / a b~c / c~say "hi" / 5`, says: "direction (--directed), weights (--weight "},
	{name: "quotes in labels", text: "*Vertices 2\n1 \"Al \"B\" C\" 0 0 ic \"Red\"\n2 \"5\"\" 0 0\n*Edges\n1 2\n",
		graph: `5"~Al "B" C`},
	{name: "matrix", text: "*vertices 3\n*matrix\n0 1 0\n0 0 1\n0 0 0\n", graph: numbers},
	{name: "two modes", text: "*Vertices 3 1\n*Matrix\n0 1\n", graph: "1~3 / 2 / two sides"},
	{name: "label of another's number", text: "*Vertices 2\n1 \"2\"\n*Edges\n1 2\n", graph: "2~2 (1)",
		says: "distinct"},
	{name: "labels that swap numbers", text: "*Vertices 3\n1 \"3\"\n3 \"1\"\n*Edges\n1 2\n", graph: "2~3 / 1"},
	{name: "project",
		text:  "*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n1\n*Network second\n*Vertices 9\n*Edges\n8 9\n",
		graph: "1~2", says: "second network"},
	{name: "from 0", text: "*Vertices 2\n*Edges\n0 1\n", fails: "line 3: node 0 is outside"},
	{name: "cut off", text: "*Vertices 2\n*Edges\n1 2\n1", fails: "line 4"},
	{name: "short matrix", text: "*Vertices 2\n*Matrix\n0 1\n", fails: "2 by 2"},
	{name: "long matrix", text: "*Vertices 1\n*Matrix\n0 1\n", fails: "more than"},
	{name: "open quote", text: "*Vertices 2\n1 \"a\n", fails: "line 2"},
	{name: "unknown section", text: "*Vertices 2\n*Edgez\n1 2\n", fails: "edgez"},
}

const banner = "%%MatrixMarket matrix "

var matrixMarketCases = []readCase{
	{name: "general", text: banner + "coordinate real general\n% note\n\n4 4 4\n1 2 .5\n2 1 1D0\n3 2 -1\n1 4 0\n",
		graph: numbers + " / 4",
		says:  "1 non-link; Matrix Market; dropped 1 repeat, direction (--directed), weights (--weight weight)\nline 8: left out 1 row"},
	{name: "one percent sign", text: "%MatrixMarket MATRIX Coordinate Pattern Symmetric\n3 3 2\n2 1\n3 2\n",
		graph: numbers},
	{name: "complex", text: banner + "coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 2 1 0\n", graph: numbers},
	{name: "array", text: banner + "array integer general\n3 3\n0\n1\n0\n0\n0\n1\n0\n0\n0\n", graph: numbers},
	{name: "symmetric array", text: banner + "array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n", graph: numbers},
	{name: "skew array", text: banner + "array real skew-symmetric\n3 3\n1\n0\n1\n", graph: numbers},
	{name: "rectangular", text: banner + "coordinate pattern general\n2 3 1\n1 2\n",
		graph: "1~2 / 1 / 2 / 3 / two sides"},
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

func gexf(edges string) string {
	return `<gexf xmlns="http://gexf.net/1.3"><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="count"/></attributes>` +
		`<nodes><node id="0" label="ann"/><node id="1" label="bob"/></nodes><edges>` + edges + `</edges></graph></gexf>`
}

var gexfCases = []readCase{
	{name: "labels", text: gexf(`<edge source="0" target="1" weight="2"/>`), graph: "ann~bob",
		says: "GEXF; dropped direction (--directed), weights (--weight weight)"},
	{name: "attribute",
		text: gexf(`<edge source="0" target="1"><attvalues><attvalue for="0" value="3"/></attvalues></edge>`),
		opt:  Options{Weight: "count"}, graph: "ann~bob*3"},
	{name: "a weight that falls to 0", graph: "ann~bob", text: gexf(`<edge source="0" target="1"><attvalues>` +
		`<attvalue for="weight" value="3" start="1"/><attvalue for="weight" value="0" start="2"/></attvalues></edge>`)},
	{name: "undeclared", text: gexf("\n" + `<edge source="0" target="2"/>`), fails: "line 2: an edge refers"},
}

var jsonCases = []readCase{
	{name: "numbered",
		text: `{"graph":{"name":"x"},"nodes":[{"id":1,"label":5},{"id":2,"label":1},{"id":3}],"links":[{"source":1,"target":2}]}`, graph: "1~2 / 3"},
	{name: "tuples", text: `{"nodes":[{"id":[0,0]},{"id":[0,1]}],"edges":[{"source":[0,0],"target":[0,1]}]}`,
		graph: "(0, 0)~(0, 1)"},
	{name: "D3", text: `{"nodes":[{"name":"ann"},{"name":"bob"},{"name":"cat"}],"links":[{"source":0,"target":1},{"source":"bob","target":"cat"}]}`, graph: people},
	{name: "Cytoscape",
		text: `{"data":{},"elements":{"nodes":[{"data":{"id":"61","name":"ann"},"position":{"x":1}},{"data":{"id":"62","name":"bob"}}],"edges":[{"data":{"id":"9","source":"61","target":"62"}}]}}`, graph: "ann~bob"},
	{name: "Cytoscape's one array",
		text: `[{"data":{"id":"a"}},{"data":{"id":"b"}},{"data":{"id":"e","source":"a","target":"b"}}]`, graph: "a~b"},
	{name: "undirected adjacency",
		text: `{"directed":false,"graph":[["name","x"]],"nodes":[{"id":1},{"id":2}],"adjacency":[[{"id":2,"weight":2}],[{"id":1,"weight":2}]]}`, opt: Options{Weight: "weight"}, graph: "1~2*2"},
	{name: "Python's NaN, below a comment",
		text: "// x\n" + `{"nodes":[{"id":"NaN \"I","x":NaN},{"id":2,"x":Infinity}],"links":[{"source":"NaN \"I","target":2,"weight":NaN}]}`, graph: `2~NaN "I`},
	{name: "D3, links first",
		text: `{"links":[{"source":0,"target":1},{"source":1,"target":2}],"nodes":[{"name":"ann"},{"name":"bob"},{"name":"cat"}]}`, graph: people},
	{name: "lists of items", text: `{"user":"u","items":["a","b"]}` + "\n" + `{"user":"v","items":[]}`,
		graph: "u~a / u~b / v / two sides", says: "empty end"},
	{name: "lists of objects", text: strings.Repeat(`{"user":1,"items":[{"id":7,"qty":2}]}`, 2), fails: "not a name"},
	{name: "records with a key links", text: `{"page":"ann","links":["bob"]}` + "\n" + `{"page":"bob","links":["cat"]}`,
		graph: people},
	{name: "nested records", text: `[{"source":{"id":1},"target":{"id":2},"x":{"note":"a\"b"}}]`, graph: "1~2",
		says: "unused (x.note)"},
	{name: "a key far down", text: strings.Repeat(`{"from":1,"to":2}`, 200) + `{"from":2,"to":3,"note":"x"}`,
		graph: numbers, says: "unused (note)"},
	{name: "other keys far down", text: strings.Repeat(`{"from":1,"to":2}`+"\n", 200) + `{"a":2,"b":3}`, graph: "1~2",
		says: "line 201: skipped"},
	{name: "a weight far down", text: strings.Repeat(`{"from":1,"to":2}`, 200) + `{"from":2,"to":3,"weight":0}`,
		fails: "too far down"},
	{name: "CX", text: `[{"CXVersion":"2.0"},{"nodes":[]}]`, fails: "Cytoscape's CX"},
	{name: "only links", text: `{"edges":[[1,2],[2,3]]}`, graph: numbers},
	{name: "array of pairs", text: "[[1, 2],\n[2, 3]]", graph: numbers},
	{name: "lines", text: `{"target":"NA","source":"a\nb"}` + "\n" + `{"source":"NA","target":"c","weight":0}` + "\n",
		graph: "NA~a\nb / c", says: "1 non-link"},
	{name: "lines cut", text: `{"source":1,"target":2}` + "\n" + `{"source":2,"targ`, fails: "line 2: the JSON ends"},
	{name: "undeclared", text: "{\"nodes\":[{\"id\":1}],\n\"links\":[\n{\"source\":1,\"target\":2}]}",
		fails: "line 3: an edge refers"},
	{name: "malformed", text: "{\"nodes\":[\n{\"id\":1,}]}", fails: "line 2: malformed JSON"},
	{name: "by column", text: `{"source":{"0":1,"1":2},"target":{"0":2,"1":3}}`, fails: "found no network"},
	{name: "lists by column", text: `{"source":[1,2],"target":[2,3]}`, fails: "found no network"},
	{name: "lists by node", text: `{"a":["b","c"],"b":["c"]}`, fails: "found no network"},
	{name: "deep", text: `{"nodes":` + strings.Repeat("[", 1000), fails: "limit"},
}

var dotCases = []readCase{
	{name: "chains and subgraphs",
		text: "// made by hand\nstrict graph G {\nnode [shape=box]\na -- b:p -- {c \"d e\"}\nsubgraph cluster { f }\n}\n", graph: "a~b / b~c / b~d e / f"},
	{name: "labels", text: `graph { n1 [label="A &amp; \"B\""]; n2 [label="\N"]; n1 -- n2 }`, graph: `A & "B"~n2`},
	{name: "a long comment, and a graph's attributes",
		text: "/* made\nby hand */\ndigraph g\n{ graph [rankdir=LR]\na -> b }", graph: "a~b"},
	{name: "default weight", text: "graph { edge [weight=2]; a -- b; b -- c [weight=3] }",
		opt: Options{Weight: "weight"}, graph: "a~b*2 / b~c*3"},
	{name: "strict", text: "strict graph { a -- b [weight=2]; b -- a [weight=5]; a -- b }",
		opt: Options{Weight: "weight"}, graph: "a~b*5"},
	{name: "a subgraph opened again", text: "graph { subgraph s { b; c } a -- subgraph s {} }", graph: "a~b / a~c"},
	{name: "a list of nodes", text: "graph { a -- b, c }", fails: "write a -> {b c}"},
	{name: "malformed", text: "graph {\na -- -- b\n}", fails: "line 2: malformed DOT"},
	{name: "truncated", text: "graph {\na -- b\n", fails: "truncated"},
	{name: "deep", text: "graph {" + strings.Repeat("{", 1000) + strings.Repeat("}", 1001), fails: "limit"},
	{name: "a product of subgraphs",
		text: "graph { {" + repeatRows(4000, " a%d") + "} -- {" + repeatRows(4000, " b%d") + "} }", fails: "limit"},
}

var sifCases = []readCase{
	{name: "tabs", text: "New York\tpp\tOslo\tRome\nBonn\n", opt: Options{Name: "x.SIF.gz"},
		graph: "New York~Oslo / New York~Rome / Bonn"},
	{name: "blanks", text: "1 5 2\n2 5 3\n", opt: Options{Format: "sif"}, graph: numbers},
	{name: "no other end", text: "a pp b\nb pp\n", opt: Options{Format: "sif"}, fails: "line 2"},
}

func TestGEXF(t *testing.T) { runCases(t, gexfCases) }
func TestJSON(t *testing.T) { runCases(t, jsonCases) }
func TestDOT(t *testing.T)  { runCases(t, dotCases) }
func TestSIF(t *testing.T)  { runCases(t, sifCases) }
