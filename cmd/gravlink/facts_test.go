package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink/internal/graphtest"
)

// peopleFacts lacks that person0 is married to person1.
func peopleFacts() string {
	text := "head\trelation\ttail\n"
	for _, f := range graphtest.People(40, 1) {
		if f.U != "person0" || f.Relation != "married_to" {
			text += fmt.Sprintf("%s\t%s\t%s\n", f.U, f.Relation, f.V)
		}
	}
	return text
}

func TestEveryCommandOnFacts(t *testing.T) {
	const header, lacking = "source,relation,target,score\n", "person0,married_to,person1,0."
	file, model := tempFile(t, "facts.tsv", peopleFacts()+"city0\tspeaks\tfirm1\n"),
		filepath.Join(t.TempDir(), "facts.model")
	wantContains(t, succeed(t, "", "fit", file, "-o", model).stderr, "facts of 8 relations")
	refuted := tempFile(t, "labels.csv",
		"source,relation,target,label\nperson0,married_to,person1,0\ncity0,speaks,firm1,1\n")
	ask := func(line string, more ...string) outcome {
		return succeed(t, "", slices.Concat(strings.Fields(line), more, []string{"--model", model})...)
	}
	for line, want := range map[string]string{
		"missing -k 3":                         lacking,
		"missing --only married_to -k 1":       header + lacking,
		"missing --node person0 -k 1":          header + lacking,
		"missing --node person1 --inward -k 1": header + lacking,
		"spurious -k 1":                        header + "city0,speaks,firm1,0.",
		"spurious --node firm1 --inward -k 1":  header + "city0,speaks,firm1,0.",
		"explain person0 married_to person1":   "person1 married_to person0, and ",
		"draw --node person0":                  `"dashed" penwidth="2.5" len="1.5"] [label="married_to"`,
		"info":                                 "facts,relations",
		"suspects":                             "node,links,doubtful,score",
	} {
		wantContains(t, ask(line).stdout, want)
	}
	wantContains(t, ask("score", tempFile(t, "pairs.txt",
		"person0 married_to person1\nperson1 married_to person0\n")).stdout,
		"source,relation,target,linked,score\nperson0,married_to,person1,false,0.", "person0,true,0.")
	for _, o := range []outcome{ask("missing --except", refuted), ask("missing --labels", refuted),
		ask("spurious --labels", refuted)} {
		if strings.Contains(o.stdout, lacking) || strings.Contains(o.stdout, "city0,speaks,firm1") {
			t.Errorf("a settled fact is in\n%s", o.stdout)
		}
	}
	invoke(t, "x y z\n", "compare", file, "--test", "-").wantFailure(t, exitFailure, "no fact to find")
	wantEqual(t, "on a FILE", ask("missing", file).stdout, ask("missing").stdout)
	index := succeed(t, "", "missing", file, "--method", "ra")
	wantContains(t, index.stdout+index.stderr, "source,target,score", "not by which relation")
	wantContains(t, succeed(t, "", "compare", file, "--method", "frequency").stdout, "mrr,hits_1,hits_10",
		"frequency,born_in,")
	wantContains(t, succeed(t, "", "compare", file, "--method", "frequency", "--plant", "wrong-type").stdout,
		"auc,precision")
	invoke(t, "", "missing", file, "--only", "maried_to").wantFailure(t, exitFailure, `nearest: "married_to"`)
	invoke(t, "a b c\n", "score", file, "-").wantFailure(t, exitFailure, "unknown node")
	invoke(t, "person0,person1\nperson2,person3\n", "score", file, "-").wantFailure(t, exitFailure,
		"a source, a relation and a target")
	invoke(t, "", "explain", file, "person0", "person1").wantFailure(t, exitMisuse, "A RELATION B")
	invoke(t, "", "missing", file, "--basket", "city0").wantFailure(t, exitMisuse, "--basket")
}

func TestOnlyLabelsPassFromAModelToAnotherFile(t *testing.T) {
	const rows = "head,relation,tail,label\na,likes,b,true\nb,likes,c,true\nc,likes,a,"
	model, labels := filepath.Join(t.TempDir(), "facts.model"), tempFile(t, "labels.csv", "a,likes,b,0\n")
	succeed(t, rows+"false\n", "fit", "--labels", labels, "-o", model)
	o := succeed(t, "a likes b\nc likes a\n", "score", "--model", model, tempFile(t, "later.csv", rows+"true\n"), "-")
	wantContains(t, o.stdout, "a,likes,b,false,0\n", "c,likes,a,true")
}
