package graphio

import (
	"errors"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gravlink/gravlink/graphio/internal/formats"
)

func addSeeds(f *testing.F, groups ...[]readCase) {
	for _, cases := range groups {
		for _, c := range cases {
			if len(c.text) < 1000 {
				f.Add(c.text)
			}
		}
	}
}

// checkRead holds for any input: either a located error, or a graph that
// matches its report and survives writing and reading.
func checkRead(t *testing.T, text, format string) {
	g, report, err := Read(strings.NewReader(text), Options{Format: format})
	if err != nil {
		if located := (*Error)(nil); g != nil || !errors.As(err, &located) || !utf8.ValidString(err.Error()) {
			t.Fatalf("got a graph or an odd error: %q", err)
		}
		return
	}
	if report.Links != g.NumLinks() || report.Nodes != g.NumNodes() || report.Links == 0 {
		t.Fatalf("%v for %d nodes and %d links", report, g.NumNodes(), g.NumLinks())
	}
	if g.NumNodes() > 1000 {
		return
	}
	var written strings.Builder
	if err := WriteEdgeList(&written, g); err != nil {
		t.Fatal(err)
	}
	var same Options
	if !g.TwoSided() {
		same.Sides = "one"
	}
	back, _, err := Read(strings.NewReader(written.String()), same)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(back), outline(g); got != want {
		t.Fatalf("read back %q, want %q", got, want)
	}
}

func fuzzFormat(f *testing.F, format string, seeds []readCase) {
	addSeeds(f, seeds)
	f.Fuzz(func(t *testing.T, text string) { checkRead(t, text, format) })
}

func FuzzGML(f *testing.F)          { fuzzFormat(f, formats.GML, gmlCases) }
func FuzzGraphML(f *testing.F)      { fuzzFormat(f, formats.GraphML, graphMLCases) }
func FuzzGEXF(f *testing.F)         { fuzzFormat(f, formats.GEXF, gexfCases) }
func FuzzJSON(f *testing.F)         { fuzzFormat(f, formats.JSON, jsonCases) }
func FuzzDOT(f *testing.F)          { fuzzFormat(f, formats.DOT, dotCases) }
func FuzzSIF(f *testing.F)          { fuzzFormat(f, formats.SIF, sifCases) }
func FuzzPajek(f *testing.F)        { fuzzFormat(f, formats.Pajek, pajekCases) }
func FuzzMatrixMarket(f *testing.F) { fuzzFormat(f, formats.MatrixMarket, matrixMarketCases) }

// FuzzTimes holds a time that was read to being finite.
func FuzzTimes(f *testing.F) {
	for _, seed := range []string{"12.5", "20240131", "2024-01-31T09:30:00.5+01:00", "31/01/24 9:30",
		"Jan 31, 2024 9:30 AM"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, time string) {
		g, _, err := Read(strings.NewReader("from,to,time\n1,2,"+time+"\n"), Options{Time: "time"})
		if err != nil {
			return
		}
		for e := range g.Events() {
			if math.IsNaN(e.Time) || math.IsInf(e.Time, 0) {
				t.Fatalf("got the time %v", e.Time)
			}
		}
	})
}

// FuzzEdgeList also covers format detection, the options and pairs.
func FuzzEdgeList(f *testing.F) {
	addSeeds(f, separatorCases, headerCases, columnCases, rowCases, matrixCases)
	f.Add(gzipped("1 2\n"))
	options := []Options{{}, {}, {Header: "yes"}, {Header: "no"}, {Separator: "-"}, {Columns: []string{"3", "1"}},
		{Columns: []string{"a", "2"}},
		{Directed: true, Weight: "3"}, {Sides: "two", Time: "3"}}
	f.Fuzz(func(t *testing.T, text string) {
		checkRead(t, text, "")
		opt := options[len(text)%len(options)]
		if fast, general := readByPath(text, opt, true), readByPath(text, opt, false); fast != general {
			t.Fatalf("fast: %s\ngeneral: %s", fast, general)
		}
		if pairs, _, err := ReadPairs(strings.NewReader(text), opt); (err == nil) != (len(pairs) > 0) {
			t.Fatalf("got %d pairs and error %v", len(pairs), err)
		}
	})
}
