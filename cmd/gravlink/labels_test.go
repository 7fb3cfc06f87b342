package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/samples"
	"github.com/gravlink/gravlink/methods"
)

func pairsIn(t *testing.T, o outcome) (pairs []string) {
	for _, row := range linkRows(t, o.stdout) {
		pairs = append(pairs, row[0]+"-"+row[1])
	}
	return pairs
}

func TestNoMethodListsWhatIsKnown(t *testing.T) {
	rated := "a,b,stars\n2,34,1\n" + strings.ReplaceAll(strings.SplitN(samples.Karate, "\n", 2)[1], "\n", ",5\n")
	labels := tempFile(t, "labels.csv", "source,target,ok\n34,3,0\n1,32,1\n1,12,false\n1,34,\n")
	for _, method := range methods.Names() {
		run := func(command string) []string {
			return pairsIn(t, succeed(t, rated, command, "--min-weight", "4", "--sides", "one", "--labels", labels,
				"--method", method, "-k", "600"))
		}
		missing := run("missing")
		for _, known := range []string{"2-34", "3-34", "1-12"} {
			if slices.Contains(missing, known) || slices.Contains(run("spurious"), "1-32") {
				t.Errorf("%s lists %s, or doubts a confirmed link", method, known)
			}
		}
		if method == "auto" && !slices.Contains(missing, "1-34") {
			t.Errorf("%s does not list a pair without a verdict", method)
		}
	}
}

func TestLabelsStayWithASavedModel(t *testing.T) {
	labels := tempFile(t, "labels.tsv", "2\t34\tno\n3\t34\tyes\n1\t12\tno\n")
	alone, labelled := filepath.Join(t.TempDir(), "alone"), filepath.Join(t.TempDir(), "labelled")
	onKarate(t, "fit", "-o", alone)
	succeed(t, "", "fit", "--model", alone, "--labels", labels, "-o", labelled)
	want := onKarate(t, "missing", "--labels", labels)
	wantContains(t, want.stderr,
		"3 labels in column 3; of the links 0 confirmed and 1 refuted, of the unlinked pairs 1 and 1")
	wantEqual(t, "the saved labels' list", succeed(t, "", "missing", "--model", labelled).stdout, want.stdout)
	wantEqual(t, "the list for a file", onKarate(t, "missing", "--model", labelled, "-").stdout, want.stdout)
	// A pair that has since become a link is not removed again.
	later := succeed(t, samples.Karate+"2,34\n", "explain", "--model", labelled, "-", "2", "34")
	wantContains(t, later.stdout+later.stderr, "are linked", "kept 2 of the model's 3 labels")
	wantContains(t, succeed(t, "", "explain", "--model", labelled, "2", "34").stdout, "known not to be a link")
}

func TestLabelsStillCountOnceTheFileFollowsThem(t *testing.T) {
	labels := tempFile(t, "labels.csv", "2,34,0\n3,34,1\n1,34,1\n1,17,1\n5,6,0\n2,9,0\n1,13,0\n1,32,1\n")
	model := filepath.Join(t.TempDir(), "model")
	onKarate(t, "fit", "--labels", labels, "-o", model)
	mended := strings.Replace(samples.Karate, "\n1,13\n", "\n", 1) + "3,34\n1,34\n1,17\n"
	for _, command := range []string{"missing", "spurious"} {
		o := succeed(t, mended, command, "--model", model, "-")
		wantContains(t, o.stderr, "kept the model's 8 labels")
		wantEqual(t, command, o.stdout, succeed(t, "", command, "--model", model).stdout)
	}
	rated := "source,target,stars\n" + strings.ReplaceAll(strings.SplitN(samples.Karate, "\n", 2)[1], "\n", ",5\n")
	succeed(t, rated, "fit", "--min-weight", "4", "--labels", labels, "-o", model)
	wantEqual(t, "the list once refuted pairs are rated low",
		succeed(t, rated+"2,34,1\n5,6,1\n2,9,1\n", "missing", "--min-weight", "4", "--model", model, "-").stdout,
		succeed(t, "", "missing", "--model", model).stdout)
	// Without the model, nothing says which links came from the list.
	review := "3,34,1\n1,34,1\n"
	for v := 2; v <= 11; v++ {
		review += fmt.Sprintf("%d,27,0\n", v)
	}
	o := succeed(t, mended, "missing", "--labels", tempFile(t, "review.csv", review))
	wantContains(t, o.stderr, "as it was before")
}

func TestOnlyLabelsThatLookMergedGetAWarning(t *testing.T) {
	var refuted string
	for v := 2; v <= 12; v++ {
		refuted += fmt.Sprintf("%d,27,0\n", v)
	}
	for _, review := range []string{
		"1,2,1\n1,3,1\n1,4,0\n" + refuted, // a link is refuted too
		"1,2,1\n1,34,1\n" + refuted,       // as many unlinked pairs are confirmed
		"1,2,1\n1,3,1\n2,27,0\n",          // too few are refuted to matter
	} {
		o := onKarate(t, "info", "--labels", tempFile(t, "review.csv", review))
		wantEqual(t, "a warning of "+review, strings.Contains(o.stderr, "as it was before"), false)
	}
}

func TestALaterRejectionEndsASavedConfirmation(t *testing.T) {
	rated := "source,target,stars\n" + strings.ReplaceAll(strings.SplitN(samples.Karate, "\n", 2)[1], "\n", ",5\n")
	model, labels := filepath.Join(t.TempDir(), "model"), tempFile(t, "labels.csv", "2,34,1\n3,34,1\n")
	succeed(t, rated+"2,34,1\n", "fit", "--min-weight", "4", "--labels", labels, "-o", model)
	// That a rejection has gone from the file is nothing against the label that overruled it.
	o := succeed(t, rated+"3,34,1\n", "explain", "--min-weight", "4", "--model", model, "-", "2", "34")
	wantContains(t, o.stdout+o.stderr, "are linked", "kept 1 of the model's 2 labels")
}

func TestMarksOfDoubtAreNoVerdicts(t *testing.T) {
	for _, marks := range [][3]any{{1, 0, "?"}, {1, 0, "-"}, {"+", "-", "?"}} {
		text := fmt.Sprintf("source,target,ok\n1,2,%v\n1,32,%v\n1,3,%v\n1,4,%[3]v\n1,5,%[3]v\n", marks[:]...)
		file := tempFile(t, "labels.csv", text)
		wantContains(t, onKarate(t, "info", "--labels", file).stderr, "of the links 1 confirmed and 1 refuted")
		wantContains(t, onKarate(t, "compare", "--task", "spurious", "--method", "cn", "--test", file).stderr,
			"testing 1 confirmed against 1 refuted")
	}
	for _, rows := range []string{
		"1,2,1\n1,32,0\n1,3,unsure\n1,4,maybe\n1,5,to do\n",
		"1,2,yes\n1,32,no\n1,3,unsure\n1,4,unsure\n1,5,unsure\n",
		"1,2,yes\n1,32,no\n1,3,unsure\n1,4,maybe\n1,5,to do\n1,6,yes\n",
	} {
		file := tempFile(t, "labels.csv", "source,target,ok\n"+rows)
		invoke(t, samples.Karate, "compare", "--task", "spurious", "--test", file).wantFailure(t, exitFailure,
			"line 4", "column ok", "--test-labels none")
	}
	file := tempFile(t, "labels.csv", "source,target,ok,grade\n1,2,1,T\n1,32,0,F\n1,3,+,A\n1,4,-,B\n1,5,-,C\n")
	wantContains(t, onKarate(t, "info", "--labels", file).stderr, "of the links 2 confirmed and 1 refuted")
}

func TestBadLabelsAreRefusedByLine(t *testing.T) {
	many := strings.Repeat("1,2,1\n1,3,0\n", 6)
	for text, cause := range map[string][]string{
		"1,2,1\n1,3,0\n2,1,0\n": {"line 3", "both confirmed and refuted"},
		"1,2,1\n1,99,0\n":       {"line 2", `unknown node "99"`},
		"1,2,1\n3,3,0\n":        {"line 2", "two different nodes"},
		many + "1,4,maybe\n":    {"line 13", `"maybe"`},
		"source,target,linked,score,ok\n1,2,true,1,keep\n1,34,false,0,drop\n": {
			"no column has labels", "--labels-link-if"},
		"1,2\n1,3\n":                       {"no column has labels"},
		"a,b,x,y\n1,2,1,0\n1,3,0,1\n":      {"x and y", "--labels-link-if"},
		"a,b,score\n1,2,0.5\n1,3,0.25\n\n": {"no column has labels"},
	} {
		invoke(t, samples.Karate, "missing", "--labels", tempFile(t, "labels.csv", text)).wantFailure(t, exitFailure,
			cause...)
	}
	o := onKarate(t, "info", "--skip-unknown", "--labels", tempFile(t, "labels.csv", "1,2,0\n1,99,0\n"))
	wantContains(t, o.stderr+o.stdout, "skipped 1 pair", "\n34,77,")
	invoke(t, samples.Karate, "missing", "--labels", "-").wantFailure(t, exitMisuse, "standard input")
}

func TestCompareSetsOneAgainstZero(t *testing.T) {
	weighted := "source,target,weight\n" + strings.ReplaceAll(strings.SplitN(samples.Karate, "\n", 2)[1], "\n", ",2\n")
	test := tempFile(t, "test.csv", "source,target,label\n1,2,1\n33,34,1\n1,32,0\n3,10,0\n"+
		"1,34,1\n3,34,1\n17,26,0\n12,27,0\n")
	// The other tool gets one link in four wrong, and has no score for 12 and 27.
	scores := tempFile(t, "other.csv", "u,v,p\n1,2,0.9\n34,33,-2\n1,32,-1\n3,10,-3\n1,34,0\n3,34,5\n17,26,4\n")
	for _, task := range []string{"missing", "spurious"} {
		o := succeed(t, weighted, "compare", "--weight", "weight", "--task", task, "--test", test, "--method", "cn",
			"--scores", scores, "--no-time")
		wantContains(t, o.stderr, "testing 2 confirmed against 2 refuted, by column label; left out 4")
		wantContains(t, o.stdout, fmt.Sprintf("\ncn,%s,,1,,1,", task), fmt.Sprintf("\nother.csv,%s,,0.75,,0.5,", task))
	}
	onlyTrue := tempFile(t, "true.csv", "source,target,label\n1,2,1\n")
	invoke(t, weighted, "compare", "--task", "spurious", "--test", onlyTrue).wantFailure(t, exitFailure,
		"both verdicts")
	succeed(t, weighted, "compare", "--weight", "weight", "--method", "cn", "--test", tempFile(t, "new.csv", "1,34\n"))
	invoke(t, weighted, "compare", "--scores", scores).wantFailure(t, exitMisuse, "--test")
}

func TestCompareTakesNoOtherColumnForLabelsAndNoAnswersForScores(t *testing.T) {
	snapshot := "source,target,abroad\n" + strings.ReplaceAll(strings.SplitN(samples.Karate, "\n", 2)[1], "\n", ",no\n")
	later := tempFile(t, "later.csv", snapshot+"1,34,yes\n3,34,no\n")
	args := []string{"compare", "--weight", "none", "--method", "cn", "--test", later}
	wantContains(t, succeed(t, snapshot, args...).stderr, "testing on 2 links")
	answers := tempFile(t, "answers.csv", "source,target,score\n1,34,0.5\n34,3,0.5\n")
	invoke(t, snapshot, append(args, "--scores", answers)...).wantFailure(t, exitFailure, "only pairs of the test")
}

func TestKeptColumnsKeepTheirTypes(t *testing.T) {
	pairs := tempFile(t, "pairs.jsonl", `{"source":17,"target":26,"x":null,"y":1}
{"source":1,"target":2,"x":1,"y":null}
{"source":1,"target":3,"x":0.5,"y":2}`)
	file := filepath.Join(t.TempDir(), "scored.parquet")
	onKarate(t, "score", pairs, "--keep-columns", "--features", "--min-score", "0.5", "-o", file)
	wantContains(t, onKarate(t, "score", file, "--keep-columns", "--features", "--format", "jsonl").stdout,
		`"x":1,"y":null,"pairs_degrees/product":`, `"x":0.5,"y":2,`)
}

func TestScoreKeepsColumnsAndAddsFeatures(t *testing.T) {
	pairs := tempFile(t, "pairs.csv", "source,target,score,note\n1,99,1,gone\n1,34,007,=1+1\n2,1,,\"a,b\"\n")
	o := onKarate(t, "score", pairs, "--keep-columns", "--features", "--skip-unknown", "--format", "jsonl")
	wantContains(t, o.stdout, `"pairs_score":"007","note":"=1+1"`, `"pairs_score":null,"note":"a,b"`,
		`"common neighbours/count":4,`, `"common neighbours/count":7,`)
	wantContains(t, onKarate(t, "score", pairs, "--keep-columns", "--skip-unknown").stdout, ",007,'=1+1\n")
	onKarate(t, "score", pairs, "--keep-columns", "--features", "--skip-unknown", "-o",
		filepath.Join(t.TempDir(), "x.parquet"))
}

func TestListsStopAtMinScore(t *testing.T) {
	for command, want := range map[string]int{"missing": 1, "spurious": 71} {
		rows := linkRows(t, onKarate(t, command, "--method", "cn", "-k", "100", "--min-score",
			map[string]string{"missing": "6", "spurious": "3"}[command]).stdout)
		wantEqual(t, command, len(rows), want)
	}
	wantContains(t, onKarate(t, "missing", "--method", "cn", "-k", "2", "--min-score", "1").stderr, "-k ended the list")
	wantEqual(t, "rows", len(linkRows(t, onKarate(t, "missing", "--method", "cn", "--per-node", "--min-score",
		"6").stdout)), 2)
}
