package graphio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func factsIn(text string, opt graphio.Options) (string, graphio.Report, error) {
	g, report, err := graphio.Read(strings.NewReader(text), opt)
	var facts []string
	for f := range g.Facts() {
		facts = append(facts, g.Name(f.U)+" "+f.Relation+" "+g.Name(f.V))
	}
	return strings.ReplaceAll(strings.Join(facts, ", "), "x:", ""), report, err
}

func TestFactsInEveryFormat(t *testing.T) {
	for text, opt := range map[string]graphio.Options{
		"head\trelation\ttail\na\tknows\tb\na\tlikes\tb\nb\tlikes\tc\na\tlikes\tb\n":                  {},
		"\ufeffObject;Subject;Predicate\r\nb;a;knows\r\nb;a;likes \r\nc;b;likes\r\n":                  {},
		"head,relation,tail,label\na,knows,b,true\na,likes,b,true\nb,likes,c,true\nc,knows,a,false\n": {},
		"a knows b\na likes b\nb likes c\n":                                                           {Relation: "2"},
		"a knows b\na likes b\nb likes c": {Relation: "2",
			Format: "sif"},
		"h,r,t\na,knows,b\na,likes,b\nb,likes,c\n":              {Relation: "r"},
		"source,target,kind\na,b,knows\na,b,likes\nb,c,likes\n": {Relation: "kind"},
		`digraph {a -> b [is=knows]; a -> b -> c [is=likes]}`:   {Relation: "is"},
		`{"head":"a","relation":"knows","tail":"b"}
{"head":"a","relation":"likes","tail":"b"}
{"head":"b","relation":"likes","tail":"c"}`: {},
		`{"directed":true,"nodes":[{"id":"a"},{"id":"b"},{"id":"c"}],"links":[{"source":"a","target":"b","is":"knows"},
{"source":"a","target":"b","is":"likes"},{"source":"b","target":"c","is":"likes"}]}`: {Relation: "is"},
		`graph [ directed 1 node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ]
edge [ source 1 target 2 is "knows" ] edge [ source 1 target 2 is "likes" ]
edge [ source 2 target 3 is "likes" ] ]`: {Relation: "is"},
		`<graphml><key id="d0" for="edge" attr.name="is"/><graph edgedefault="directed">
<node id="a"/><node id="b"/><node id="c"/>
<edge source="a" target="b"><data key="d0">knows</data></edge>
<edge source="a" target="b"><data key="d0">likes</data></edge>
<edge source="b" target="c"><data key="d0">likes</data></edge></graph></graphml>`: {Relation: "is"},
		`<gexf><graph defaultedgetype="directed"><nodes><node id="a"/><node id="b"/><node id="c"/></nodes><edges>
<edge source="a" target="b" label="knows"/><edge source="a" target="b" label="likes"/>
<edge source="b" target="c" label="likes"/></edges></graph></gexf>`: {Relation: "label"},
		"# people\n<x:a> <x:knows> <x:b> .\n<x:a> <x:name> \"Ann\"@en .\n" +
			"<x:a> <x:likes> <x:b> . # so\n<x:b> <x:likes> <x:c> <x:g> .\n": {},
	} {
		if got, _, err := factsIn(text, opt); got != "a knows b, a likes b, b likes c" {
			t.Errorf("%q gives %q, %v", text, got, err)
		}
	}
}

func TestTypesThatAreNotDeclaredAreNamedInTheReport(t *testing.T) {
	for text, want := range map[string]string{
		"source,target,type\na,b,knows\nb,c,likes\n":   "type",
		"a knows b\nb knows c\nc likes a\nd likes b\n": "2",
		`digraph {a -> b [relation=knows]}`:            "relation",
	} {
		got, report, err := factsIn(text, graphio.Options{})
		if got != "" || !slices.Contains(report.Unused, graphio.Setting{Option: "Relation", Value: want}) {
			t.Errorf("%q gives %q, %v, %v", text, got, report, err)
		}
	}
}

func TestFactsThatAreRefused(t *testing.T) {
	many := []byte("head,relation,tail\n")
	for i := range gravlink.MaxRelations + 1 {
		many = fmt.Appendf(many, "a,r%d,b\n", i)
	}
	for _, c := range []struct {
		text string
		graphio.Options
		cause string
	}{
		{"head,relation,tail\na,knows,b\nb,,c\n", graphio.Options{}, "line 3: the link from \"b\" has no relation"},
		{"head,relation,tail,time\na,knows,b,1\n", graphio.Options{Time: "time"}, "cannot have weights, times"},
		{"source,target\na,b\n", graphio.Options{Relation: "kind"}, "no column"},
		{`digraph {a -> b}`, graphio.Options{Relation: "is"}, "no link has the attribute"},
		{"<x:a> <x:knows> <x:b> .\n<x:a> <x:knows>\n", graphio.Options{}, "line 2"},
		{"@prefix x: <x:> .\nx:a x:knows x:b .\n", graphio.Options{}, "Turtle"},
		{string(many), graphio.Options{}, "limit of 20000 relations"},
	} {
		if _, _, err := factsIn(c.text, c.Options); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.50q gives %v, want %q", c.text, err, c.cause)
		}
	}
}

func TestWrittenFactsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.Typed(append(graphtest.DrawFacts(t, 6), gravlink.NamedFact{U: "a, b", Relation: "=1", V: "0"},
			gravlink.NamedFact{U: "c", Relation: "=1", V: "0"}))
		g = graphtest.Must(g.Apply(gravlink.Changes{Labels: []gravlink.Label{{U: "c", Relation: "=1",
			V: "0"}}[:rapid.IntRange(0, 1).Draw(t, "labels")]}))
		var first, second strings.Builder
		graphio.WriteEdgeList(&first, g)
		back, _, err := graphio.Read(strings.NewReader(first.String()), graphio.Options{})
		if graphio.WriteEdgeList(&second, back); first.String() != second.String() || back.NumFacts() != g.NumFacts() {
			t.Fatalf("%s reads back as %s: %v", &first, &second, err)
		}
	})
}

func FuzzFacts(f *testing.F) {
	f.Add("<x:a> <x:b> _:c .\n_:c <x:b> \"\\u00e9\"^^<x:t> .\n", true)
	f.Add("head,relation,tail\na,b,c\n", false)
	f.Fuzz(func(t *testing.T, text string, isTriples bool) {
		opt := map[bool]graphio.Options{true: {Format: "ntriples"}, false: {Relation: "2"}}[isTriples]
		if facts, _, err := factsIn(text, opt); (facts == "") == (err == nil) {
			t.Errorf("got %q and %v", facts, err)
		}
	})
}
