package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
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
		cells := []graphio.Cell{graphio.Name(fmt.Sprint("0", i)), graphio.Int(-i), graphio.Float(float64(i) / 3),
			graphio.Bool(i%2 == 0)}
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
	if err != nil || graphio.WriteEdgeList(&got, g) != nil ||
		got.String() != "source,target\n\"# a\nb\",7\n7,\"NA\"\nalone,\n" {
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

func TestDeclaredTypesNameTheirNodes(t *testing.T) {
	type link struct {
		Unsigned uint64   `parquet:"unsigned"`
		Narrow   int32    `parquet:"narrow,decimal(2:9)"`
		Wide     [9]byte  `parquet:"wide,decimal(1:20)"`
		UUID     [16]byte `parquet:"uuid,uuid"`
		Day      int32    `parquet:"day,date"`
		Bytes    []byte   `parquet:"bytes"`
		Single   float32  `parquet:"single"`
		Hub      string   `parquet:"hub"`
	}
	var file bytes.Buffer
	err := parquet.Write(&file, []link{
		{math.MaxUint64, -125, [9]byte{10}, [16]byte{15: 1}, 1, []byte{0xff, 0}, 0.1, "hub"},
		{7, 700, [9]byte{0xff, 8: 1}, [16]byte{0xab}, -1, []byte("b"), 2, "hub"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[string]string{
		"unsigned": "18446744073709551615 7",
		"narrow":   "-1.25 7",
		"wide":     "18446744073709551616 -1844674407370955161.5",
		"uuid":     "00000000-0000-0000-0000-000000000001 ab000000-0000-0000-0000-000000000000",
		"day":      "1970-01-02T00:00:00Z 1969-12-31T00:00:00Z",
		"bytes":    "ff00 b",
		"single":   "0.1 2",
	} {
		opt := graphio.Options{Columns: []string{column, "hub"}, Extensions: []graphio.Extension{Extension()}}
		pairs, _, err := graphio.ReadPairs(bytes.NewReader(file.Bytes()), opt)
		if err != nil || pairs[0].U+" "+pairs[1].U != want {
			t.Errorf("%s: got %v, %v; want %s", column, pairs, err, want)
		}
	}
}

// FuzzParquet starts from files without compression, where a change reaches the decoders.
func FuzzParquet(f *testing.F) {
	for _, pattern := range []string{"*-none-*", "*-uncompressed*", "*-encodings*", "nodes-*"} {
		paths, _ := filepath.Glob("../testdata/pipelines/" + pattern + ".parquet")
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, _, err := graphio.Read(bytes.NewReader(data), graphio.Options{Extensions: []graphio.Extension{Extension()}})
		if (g == nil) != errors.As(err, new(*graphio.Error)) {
			t.Fatalf("got graph %v and error %v", g != nil, err)
		}
	})
}

func TestHalfFloats(t *testing.T) {
	for bits, want := range map[uint16]float64{0: 0, 1: 0x1p-24, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504,
		0x7c00: math.Inf(1)} {
		if got := half(bits); got != want {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}

func TestWholeFloatsKeepEveryDigit(t *testing.T) {
	type link struct {
		Source float32 `parquet:"source"`
		Target int64   `parquet:"target"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []link{{1 << 27, 1}, {1, 1 << 27}}); err != nil {
		t.Fatal(err)
	}
	g, _, err := graphio.Read(&file, graphio.Options{Extensions: []graphio.Extension{Extension()}})
	if err != nil || g.NumNodes() != 2 {
		t.Errorf("got %d nodes, %v", g.NumNodes(), err)
	}
}
