package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/samples"
	"github.com/gravlink/gravlink/methods"
)

// A square with a tail. Its unlinked pairs share 2, 2, 1, 1 and 0 neighbours.
const kite = "source,target\na,b\nb,c\nc,d\nd,a\nd,e\n"

func TestListsAreTheLibrarysToTheLastBit(t *testing.T) {
	g, _, err := graphio.Read(strings.NewReader(samples.Karate), graphio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range methods.All() {
		scorer, err := method.Fit(t.Context(), g, methods.Config{Seed: 7})
		if err != nil {
			t.Fatal(err)
		}
		for command, top := range map[string]func() ([]gravlink.Link, error){
			"missing":  func() ([]gravlink.Link, error) { return gravlink.TopMissing(t.Context(), scorer, 4) },
			"spurious": func() ([]gravlink.Link, error) { return gravlink.TopSpurious(t.Context(), scorer, 4) },
		} {
			want, err := top()
			rows := linkRows(t, onKarate(t, command, "-", "-k", "4", "--method", method.Name, "--seed", "7").stdout)
			if err != nil || len(rows) != 4 {
				t.Fatalf("%s by %s: %v, %v", command, method.Name, rows, err)
			}
			for i, l := range want {
				if rows[i][0] != g.Name(l.U) || rows[i][1] != g.Name(l.V) || parseFloat(t, rows[i][2]) != l.Score {
					t.Errorf("%s by %s: row %v, want %v", command, method.Name, rows[i], l)
				}
			}
		}
	}
}

func TestCutOffNotices(t *testing.T) {
	const all = "source,target,score\na,c,2\nb,d,2\na,e,1\nc,e,1\n"
	for _, c := range []struct {
		k, rows int
		notice  string
	}{
		{0, 0, ""},
		{1, 1, "tie at the cut-off"},
		{2, 2, ""},
		{3, 3, "also scores 1"},
		{4, 4, ""},
		{5, 4, "4 missing links, fewer than the 5"},
		{math.MaxInt - 1, 4, "fewer than"},
		{math.MaxInt, 4, "fewer than"},
	} {
		o := succeed(t, kite, "missing", "--method", "cn", "-k", strconv.Itoa(c.k))
		wantEqual(t, "rows", o.stdout, strings.Join(strings.SplitAfter(all, "\n")[:1+c.rows], ""))
		report, notices, _ := strings.Cut(o.stderr, "\n")
		wantContains(t, report, "standard input: 5 nodes, 5 links")
		if wantContains(t, notices, c.notice); c.notice == "" && notices != "" {
			t.Errorf("k = %d: needless notice %q", c.k, notices)
		}
	}
	wantContains(t, succeed(t, kite, "spurious", "--method", "cn").stderr, "5 links, fewer than the 20",
		"the network has no more")
	wantContains(t, succeed(t, kite, "spurious", "--method", "lpca").stderr, "lpca doubts no more")
}

func TestMissingByNode(t *testing.T) {
	o := succeed(t, kite, "missing", "--method", "cn", "--node", "c")
	wantEqual(t, "one node", o.stdout, "source,target,score\nc,a,2\nc,e,1\n")

	o = succeed(t, kite, "missing", "--method", "cn", "--per-node", "-k", "1")
	wantEqual(t, "every node", o.stdout, "source,target,score\na,c,2\nb,d,2\nc,a,2\nd,b,2\ne,a,1\n")
	wantContains(t, o.stderr, "tie at the cut-off for 1 of 5 nodes")

	o = succeed(t, kite, "missing", "--method", "cn", "--per-node", "-k", "2")
	wantContains(t, o.stderr, "short lists for 2 of 5 nodes")
	o = succeed(t, kite, "missing", "--method", "cn", "--per-node", "-k", strconv.Itoa(math.MaxInt))
	wantEqual(t, "rows", len(linkRows(t, o.stdout)), 8)
}

func TestParametersReachTheIndex(t *testing.T) {
	// b and e are joined by two paths of three hops, and no shorter one.
	o := succeed(t, kite, "missing", "--method", "LP", "--param", "epsilon=0.25", "--node", "b")
	wantEqual(t, "rows", o.stdout, "source,target,score\nb,d,2\nb,e,0.5\n")
}

func TestScoreKeepsTheOrderOfPairs(t *testing.T) {
	pairs := tempFile(t, "pairs.txt", "11 7\n3 10\n11 7\n")
	rows := dataRows(t, onKarate(t, "score", "-", pairs, "--method", "lpca").stdout, "source,target,linked,score")
	wantEqual(t, "rows", len(rows), 3)
	// The LPCA paper's worked examples.
	for i, want := range []struct {
		pair  string
		score float64
	}{{"11 7 false", 164.0 / 169}, {"3 10 true", 1 - 654.0/694}, {"11 7 false", 164.0 / 169}} {
		if strings.Join(rows[i][:3], " ") != want.pair || math.Abs(parseFloat(t, rows[i][3])-want.score) > 1e-15 {
			t.Errorf("row %v, want %v", rows[i], want)
		}
	}
}

func TestScoreReadsEachFileByItsOwnFlags(t *testing.T) {
	network := tempFile(t, "links.txt", strings.ReplaceAll(kite, ",", ":"))
	o := succeed(t, "id,left,right\n9,a,c\n", "score", network, "-", "--method", "cn", "--separator", ":",
		"--pairs-columns", "right,left")
	wantEqual(t, "rows", o.stdout, "source,target,linked,score\nc,a,false,2\n")

	o = succeed(t, "Cosette,Gavroche\n", "score", "-", "--method", "cn")
	wantEqual(t, "embedded network", o.stdout, "source,target,linked,score\nCosette,Gavroche,false,4\n")
}

func TestEitherSpellingOfAnAccentFindsTheNode(t *testing.T) {
	const composed, decomposed = "Zo\u00eb", "Zoe\u0308"
	for inFile, typed := range map[string]string{composed: decomposed, decomposed: composed} {
		o := succeed(t, kite+"e,"+inFile+"\n", "missing", "--method", "cn", "--node", typed)
		wantEqual(t, "node", linkRows(t, o.stdout)[0][0], inFile)
	}
}

func TestScoreRefusesBadPairs(t *testing.T) {
	for pairs, cause := range map[string][]string{
		"a,c\nb,dd\n":         {"line 2", `unknown node "dd"`, `nearest: "d"`},
		"a,c\nb,b\n":          {"line 2", "two different nodes"},
		"a,c\nb,caf\xe9\n":    {"line 2", "--pairs-encoding"},
		"mine,yours\na,c\n":   {"line 1", "--pairs-header yes"},
		"source,target\n\n\n": {"no pairs"},
	} {
		invoke(t, kite, "score", "-", tempFile(t, "pairs.csv", pairs)).wantFailure(t, exitFailure, cause...)
	}
}

func TestCommunitiesOfKarate(t *testing.T) {
	var withFirst, cores []string
	for _, row := range dataRows(t, onKarate(t, "communities", "--method", "lpca").stdout, "node,community,core") {
		if row[1] == "0" {
			withFirst = append(withFirst, row[0])
		}
		if row[2] == "true" {
			cores = append(cores, row[0])
		}
	}
	wantEqual(t, "community 0", strings.Join(withFirst, " "), "1 2 3 4 5 6 7 8 11 12 13 17 18 22")
	wantEqual(t, "cores", strings.Join(cores, " "), "1 34")
	wantContains(t, onKarate(t, "communities", "--method", "ra").stderr, "--method changes nothing")
}

func TestCommunitiesSaysWhenThereIsOnlyOne(t *testing.T) {
	wantContains(t, succeed(t, "", "communities").stderr, "one community holds 77 of the 77")
	wantContains(t, succeed(t, kite+"b,d\nx,\ny,\n", "communities").stderr, "one community holds 5 of the 5")
	wantEqual(t, "a notice for two communities", strings.Contains(onKarate(t, "communities").stderr, "collapse"), false)
}

func TestInfo(t *testing.T) {
	const network = "source,target\na,b\nb,c\nc,a\nc,d\nb,a\ne,e\n"
	var got map[string]float64
	if err := json.Unmarshal([]byte(succeed(t, network, "info", "--format", "jsonl").stdout), &got); err != nil {
		t.Fatal(err)
	}
	want := map[string]float64{
		"nodes": 5, "links": 4, "isolated": 1, "components": 2, "largest_component": 4,
		"min_degree": 0, "median_degree": 2, "mean_degree": 1.6, "max_degree": 3, "density": 0.4,
		"triangles": 1, "clustering": 7.0 / 15, "transitivity": 0.6, "self_loops": 1, "repeats": 1,
	}
	if !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}

	wantContains(t, succeed(t, network, "info").stdout, "nodes,links,", "\n5,4,")
	table := strings.Split(succeed(t, network, "info", "--format", "table").stdout, "\n")
	if len(table) != len(want)+2 || !slices.Equal(strings.Fields(table[1]), []string{"nodes", "5"}) {
		t.Errorf("table: %q", table)
	}
}

func TestExplainLPCA(t *testing.T) {
	for pair, parts := range map[string][]string{
		"7 11": {"are not linked", "3 shared neighbours: 1, 5, 6.",
			"LPCA puts both in community 0 (14 nodes around 1)", "should be linked: 0.970414", "Two hops", "S  = 161 "},
		"3 10": {"are linked", "No shared neighbours", "10 in community 1 (20 nodes around 34)", "is false: 0.942363",
			"f  = 20 ", "F1 = 660 ", "F2 = 54 "},
		"1 2":   {"is false: 0 ", "never breaks"},
		"1 34":  {"linked: 0\n", "no link between communities"},
		"17 22": {"At 3 hops"},
	} {
		wantContains(t, onKarate(t, append([]string{"explain", "--method", "lpca"}, strings.Fields(pair)...)...).stdout,
			parts...)
	}
	wantContains(t, succeed(t, "-1,2\n3,4\n", "explain", "--method", "lpca", "--", "-1", "4").stdout,
		"No path joins them")
}

func TestExplainIndex(t *testing.T) {
	words := func(o outcome) string { return strings.Join(strings.Fields(o.stdout), " ") }
	wantContains(t, words(succeed(t, kite, "explain", "a", "c", "--method", "ra")),
		"0.833333", "2 shared neighbours: b, d.", "b 2 0.5 60 d 3 0.333333 40")

	var hubs strings.Builder
	for i := range 25 {
		fmt.Fprintf(&hubs, "x,n%d\ny,n%d\n", i, i)
	}
	wantContains(t, words(succeed(t, hubs.String(), "explain", "x", "y", "--method", "cn", "--header", "no")),
		"25 shared neighbours", "and 5 more.", "and 5 from 5 more")
}

func TestExplainAutoIsTheDefault(t *testing.T) {
	best := linkRows(t, succeed(t, "", "missing", "-k", "1").stdout)[0]
	wantContains(t, succeed(t, "", "explain", best[0], best[1]).stdout,
		fmt.Sprintf("a link is missing: %.6g\n", parseFloat(t, best[2])), "×", "AUC is", "shared neighbours: ")
	wantEqual(t, "probabilities",
		strings.Count(strings.ToLower(succeed(t, "", "explain", "Cosette", "Fantine").stdout), "probability"), 1)
	wantContains(t, succeed(t, "", "explain", "Cosette", "Valjean").stdout, "the link is true")
}

func TestAutoTakesItsSettingsAndAdmitsDoubt(t *testing.T) {
	firstScore := func(args ...string) float64 { return parseFloat(t, linkRows(t, onKarate(t, args...).stdout)[0][2]) }
	if firstScore("missing", "--missing-share", "0.01") >= firstScore("missing") {
		t.Error("a smaller --missing-share does not lower the probability")
	}
	if firstScore("spurious", "--false-share", "0.3") >= firstScore("spurious") {
		t.Error("a larger --false-share does not lower the probability")
	}

	g, _, err := graphio.Read(strings.NewReader(kite), graphio.Options{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := ensemble.Fit(t.Context(), g)
	if err != nil || model.Notice() == "" {
		t.Fatalf("no notice for five links: %v", err)
	}
	wantContains(t, succeed(t, kite, "missing").stderr, model.Notice())
}

func TestNamesStayText(t *testing.T) {
	network := awkwardNetwork(40)
	o := succeed(t, network, "communities")
	wantContains(t, o.stdout, "\n'=1+1,", "\n\"two\nlines\",", "\n007,")
	wantContains(t, o.stderr, "apostrophe before 2 names")

	// A list of missing links is a valid file of pairs.
	missing := succeed(t, network, "missing", "--per-node", "--method", "ra").stdout
	scored := succeed(t, network, "score", "-", tempFile(t, "pairs.csv", missing), "--method", "ra").stdout
	wantEqual(t, "scores", strings.NewReplacer(",false,", ",", ",linked,", ",").Replace(scored), missing)

	for _, args := range [][]string{
		{"communities", "--format", "table"},
		{"explain", "\x1b[2Jclear", "a"},
		{"explain", "a", "c", "--method", "ra"},
		{"missing", "--node", "\x1b[2Jclea"},
		{"missing", "no\x1b[2Jfile"},
		{"missing", "--no\x1b[2Jflag"},
	} {
		o := invoke(t, "source,target\na,\x1b[2Jclear\n\x1b[2Jclear,c\n", args...)
		if shown := o.stdout + o.stderr; strings.Contains(shown, "\x1b") || !strings.Contains(shown, `\x1b[2J`) {
			t.Errorf("%q shows %q", args, shown)
		}
	}
}

func TestMisuse(t *testing.T) {
	for line, cause := range map[string]string{
		"mising":                                    "Did you mean this? missing",
		"missing --depth 3":                         "unknown flag",
		"missing a b":                               `unexpected argument "b"`,
		"missing -k -1":                             "must not be negative",
		"spurious -k -1":                            "must not be negative",
		"draw -k -1":                                "must not be negative",
		"missing -k many":                           `"many"`,
		"missing --workers -1":                      "--workers",
		"missing --method jacard":                   `nearest: "jaccard"`,
		"info --method jacard":                      `nearest: "jaccard"`,
		"missing --format xml":                      `"xml"`,
		"missing --header maybe":                    "maybe",
		"missing --method katz --param beta":        "--param",
		"missing --method katz --param beta=2":      "beta",
		"missing --method ra --param beta=0.1":      "beta",
		"missing --missing-share 0":                 "above 0",
		"missing --false-share NaN":                 "above 0",
		"missing --method ra --false-share 0.2":     "only to --method auto",
		"missing --output=":                         "needs a file name",
		"score":                                     "too few arguments",
		"score - -":                                 "both be standard input",
		"score - p --pairs-header maybe":            "--pairs-header",
		"explain Cosette":                           "too few arguments",
		"explain links.csv Cosette":                 "no FILE was given",
		"draw -o picture.svg":                       "dot -Tsvg",
		"missing --spark local":                     "-o DIR",
		"missing --spark-parts 2":                   "--spark MASTER",
		"missing --spark local -o d --format table": "csv, tsv",
		"missing --spark local -o d --spark-conf x": "KEY=VALUE",
		"spurious --spark l -o d --spark-parts 0":   "--spark-parts",
	} {
		t.Run(line, func(t *testing.T) {
			invoke(t, "", strings.Fields(line)...).wantFailure(t, exitMisuse, cause, "--help")
		})
	}
}

func TestAFlagGivenTwiceIsRefused(t *testing.T) {
	for line, flag := range map[string]string{
		"missing -k 1 --top 2":                                      "--top",
		"missing --method ra --method cn":                           "--method",
		"info --format csv --format tsv":                            "--format",
		"--seed 1 compare --seed 2":                                 "--seed",
		"compare --task missing --task spurious":                    "--task",
		"missing --per-node --per-node=false":                       "--per-node",
		"missing --method katz --param beta=0.1 --param beta=0.01":  "beta",
		"missing --spark l -o d --spark-conf a=1 --spark-conf a=20": "--spark-conf a",
	} {
		invoke(t, kite, strings.Fields(line)...).wantFailure(t, exitMisuse, flag, "twice")
	}
	invoke(t, kite, strings.Fields("spurious --spark l -o d --spark-conf spark.master=yarn")...).wantFailure(t,
		exitMisuse, "cannot set spark.master")
	succeed(t, kite, strings.Fields("missing -k 1 -k 1 --method katz --param beta=0.1 --param length=2")...)
	succeed(t, kite, strings.Fields("compare --method ra --method cn --share 0.2 --share 0.4")...)
}

func TestAFlagThatChangesNothingGetsANotice(t *testing.T) {
	for line, flag := range map[string]string{
		"info --method lpca":           "--method",
		"info --seed 1":                "--seed",
		"communities --seed 1":         "--seed",
		"missing --method ra --seed 1": "--seed",
		"missing --false-share 0.2":    "--false-share",
		"spurious --missing-share 0.2": "--missing-share",
		"communities --method lpca":    "",
		"missing --seed 1":             "",
	} {
		notices := succeed(t, kite, strings.Fields(line)...).stderr
		if strings.Contains(notices, flag+" changes nothing") != (flag != "") {
			t.Errorf("%s: %s", line, notices)
		}
	}
}

func TestFailures(t *testing.T) {
	invoke(t, "", "missing", "absent.csv").wantFailure(t, exitFailure, "absent.csv")
	invoke(t, "", "info", "-").wantFailure(t, exitFailure, "standard input", "no links")
	invoke(t, "a,b\nc,\"d\n", "spurious").wantFailure(t, exitFailure, "line 2")
	invoke(t, "", "missing", "--node", "valjean").wantFailure(t, exitFailure, `nearest: "Valjean"`)
	invoke(t, kite, "explain", "a", "a").wantFailure(t, exitFailure, "two different nodes")
}
