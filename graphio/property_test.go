package graphio

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
)

// readByPath describes all that reading an edge list gives.
func readByPath(text string, opt Options, fast bool) string {
	opt.Format = cmp.Or(opt.Format, formats.EdgeList)
	g, report, err := readWith(strings.NewReader(text), &input{Options: opt, slowly: !fast}, readGraph)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %+v %v %q", outline(g), g.Dropped(), report, report.Notices)
}

func oneOf(choices ...string) *rapid.Generator[string] { return rapid.SampledFrom(choices) }

func TestFastPathAgreesWithGeneralPath(t *testing.T) {
	ids := rapid.Map(rapid.IntRange(0, 30), strconv.Itoa)
	oddities := oneOf("0", "07", "-1", "+1", "1.0", "999999999999999999", "9223372036854775808", "x", "é", "NA", "",
		" ", "\t", ",", ";", "|", "\r", "\n", "\r\n", `"`, `"3"`, "#", " # c", " % c", "{", " {'a': 1, 'b': 2}", " 5",
		",5", " 0", ",0", "\t0.0", " -2", ",1e-999", " {'weight': 0}", "\u00a0", "\v")
	rapid.Check(t, func(t *rapid.T) {
		sep := oneOf(" ", "\t", ",", ";", "|", "  ", ", ").Draw(t, "sep")
		lead := strings.ReplaceAll(oneOf("", "", " ", "7,", `"7",`).Draw(t, "lead"), ",", sep)
		tail := strings.ReplaceAll(oneOf("", "", ",", ",0.5", ",0.12345678901234567", ",1", ",12", ",x,7",
			",{'weight': 2}", ",{}", ",{'a': 1}").Draw(t, "tail"), ",", sep) + oneOf("\n", "\r\n").Draw(t, "end")
		header, columns := "to,from\n", []string{"1", "2"}
		if strings.Contains(lead, "7") {
			header, columns = "id,"+header, []string{"2", "3"}
		}
		text := strings.ReplaceAll(oneOf("", header).Draw(t, "header"), ",", sep) +
			strings.Repeat(lead+"40"+sep+"41"+tail,
				rapid.SampledFrom([]int{0, 3, layout.SampleRows}).Draw(t, "clean rows"))
		for range rapid.IntRange(1, 12).Draw(t, "rows") {
			parts := []string{lead, ids.Draw(t, "u"), sep, ids.Draw(t, "v"), "", tail}
			if i := rapid.IntRange(0, 20).Draw(t, "odd part"); i >= 15 {
				parts[i-15] = oddities.Draw(t, "oddity")
			}
			text += strings.Join(parts, "")
		}
		var opt Options
		if rapid.Bool().Draw(t, "columns") {
			opt.Columns = columns
		}
		if fast, general := readByPath(text, opt, true), readByPath(text, opt, false); fast != general {
			t.Fatalf("%q\nfast:    %s\ngeneral: %s", text, fast, general)
		}
	})
}

func TestFastPathOfRecordsAgreesWithGeneralPath(t *testing.T) {
	values := oneOf("1", "2", "3", "4", "5", "-1", "2.0", "2.5", `"3"`, `"03"`, `"x"`, "null", "[1,2]", "[]", "true")
	shapes := oneOf(`{"from":%s,"to":%s}`, `{"to":%s,"from":%s}`, `{"from":%s,"x":%s}`, `{"from":%s,"to":%s,"n":0}`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(`{"from":40,"to":41}`+"\n", layout.SampleRows+1)
		for range rapid.IntRange(1, 12).Draw(t, "rows") {
			text += fmt.Sprintf(shapes.Draw(t, "shape")+"\n", values.Draw(t, "u"), values.Draw(t, "v"))
		}
		opt := Options{Format: formats.Records, Directed: rapid.Bool().Draw(t, "directed")}
		if fast, general := readByPath(text, opt, true), readByPath(text, opt, false); fast != general {
			t.Fatalf("fast:    %s\ngeneral: %s", fast, general)
		}
	})
}

func awkwardNames() *rapid.Generator[string] {
	pieces := oneOf("source", "target", "from", "to", "u", "v", "0", "1", "2", "007", "1.0", "1e+00", "-", "+", "=",
		"@", "'", `"`,
		",", ";", "|", "\t", " ", "\n", "\r", "#", "%", "NA", "Total", "é", "e\u0301", "\ufeff", "\u00a0", "\ufffd",
		"---", "```", "{", "}", "(", `\`,
		"graph [", "graph {", "*Vertices 2", "p edge 1 2", "sep=", "// ", "\x1a", "<b>", "&amp;")
	return rapid.OneOf(
		pieces,
		rapid.Map(rapid.SliceOfN(pieces, 2, 4), func(p []string) string { return strings.Join(p, "") }),
		rapid.StringN(1, 5, -1).Filter(func(s string) bool { return !strings.Contains(s, "\x00") }),
	)
}

func TestEdgeListReadsBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(awkwardNames(), 2, 8, rapid.ID).Draw(t, "names")
		var b gravlink.Builder
		b.AddNamedLink(names[0], names[1])
		for _, name := range names {
			b.AddNamedLink(name, rapid.SampledFrom(names).Draw(t, "neighbour")) // a loop leaves it isolated
		}
		g, err := b.Graph()
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := WriteEdgeList(&text, g); err != nil {
			t.Fatal(err)
		}
		back, _, err := Read(strings.NewReader(text.String()), Options{})
		if err != nil {
			t.Fatalf("%q: %v", &text, err)
		}
		if got, want := outline(back), outline(g); got != want {
			t.Fatalf("%q: got %q, want %q", &text, got, want)
		}
	})
}

func TestRowsReadBackWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, score := awkwardNames().Draw(t, "name"), rapid.Float64().Draw(t, "score")
		written := func(format OutputFormat) io.Reader {
			text, _, err := writeRows(format, []string{"name", "score"}, []Cell{Name(name), Float(score)})
			if err != nil {
				t.Fatal(err)
			}
			return strings.NewReader(text)
		}
		var object struct {
			Name  string
			Score float64
		}
		if err := json.NewDecoder(written(JSONLines)).Decode(&object); err != nil || object.Name != name ||
			object.Score != score {
			t.Fatalf("JSON gave %+v, %v", object, err)
		}
		rows, err := csv.NewReader(written(CSV)).ReadAll()
		if err != nil || len(rows) != 2 {
			t.Fatalf("CSV gave %q, %v", rows, err)
		}
		x, _ := strconv.ParseFloat(rows[1][1], 64)
		if got := cell.RemoveApostrophe(rows[1][0]); got != strings.ReplaceAll(name, "\r\n", "\n") || x != score {
			t.Fatalf("CSV gave %q", rows)
		}
	})
}
