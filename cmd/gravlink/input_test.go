package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/graphio"
)

// The flags in an error can be typed as they stand, and then give the right network.
func TestSuggestedFlagsGiveTheRightNetwork(t *testing.T) {
	const dir = "../../graphio/testdata/field"
	suggestion := regexp.MustCompile(`; use (--[a-z-]+) (\S+)`)
	for _, line := range strings.Split(strings.TrimSpace(fileText(t, filepath.Join(dir, "expected.tsv"))), "\n")[1:] {
		row := strings.Split(line, "\t")
		args := []string{"info", filepath.Join(dir, row[0])}
		got := invoke(t, "", args...)
		for i := 0; i < 3 && suggestion.MatchString(got.stderr) && got.status != exitSuccess; i++ {
			args = append(args, suggestion.FindStringSubmatch(got.stderr)[1:]...)
			got = invoke(t, "", args...)
		}
		if refused := got.status == exitFailure && row[1] == "ask" && len(args) == 2; !refused &&
			!strings.Contains(got.stdout, "\n"+row[3]+","+row[4]+",") {
			t.Errorf("%v: got %s%s", args, got.stdout, got.stderr)
		}
	}
}

func TestReportNamesTheFlagsOfUnusedLayers(t *testing.T) {
	const log = "sender,recipient,Message count,sent at\n1,2,3,2024-01-31\n2,3,1,2024-02-01\n"
	const flags = "direction (--directed), weights (--weight 3), times (--time 4)"
	if got := succeed(t, log, "info").stderr; !strings.Contains(got, "dropped "+flags) {
		t.Errorf("got %s", got)
	}
	if got := succeed(t, log, "info", "--directed", "--weight", "3", "--time", "4").stderr; !strings.Contains(got,
		"using direction, weights, times\n") {
		t.Errorf("got %s", got)
	}
}

func TestResultsReadBackAsPairs(t *testing.T) {
	network := awkwardNetwork(30)
	want := succeed(t, network, "score", "--method", "ra",
		tempFile(t, "top.csv", succeed(t, network, "missing", "--method", "ra").stdout)).stdout
	for _, name := range []string{"top.parquet", "top.jsonl"} {
		path := filepath.Join(t.TempDir(), name)
		succeed(t, network, "missing", "--method", "ra", "-o", path)
		wantEqual(t, name, succeed(t, network, "score", "--method", "ra", path).stdout, want)
	}
}

func TestPairsFollowTheNetworksColumns(t *testing.T) {
	for _, pairs := range []string{"item,user\n2,3\n", "movie_id,User ID\n2,3\n", "userId,movieId\n3,2\n",
		"source,target\n3,2\n"} {
		got := succeed(t, "user,item\n1,1\n1,2\n2,1\n3,1\n", "score", "--method", "pa", tempFile(t, "pairs.csv", pairs))
		wantEqual(t, pairs, got.stdout, "source,target,linked,score\n3,2,false,1\n")
	}
}

func TestNumberedColumnsOfPairsAreNotSwapped(t *testing.T) {
	got := succeed(t, "1,1\n1,2\n2,1\n3,1\n", "score", "--sides", "two", "--method", "pa",
		tempFile(t, "pairs.csv", ",0,1\n0,3,2\n"))
	wantEqual(t, "rows", got.stdout, "source,target,linked,score\n3,2,false,1\n")
}

func TestNoPairIsLostAsAHeader(t *testing.T) {
	const network = "ann,bob\nbob,cy\ncy,di\n"
	pairs := tempFile(t, "pairs.csv", "ann,cy,inf\nbob,di,1\ndi,bob,2\n")
	if got := invoke(t, network, "score", "--method", "cn", pairs); got.status != exitFailure ||
		!strings.Contains(got.stderr, "--pairs-header no") {
		t.Errorf("got %s%s", got.stdout, got.stderr)
	}
	if got := succeed(t, network, "score", "--method", "cn", pairs, "--pairs-header",
		"no").stdout; !strings.Contains(got, "\nann,cy,") {
		t.Errorf("got %s", got)
	}
}

func TestNodeTablesJoinTheNetwork(t *testing.T) {
	got := succeed(t, "user,item\n1,1\n1,2\n", "info", "--nodes", tempFile(t, "users.csv", "user,age\n1,30\n2,40\n"),
		"--nodes", tempFile(t, "items.csv", "item,kind\n1,toy\n3,toy\n"))
	if !strings.Contains(got.stdout, "\n5,2,2,") || !strings.Contains(got.stderr, "numbers (age)") ||
		!strings.Contains(got.stderr, "categories (kind)") {
		t.Errorf("got %s%s", got.stdout, got.stderr)
	}
}

func TestReadingFlagsAreNeverIgnored(t *testing.T) {
	for _, args := range [][]string{{"--directed"}, {"-", "--time", ""}, {"-", "--nodes-header", "no"},
		{"-", "--weight", "none", "--min-weight", "1"}, {"-", "--nodes", "-"}} {
		if got := invoke(t, "", append([]string{"info"}, args...)...); got.status != exitMisuse {
			t.Errorf("%q: got status %d and %s", args, got.status, got.stderr)
		}
	}
}

func TestUnusedColumnsOfANodeTableAreNamed(t *testing.T) {
	links, nodes := "source,target\n", "node,team,coin\n"
	for u := range 60 {
		nodes += fmt.Sprintf("%d,t%d,heads\n", u, u/6)
		for v := u/6*6 + u%2; v < u-u%2; v++ {
			links += fmt.Sprintf("%d,%d\n", u, v)
		}
		links += fmt.Sprintf("%d,%d\n", u, (u+7)%60)
	}
	got := succeed(t, links, "missing", "-", "--nodes", tempFile(t, "nodes.csv", nodes))
	wantContains(t, got.stderr, "or were computed from them: \"coin\"\n")
}

func TestFoldersAreAcceptedWhereverFilesAre(t *testing.T) {
	const dir = "../../graphio/testdata/pipelines/"
	pairs := filepath.Dir(tempFile(t, "part-0.csv", "source,target\n1,2\n"))
	run := func(links, nodes string) string {
		return succeed(t, "", "missing", dir+links, "--method", "cn", "--nodes", dir+nodes, "--for", dir+nodes).stdout +
			succeed(t, "", "score", dir+links, pairs, "--method", "cn").stdout
	}
	wantEqual(t, "rows", run("links-spark-lz4-v2", "nodes-spark-v2"), run("links.csv", "nodes.csv"))
	invoke(t, "", "info", dir+"links-spark-csv", "-o", dir+"links-spark-csv/x.csv").wantFailure(t, exitMisuse, "a part")
}

func TestAnUnknownPairNamesItsPart(t *testing.T) {
	folder := filepath.Dir(tempFile(t, "a.csv", "from,to\n1,3\n"))
	if err := os.WriteFile(filepath.Join(folder, "b.csv"), []byte("from,to\n1,9\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	invoke(t, "1,2\n2,3\n", "score", "-", folder, "--method", "cn").wantFailure(t, exitFailure,
		"b.csv: line 2: unknown")
}

func TestEachTableOfNodesHasItsKeyAndSide(t *testing.T) {
	users, items := tempFile(t, "users.csv", "30,1\n40,2\n"), tempFile(t, "items.csv", "1,toy\n3,toy\n")
	got := succeed(t, "user,item\n1,1\n1,2\n", "info",
		"--nodes", users, "--nodes-key", "2", "--nodes-side", "first", "--nodes", items, "--nodes-side", "second")
	wantContains(t, got.stderr, "2 nodes of the first side, 1 of them new", "2 nodes of the second side, 1 of them new")
	invoke(t, "1,2\n", "info", "--nodes-key", "2", "--nodes", users).wantFailure(t, exitMisuse, "after the --nodes")
}

func TestOutputNamesGetTheirFormatOrAnError(t *testing.T) {
	const network = "1,2\n2,3\n"
	path := filepath.Join(t.TempDir(), "top")
	succeed(t, network, "missing", "--method", "cn", "-o", path+".jsonl.gz")
	got := succeed(t, "", "info", path+".jsonl.gz")
	wantContains(t, got.stderr, "JSON records, gzip")
	for _, ending := range []string{".json", ".XLSX", ".csv.zst", ".json.gz"} {
		invoke(t, network, "missing", "--method", "cn", "-o", path+ending).wantFailure(t, exitMisuse, "written")
	}
	for _, ending := range []string{".json", ".xlsx", ".csv.gz", ".parquet"} {
		invoke(t, network, "explain", "1", "3", "-o", path+ending).wantFailure(t, exitMisuse, "end the name in .txt")
		invoke(t, network, "draw", "-o", path+ending).wantFailure(t, exitMisuse, "end the name in .dot")
	}
	succeed(t, network, "draw", "--method", "cn", "-o", path+".dot.gz")
}

func TestParquetKeepsTheTypeOfIDs(t *testing.T) {
	for network, want := range map[string]string{
		"1,2\n2,3\n":                                    "[false false]",
		"1,2\n2,18446744073709551615\n":                 "[false false]",
		"-1,2\n2,18446744073709551615\n":                "[true true]",
		"1,2\n2,18446744073709551616\n":                 "[true true]",
		"1,2\n2,007\n":                                  "[true true]",
		"user,item\n1,a\n2,a\n2,b\n":                    "[false true]",
		`[{"from":"1","to":"2"},{"from":"2","to":"3"}]`: "[true true]",
	} {
		path := filepath.Join(t.TempDir(), "top.parquet")
		succeed(t, network, "missing", "--method", "pa", "-o", path)
		_, report, err := graphio.ReadPairsFile(path, readingOptions(""))
		if got := fmt.Sprint(report.TextNames); err != nil || got != want {
			t.Errorf("%q: text at the ends is %s, want %s; error %v", network, got, want, err)
		}
	}
}

func TestHorizonTakesTheUnitOfUnixTimes(t *testing.T) {
	for zeros, want := range map[string]float64{"": 86400, "000": 86400e3, "000000000": 86400e9} {
		a := &app{console: newConsole(io.Discard)}
		g, _ := load(t, tempFile(t, "log.csv", "1,2,1600000000"+zeros+"\n"), "--time", "3")
		if err := cmp.Or(a.method.Horizon.set("1d"), a.checkHorizon(g), a.checkHorizon(g)); err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "a day", a.method.Horizon.Span, want)
		a.console.close()
	}
}
