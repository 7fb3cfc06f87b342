package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/samples"
	"github.com/gravlink/gravlink/methods"
)

// compareKarate runs compare with the karate club on standard input.
func compareKarate(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, notes bytes.Buffer
	status = run(t.Context(), append([]string{"compare"}, args...), strings.NewReader(samples.Karate), &out, &notes)
	return status, out.String(), notes.String()
}

// comparedColumns returns the output of a successful compare, by column.
func comparedColumns(t *testing.T, args ...string) (columns map[string][]string, stderr string) {
	t.Helper()
	status, stdout, stderr := compareKarate(t, args...)
	rows, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if status != exitSuccess || err != nil {
		t.Fatalf("status %d, %v: %s", status, err, stderr)
	}
	columns = make(map[string][]string)
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns, stderr
}

func TestCompareRanksEveryMethodByPrecision(t *testing.T) {
	columns, _ := comparedColumns(t, "--repeats", "2")
	if got := slices.Sorted(slices.Values(columns["method"])); !slices.Equal(got,
		slices.Sorted(slices.Values(methods.Names()))) {
		t.Errorf("methods: %v", got)
	}
	previous := 1.0
	for _, text := range columns["precision"] {
		precision, err := strconv.ParseFloat(text, 64)
		if err != nil || precision > previous {
			t.Fatalf("precision is not falling: %v", columns["precision"])
		}
		previous = precision
	}
	if len(columns["seconds"]) != len(columns["method"]) {
		t.Error("the times are missing")
	}
}

func TestCompareFlagsChangeTheFiguresAndWorkersDoNot(t *testing.T) {
	output := func(flags string) string {
		status, stdout, stderr := compareKarate(t, strings.Fields("--method lpca,ra,si --no-time "+flags)...)
		if status != exitSuccess {
			t.Fatalf("%s: %s", flags, stderr)
		}
		return stdout
	}
	plain := output("")
	if !strings.HasPrefix(plain, "method,task,share,auc,auc_sd,precision,") || output("--workers 64") != plain {
		t.Errorf("a wrong header, or other figures with more workers:\n%s", plain)
	}
	for _, flags := range []string{"--seed 2", "--task spurious", "--share 0.2", "--repeats 3", "--negatives 50",
		"--degree-matched", "--connected", "-k 30", "--comparisons 9", "--param alpha=-1", "--per-node"} {
		if output(flags) == plain {
			t.Errorf("%s changes nothing", flags)
		}
	}
	outputs := map[string]bool{}
	for _, kind := range eval.Noises() {
		outputs[output("--plant "+string(kind))] = true
	}
	if len(outputs) != len(eval.Noises()) || !outputs[output("--task spurious")] {
		t.Error("want different figures for each kind of false link, the default among them")
	}
}

func TestCompareFitsATerminal(t *testing.T) {
	for flags, header := range map[string]string{
		"":                                     "method precision avg_precision auc seconds",
		"--share 0.125,0.2 -k 5":               "method share precision recall avg_precision auc seconds",
		"--share 0.125,0.2 -k 1000 --per-node": "method share ndcg@1000 recall@1000 precision auc seconds",
	} {
		o := onKarate(t, strings.Fields("compare --format table --method sorensen,ra "+flags)...)
		first, _, _ := strings.Cut(o.stdout, "\n")
		wantEqual(t, "header", strings.Join(strings.Fields(first), " "), header)
		wantContains(t, o.stderr, "finding missing links", "10 splits")
		for line := range strings.SplitSeq(o.stdout, "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}

func TestComparePlotsPrecisionOfAFewMethods(t *testing.T) {
	path := filepath.Join(t.TempDir(), "methods.svg")
	columns, _ := comparedColumns(t, "--repeats", "1", "--share", "0.1,0.2", "--plot", path)
	plot, shown := fileText(t, path), 0
	wantContains(t, plot, ">Precision<", ">AUC<", fmt.Sprintf("the best 7 of %d methods", len(columns["method"])/2))
	for _, name := range methods.Names() {
		shown += strings.Count(plot, ">"+name+"</text>")
	}
	wantEqual(t, "lines in the legend", shown, 7)
}

func TestCompareOnALaterSnapshot(t *testing.T) {
	later := filepath.Join(t.TempDir(), "later.csv")
	// 3–34 has the highest resource allocation of all unlinked pairs.
	if err := os.WriteFile(later, []byte("source,target\n1,2\n34,3\n1,newcomer\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	columns, stderr := comparedColumns(t, "--method", "ra", "--test", later)
	for name, want := range map[string]string{"share": "", "auc": "1", "auc_sd": "", "precision": "1", "repeats": "1"} {
		if got := columns[name]; !slices.Equal(got, []string{want}) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if !strings.Contains(stderr, "testing on 1 link; left out 1 already in the network and 1 with an unknown node") {
		t.Errorf("notices: %s", stderr)
	}
}

func TestCompareNamesAMethodWhoseListIsOneTie(t *testing.T) {
	// Two leaves of one hub always have a connection probability of 1.
	var links strings.Builder
	for leaf := range 100 {
		links.WriteString("hub," + strconv.Itoa(leaf) + "\n")
	}
	path := filepath.Join(t.TempDir(), "star.csv")
	if err := os.WriteFile(path, []byte(links.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, stderr := comparedColumns(t, path, "--method", "lpca,l3"); !strings.Contains(stderr,
		"the precision of lpca\n") {
		t.Errorf("notices: %s", stderr)
	}
}

func TestComparePlotIsWrittenOnlyOnSuccess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "auc.svg")
	columns, _ := comparedColumns(t, "--method", "ra,pa", "--share", "0.3,0.1,0.3", "--plot", path)
	if want := []string{"0.1", "0.1", "0.3", "0.3"}; !slices.Equal(columns["share"], want) {
		t.Errorf("shares: %v", columns["share"])
	}
	plot, _ := os.ReadFile(path)
	if !bytes.Contains(plot, []byte(">ra</text>")) || !bytes.Contains(plot, []byte(">pa</text>")) {
		t.Errorf("the plot lacks its legend:\n%s", plot)
	}

	status, stdout, _ := compareKarate(t, "--method", "ra", "--share", "0.1,0.999", "--plot", path)
	if after, _ := os.ReadFile(path); status != exitFailure || stdout != "" || !bytes.Equal(after, plot) {
		t.Errorf("an impossible share gave status %d and output %q, or changed the plot", status, stdout)
	}
}

func TestCompareMisuse(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"--share 0":                     "above 0 and below 1",
		"--share 0.1,10":                "above 0 and below 1",
		"--share NaN":                   "above 0 and below 1",
		"--repeats 0":                   "at least 1",
		"--task both":                   "missing or spurious",
		"--method ra,jacard":            `"jaccard"`,
		"--method=":                     "needs a name",
		"--method ra --param beta=0.1":  "does not apply",
		"--param steps=2.5":             "whole number",
		"--method ra --false-share 0.1": "auto",
		"--task spurious --connected":   "--task missing",
		"--test a.csv --share 0.1":      "cannot be combined",
		"--plant spam":                  "bad-nodes",
		"--plant degree --task missing": "--task spurious",
		"--plant degree --per-node":     "do not apply",
		"--reversed --degree-matched":   "cannot be combined",
		"--task future":                 "needs --time",
		"--horizon 3d":                  "with --time",
		"--time t --horizon soon":       "such as 12h",
		"--reversed":                    "--directed",
		"--test -":                      "standard input",
		"--plot a.pdf":                  ".svg or .png",
		"--plot a.svg --share 0.1":      "two shares",
		"--plot a.svg --output ./a.svg": "another name",
	} {
		if status, stdout, stderr := compareKarate(t, strings.Fields(flags)...); status != exitMisuse || stdout != "" ||
			!strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output %q, and %q; want a misuse with %q", flags, status, stdout, stderr, want)
		}
	}
}
