package graphio

import (
	"archive/zip"
	"bytes"
	"io"
	"runtime"
	"strings"
	"testing"
)

func zipped(namesAndTexts ...string) string {
	var b bytes.Buffer
	archive := zip.NewWriter(&b)
	for i := 0; i < len(namesAndTexts); i += 2 {
		w, _ := archive.Create(namesAndTexts[i])
		io.WriteString(w, namesAndTexts[i+1])
	}
	archive.Close()
	return b.String()
}

func TestArchives(t *testing.T) {
	bomb := Extension{
		Name:  "bomb",
		Match: func(head []byte) bool { return string(head) == "bomb" },
		Unpack: func(io.Reader) (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(strings.NewReader("1 2\n"),
				&repeated{text: "# " + strings.Repeat("x", 1<<16) + "\n", times: 1 << 30})), nil
		},
	}
	cases := []readCase{
		{name: "from macOS", text: zipped("d/", "", "d/x.sif", "1 7 2 3\n", "__MACOSX/d/._x.sif", "junk"),
			graph: "1~2 / 1~3", says: "SIF, zip"},
		{name: "two files", text: zipped("a.csv", "1,2\n", "b.csv", "2,3\n"), fails: "a.csv, b.csv"},
		{name: "twice", text: zipped("a.gz", gzipped("1,2\n")), fails: "compressed twice"},
		{name: "OpenDocument", text: zipped("mimetype", "x", "content.xml", "y"), fails: "OpenDocument"},
		{name: "a sheet of no workbook", text: "1,2\n", opt: Options{Sheet: "x"}, fails: "only to a workbook"},
	}
	if !testing.Short() {
		cases = append(cases, readCase{name: "endless", text: "bomb", opt: Options{Extensions: []Extension{bomb}},
			fails: "unpacks to more than the limit"})
	}
	runCases(t, cases)
}

// repeated gives one text many times, and notes the live heap at its end.
type repeated struct {
	text        string
	times, read int
	heap        uint64
}

func (r *repeated) Read(p []byte) (int, error) {
	if r.read == r.times*len(r.text) {
		r.heap = liveHeap()
		return 0, io.EOF
	}
	n := copy(p, r.text[r.read%len(r.text):])
	r.read += n
	return n, nil
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestOneLinkRepeatedTakesNoMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("reads millions of rows")
	}
	for _, c := range []struct {
		start, row, end string
		times           int // enough to pass the bound, at 8 bytes a row or 32 for an edge
	}{
		{"", "1 2\n", "", 12_000_000},
		{"graph [ node [ id 1 ] node [ id 2 ]\n", "edge[source 1 target 2]\n", "]", 2_000_000},
	} {
		rows, before := &repeated{text: strings.Repeat(c.row, 1000), times: c.times / 1000}, liveHeap()
		_, report, err := Read(io.MultiReader(strings.NewReader(c.start), rows, strings.NewReader(c.end)), Options{})
		if err != nil || report.Repeats != c.times-1 || rows.heap > before+48<<20 {
			t.Errorf("%q: %v, %v, with %d MiB held", c.row, report, err, (rows.heap-before)>>20)
		}
	}
}

func TestRowsThatAreKeptMeetALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads millions of rows")
	}
	bomb := Extension{
		Name:  "bomb",
		Match: func(head []byte) bool { return string(head) == "bomb" },
		Unpack: func(io.Reader) (io.ReadCloser, error) {
			return io.NopCloser(&repeated{text: strings.Repeat("1 2 3\n", 1000), times: 1 << 30}), nil
		},
	}
	opt := Options{Time: "3", Extensions: []Extension{bomb}}
	runCases(t, []readCase{{name: "events", text: "bomb", opt: opt, fails: "more rows to keep than the limit"}})
}
