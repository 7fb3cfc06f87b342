package graphio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/gravlink/gravlink/graphio/internal/scan"
)

func checkCounts(t *testing.T, path, nodes, links string) {
	t.Helper()
	g, report, err := ReadFile(path, Options{})
	if err != nil {
		t.Error(err)
	} else if got := fmt.Sprint(g.NumNodes(), g.NumLinks()); got != nodes+" "+links ||
		got != fmt.Sprint(report.Nodes, report.Links) {
		t.Errorf("%v; want %s nodes and %s links", report, nodes, links)
	}
}

func expectedRows(t *testing.T, dir string) (rows [][]string) {
	for line := range strings.Lines(contents(t, filepath.Join(dir, "expected.tsv"))) {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows[1:]
}

func TestAwkwardInputs(t *testing.T) {
	const dir = "testdata/inputs"
	for _, row := range expectedRows(t, dir) {
		path := filepath.Join(dir, row[0])
		if row[3] == "" {
			checkCounts(t, path, row[1], row[2])
			continue
		}
		g, _, err := ReadFile(path, Options{Spell: asFlag})
		var located *Error
		if g != nil || !errors.As(err, &located) || located.File != path ||
			!strings.Contains(strings.TrimPrefix(err.Error(), path), row[3]) {
			t.Errorf("%s: got error %v, want one with %q", path, err, row[3])
		}
	}
	file := func(name string) string { return contents(t, filepath.Join(dir, name)) }
	runCases(t, []readCase{
		{name: "header", text: file("header.csv"), graph: people,
			says: "3 nodes, 2 links; edge list, separator comma, header, columns Source and Target, weight in column Weight; dropped weights (--weight Weight)"},
		{name: "snap", text: file("snap.txt"), graph: numbers, says: "dropped 1 self-loop, 1 repeat, direction"},
		{name: "isolated", text: file("isolated.csv"), graph: "ann~bob / cat", says: "(1 isolated)"},
		{name: "titles", text: file("title-rows.csv"), graph: people, says: "skipped 2 rows"},
		{name: "ids", text: file("ids.txt"), graph: "-1~2 / 007~7 / 100000~2 / 1~2 / 1~7 / 2~99999999999999999999"},
		{name: "excel", text: file("excel.csv"), graph: "Doe; J~Zoë / Zoë~李"},
		{name: "UTF-16", text: file("excel-unicode.txt"), graph: "New York~São Paulo / Oslo~São Paulo"},
		{name: "unlabelled", text: file("unlabelled.gml"), graph: "1~2", says: "1 repeat"},
		{name: "same label", text: file("same-label.gml"), graph: "Kim~Lee (1) / Kim~Lee (2)", says: "distinct"},
		{name: "1252 unannounced", text: file("windows-1252.csv"),
			fails: "line 2: the text is not valid in its encoding (UTF-8 unless set); use --encoding"},
		{name: "1252", text: file("windows-1252.csv"), opt: Options{Encoding: "windows-1252"},
			graph: "José~Zoë / Zoë~ann"},
		{name: "mtx", text: file("truncated.mtx"), fails: "3 entries were declared and 2 found"},
	})
}

func TestOtherProjectsFiles(t *testing.T) {
	dir := dataPath(t, "formats")
	for _, row := range expectedRows(t, dir) {
		checkCounts(t, filepath.Join(dir, row[0]), row[1], row[2])
	}
}

func TestPaperNetworks(t *testing.T) {
	for _, row := range [][3]string{
		{"dolphins.gml", "62", "159"},
		{"football.gml", "115", "613"},
		{"celegansneural.gml", "297", "2148"},
		{"email-Eu-core.csv", "1005", "16064"},
		{"polblogs.gml", "1490", "16715"},
		{"netscience.gml", "1589", "2742"},
		{"p2p-Gnutella08.txt", "6301", "20777"},
	} {
		checkCounts(t, dataPath(t, "networks/paper/"+row[0]), row[1], row[2])
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write([]byte(text))
	w.Close()
	return b.String()
}

// oneOfEach has the link Zoë~ann in every format that has names.
var oneOfEach = []string{
	"from,to\nZoë,ann\n",
	"graph [\nnode [ id 1 label \"Zoë\" ]\nnode [ id 2 label \"ann\" ]\nedge [ source 1 target 2 ]\n]\n",
	labelledPair("name", "Zoë", "ann"),
	"*Vertices 2\n1 Zoë\n2 ann\n*Edges\n1 2\n",
}

func TestEveryFormatSavedOtherWays(t *testing.T) {
	for _, text := range oneOfEach {
		utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
		latin, want := strings.ReplaceAll(text, "ë", "\xeb"), "Zoë~ann"
		line := fmt.Sprintf("line %d: ", strings.Count(text[:strings.Index(text, "ë")], "\n")+1)
		runCases(t, []readCase{
			{name: "gzip", text: gzipped(text), graph: want, says: "gzip"},
			{name: "gzip in two members", text: gzipped(text[:9]) + gzipped(text[9:]), graph: want},
			{name: "CR", text: strings.ReplaceAll(text, "\n", "\r"), graph: want},
			{name: "fenced", text: "```\n" + text + "```\n", graph: want},
			{name: "UTF-16 in gzip", text: gzipped(utf16), graph: want},
			{name: "UTF-16 cut in a character", text: utf16[:len(utf16)-1], fails: "not valid"},
			{name: "mark overrides", text: "\ufeff" + text, opt: Options{Encoding: "latin1"}, graph: want},
			{name: "unmarked UTF-16", text: unmarked, fails: "--encoding utf-16le"},
			{name: "unmarked UTF-16, set", text: unmarked, opt: Options{Encoding: "utf-16le"}, graph: want},
			{name: "Latin-1", text: latin, fails: line + "the text is not valid"},
			{name: "Latin-1 as UTF-8", text: latin, opt: Options{Encoding: "utf8"}, fails: line},
			{name: "Latin-1 as EUC-JP", text: latin, opt: Options{Encoding: "euc-jp"}, fails: line},
		})
	}
}

func TestBzip2(t *testing.T) {
	packed := contents(t, "testdata/links.txt.bz2")
	runCases(t, []readCase{
		{name: "whole", text: packed, graph: numbers, says: "bzip2"},
		{name: "cut", text: packed[:len(packed)-3], fails: "truncated"},
	})
}

func TestBrokenStreamsGiveNoGraph(t *testing.T) {
	padding := strings.Repeat("\n", 3*scan.BufferBytes)
	for _, text := range append([]string{banner + "coordinate pattern general\n2 2 1\n1 2\n"}, oneOfEach...) {
		packed := gzipped(text + padding)
		for n := 2; n < len(packed); n += 1 + n/8 {
			if g, _, err := Read(strings.NewReader(packed[:len(packed)-n+1]), Options{}); g != nil ||
				!errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("%q without its last %d bytes: got error %v", text, n-1, err)
			}
		}
		damaged := []byte(packed)
		damaged[len(damaged)-6] ^= 1
		if g, _, err := Read(bytes.NewReader(damaged), Options{}); g != nil || !errors.Is(err, gzip.ErrChecksum) {
			t.Errorf("%q with a wrong checksum: got error %v", text, err)
		}
		failing := io.MultiReader(strings.NewReader(text+padding), iotest.ErrReader(fs.ErrClosed))
		if g, _, err := Read(failing, Options{}); g != nil || !errors.Is(err, fs.ErrClosed) {
			t.Errorf("%q from a failing reader: got error %v", text, err)
		}
	}
}

func TestCharactersAndLineEndsAcrossBuffers(t *testing.T) {
	for shift := range 8 {
		text := "#" + strings.Repeat(" ", shift) + "\r\n" + strings.Repeat("😀,a\r\n", 20000) + "x\r\n"
		if _, _, err := Read(iotest.HalfReader(strings.NewReader(text)), Options{}); err == nil ||
			!strings.HasPrefix(err.Error(), `line 20002: "x"`) {
			t.Errorf("shifted by %d: got error %v", shift, err)
		}
	}
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHugeDeclaredSizesCostNothing(t *testing.T) {
	for _, text := range []string{
		"*Vertices 4000000000\n*Edges\n1 2\n",
		"*Vertices 2000000000\n*Edges\n1 2000000000\n",
		"*Vertices 2000000000\n*Matrix\n1 1\n",
		banner + "coordinate pattern general\n4000000000 4000000000 1\n1 2\n",
		banner + "coordinate pattern general\n2000000000 2000000000 1\n1 2\n",
		banner + "coordinate pattern general\n2000000000 2000000000 9000000000\n1 2\n",
		banner + "array real general\n2000000000 2000000000\n1\n",
	} {
		var err error
		if used := allocatedBy(func() {
			_, _, err = Read(strings.NewReader(text), Options{})
		}); err == nil || used > 1<<20 {
			t.Errorf("%q: error %v after %d bytes", text, err, used)
		}
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessTokensMeetALimit(t *testing.T) {
	for start, filler := range map[string]endless{"1 2\n": 'x', "a,b\nb,c\n\"": '\n', `graph [ a "`: 'x',
		"<graphml>": 'x'} {
		if _, _, err := Read(io.MultiReader(strings.NewReader(start), filler), Options{}); err == nil ||
			!strings.Contains(err.Error(), "limit") {
			t.Errorf("%q: got error %v", start, err)
		}
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	for _, row := range []string{"1 2\n", "1,2,0.5\r\n", "ann,bob\n", "\"c\";\"a\"\"b\";x\n"} {
		text := strings.Repeat(row, 50000)
		if n := testing.AllocsPerRun(1, func() { mustRead(t, text) }); n > 5000 {
			t.Errorf("50000 rows of %q took %v allocations", row, n)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for flag, opt := range map[string]Options{
		"Options.Format":     {Format: "xls"},
		"Options.Separator":  {Separator: `"`},
		"Options.Header":     {Header: "maybe"},
		"Options.Columns":    {Columns: []string{"1"}},
		"Options.Sides":      {Sides: "3"},
		"Options.MinWeight":  {MinWeight: new(float64), Weight: "none"},
		"Options.DateOrder":  {DateOrder: "dmy"},
		"Options.Extensions": {Extensions: []Extension{{}}},
		"Options.Encoding":   {Encoding: "klingon"},
	} {
		_, _, err := Read(strings.NewReader("1 2\n"), opt)
		if err == nil || !strings.Contains(err.Error(), flag) || opt.Validate() == nil {
			t.Errorf("%+v: got error %v", opt, err)
		}
	}
}

func TestReadFileErrors(t *testing.T) {
	if _, _, err := ReadFile("testdata/absent", Options{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("absent file: got error %v", err)
	}
	if _, _, err := ReadPairsFile("testdata", Options{}); err == nil || !strings.HasPrefix(err.Error(), "testdata/") {
		t.Errorf("folder: got error %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	plain := contents(b, dataPath(b, "networks/large/enron.txt"))
	for _, c := range [][2]string{
		{"integers", plain},
		{"weighted-crlf", "source,target,weight\r\n" + strings.NewReplacer(" ", ",", "\n", ",0.5\r\n").Replace(plain)},
		{"networkx", strings.ReplaceAll(plain, "\n", " {}\n")},
		{"row-names", ",from,to\n\"1\"," + strings.NewReplacer(" ", ",", "\n", "\n\"1\",").Replace(plain) + "1,2\n"},
		{"names", strings.NewReplacer(" ", "x,", "\n", "x\n").Replace(plain)},
		{"karate", contents(b, "testdata/karate.csv")},
	} {
		b.Run(c[0], func(b *testing.B) {
			b.SetBytes(int64(len(c[1])))
			for b.Loop() {
				mustRead(b, c[1])
			}
		})
	}
}
