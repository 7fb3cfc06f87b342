package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/datasets"
)

func typedFile(name string) (string, error) { return datasets.Path("typed/" + name + ".tsv.gz") }

// readFacts keeps self-loops, which a Graph would drop, so that they count as misses.
func readFacts(names ...string) (facts []gravlink.NamedFact, err error) {
	for _, name := range names {
		path, err := typedFile(name)
		if err != nil {
			return nil, err
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		table, _, err := graphio.ReadFactTable(file, graphio.Options{})
		if file.Close(); err != nil {
			return nil, err
		}
		for i, p := range table.Pairs {
			facts = append(facts, gravlink.NamedFact{U: p.U, Relation: table.Relations[i], V: p.V})
		}
	}
	return facts, nil
}

func graphOf(names ...string) (*gravlink.Graph, error) {
	facts, err := readFacts(names...)
	var b gravlink.Builder
	for _, f := range facts {
		b.AddFact(f)
	}
	g, builderErr := b.Graph()
	return g, cmp.Or(err, builderErr)
}

func fitTyped(ctx context.Context, g *gravlink.Graph) (gravlink.FactScorer, error) {
	return ensemble.FitTyped(ctx, g)
}

func frequency(_ context.Context, g *gravlink.Graph) (gravlink.FactScorer, error) {
	return ensemble.Frequency(g)
}

// typedLinks measures each knowledge graph on its published test, and the probabilities on a random
// tenth of all its facts.
func typedLinks() error {
	report.Header("Graph", "MRR: frequency", "`auto`", "Hits@1", "Hits@10", "Promised / found")
	for _, name := range []string{
		"umls", "kinship", "codex-s", "grail-wn-v1", "grail-fb-v1", "hetionet-small", "wn18rr", "fb15k237",
	} {
		if err := typedRow(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func typedRow(name string) error {
	train, err := graphOf(name + "-train")
	if err != nil {
		return err
	}
	model, err := ensemble.FitTyped(ctx, train)
	if strings.HasPrefix(name, "grail") { // whose test has other nodes
		name += "-ind"
	}
	g, graphErr := graphOf(name + "-train")
	all, allErr := graphOf(name+"-train", name+"-valid", name+"-test")
	test, testErr := readFacts(name + "-test")
	valid, validErr := readFacts(name + "-valid")
	if err = cmp.Or(err, graphErr, allErr, testErr, validErr); err != nil {
		return err
	}
	published := eval.FactTest{Test: test, Known: valid, Unlinked: name == "fb15k237", ListLength: 1}
	r, err := published.Measure(ctx, g, func(context.Context, *gravlink.Graph) (gravlink.FactScorer,
		error) {
		return model.On(g)
	})
	base, baseErr := published.Measure(ctx, g, frequency)
	own, ownErr := eval.FactTest{}.Measure(ctx, all, fitTyped)
	report.Row(name, figure(base.MRR), figure(r.MRR), figure(r.Hits1), figure(r.Hits10),
		fmt.Sprintf("%.2f", own.ScoreTotal/float64(own.Hits)))
	return cmp.Or(err, baseErr, ownErr)
}

// falseFacts measures CoDEx's hard negatives, with a threshold for each relation from its validation
// set, and planted facts.
func falseFacts() error {
	g, err := graphOf("codex-s-train")
	if err != nil {
		return err
	}
	model, err := ensemble.FitTyped(ctx, g)
	if err != nil {
		return err
	}
	var sets [4][]gravlink.Fact
	for i, name := range []string{"valid-negatives", "valid", "test-negatives", "test"} {
		named, err := readFacts("codex-s-" + name)
		if err != nil {
			return err
		}
		for _, f := range named {
			u, _ := g.ID(f.U)
			v, _ := g.ID(f.V)
			score, _ := model.Score(u, f.Relation, v) // 0 for a self-loop
			sets[i] = append(sets[i], gravlink.Fact{Relation: f.Relation, Score: score})
		}
	}
	right := func(falsehoods, truths []gravlink.Fact, relation string, threshold float64) (count int) {
		for i, f := range slices.Concat(falsehoods, truths) {
			count += csr.One(f.Relation == relation && f.Score >= threshold == (i >= len(falsehoods)))
		}
		return count
	}
	correct := 0
	for _, relation := range g.Relations() {
		threshold, most := 0.0, -1
		for _, f := range slices.Concat(sets[0], sets[1], []gravlink.Fact{{Relation: relation, Score: 1}}) {
			if count := right(sets[0], sets[1], relation, f.Score); f.Relation == relation && count > most {
				threshold, most = f.Score, count
			}
		}
		correct += right(sets[2], sets[3], relation, threshold)
	}
	report.Header("CoDEx-S", "Frequency", "`auto`")
	report.Row("Hard negatives, accuracy", "", figure(float64(correct)/float64(len(sets[2])+len(sets[3]))))
	for _, kind := range []eval.Noise{eval.WrongEnd, eval.WrongType} {
		test := eval.FactTest{Plant: kind, Share: 0.05}
		base, baseErr := test.Measure(ctx, g, frequency)
		r, err := test.Measure(ctx, g, fitTyped)
		if report.Row(fmt.Sprintf("5%% planted, %s, AUC", kind), figure(base.AUC), figure(r.AUC)); cmp.Or(err,
			baseErr) != nil {
			return cmp.Or(err, baseErr)
		}
	}
	return nil
}
