package graphio_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func nonLinksOf(g *gravlink.Graph) (text string) {
	for u, v := range g.NonLinks() {
		text += g.Name(u) + "-" + g.Name(v) + " "
	}
	return text
}

func TestRowsThatAreNoLinkAreKnownNonLinks(t *testing.T) {
	four := 4.0
	everyPair := "a,b,count\n"
	for u := range 12 {
		for v := range u {
			everyPair += fmt.Sprintf("n%d,n%d,%d\n", u, v, (u+v)%3)
		}
	}
	for _, test := range []struct {
		text, want, says string
		opt              graphio.Options
	}{
		{"a,b,label\nx,y,1\ny,z,0\ny,x,0\n", "y-z ", "1 non-link", graphio.Options{}},
		{"a,b,label\nx,y,1\ny,z,0\ny,x,0\n", "y-x y-z ", "2 non-links", graphio.Options{Directed: true}},
		{"a,b,label\nx,y,1\ny,z,0\n", "", "2 links", graphio.Options{Weight: "none"}},
		{"user,film,rating\n1,1,5\n1,2,1\n2,1,\n", "1-2 ", "1 non-link", graphio.Options{MinWeight: &four}},
		{"user,film,rating\n1,1,5\n1,2,1\n", "", "lowest grade, 1, counts as a link",
			graphio.Options{Weight: "rating"}},
		{"a,b,label\ncaf\u00e9,y,1\ncafe\u0301,z,0\n", "caf\u00e9-z ", "3 nodes", graphio.Options{}},
		{everyPair, "", "every possible pair has a row", graphio.Options{}},
	} {
		g, report, err := graphio.Read(strings.NewReader(test.text), test.opt)
		if err != nil || nonLinksOf(g) != test.want ||
			!strings.Contains(fmt.Sprint(report, report.Notices), test.says) {
			t.Errorf("%.60q gave %q, %v, %q, %v", test.text, nonLinksOf(g), report, report.Notices, err)
		}
	}
}

func TestNonLinksAreWrittenAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layers := graphtest.DrawLayers(t)
		g := graphtest.Settle(t, graphtest.DrawLog(t, layers, 4).Graph())
		opt := graphio.Options{Directed: g.Directed(), Sides: map[bool]string{true: "two", false: "one"}[g.TwoSided()],
			Weight: map[bool]string{true: "weight"}[g.Weighted()], Time: map[bool]string{true: "time"}[g.Timed()]}
		var file bytes.Buffer
		if err := graphio.WriteEdgeList(&file, g); err != nil || g.NumLinks() == 0 || g.NumNodes() >= 10 {
			return
		}
		want := file.String()
		if got, err := asCSV(&file, opt); got != want {
			t.Fatalf("got %s, %v, want %s", got, err, want)
		}
	})
}

func FuzzPairTable(f *testing.F) {
	f.Add("source,target,ok,p\n1,2,1,0.5\n1,3,no,\n")
	f.Add(`{"source":1,"target":[2,3]}` + "\n" + `{"source":1,"target":4,"ok":true}`)
	g := graphtest.Karate()
	f.Fuzz(func(t *testing.T, text string) {
		table, _, err := graphio.ReadPairTable(strings.NewReader(text), graphio.Options{})
		if err != nil {
			return
		}
		for _, c := range table.Columns {
			if len(c.Cells) != len(table.Pairs) {
				t.Fatalf("%d cells for %d pairs", len(c.Cells), len(table.Pairs))
			}
		}
		_, _ = table.Scores(g, "", true)
		if labels, err := table.Labels(g, "", true); err == nil {
			if _, err := g.Apply(gravlink.Changes{Labels: labels}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
