package graphio

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func writeRows(format OutputFormat, columns []string, rows ...[]Cell) (text string, apostrophes int, err error) {
	var out strings.Builder
	w := NewWriter(&out, format, columns...)
	for _, row := range rows {
		w.Write(row...) // Flush returns the first error
	}
	err = w.Flush()
	return out.String(), w.Apostrophes(), err
}

func TestWriterFormats(t *testing.T) {
	for format, want := range map[OutputFormat]string{
		CSV:       "node,n,x,ok\n007,1,0.3333333333333333,true\n\"李, \"\"A\"\"\",-20,NaN,\n",
		TSV:       "node\tn\tx\tok\n007\t1\t0.3333333333333333\ttrue\n李, \"A\"\t-20\tNaN\t\n",
		JSONLines: `{"node":"007","n":1,"x":0.3333333333333333,"ok":true}` + "\n" + `{"node":"李, \"A\"","n":-20,"x":null,"ok":null}` + "\n",
		Table:     "node       n         x  ok\n007        1  0.333333  true\n李, \"A\"  -20       NaN\n",
	} {
		got, _, err := writeRows(format, []string{"node", "n", "x", "ok"},
			[]Cell{Name("007"), Int(1), Float(1.0 / 3), Bool(true)},
			[]Cell{Name(`李, "A"`), Int(-20), Float(math.NaN()), {}})
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", format, got, err, want)
		}
	}
}

func TestApostrophes(t *testing.T) {
	for name, escaped := range map[string]bool{
		"=1+1": true, "+SUM(A1)": true, "-2+3": true, "@SUM(A1)": true, "'=1": true, "-Inf": true,
		"@ann": false, "-5": false, "+1.5e3": false, "'tis": false, "a=b": false,
	} {
		want, wantCount := "n\n"+name+"\n", 0
		if escaped {
			want, wantCount = "n\n'"+name+"\n", 1
		}
		if got, n, _ := writeRows(CSV, []string{"n"}, []Cell{Name(name)}); got != want || n != wantCount {
			t.Errorf("got %q and %d, want %q and %d", got, n, want, wantCount)
		}
		if got, n, _ := writeRows(TSV, []string{"n"}, []Cell{Name(name)}); got != "n\n"+name+"\n" || n != 0 {
			t.Errorf("TSV changed %q to %q", name, got)
		}
	}
}

func TestTableEscapesControls(t *testing.T) {
	got, _, _ := writeRows(Table, []string{"n"}, []Cell{Name("\x1b[1m\n\u202e")})
	if want := "n\n" + `\x1b[1m\n\u202e` + "\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWriterErrors(t *testing.T) {
	for _, c := range []struct {
		format OutputFormat
		row    []Cell
		want   string
	}{
		{TSV, []Cell{Name("a\tb")}, "tab or line break"},
		{TSV, []Cell{Name("a\rb")}, "tab or line break"},
		{JSONLines, []Cell{Name("\xff")}, "UTF-8"},
		{CSV, []Cell{Int(1), Int(2)}, "2 cells for 1 column"},
		{"xml", []Cell{Int(1)}, "xml"},
	} {
		if got, _, err := writeRows(c.format, []string{"n"}, c.row); got != "" || err == nil ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %v: got %q, %v", c.format, c.row, got, err)
		}
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

// An error before Flush also shows that rows are not all held back.
func TestWriterStreamsAndStopsAtAClosedPipe(t *testing.T) {
	for _, format := range []OutputFormat{Table, CSV, TSV, JSONLines} {
		w := NewWriter(closedPipe{}, format, "n")
		var err error
		for i := 0; i < 20000 && err == nil; i++ {
			err = w.Write(Int(i))
		}
		if !errors.Is(err, io.ErrClosedPipe) || w.Flush() != err {
			t.Errorf("%s: got error %v", format, err)
		}
	}
}

func TestGraphWritersRefuseBeforeWriting(t *testing.T) {
	var b gravlink.Builder
	b.AddNamedLink("a", "b\x00")
	g, err := b.Graph()
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for fault, err := range map[string]error{
		"NUL in a name": WriteEdgeList(&out, g),
		"unknown node":  WriteLinks(&out, CSV, g, []gravlink.Link{{U: 0, V: 9}}),
	} {
		if err == nil || out.Len() > 0 {
			t.Errorf("%s: got error %v and %q", fault, err, &out)
		}
	}
}

func TestProtectedNumbersReadBack(t *testing.T) {
	name := rapid.StringMatching(`'{0,2}[-+=]?[0-9][0-9./e]{0,17}`)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		u, v := name.Draw(t, "u"), name.Draw(t, "v")
		w := NewWriter(&text, CSV, "source", "target")
		if rapid.Bool().Draw(t, "protected") {
			w.ProtectNumbers()
		}
		graphtest.Must(0, cmp.Or(w.Write(Name(u), Name(v)), w.Write(Name("a"), Name("b")), w.Close()))
		if got, _, err := ReadPairs(strings.NewReader(text.String()), Options{}); err != nil || got[0].U != u ||
			got[0].V != v {
			t.Fatalf("%q gives %v and error %v", text.String(), got, err)
		}
	})
}
