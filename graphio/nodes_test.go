package graphio

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

const threePeople = "ann,bob\nbob,cat\n"

var nodeTableCases = []struct{ network, table, want string }{
	{threePeople,
		"node,age,team,bio,born,blank\nann,31,red,likes long walks by the sea,1990-01-31,\ndan,NA,red,writes about old steam engines,,\n",
		"2 nodes, 1 of them new; 2 nodes of the network not in it; numbers (age, born); categories (team); text (bio); unused (blank)"},
	{threePeople, "People in 2024\n\nName;Height\nann;1,70\nbob;1,85\n",
		"0 of them new; 1 node of the network not in it; numbers (Height)"},
	{threePeople, "dan,4\nann,5\n", "2 nodes, 1 of them new"},
	{threePeople, ",name,zip,group_id,genres\n0,ann,01234,7,a|b\n1,bob,10115,8,b\n",
		"2 nodes, 0 of them new; 1 node of the network not in it; categories (zip, group_id); text (genres); unused (1)"},
	{threePeople, "ann\nNew York\n", "2 nodes, 1 of them new"},
	{threePeople, `{"id":"ann","size":2}` + "\n" + `{"id":"bob"}`,
		"2 nodes, 0 of them new; 1 node of the network not in it; numbers (size)"},
	{threePeople, "2 32\nann" + repeatRows(32, " 0.%d") + "\nbob" + repeatRows(32, " 1.%d") + "\n",
		"2 nodes, 0 of them new; 1 node of the network not in it; features (2, 3,"},
	{"1 2\n", ",id,age\n9,1,30\n0,2,40\n", "2 nodes, 0 of them new"},
	{"1 2\n", "Unnamed: 0,id,age\n0,1,30\n1,2,40\n", "2 nodes, 0 of them new"},
	{"1 2\n", "index,id\n1,901\n2,902\n", "2 nodes, 0 of them new"},
	{"0 1\n1 2\n", ",uid,age\n0,2,30\n1,1,40\n", "use Options.Key = uid if it names the nodes, or Options.Key = 1"},
	{"0 1\n1 2\n", "index,age,uid\n0,30,2\n1,40,0\n2,50,9\n", "use Options.Key = uid"},
	{"0 1\n1 2\n", ",age,stars\n2,30,1\n1,40,1\n", "0 of them new; 1 node of the network not in it; numbers (age"},
	{"1 2\n", "id,x\n1.0,5\n2.0,6\n", "2 nodes, 0 of them new"},
	{threePeople, "node,age\nann,1\n\nbob,2\nann,3\n", `line 5: the node "ann" is repeated from line 2`},
	{threePeople, "age,node\n1,ann\n", "use Options.Key = node"},
	{threePeople, "node,city\nann,Oslo\nbob,Bonn, Germany\n", "line 3"},
	{threePeople, "node,city\nann,Oslo\n,Bonn\n", "line 3"},
	{threePeople, "dan,walks by the sea\nann,reads old books\n", "use Options.Header = no if it is a node"},
	{threePeople, "node,v,tags,history\nann,[1 2.5],\"['x', 'y']\",[3]\nbob,\"[0, 1e-3]\",[],[3 4]\n",
		"text (tags, history); features (v)"},
	{threePeople, "node,v\nann,[1.5]\nbob,[1.5 2]\n", "unused (v)"},
	{threePeople, "node,v\nann,\"[np.float32(0.5), np.float32(-1.0)]\"\n", "features (v)"},
	{threePeople, "node,v\nann,[0.1 0.2 0.3 ... 0.4 0.5 0.6]\n", "unused (v)"},
	{threePeople, "id:token\tage:token\tv:float_seq\nann\t25\t1 2\n", "categories (age:token); features (v:float_seq)"},
	{threePeople, `{"id":"ann","shelf":"12"}` + repeatRows(200, `{"id":"n%d"}`) + `{"id":"bob","size":2}`,
		"numbers (size); categories (shelf)"},
	{"1 2\n2 3\n", "views,user_id\n3,1\n70,2\n90,3\n", "use Options.Key = user_id"},
	{threePeople, "node,age\n", "names no nodes"},
	{"userId,movieId\n1,1\n1,2\n", "movie_id,year\n1,1990\n3,1991\n",
		"2 nodes of the second side, 1 of them new; 1 node of the network not in it"},
	{"userId,movieId\n1,1\n1,2\n", "id,year\n1,1990\n", "use Options.Side = first"},
}

func TestNodeTables(t *testing.T) {
	for _, c := range nodeTableCases {
		g, network, _ := Read(strings.NewReader(c.network), Options{})
		with, report, err := ReadNodeTable(strings.NewReader(c.table), g, network.Columns, Options{})
		if got := fmt.Sprint(report, err); !strings.Contains(got, c.want) ||
			(with == nil) != errors.As(err, new(*Error)) {
			t.Errorf("%q: got %s, want %s", c.table, got, c.want)
		}
	}
}

func TestNodeTableValuesReachTheirNodes(t *testing.T) {
	g, _, err := ReadNodeTable(strings.NewReader("node,pay\ncat,\"1,250.5\"\nbob,?\nann,-3\n"),
		mustRead(t, threePeople), [2]string{}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint((*csr.Network)(g).Flat().Table().Columns[0].Numbers); got != "[-3 NaN 1250.5]" {
		t.Errorf("got %s", got)
	}
}

func FuzzNodeTable(f *testing.F) {
	for _, c := range nodeTableCases {
		f.Add(c.table)
	}
	g := mustRead(f, threePeople)
	f.Fuzz(func(t *testing.T, text string) {
		if with, _, err := ReadNodeTable(strings.NewReader(text), g, [2]string{},
			Options{}); (with == nil) != errors.As(err, new(*Error)) {
			t.Fatalf("table: got error %v", err)
		}
		if ids, _, err := ReadNodeList(strings.NewReader(text), g.ID, Options{}); (ids == nil) != errors.As(err,
			new(*Error)) {
			t.Fatalf("list: got %v and error %v", ids, err)
		}
	})
}

func TestNodeLists(t *testing.T) {
	g := mustRead(t, "from,to\nNew York,\"Doe, J\"\nNew York,7\n")
	for text, want := range map[string]string{
		"New York\r\n\r\nDoe, J\r\n": "New York|Doe, J",
		"node\n7\n":                  "7",
		"Who\n7\n7.0\n":              "7|7",
		"user_id;note\n7;x\n":        "7",
		",0\n0,New York\n1,7\n":      "New York|7",
		",id\n5,7\n2,7\n":            "7|7",
		"rank,node\n1,7\n":           "7",
		",degree\n7,7\n":             "7",
		"name,\nNew York,\n7,\n":     "New York|7",
		"New York,7\n":               `line 1: "New York,7" has several names`,
		"7\nOslo\n":                  "line 2: unknown node",
		"Olso\nNew York\n":           "line 1: unknown node",
		"":                           "the file names no nodes",
	} {
		ids, _, err := ReadNodeList(strings.NewReader(text), g.ID, Options{})
		var got []string
		for _, id := range ids {
			got = append(got, g.Name(id))
		}
		if err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, %v; want %s", text, got, err, want)
		}
	}
}

func TestFindPairs(t *testing.T) {
	g := mustRead(t, "user,item\n1,2\n2,2\n")
	named, _, err := ReadPairs(strings.NewReader("user,item,label\n2,2,0\n2,1,-1\n1,2,1\n"), Options{})
	if err != nil || len(named) != 3 {
		t.Fatalf("got %v, %v", named, err)
	}
	var fault *Error
	if _, _, err := FindPairs(g, named, false); !errors.Is(err, gravlink.ErrUnknownNode) || !errors.As(err, &fault) ||
		fault.Line != 3 {
		t.Errorf("got error %v", err)
	}
	kept, pairs, err := FindPairs(g, named, true)
	if err != nil || !slices.Equal(kept, []NamedPair{named[0], named[2]}) || g.Side(pairs[0].U) != gravlink.FirstSide ||
		g.Side(pairs[0].V) != gravlink.SecondSide {
		t.Errorf("got %v, %v, %v", kept, pairs, err)
	}
}

func TestNilArguments(t *testing.T) {
	g, text := mustRead(t, threePeople), strings.NewReader("ann\n")
	last := func(_, _ any, err error) error { return err }
	for i, err := range []error{
		last(Read(nil, Options{})), last(Read((*os.File)(nil), Options{})), last(ReadPairs(nil, Options{})),
		last(ReadNodeList(text, nil, Options{})), last(ReadNodeTable(text, nil, [2]string{}, Options{})),
		last(FindPairs(nil, nil, false)),
		WriteLinks(nil, CSV, g, nil), WriteLinks(io.Discard, CSV, nil, nil), WriteEdgeList(nil, g),
		WriteEdgeList(io.Discard, nil),
		ReplaceFile("x", nil),
		NewWriter(nil, CSV, "a").Flush(), NewEncodedWriter(io.Discard, nil, "a").Close(), new(Writer).Flush(),
	} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("call %d: got error %v", i, err)
		}
	}
}

func TestRowNumbersAreNoListOfNodes(t *testing.T) {
	ids, _, err := ReadNodeList(strings.NewReader(",uid\n0,3\n1,2\n"), mustRead(t, "0 1\n2 3\n").ID, Options{})
	if err == nil || !strings.Contains(err.Error(), "column uid may have the network's names") {
		t.Errorf("got %v, %v", ids, err)
	}
}
