package main

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
)

const frequencyMethod = "frequency"

func (a *app) factTest(c comparison, g *gravlink.Graph) (t eval.FactTest, err error) {
	if c.repeats > 1 || c.negatives+c.sampled > 0 || c.connected || c.degreeMatched || c.perNode || c.reversed ||
		c.plotPath != "" || c.scorePaths != nil || len(c.shares) > 1 || c.task == eval.Spurious && c.testPath != "" {
		return t, misusef("a test of facts is one split, and takes only --task, --plant, one --share, -k, " +
			"--known, --unlinked and, for missing facts, --test; --relation none tests the links alone")
	}
	t = eval.FactTest{Seed: a.method.Seed, Plant: c.noise, Unlinked: c.unlinked, ListLength: c.top, Workers: a.workers}
	if c.task == eval.Spurious && c.noise == "" {
		t.Plant = eval.WrongEnd
	}
	if c.testPath == "" {
		t.Share = c.shares[0]
	} else if t.Test, err = a.readTrueFacts(c, c.testPath, g); err != nil {
		return t, err
	}
	for i := 0; i < len(c.knownPaths) && err == nil; i++ {
		var known []gravlink.NamedFact
		known, err = a.readTrueFacts(c, c.knownPaths[i], g)
		t.Known = append(t.Known, known...)
	}
	if c.unlinked {
		a.console.notef("answers that already have a link with the node that asks are left out of its list")
	}
	return t, err
}

// readTrueFacts returns the rows of a file, less any that a label denies.
func (a *app) readTrueFacts(c comparison, path string, g *gravlink.Graph) (facts []gravlink.NamedFact, err error) {
	layout := withColumnFlag(*c.scoreLayout, "LinkIf", "--test-labels")
	if layout.Relation = a.input.Relation; layout.Columns == nil {
		layout.Columns = a.input.Columns
	}
	list, err := a.readPairs(path, &layout, true, true)
	if err != nil {
		return nil, err
	}
	a.printReport(list.report, list.report.Notices)
	if found, _, _ := list.Facts(g, true); len(found) < len(list.Pairs) && found != nil {
		a.console.notef("%s: %d of its facts have a node or a relation that the network lacks", list.report.File,
			len(list.Pairs)-len(found))
	}
	var labels []gravlink.Label
	if c.testLabels != "none" {
		if labels, err = list.Labels(g, c.testLabels, true); err != nil && !errors.Is(err, graphio.ErrNoLabels) {
			return nil, err
		}
	}
	for _, l := range labels {
		if l.Confirmed {
			facts = append(facts, gravlink.NamedFact{U: l.U, Relation: l.Relation, V: l.V})
		}
	}
	for i := 0; i < len(list.Pairs) && labels == nil; i++ {
		facts = append(facts, gravlink.NamedFact{U: list.Pairs[i].U, Relation: list.Relations[i], V: list.Pairs[i].V})
	}
	return append([]gravlink.NamedFact{}, facts...), nil
}

func (a *app) compareFacts(ctx context.Context, w io.Writer, c comparison, g *gravlink.Graph) error {
	fits := map[string]eval.FactFit{
		autoMethod: func(ctx context.Context, g *gravlink.Graph) (gravlink.FactScorer, error) {
			return a.fitTyped(ctx, g)
		},
		frequencyMethod: func(_ context.Context, g *gravlink.Graph) (gravlink.FactScorer, error) {
			return ensemble.Frequency(g)
		},
	}
	chosen := c.names
	if chosen == nil || slices.Contains(chosen, "all") {
		chosen = []string{autoMethod, frequencyMethod}
	} else if slices.ContainsFunc(chosen, func(name string) bool { return fits[name] == nil }) {
		return misusef("the methods for facts are auto and frequency; --relation none tests the others")
	}
	test, err := a.factTest(c, g)
	if err != nil {
		return err
	}
	var overall, byRelation [][]field
	for _, name := range chosen {
		r, err := test.Measure(ctx, g, fits[name])
		if err != nil {
			return err
		}
		overall = append(overall, c.factRow(name, "", r.Ranks, &r))
		for _, relation := range slices.Sorted(maps.Keys(r.ByRelation)) {
			byRelation = append(byRelation, c.factRow(name, relation, r.ByRelation[relation], nil))
		}
	}
	if a.outputFormat() == graphio.Table && byRelation != nil {
		a.console.notef("--format csv adds %s, one for each method and relation", diag.Count(len(byRelation), "row"))
		byRelation = nil
	}
	return a.writeFields(w, append(overall, byRelation...)...)
}

// factRow has the figures of one relation, or with a whole result those of all.
func (c comparison) factRow(method, relation string, ranks eval.Ranks, whole *eval.FactResult) []field {
	var name, precision, promised, seconds graphio.Cell
	if name = graphio.Name(relation); whole != nil {
		listed := float64(max(whole.Listed, 1))
		name, precision, promised = graphio.Cell{}, graphio.Float(float64(whole.Hits)/listed),
			graphio.Float(whole.ScoreTotal/listed)
		seconds = graphio.Float(float64(whole.Time.Milliseconds()) / 1e3)
	}
	row := []field{{"method", graphio.Text(method)}}
	if c.task == eval.Spurious {
		row = append(row, field{"facts", graphio.Int(ranks.Facts)}, field{"auc", graphio.Float(whole.AUC)},
			field{"precision", precision})
	} else {
		row = append(row, field{"relation", name}, field{"facts", graphio.Int(ranks.Facts)},
			field{"mrr", graphio.Float(ranks.MRR)},
			field{"hits_1", graphio.Float(ranks.Hits1)}, field{"hits_10", graphio.Float(ranks.Hits10)},
			field{"precision", precision}, field{"promised", promised})
	}
	if !c.noTime {
		row = append(row, field{"seconds", seconds})
	}
	return row
}
