package parquet

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/graphio"
)

func TestRowsReadBack(t *testing.T) {
	const rows = groupRows + 3 // two groups
	row := func(i int) []graphio.Cell {
		cells := []graphio.Cell{graphio.Name(fmt.Sprint("0", i)), graphio.Int(-i), graphio.Float(float64(i) / 3), graphio.Bool(i%2 == 0)}
		if i%5 == 0 {
			cells[2] = graphio.Cell{}
		}
		return cells
	}
	var file bytes.Buffer
	w := NewWriter(&file, []string{"z", "n", "x", "a"}, graphio.Cell{}, graphio.Cell{}, graphio.Float(0))
	for i := range rows {
		w.Write(row(i)...) // Close returns the first error
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	book, err := open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	columns, next, _ := book.Rows("")
	if got := strings.Join(columns, " "); got != "z n x a" {
		t.Errorf("got columns %s", got)
	}
	for i := range rows {
		if got, err := next(); err != nil || [4]graphio.Cell(got) != [4]graphio.Cell(row(i)) {
			t.Fatalf("row %d: got %v, %v", i, got, err)
		}
	}
	if _, err := next(); err != io.EOF {
		t.Errorf("after the last row: %v", err)
	}
}

func TestWriterErrors(t *testing.T) {
	for want, cell := range map[string]graphio.Cell{"UTF-8": graphio.Name("\xff"), "INT64": graphio.Int(1)} {
		w := NewWriter(io.Discard, []string{"a"})
		w.Write(graphio.Name("x"))
		if w.Write(cell); w.Close() == nil || !strings.Contains(w.Close().Error(), want) {
			t.Errorf("%v: got error %v", cell, w.Close())
		}
	}
	if NewWriter(nil, []string{"a"}).Close() == nil || NewWriter(io.Discard, []string{"a", "a"}).Close() == nil {
		t.Error("a nil writer or a repeated column gave no error")
	}
}

func TestCellsKeepTheirMeaning(t *testing.T) {
	type link struct {
		Source string   `parquet:"source"`
		Target *float64 `parquet:"target"` // as pandas stores whole numbers with gaps
	}
	seven := 7.0
	var file bytes.Buffer
	if err := parquet.Write(&file, []link{{"NA", &seven}, {"# a\nb", &seven}, {"alone", nil}}); err != nil {
		t.Fatal(err)
	}
	opt := graphio.Options{Extensions: []graphio.Extension{Extension()}}
	g, _, err := graphio.Read(bytes.NewReader(file.Bytes()), opt)
	var got strings.Builder
	if err != nil || graphio.WriteEdgeList(&got, g) != nil || got.String() != "source,target\n\"# a\nb\",7\n7,\"NA\"\nalone,\n" {
		t.Errorf("got %q, %v", &got, err)
	}
	if _, _, err := graphio.ReadPairs(&file, opt); err == nil || !strings.HasPrefix(err.Error(), "row 3: ") {
		t.Errorf("as pairs: got error %v", err)
	}
	if _, _, err := graphio.Read(strings.NewReader("PAR1,TP53\n"), opt); err != nil {
		t.Errorf("text that starts like Parquet: %v", err)
	}
}

// Pages of several lengths and gaps make the reader go in and out of its fast path for integers.
func TestIntegersReadAsTheirText(t *testing.T) {
	type link struct {
		Source int32  `parquet:"source,dict"`
		Target *int64 `parquet:"target"`
		Note   string `parquet:"note"`
	}
	rapid.Check(t, func(t *rapid.T) {
		links, text := make([]link, rapid.IntRange(200, 900).Draw(t, "rows")), "source,target,note\n"
		gaps := rapid.SliceOfN(rapid.IntRange(1, 900), 0, 4).Draw(t, "gaps")
		for i := range links {
			if links[i].Source = int32(i/3 - 5); slices.Contains(gaps, i) {
				text += fmt.Sprint(i/3-5, ",,\n")
			} else {
				links[i].Target, text = new(int64(i*i%701)), text+fmt.Sprint(i/3-5, ",", i*i%701, ",\n")
			}
		}
		var file bytes.Buffer
		err := parquet.Write(&file, links, parquet.PageBufferSize(rapid.IntRange(64, 4000).Draw(t, "page")),
			parquet.MaxRowsPerRowGroup(rapid.Int64Range(50, 900).Draw(t, "group")))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := describe(&file), describe(strings.NewReader(text)); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// describe returns the links in a file and what was dropped, or the error.
func describe(file io.Reader) string {
	g, report, err := graphio.Read(file, graphio.Options{Extensions: []graphio.Extension{Extension()}})
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	return fmt.Sprint(graphio.WriteEdgeList(&text, g), report.Dropped, &text)
}

func TestNestedColumns(t *testing.T) {
	type user struct {
		ID int64 `parquet:"id"`
	}
	type basket struct {
		User  user     `parquet:"user"`
		Items []string `parquet:"items,list"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []basket{{user{1}, []string{"a", "b"}}, {user{2}, nil}}); err != nil {
		t.Fatal(err)
	}
	if got := describe(bytes.NewReader(file.Bytes())); !strings.HasSuffix(got, "second_side\n1,a\n1,b\n2,\n") {
		t.Errorf("got %q", got)
	}
	if got := describe(bytes.NewReader(bytes.Repeat(file.Bytes(), 2))); !strings.Contains(got, "several files joined") {
		t.Errorf("twice in one file: got %q", got)
	}
}

func TestHalfFloats(t *testing.T) {
	for bits, want := range map[uint16]float64{0: 0, 1: 0x1p-24, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0x7c00: math.Inf(1)} {
		if got := half(bits); got != want {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}
