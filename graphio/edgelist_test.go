package graphio

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

const (
	people  = "ann~bob / bob~cat"
	numbers = "1~2 / 2~3"
)

func repeatRows(n int, format string) string {
	var s strings.Builder
	for i := range n {
		fmt.Fprintf(&s, format, i)
	}
	return s.String()
}

var separatorCases = []readCase{
	{name: "decimal comma", text: "ann;bob;0,5\nbob;cat;1,5\n", graph: people, says: "separator semicolon"},
	{name: "decimal comma after blanks", text: "ann bob 0,5\nbob cat 1,5\n", graph: people, says: "separator blanks"},
	{name: "decimal comma after tabs", text: "1\t2\t0,5\n2\t3\t1,5\n", graph: numbers, says: "separator tab"},
	{name: "bar", text: "ann|bob\nbob|cat\n", graph: people},
	{name: "commas in tabbed names", text: "Doe, J\tLee, K\nLee, K\tWu, A\n", graph: "Doe, J~Lee, K / Lee, K~Wu, A"},
	{name: "semicolon in one name", text: "a;b,c\nc,d\nd,e\n", graph: "a;b~c / c~d / d~e"},
	{name: "comma in one blank-separated name", text: "a,b c\nc d\nd e\n", graph: "a,b~c / c~d / d~e"},
	{name: "spaces in names", text: "New York,San Jose\nSan Jose,Los Angeles\n",
		graph: "Los Angeles~San Jose / New York~San Jose"},
	{name: "quoted blanks", text: "\"New York\" Oslo\nOslo \"San Jose\"\n", graph: "New York~Oslo / Oslo~San Jose"},
	{name: "tabs and spaces", text: "1 2\n2\t3\n3\t4\n", graph: numbers + " / 3~4"},
	{name: "tab only before the weight", text: "1 2\t5\n2 3\t7\n", graph: numbers},
	{name: "aligned with tabs", text: "ann\t\tbob\nbob\tcat\n", graph: people},
	{name: "tabbed with an empty end", text: "ann\tbob\nbob\tcat\ndan\t\n", graph: people + " / dan", says: "line 3"},
	{name: "comma and tab", text: "ann,\tbob\nbob,\tcat\n", graph: people},
	{name: "padding", text: " ann , bob\u00a0\nbob ,  \"cat\" \n", graph: people},
	{name: "CR", text: "source,target\rann,bob\rbob,cat\r", graph: people},
	{name: "mixed line ends", text: "1 2\r\n2 3\r3 4\n\x1a", graph: numbers + " / 3~4"},
	{name: "sep line", text: "sep=;\na,b;c\nc;d,e\n", graph: "a,b~c / c~d,e"},
	{name: "NetworkX attributes", text: "ann bob {'weight': 3, 'k': 'x'} \nbob cat {'weight': 1, 'k': 'y'}\n",
		graph: people, says: "dropped weights"},
	{name: "NetworkX attributes after commas", text: "ann,bob,{'a': 3, 'k': 'x'}\nbob,cat,{}\n", graph: people},
	{name: "arrows", text: "ann -> bob\nbob -> cat\n", graph: people},
	{name: "Markdown", text: "```\n| from | to |\n|---|---|\n| ann | bob |\n| bob | cat |\n```\n", graph: people},
	{name: "another header in a name", text: "source,target\na,\"source;target\"\n", graph: "a~source;target"},
	{name: "chosen", text: "ann:bob\nbob:cat\n", opt: Options{Separator: ":"}, graph: people},
	{name: "unknown", text: "ann:bob\nbob:cat\n", fails: "--separator"},
	{name: "whole rows in quotes", text: "\"ann,bob\"\n\"bob,cat\"\n", fails: "one column"},
	{name: "tuples", text: "(1, 2)\n(2, 3)\n", fails: "punctuation"},
	{name: "statements", text: "1 2;\n2 3;\n", fails: "punctuation"},
}

var headerCases = []readCase{
	{name: "padded capitals", text: " SOURCE , Target \nann,bob\nbob,cat\n", graph: people},
	{name: "affixes", text: "when,to_user,from_user\nx,bob,ann\ny,cat,bob\n", graph: people},
	{name: "numbered", text: "Node 1,Node 2\nann,bob\nbob,cat\n", graph: people},
	{name: "hash", text: "#node1\tnode2\nann\tbob\nbob\tcat\n", graph: people},
	{name: "comment", text: "# id source target\n7 1 2\n5 2 3\n", graph: numbers},
	{name: "dates are no ends", text: "a,b,from_date,to_date\n1,2,2001,2002\n2,3,2003,2004\n", graph: numbers,
		says: "columns a and b, time in column from_date, unused (to_date)"},
	{name: "own words above weights", text: "who,whom,n\nann,bob,2\nbob,cat,1\n", graph: people, says: "header"},
	{name: "a word in the weights", text: "ann,bob,about 2\nbob,cat,1\n", graph: people, says: "no header"},
	{name: "usual names as nodes", text: "u,v\nv,w\n", graph: "u~v / v~w", says: "--header yes"},
	{name: "numbered names as nodes", text: "node1,node2\nnode3,node4\n", graph: "node1~node2 / node3~node4",
		says: "--header yes"},
	{name: "usual names further down", text: "up,down\nfrom,to\n", graph: "down~up / from~to", says: "no header"},
	{name: "in doubt", text: "Mentor,Pupil\nann,bob\nbob,cat\n", graph: "Mentor~Pupil / " + people,
		says: "--header yes"},
	{name: "counts", text: "9 4\n1 2\n2 3\n1 3\n3 5\n", graph: "1~2 / 1~3 / 2~3 / 3~5 / 4~9", says: "count the nodes"},
	{name: "yes", text: "Mentor,Pupil\nann,bob\nbob,cat\n", opt: Options{Header: "yes"}, graph: people},
	{name: "no", text: "source,target\ntarget,x\n", opt: Options{Header: "no"}, graph: "source~target / target~x"},
	{name: "title", text: "Friends, by year\nMade: today\n\nfrom,to\nann,bob\nbob,cat\n", graph: people,
		says: "skipped 2 rows"},
	{name: "title with the usual words", text: "Links from source to target\nsource,target\nann,bob\nbob,cat\n",
		graph: people, says: "skipped 1 row"},
	{name: "title without header", text: "Friends,\n,\nann,bob\nbob,cat\n", graph: people, says: "Friends"},
	{name: "title above numbers", text: "My small network\n1 2\n2 3\n", graph: numbers, says: "My small network"},
	{name: "title above own words", text: "Friendships 2026\n\nwho whom\n1 2\n2 3\n", graph: numbers,
		says: "Friendships"},
	{name: "details above numbers", text: "Exported,today\nBy,me\n\n1,2\n2,3\n", graph: numbers,
		says: "skipped 2 rows"},
	{name: "isolated node first", text: "dan,\nann,bob\nbob,cat\n", graph: people + " / dan", says: "empty end"},
	{name: "blank line after a link", text: "ann,bob\n\nbob,cat\n", graph: people},
	{name: "blank line after a link with a weight", text: "ann,bob,0.5\n\nbob,cat\ncat,dan\n",
		graph: people + " / cat~dan"},
	{name: "blank line after a name with a space", text: "New York Oslo\n\nOslo Rome\nRome Bonn\n", says: "New York",
		graph: "Bonn~Rome / Oslo~Rome"},
	{name: "units", text: "source,target,km\n-,-,km\n1,2,5\n2,3,5\n", graph: numbers, says: "skipped 1 row"},
	{name: "files joined", text: "\ufeffsource,target\nann,bob\n\ufeffsource,target\nbob,cat\n", graph: people,
		says: "line 3"},
	{name: "two rows", text: "People,,Counts\nWho,Whom,Calls\nann,bob,1\nbob,cat,2\n", graph: people,
		says: "skipped 1 row"},
	{name: "title in the second column", text: ",Links\n1,2\n2,3\n", graph: numbers, says: "skipped 1 row"},
	{name: "below links", text: "ann,bob\nsource,target\nbob,cat\n", fails: "line 1 above it"},
	{name: "source and target as nodes", text: "source a\na target\nsource target\n",
		graph: "a~source / a~target / source~target"},
	{name: "blank line below own words", text: "id,who,whom\n\n1,1,2\n2,2,3\n", graph: numbers},
	{name: "prose in a comment", text: "# Format: source target\n1 2 7\n2 3 8\n", graph: numbers},
	{name: "names with spaces, unquoted", text: "source id target id weight\n1 2 7\n2 3 8\n", fails: "more words"},
	{name: "yes, for a count", text: "3\n1 2\n2 3\n", opt: Options{Header: "yes"}, graph: numbers,
		says: "skipped 1 row"},
	{name: "yes, for counts", text: "3 3 2\n1 2\n2 3\n", opt: Options{Header: "yes"}, graph: numbers, says: "header"},
	{name: "only", text: "source,target\n", fails: "no links"},
}

var columnCases = []readCase{
	{name: "pandas default names", text: ",0,1\n0,1,2\n1,2,3\n2,3,2\n", graph: numbers},
	{name: "pandas default names, no index", text: "0,1\nann,bob\nbob,cat\n", graph: people},
	{name: "pandas index twice", text: ",Unnamed: 0,a,b\n0,0,ann,bob\n1,1,bob,cat\n", graph: people},
	{name: "pandas shuffled index", text: ",who,whom\n5,ann,bob\n2,bob,cat\n", graph: people},
	{name: "pandas without header", text: "0,ann,bob\n1,bob,cat\n", graph: people, says: "columns 2 and 3, unused (1)"},
	{name: "index or node", text: repeatRows(12, "%[1]d,5,1%[1]d\n"), fails: "--columns"},
	{name: "write.csv", text: "\"\",\"a\",\"b\"\n\"1\",1,2\n\"2\",2,3\n", graph: numbers},
	{name: "write.table", text: "\"from\" \"to\"\n\"7\" 1 2\n\"3\" 2 3\n", graph: numbers},
	{name: "write.table, own words", text: "\"a\" \"b\"\n\"1\" \"ann\" \"bob\"\n\"2\" \"bob\" \"cat\"\n",
		graph: people},
	{name: "write.table unquoted", text: "from\tto\n1\tann\tbob\n2\tbob\tcat\n", graph: people},
	{name: "write.table in doubt", text: "from to\n1 5 6\n2 6 7\n", fails: "--columns 2,3"},
	{name: "weight without a name", text: "from,to\nann,bob,1\nbob,cat,2\n", graph: people, says: "weights"},
	{name: "Gephi", text: "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,1.0\n2,3,Directed,1,,2.0\n",
		graph: numbers, says: "direction (--directed), weights (--weight Weight)"},
	{name: "Gephi's node table", text: "Id,Label\n1,ann\n2,bob\n", fails: "--columns"},
	{name: "an end is missing", text: "Target,Weight\nbob,2\ncat,1\n", fails: "--columns"},
	{name: "only one end is named", text: "Target,Kind\nbob,x\ncat,y\n", graph: "Kind~Target / bob~x / cat~y",
		says: "--header yes"},
	{name: "empty columns around", text: ",ann,bob,,\n,bob,cat,,\n", graph: people},
	{name: "kind in the middle", text: "ann\tpp\tbob\nbob\tpp\tcat\n", graph: people, says: "columns 1 and 3"},
	{name: "dates first", text: "2020-01-01,ann,bob\n2020-01-02,bob,cat\n", graph: people,
		says: "columns 2 and 3, time in column 1"},
	{name: "numbers first", text: "Calls,Whom,Who\n4,bob,ann\n2,dan,cat\n", graph: "ann~bob / cat~dan",
		says: "weight in column Calls"},
	{name: "an index and one end", text: ",target\n0,bob\n1,cat\n", fails: "--columns"},
	{name: "triples", text: "ann likes bob\nbob knows cat\n", fails: "--columns 1,3"},
	{name: "ratings", text: "userId,movieId,rating\n1,1,4\n1,2,5\n", graph: "1~1 / 1~2 / two sides"},
	{name: "a list of nodes", text: "1,ann\n2,bob\n3,cat\n4,dan\n", graph: "1~ann / 2~bob / 3~cat / 4~dan",
		says: "no two links share"},
	{name: "by name", text: "x,Mentor,Pupil\nq,ann,bob\nr,bob,cat\n",
		opt: Options{Columns: []string{"mentor", "Pupil"}}, graph: people},
	{name: "by position", text: "ann pp bob\nbob pp cat x\n", opt: Options{Columns: []string{"1", "3"}}, graph: people},
	{name: "unknown name", text: "a,b\n1,2\n", opt: Options{Columns: []string{"a", "c"}}, fails: `"c"`},
	{name: "position out of range", text: "1,2\n", opt: Options{Columns: []string{"1", "3"}}, fails: `no column "3"`},
	{name: "KONECT bipartite", text: "% bip unweighted\n1 1\n1 2\n", graph: "1~1 / 1~2 / two sides"},
	{name: "SNAP cut short", text: "# Nodes: 4 Edges: 3\n1\t2\n2\t3\n", graph: numbers, says: "truncated"},
}

var rowCases = []readCase{
	{name: "comments", text: "% a\n1 2 # first\n#\n####\n  # b\n2 3\n#3 4\n#note to self\n", graph: numbers,
		says: "skipped 2 rows"},
	{name: "hashtag first", text: "#go,ann\nann,#c\n", graph: "#c~ann / #go~ann"},
	{name: "comment without a blank first", text: "#my list of links\nann bob\nbob cat\n", graph: people,
		says: "#my list"},
	{name: "quotes", text: "\"a \"\"b\"\"\",5\" disk\n5\" disk,\"Al\" Y\n", graph: `"Al" Y~5" disk / 5" disk~a "b"`},
	{name: "line break in a remark", text: "from,to,note\nann,bob,\"x\ny,z\"\nbob,cat,\n", graph: people},
	{name: "line break in a name", text: "from,to\n\"a\n# b\",c\n", graph: "a\n# b~c", says: "several lines"},
	{name: "quote closed by another", text: "from,to\n\"ann,bob\n\"bob\",cat\n", fails: "line 2: a quote opens"},
	{name: "open quote first", text: "\"ann,bob\nbob,cat\n", fails: "line 1: a quote opens"},
	{name: "open quote in the first row", text: "ann,\"bob\nbob,\"cat\"\ncat,dan\ndan,eve\n",
		fails: "line 1: a quote opens"},
	{name: "open quote among spaces", text: "New York,\"Oslo\nSan Jose,Rome\n", fails: "line 1: a quote opens"},
	{name: "separator in a name", text: "from,to\nann,bob\nDoe, J,bob\n", fails: "line 3"},
	{name: "separator in a name, with weights", text: "ann,bob,1\nDoe, J,bob,1\nbob,cat,2\n", fails: "line 2"},
	{name: "space in a name", text: "Oslo Rome\nNew York Oslo\n", fails: "line 2"},
	{name: "adjacency list", text: "1 2 3 4\n2 3\n3 4\n4\n", fails: "adjacency lists"},
	{name: "short adjacency list", text: "1 2 3\n2 3\n", fails: "adjacency lists"},
	{name: "adjacency list with colons", text: "1: 2 3\n2: 3 4\n", fails: "adjacency list"},
	{name: "slashes", text: "// links\n1 2\n// more\n2 3\n", graph: numbers},
	{name: "optional weights", text: "1 2\n2 3 0.5\n", graph: numbers, says: "weights"},
	{name: "weight left out", text: "from,to,weight\nann,bob\nbob,cat,2\n", graph: people},
	{name: "cut in a name", text: "from,to,weight\nann,bob,1\nbob,ca", fails: "truncated"},
	{name: "cut after one end", text: "1 2\n2 3\n3", fails: "line 3"},
	{name: "total", text: "from,to,n\nann,bob,1\nbob,cat,2\nTotal,,3\n", graph: people, says: "Total"},
	{name: "Total as a name", text: "Total,Shell\nShell,BP\n", graph: "BP~Shell / Shell~Total"},
	{name: "missing among numbers", text: "1,2\n2,3\n4,NA\n5,NA\n", graph: numbers + " / 4 / 5", says: "empty cell"},
	{name: "missing among quoted names", text: "\"from\",\"to\"\n\"NA\",\"ZA\"\n\"BW\",NA\n", graph: "NA~ZA / BW",
		says: "empty cell"},
	{name: "NA among names", text: "from,to\nNA,ZA\n", graph: "NA~ZA", says: "as a name"},
	{name: "zero weight", text: "1,2,0\n2,3,0.5\n", graph: "2~3 / 1", says: "weight or label of 0"},
	{name: "floats beside integers", text: "from,to\n1,2.0\n2,3.0\n4,\n", graph: numbers + " / 4", says: "spellings"},
	{name: "R's exponents", text: "1 1e+05\n100000 2\n", graph: "100000~2 / 1~100000", says: "spellings"},
	{name: "full-width digits", text: "1,2\n２,3\n2,1\n", graph: numbers, says: "spellings"},
	{name: "case", text: "ann,bob\nBob.,ann\n", graph: "Bob.~ann / ann~bob", says: "spell them alike"},
	{name: "versions", text: "1.0,1.1\n1.1,1\n", graph: "1.0~1.1 / 1~1.1"},
	{name: "accents both ways", text: "ann,Zoe\u0308\nZoë,Jose\u0301\n", graph: "Jose\u0301~Zoë / Zoë~ann",
		says: "spellings"},
	{name: "apostrophes", text: "'=1,'tis\n'tis,''=1\n", graph: "'=1~'tis / 'tis~=1"},
	{name: "line break in TSV", text: "from\tto\tnote\nann\tbob\t\"x\ny\"\nbob\tcat\t\n", graph: people},
	{name: "quotes that wrap nothing in TSV", text: "a\t\"b\nc\t\"b\n", graph: `"b~a / "b~c`},
	{name: "apostrophes in TSV", text: "'=1\tx\nx\ty\n", graph: "'=1~x / x~y"},
	{name: "Spark's quotes", text: `"a \"b\"",c` + "\n" + `c,"d\",e\""` + "\n" + `c,"f\"` + "\n",
		graph: `a "b"~c / c~d",e" / c~f\`},
	{name: "Hive", text: "a b\x01c,d\nc,d\x01\\N\n", graph: "a b~c,d", says: "separator ctrl-a"},
	{name: "lists as pandas prints them", text: "user,items\nu,\"['a', 'b']\"\n", fails: "looks like a list"},
	{name: "an even adjacency list", text: "ann bob cat\nbob cat dan\ncat dan ann\n", fails: "more than two columns"},
	{name: "names beside weights", text: "# ann\nbob 1.5\ncat 2.5\n", fails: "no two columns"},
	{name: "pandas' names above numbers", text: "0,1\n5,6\n6,7\n7,8\n", fails: "--header yes"},
	{name: "only loops", text: "1 1\n", fails: "self-loops"},
	{name: "only comments", text: "# nothing\n\n", fails: "no links"},
}

var matrixCases = []readCase{
	{name: "bare", text: "0,1,0\n1,0,1\n0,1,0\n", fails: "adjacency matrix"},
	{name: "NumPy", text: "0.0e+00 2.5e+00 0.0e+00\n1.0e+00 0.0e+00 1.0e+00\n3.0e+00 1.0e+00 0.0e+00\n",
		fails: "adjacency matrix"},
	{name: "labelled", text: ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", fails: "adjacency matrix"},
	{name: "labelled 2 by 2", text: ",a,b\na,0,1\nb,1,0\n", fails: "adjacency matrix"},
	{name: "numbered", text: ",0,1,2\n0,0,5,0\n1,5,0,7\n2,0,7,0\n", fails: "adjacency matrix"},
	{name: "crosses", text: "name;a;b;c\na;;x;\nb;x;;x\nc;;x;\n", fails: "adjacency matrix"},
	{name: "labels above", text: "a,b,c\n0,4,0\n4,0,2\n0,2,0\n", fails: "adjacency matrix"},
	{name: "numbers above", text: "0,1,2\n0,1,0\n1,0,1\n0,1,0\n", fails: "adjacency matrix"},
	{name: "labels beside", text: "a 0 1 0\nb 1 0 1\nc 0 1 0\n", fails: "adjacency matrix"},
	{name: "R", text: "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 1 0 1\n\"c\" 0 1 0\n", fails: "adjacency matrix"},
	{name: "incidence", text: ",e1,e2,e3,e4\nann,1,0,0,1\nbob,0,1,1,0\ncat,1,1,0,0\n", fails: "adjacency matrix"},
	{name: "large", text: strings.Repeat(strings.Repeat("0.3,", 299)+"2\n", 300), fails: "adjacency matrix"},
	{name: "three weighted links", text: "1 2 1\n2 3 1\n3 4 1\n", graph: numbers + " / 3~4"},
	{name: "a star round 0", text: "0 1 1\n0 2 1\n0 3 1\n", graph: "0~1 / 0~2 / 0~3"},
	{name: "names with unit weights", text: "ann,bob,1\nbob,cat,1\ncat,dan,1\n", graph: people + " / cat~dan"},
	{name: "links with flags", text: "who,whom,trust,seen\nann,bob,1,0\nbob,cat,0,1\n",
		fails: "column seen is a yes or a no"},
}

func TestSeparators(t *testing.T) { runCases(t, separatorCases) }
func TestHeaders(t *testing.T)    { runCases(t, headerCases) }
func TestColumns(t *testing.T)    { runCases(t, columnCases) }
func TestRows(t *testing.T)       { runCases(t, rowCases) }
func TestMatrices(t *testing.T)   { runCases(t, matrixCases) }

func TestFaultsPastTheSample(t *testing.T) {
	const rows = 30000 // several buffers
	long := func(row string) string { return strings.Repeat(row, rows) }
	at := fmt.Sprintf("line %d:", rows+1)
	runCases(t, []readCase{
		{name: "other separator", text: long("1,2\n") + "2;3\n", fails: at},
		{name: "extra column", text: long("1 2\r\n") + "2 3 4\r\n", fails: at},
		{name: "missing column", text: long("1 2 7\n") + "2 3", fails: "truncated"},
		{name: "encoding", text: long("é,è\r") + "Zo\xeb,a\r", fails: at + " the text is not valid"},
		{name: "encoding in an unused column", text: long("1,2,x\n") + "2,3,\xeb\n", fails: at},
		{name: "NUL", text: long("1,2\n") + "\x00\x00", fails: at},
		{name: "open quote", text: long("1,2,x\n") + "2,3,\"x\n3,4,x\n", fails: at},
		{name: "name", text: long("1,2\n") + "2,ann\n", graph: "1~2 / 2~ann", says: at},
		{name: "leading zero", text: long("1,2\n") + "02,1\n", graph: "02~1 / 1~2"},
		{name: "space for a tab", text: long("1\t2\n") + "2 3\n", graph: numbers},
		{name: "header again", text: "a,b\n" + long("1,2\n") + "a,b\n2,3\n", graph: numbers, says: "skipped 1 row"},
		{name: "a huge first row", text: "from,to,x\n1,2," + strings.Repeat("x", 5<<20) + "\n2,3,\n", graph: numbers},
		{name: "a huge first record",
			text: `{"from":1,"to":2,"x":["` + strings.Repeat("x", 5<<20) + `"]}{"from":2,"to":3}`, graph: numbers},
		{name: "long comments first", text: long("# note\n") + "1,2\n2,3\n", graph: numbers},
	})
}

func TestReadPairs(t *testing.T) {
	pairs, report, err := ReadPairs(strings.NewReader("# note\ntarget;source\nb;a\n\n'=1;007\nb;a\nc;c\n"),
		Options{Name: "p.csv"})
	want := []NamedPair{{"a", "b", 3}, {"007", "=1", 5}, {"a", "b", 6}, {"c", "c", 7}}
	if err != nil || !reflect.DeepEqual(pairs, want) {
		t.Errorf("got %v, %v; want %v", pairs, err, want)
	}
	if got := report.String(); !strings.HasPrefix(got, "p.csv: 4 pairs; ") {
		t.Errorf("report is %q", got)
	}
	for text, want := range map[string]string{
		"a,b\nc,\n":       "line 2",
		"source,target\n": "no pairs",
		"":                "no pairs",
		"*Vertices 2\n":   "Pajek",
	} {
		if pairs, _, err := ReadPairs(strings.NewReader(text), Options{}); pairs != nil || err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", text, pairs, err, want)
		}
	}
}
