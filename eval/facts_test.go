package eval_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func factsOf(text string) (facts []gravlink.NamedFact) {
	for word := range strings.FieldsSeq(text) {
		facts = append(facts, gravlink.NamedFact{U: word[:1], Relation: word[1:2], V: word[2:]})
	}
	return facts
}

func byFrequency(_ context.Context, g *gravlink.Graph) (gravlink.FactScorer, error) {
	return ensemble.Frequency(g)
}

func TestFilteredRanksByHand(t *testing.T) {
	// x is the most frequent target, and then y; a has two facts, and b, c and d one each.
	g := graphtest.Typed(factsOf("a>x a>y b>x c>x d>y e=x"))
	for _, c := range []struct {
		test eval.FactTest
		mrr  float64
	}{
		{eval.FactTest{Test: factsOf("e>y")}, (1.0/2 + 1/3.5) / 2}, // after b and c, and tied with x
		{eval.FactTest{Test: factsOf("e>y"), Known: factsOf("e>x b>y")}, (1 + 1/2.5) / 2},
		{eval.FactTest{Test: factsOf("e>y"), Unlinked: true}, (1 + 1/3.5) / 2},
		{eval.FactTest{Test: factsOf("d>x d>? a>x")}, 0.5}, // one is unknown, and one is stated
	} {
		if r := must(c.test.Measure(t.Context(), g, byFrequency)); math.Abs(r.MRR-c.mrr) > 1e-12 ||
			r.ByRelation[">"] != r.Ranks {
			t.Errorf("%+v gives %+v, want an MRR of %v", c.test, r, c.mrr)
		}
	}
}

func TestFactsAreHiddenOrPlanted(t *testing.T) {
	g := graphtest.Typed(graphtest.People(100, 1))
	for kind, change := range map[eval.Noise]int{"": -1, eval.WrongEnd: 1, eval.WrongType: 1} {
		r := must(eval.FactTest{Plant: kind}.Measure(t.Context(), g,
			func(ctx context.Context, given *gravlink.Graph) (gravlink.FactScorer, error) {
				if given.NumFacts() != g.NumFacts()+change*(g.NumFacts()/10) {
					t.Errorf("%q: the method is given %d of %d facts", kind, given.NumFacts(), g.NumFacts())
				}
				return byFrequency(ctx, given)
			}))
		if r.Facts != g.NumFacts()/10 || kind == eval.WrongType && r.AUC < 0.7 {
			t.Errorf("%q: %+v", kind, r)
		}
	}
	if _, err := (eval.FactTest{Plant: eval.TwoHops}).Measure(t.Context(), g, byFrequency); !errors.Is(err,
		gravlink.ErrArgument) {
		t.Errorf("another kind of false link gives %v", err)
	}
}
