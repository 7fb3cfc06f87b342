package graphio_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/excel"
	"github.com/gravlink/gravlink/graphio/parquet"
	"github.com/gravlink/gravlink/graphio/xz"
	"github.com/gravlink/gravlink/graphio/zstd"
	"github.com/gravlink/gravlink/internal/csr"
)

func everyFormat(opt graphio.Options) graphio.Options {
	opt.Extensions = []graphio.Extension{parquet.Extension(), excel.Extension(), zstd.Extension(), xz.Extension()}
	return opt
}

// asCSV reads a network and writes it out, so that two can be compared.
func asCSV(r io.Reader, opt graphio.Options) (string, error) {
	g, _, err := graphio.Read(r, everyFormat(opt))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = graphio.WriteEdgeList(&out, g)
	return out.String(), err
}

func writtenFiles(t testing.TB) map[string][]byte {
	paths, _ := filepath.Glob("testdata/written/*")
	files := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = data
	}
	return files
}

func TestEveryToolsFileGivesTheSameNetwork(t *testing.T) {
	files, least := writtenFiles(t), 2.0
	for row, opt := range map[string]graphio.Options{
		"\n007,7\n":                 {},
		"\n007,7,3.25,1705267800\n": {Directed: true, Weight: "weight", Time: "time"},
		"\nAnzelma,Eponine,false\n": {MinWeight: &least},
	} {
		want, err := asCSV(bytes.NewReader(files["pandas.csv"]), opt)
		if err != nil || !strings.Contains(want, row) {
			t.Fatalf("%+v: got %s, %v", opt, want, err)
		}
		for name, data := range files {
			for _, r := range []io.Reader{bytes.NewReader(data), bytes.NewBuffer(data)} { // a file and a pipe
				if got, err := asCSV(r, opt); got != want {
					t.Errorf("%s with %+v: got %s, %v", name, opt, got, err)
				}
			}
		}
	}
}

func TestCutFilesGiveNoGraph(t *testing.T) {
	for name, data := range writtenFiles(t) {
		if strings.Contains(".csv .jsonl .edgelist ", filepath.Ext(name)+" ") {
			continue // which can end after any row
		}
		data = bytes.TrimRight(data, "\r\n")
		for n := len(data) - 1; n > 20; n -= 1 + (len(data)-n)/10 {
			if got, err := asCSV(bytes.NewReader(data[:n]), graphio.Options{}); !errors.As(err, new(*graphio.Error)) {
				t.Errorf("%s cut to %d of %d bytes: got %q, %v", name, n, len(data), got, err)
			}
		}
	}
}

// The library takes a file that ends between two blocks for a whole one.
func TestXZCutAtAnyByteGivesNoGraph(t *testing.T) {
	data := writtenFiles(t)["pandas.csv.xz"]
	for n := 6; n < len(data); n++ {
		if got, err := asCSV(bytes.NewReader(data[:n]), graphio.Options{}); err == nil {
			t.Errorf("cut to %d of %d bytes: got %q", n, len(data), got)
		}
	}
}

func TestLargeWindowsAreRefused(t *testing.T) {
	packed := writtenFiles(t)["pandas.csv.xz"]
	packed[bytes.Index(packed, []byte("\x21\x01"))+2] = 40 // a dictionary of 4 GiB
	for _, text := range []string{string(packed), "\x28\xb5\x2f\xfd\x00\xa8\x21\x00\x001 2\n"} {
		if _, err := asCSV(strings.NewReader(text), graphio.Options{}); err == nil ||
			!strings.Contains(err.Error(), "limit of 128 MiB") {
			t.Errorf("%.6q: got error %v", text, err)
		}
	}
}

func TestFormatsNameTheirMissingExtension(t *testing.T) {
	for name, extension := range map[string]string{"pandas.parquet": "parquet", "pandas.xlsx": "excel",
		"pandas.csv.xz": "xz", "pandas.csv.zst": "zstd"} {
		if _, _, err := graphio.ReadFile("testdata/written/"+name, graphio.Options{}); err == nil ||
			!strings.Contains(err.Error(), "graphio/"+extension) {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}

// FuzzPacked covers the archives, the compressions and the binary tables.
func FuzzPacked(f *testing.F) {
	for _, data := range writtenFiles(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if g, _, err := graphio.Read(bytes.NewReader(data),
			everyFormat(graphio.Options{})); (g == nil) != errors.As(err, new(*graphio.Error)) {
			t.Fatalf("got graph %v and error %v", g != nil, err)
		}
	})
}

func TestWhatPipelinesWriteEqualsItsCSV(t *testing.T) {
	const dir = "testdata/pipelines/"
	links, _ := filepath.Glob(dir + "links-*")
	nodes, _ := filepath.Glob(dir + "nodes-*")
	if len(links) < 50 || len(nodes) < 10 {
		t.Fatalf("found %d tables of links and %d of nodes", len(links), len(nodes))
	}
	opened := func(path string) *os.File {
		f, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { f.Close() })
		return f
	}
	for row, opt := range map[string]graphio.Options{
		"source,target,label\n": {}, ",1709251200,true\n": {Directed: true, Weight: "weight", Time: "time"},
	} {
		want, err := asCSV(opened(dir+"links.csv"), opt)
		if err != nil || !strings.Contains(want, row) {
			t.Fatalf("got %s, %v", want, err)
		}
		for _, path := range links {
			if got, err := asCSV(opened(path), opt); got != want {
				t.Errorf("%s: got %.100q, %v", path, got, err)
			}
		}
	}

	g, _, _ := graphio.ReadFile(dir+"links.csv", graphio.Options{})
	columns := func(path string) string {
		with, _, err := graphio.ReadNodeTable(opened(path), g, [2]string{}, everyFormat(graphio.Options{}))
		if err != nil {
			return err.Error()
		}
		text := ""
		for _, c := range (*csr.Network)(with).Flat().Table().Columns {
			text += fmt.Sprintln(c.Name, c.Kind, c.Numbers, c.Codes, c.Values, c.Vectors)
		}
		return text
	}
	want := columns(dir + "nodes.csv")
	if !strings.Contains(want, fmt.Sprint("tags ", csr.Text)) ||
		!strings.Contains(want, fmt.Sprint("embedding ", csr.Features)) {
		t.Fatalf("got %s", want)
	}
	for _, path := range nodes {
		if got := columns(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
