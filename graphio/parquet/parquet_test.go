package parquet

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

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

// Version 2 pages hold booleans in runs, which an earlier release of the library decoded wrongly.
func TestRunsOfBooleans(t *testing.T) {
	g, _, err := graphio.ReadFile("testdata/boolean-runs.parquet", graphio.Options{Extensions: []graphio.Extension{Extension()}})
	if err != nil || g.NumLinks() != 40 {
		t.Errorf("got %d links of 40, and error %v", g.NumLinks(), err)
	}
}
