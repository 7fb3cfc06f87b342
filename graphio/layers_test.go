package graphio

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
)

func atLeast(x float64) *float64 { return &x }

func TestWeights(t *testing.T) {
	const labelled = "a,b,weight,label\n1,2,5,1\n2,3,5,0\n"
	long := strings.Repeat("1,2,3\n", 30000)
	runCases(t, []readCase{
		{name: "zero far down", text: "a,b,weight\n" + long + "2,3,0\n", graph: "1~2 / 3", says: "1 non-link"},
		{name: "negative far down", text: long + "2,3,-1\n", fails: "line 30001: column 3 has negative values"},
		{name: "0 and 1 far down", text: strings.Repeat("1 2 1\n", 30000) + "2 3 0\n", fails: "--minweight 1"},
		{name: "the least positive is suggested", text: "a,b,score\n1,2,0.25\n2,3,-1\n", fails: "--minweight 0.25"},
		{name: "label beside a weight", text: labelled, fails: "--linkif label if it does, or --linkif none"},
		{name: "label beside a chosen weight", text: labelled, opt: Options{Weight: "weight"}, fails: "--linkif label"},
		{name: "label obeyed", text: labelled, opt: Options{Weight: "weight", LinkIf: "label"}, graph: "1~2*5 / 3",
			says: "label in column label"},
		{name: "label set aside", text: labelled, opt: Options{Weight: "weight", LinkIf: "none"},
			graph: "1~2*5 / 2~3*5"},
		{name: "label of a third value", text: labelled + "3,4,5,2\n", opt: Options{LinkIf: "label"},
			fails: "line 4: the label"},
		{name: "scores as score writes them", text: "source,target,linked,score\n1,2,true,0.9\n2,3,false,0.1\n",
			graph: "1~2 / 3", says: "1 non-link"},
		{name: "a no far down", text: "from,to,ts,bought\n" + strings.Repeat("1,2,5,yes\n", 5000) + "2,3,6,no\n",
			fails: "line 5002: column bought"},
		{name: "answers after gaps", fails: "line 202: column seen is a yes or a no",
			text: "from,to,n,seen\n" + strings.Repeat("1,2,5,\n", 200) + "2,3,6,no\n3,4,6,yes\n"},
		{name: "never a yes", text: "from,to,n,fraud\n1,2,5,0\n2,3,6,0\n", graph: numbers},
		{name: "a count that starts with 0 and 1",
			text: "from,to,n,hops\n" + strings.Repeat("1,2,5,0\n1,2,5,1\n", 100) + "2,3,6,2\n", graph: numbers},
		{name: "called weight", text: "from,to,ts,weight\n1,2,5,2\n2,3,6,0\n", graph: "1~2 / 3", says: "1 non-link"},
		{name: "a count beside a time", text: "from,to,ts,likes_count\n1,2,5,2\n2,3,6,0\n", fails: "use --weight none"},
		{name: "signs", text: "1 2 +\n2 3 -\n", opt: Options{MinWeight: atLeast(1)}, graph: "1~2 / 3"},
		{name: "a count of 0 on a declared edge",
			text:  `{"edges":[{"source":1,"target":2,"count":0},{"source":2,"target":3,"count":2}]}`,
			fails: "count has zeros"},
		{name: "truth", text: "source,target,linked\n1,2,true\n2,3,False\n", graph: "1~2 / 3", says: "1 non-link"},
		{name: "unknown name", text: "source,target,hidden\n1,2,1\n2,3,0\n", fails: "column hidden has zeros"},
		{name: "a distance is no weight", text: "source,target,distance\n1,2,0\n2,3,4\n", graph: numbers},
		{name: "a time is no weight", text: "1 2 0\n2 3 70\n3 4 2000\n", graph: numbers + " / 3~4",
			says: "time in column 3; dropped times (--time 3)"},
		{name: "NetworkX", text: "1 2 {'weight': 2}\n2 3 {'weight': 0.0}\n3 4 {}\n", opt: Options{Weight: "weight"},
			graph: "1~2*2 / 3~4*1", says: "1 non-link"},
		{name: "none", text: "a,b,weight\n1,2,0\n2,3,-1\n", opt: Options{Weight: "none"}, graph: numbers},
		{name: "least", text: "a,b,weight\n1,2,0\n2,3,-1\n3,4,\n", opt: Options{MinWeight: atLeast(0)},
			graph: "1~2 / 3 / 4"},
		{name: "least without weights", text: "1,2\n", opt: Options{MinWeight: atLeast(1)}, fails: "no weights"},
		{name: "least of too much", text: "1,2,3\n", opt: Options{MinWeight: atLeast(4)},
			fails: "no links of weight 4"},
		{name: "repeats add up", text: "a;b;n;m\n1;2;0,5;7\n2;1;2;7\n", opt: Options{Weight: "N"}, graph: "1~2*2.5",
			says: "using weights"},
		{name: "thousands", text: "a,b,n\n1,2,\"1,234\"\n", opt: Options{Weight: "n"}, fails: "thousands or decimals"},
		{name: "gap", text: "a,b,n\n1,2,1\n2,3,\n", opt: Options{Weight: "n"}, fails: "line 3: the row has no weight"},
		{name: "word", text: "a,b,n\n1,2,1\n2,3,few\n", opt: Options{Weight: "n"}, fails: `line 3: the weight "few"`},
		{name: "kept but not positive", text: "a,b,n\n1,2,-1\n", opt: Options{Weight: "n", MinWeight: atLeast(-5)},
			fails: "above 0"},
		{name: "no such column", text: "a,b,n\n1,2,1\n", opt: Options{Weight: "m"}, fails: `no column "m"`},
		{name: "an end", text: "a,b,n\n1,2,1\n", opt: Options{Columns: []string{"a", "b"}, Weight: "b"},
			fails: "another role"},
		{name: "GML", text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 3 ] ]",
			opt: Options{Weight: "value"}, graph: "1~2*3"},
		{name: "no such attribute", text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]",
			opt: Options{Weight: "w"}, fails: "no weights"},
		{name: "GraphML's default",
			text: graphML(`<key id="w" for="edge" attr.name="weight"><default>4</default></key><graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph>`), opt: Options{Weight: "weight"}, graph: "a~b*4"},
		{name: "Pajek", text: "*Vertices 3\n*Edges\n1 2 2.5\n2 3 0\n", opt: Options{Weight: "weight"},
			graph: "1~2*2.5 / 3", says: "1 non-link"},
		{name: "declared negative", text: "*Vertices 2\n*Edges\n1 2 -1\n", graph: "1~2",
			says: "negative weights, which are kept"},
		{name: "declared negative, used", text: "*Vertices 2\n*Edges\n1 2 -1\n", opt: Options{Weight: "weight"},
			fails: "--minweight 1"},
	})
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"1,234.5": "1234.5 1234.5", "1.234,5": "1234.5 1234.5", "1\u00a0234,5": "1234.5 1234.5",
		"1,234,567": "1.234567e+06 1.234567e+06", "1,234": "1234 1.234", "1.234": "1.234 1234",
		"0,125": "0.125 0.125", "0.125": "0.125 0.125", "−3": "-3 -3", "12 %": "0.12 0.12", "１２": "12 12",
		"1,2,3": "no no", "10.0.0.1": "no no", "1 2": "no no",
	} {
		var got []string
		for _, decimalComma := range []bool{false, true} {
			if x, ok := cell.ParseAmount(text, decimalComma); ok {
				got = append(got, fmt.Sprint(x))
			} else {
				got = append(got, "no")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestDirection(t *testing.T) {
	directed := Options{Directed: true}
	runCases(t, []readCase{
		{name: "columns by name", text: "target,source\n1,2\n3,2\n3,4\n", opt: directed, graph: "2>1 / 2>3 / 4>3"},
		{name: "unused", text: "follower,followee\n1,2\n2,1\n", graph: "1~2", says: "direction (--directed)"},
		{name: "Gephi", text: "Source,Target,Type\n2,1,Directed\n2,3,Undirected\n", opt: directed,
			graph: "2>1 / 2>3 / 3>2", says: "both ways"},
		{name: "Pajek", text: "*Vertices 3\n*Arcs\n2 1\n*Edges\n2 3\n", opt: directed, graph: "2>1 / 2>3 / 3>2",
			says: "both ways"},
		{name: "general matrix", text: banner + "coordinate pattern general\n2 2 1\n2 1\n", opt: directed,
			graph: "2>1"},
		{name: "symmetric matrix", text: banner + "coordinate pattern symmetric\n2 2 1\n2 1\n", opt: directed,
			graph: "1>2 / 2>1", says: "both ways"},
		{name: "DOT", text: "digraph { b -> a; a -> c [dir=both] }", opt: directed, graph: "a>c / b>a / c>a",
			says: "both ways"},
		{name: "GML's default", text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]", opt: directed,
			graph: "1>2 / 2>1", says: "both ways"},
		{name: "GEXF's default", text: strings.Replace(gexf(`<edge source="0" target="1"/>`), "defaultedgetype", "x",
			1), opt: directed, graph: "ann>bob / bob>ann", says: "both ways"},
		{name: "spellings", text: "2.0,1\n2,3\n", opt: directed, graph: "2>1 / 2>3", says: "spellings"},
		{name: "with two sides", text: "user,item\n1,1\n", opt: directed, graph: "1~1 / two sides",
			says: "adds nothing"},
	})
}

func TestSides(t *testing.T) {
	one, two := Options{Sides: "one"}, Options{Sides: "two"}
	marked := func(a, b string) string {
		return `graph [ node [ id 1 label "x" bipartite ` + a + ` ] node [ id 2 label "y" bipartite ` + b + ` ] edge [ source 1 target 2 ] ]`
	}
	runCases(t, []readCase{
		{name: "two kinds", text: "customer_id,product_id\n1,1\n2,1\n,3\n", graph: "1~1 / 2~1 / 3 / two sides",
			says: "two sides of 2 and 2"},
		{name: "above names", text: "Drug,Target\naspirin,COX\n", graph: "aspirin~COX / two sides"},
		{name: "names like kinds", text: "user_1,item_1\nuser_2,item_1\n", graph: "item_1~user_1 / item_1~user_2"},
		{name: "one", text: "user,item\n1,2\n2,3\n", opt: one, graph: numbers},
		{name: "swapped", text: "user,item\n1,2\n1,3\n1,4\n", opt: Options{Columns: []string{"item", "user"}},
			graph: "2~1 / 3~1 / 4~1 / two sides"},
		{name: "asked for", text: "1 1\n1 2\n", opt: two, graph: "1~1 / 1~2 / two sides"},
		{name: "unknown words", text: "widget,gadget\n1,2\n2,3\n", fails: "--sides two"},
		{name: "unknown words, nothing in common", text: "widget,gadget\n1,3\n2,3\n", graph: "1~3 / 2~3"},
		{name: "things and their classes", text: "student,class\n1,1\n2,1\n", fails: "--sides two"},
		{name: "one word twice", text: "product,related_product\n1,2\n2,3\n", graph: numbers},
		{name: "KONECT as one", text: "% bip unweighted\n% 2 1 3\n1 1\n1 2\n", opt: one, graph: "L1~R1 / L1~R2 / R3",
			says: "L1"},
		{name: "NetworkX", text: marked("1", "0"), graph: "y~x / two sides"},
		{name: "NetworkX, not crossing", text: marked("1", "1"), graph: "x~y"},
		{name: "sources and targets", text: "digraph { b -> a; c -> a }", opt: two, graph: "b~a / c~a / two sides"},
		{name: "both source and target", text: "digraph { b -> a -> c }", opt: two,
			fails: "both a source and a target"},
		{name: "Pajek, one name twice", text: "*Vertices 2 1\n1 x\n2 x\n*Edges\n2 1\n", graph: "x~x / two sides"},
		{name: "Pajek, within a mode", text: "*Vertices 3 2\n*Edges\n1 2\n", fails: "--sides one"},
	})
	grid := func(users, items int) (text string) {
		for i := range users * items {
			text += fmt.Sprintf("%d %d\n", i%users, 100+i/users)
		}
		return text
	}
	for text, want := range map[string]bool{grid(10, 10): true, grid(9, 30): false,
		strings.ReplaceAll(grid(200, 10), "\n", ".0\n"): false,
		grid(100, 100) + "100 5\n":                      false, repeatRows(30, "a%[1]d b%[1]d\n"): false} {
		if g, _, err := Read(strings.NewReader(text), Options{}); err != nil || g.TwoSided() != want {
			t.Errorf("%.20q…: two sides should be %v; error %v", text, want, err)
		}
	}
}

func TestTimes(t *testing.T) {
	timed := Options{Time: "when"}
	var cases []readCase
	for text, seconds := range map[string]string{
		"12.5": "12.5", "2024-01-31": "1706659200", "20240131": "1706659200", "2024/1/31": "1706659200",
		"31 Jan 2024": "1706659200", "31-JAN-24": "1706659200",
		"2024-01-31 09:30": "1706693400", "2024-01-31T09:30:00Z": "1706693400",
		"2024-01-31T10:30:00.5+01:00": "1706693400.5", "2024-01-31 10:30:00+01": "1706693400",
		"2024-01-31 09:30:00 UTC": "1706693400", "31.01.2024 09:30": "1706693400", "1/31/24 9:30 am": "1706693400",
		`"Jan 31, 2024 9:30 AM"`: "1706693400", "02/02/2024": "1706832000",
		`"Wed, 31 Jan 2024 01:30:00 -0800 (PST)"`: "1706693400", "Wed Jan 31 09:30:00 +0000 2024": "1706693400",
		"31/Jan/2024:10:30:00 +0100": "1706693400",
	} {
		cases = append(cases,
			readCase{name: text, text: "a,b,when\n1,2," + text + "\n", opt: timed, graph: "1~2@" + seconds})
	}
	const either = "a,b,when\n1,2,02/01/1970\n"
	runCases(t, append(cases, []readCase{
		{name: "any order, with repeats", text: "a,b,when\n1,2,9\n2,3,1\n2,1,4\n", opt: timed, graph: "1~2@4@9 / 2~3@1",
			says: "using times"},
		{name: "a spreadsheet's days", text: "a,b,Date\n1,2,45322.3958333333\n", opt: Options{Time: "date"},
			graph: "1~2@1706693400"},
		{name: "either way round", text: either, opt: timed,
			fails: "line 2: in \"02/01/1970\" and the other dates, the day and month could be either way round"},
		{name: "settled later", text: either + "2,3,13/01/1970\n", opt: timed, graph: "1~2@86400 / 2~3@1036800"},
		{name: "settled by the option", text: either, opt: Options{Time: "when", DateOrder: "mdy"},
			graph: "1~2@2678400"},
		{name: "both orders", text: either + "2,3,13/01/1970\n3,4,01/13/1970\n", opt: timed, fails: "line 4"},
		{name: "no such day", text: "a,b,when\n1,2,2023-02-30\n", opt: timed, fails: "line 2: cannot read the time"},
		{name: "a zone's abbreviation", text: "a,b,when\n1,2,2023-02-03 10:00 CST\n", opt: timed,
			fails: "cannot read the time"},
		{name: "mixed", text: "a,b,when\n1,2,5\n2,3,2024-01-31\n", opt: timed, fails: "mixes numbers and dates"},
		{name: "gap", text: "a,b,when\n1,2,5\n2,3,\n", opt: timed,
			fails: "line 3: the link from \"2\" to \"3\" has no time"},
		{name: "a zone's name is the cause", text: "a,b,when\n1,2,2023-02-03 10:00 CST\n", opt: timed,
			fails: "names its zone, CST"},
		{name: "year first or last", text: "a,b,when\n1,2,23/12/31\n", opt: timed, fails: "or --dateorder ymd"},
		{name: "year first", text: "a,b,when\n1,2,70/01/02\n", opt: timed, graph: "1~2@86400"},
		{name: "either century", text: "a,b,when\n1,2,12/31/69\n", opt: timed,
			fails: "either century; use --dateorder mdy"},
		{name: "the last century", text: "a,b,when\n1,2,12/31/69\n", opt: Options{Time: "when", DateOrder: "mdy"},
			graph: "1~2@-86400"},
		{name: "an update is no date", text: "a,b,update\n1,2,25000\n", opt: Options{Time: "update"},
			graph: "1~2@25000"},
		{name: "compact dates and a 0", text: "a,b,when\n1,2,20240301.0\n2,3,20240302.0\n3,4,0\n", opt: timed,
			fails: "line 4"},
		{name: "GEXF's zone and earliest spell", opt: Options{Time: "start"}, graph: "ann~bob@3600",
			text: strings.Replace(gexf(
				`<edge source="0" target="1"><spells><spell start="1971-01-01"/><spell start="1970-01-01T03:00:00"/></spells></edge>`),
				"<graph ", `<graph timezone="+02:00" `, 1)},
		{name: "KONECT", text: "% asym positive\n1 2 1 77\n", opt: Options{Time: "time"}, graph: "1~2@77"},
		{name: "GEXF", text: gexf(`<edge source="0" target="1"><spells><spell start="3"/></spells></edge>`),
			opt: Options{Time: "start"}, graph: "ann~bob@3"},
		{name: "Pajek has none", text: "*Vertices 2\n*Edges\n1 2\n", opt: timed, fails: "no times"},
	}...))
}

func TestLayersReadBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, opt := gravlink.Builder{}, Options{Sides: "one"}
		switch rapid.IntRange(0, 2).Draw(t, "kind") {
		case 1:
			b.Layers, opt.Directed = gravlink.Directed, true
		case 2:
			b.Layers, opt.Sides = gravlink.TwoSided, ""
		}
		if rapid.Bool().Draw(t, "weighted") {
			b.Layers, opt.Weight = b.Layers|gravlink.Weighted, "weight"
		}
		if rapid.Bool().Draw(t, "timed") {
			b.Layers, opt.Time = b.Layers|gravlink.Timed, "time"
		}
		for i := range rapid.IntRange(1, 8).Draw(t, "links") {
			var values gravlink.Values
			if opt.Weight != "" {
				values.Weight = float64(rapid.IntRange(1, 9).Draw(t, "weight")) / 4
			}
			if opt.Time != "" {
				values.Time = float64(rapid.IntRange(-3, 9).Draw(t, "time"))
			}
			b.AddLinkWith(int64(i), int64(i+1+rapid.IntRange(0, 3).Draw(t, "step"))%9+int64(9*max(0, 1-i)), values)
		}
		b.AddNodeOn(gravlink.SecondSide, 50)
		g, err := b.Graph()
		var text strings.Builder
		if err != nil || WriteEdgeList(&text, g) != nil {
			t.Fatal(err)
		}
		if back, _, err := Read(strings.NewReader(text.String()), opt); err != nil || outline(back) != outline(g) {
			t.Fatalf("%q did not read back: %v", &text, err)
		}
	})
}
