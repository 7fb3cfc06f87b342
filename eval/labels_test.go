package eval_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestLabelsAreTestedAmongThemselves(t *testing.T) {
	g := graphtest.Karate()
	labels := eval.TestLabels([]gravlink.Label{
		{U: "1", V: "34", Confirmed: true}, {U: "3", V: "34", Confirmed: true}, {U: "17", V: "26"}, {U: "1", V: "2"},
	})
	split := must(eval.NewSplit(g, eval.Missing, labels))
	r := must(eval.Measure(t.Context(), split, eval.Scores([]gravlink.Link{
		{U: 34, V: 1, Score: 0}, {U: 17, V: 26, Score: -1}, {U: 3, V: 34, Score: -2}, {U: 2, V: 34, Score: 9},
	})))
	near(t, "AUC", r.AUC, 0.5, 0)
	near(t, "precision", r.Precision, 0.5, 0)
	near(t, "average precision", r.AveragePrecision, (1+2.0/3)/2, 1e-12)
	if _, err := eval.NewSplit(g, eval.Spurious, labels); !errors.Is(err, eval.ErrTooFew) {
		t.Errorf("with no confirmed link, got %v", err)
	}
	twice := eval.Scores([]gravlink.Link{{U: 1, V: 34, Score: 1}, {U: 34, V: 1, Score: 2}})
	if _, err := eval.Measure(t.Context(), split, twice); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("with two scores for a pair, got %v", err)
	}
}

func TestSettledPairsAreNoNegatives(t *testing.T) {
	g := must(graphtest.Karate().Apply(gravlink.Changes{Labels: []gravlink.Label{
		{U: "1", V: "2", Confirmed: true}, {U: "1", V: "34"},
	}}))
	for task, want := range map[eval.Task]int{eval.Missing: 561 - 78 - 1, eval.Spurious: 78 - 1} {
		negatives := must(eval.NewSplit(g, task)).Negatives()
		if len(negatives) != want || slices.Contains(negatives, gravlink.Pair{U: 1, V: 34}) ||
			slices.Contains(negatives, gravlink.Pair{U: 1, V: 2}) {
			t.Errorf("%s has %d negatives, want %d", task, len(negatives), want)
		}
	}
}

func TestLabelsAreNotTheFuture(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	generate.Log(60, 600, 1, func(u, v int64, time float64) { b.AddLinkWith(u, v, gravlink.Values{Time: time}) })
	g := must(b.Graph())
	plain := must(eval.NewSplit(g, eval.Future))
	var c gravlink.Changes
	for _, p := range plain.Negatives()[:20] {
		c.Labels = append(c.Labels, gravlink.Label{U: g.Name(p.U), V: g.Name(p.V), Confirmed: true})
	}
	if got := must(eval.NewSplit(must(g.Apply(c)), eval.Future)).Positives(); !slices.Equal(got, plain.Positives()) {
		t.Errorf("got %v, want %v", got, plain.Positives())
	}
}
