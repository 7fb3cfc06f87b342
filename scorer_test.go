package gravlink_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// adjusted embeds a Scorer, and counts the calls of its own Score.
type adjusted struct {
	gravlink.Scorer
	adjust func(u, v int64, score float64) float64
	calls  *atomic.Int64
}

func (s adjusted) Score(u, v int64) (float64, error) {
	s.calls.Add(1)
	score, err := s.Scorer.Score(u, v)
	return s.adjust(u, v, score), err
}

// adjustedIndex inherits Candidates.
type adjustedIndex struct {
	*baselines.Index
	with adjusted
}

func (s adjustedIndex) Score(u, v int64) (float64, error) { return s.with.Score(u, v) }

func TestAnEmbeddedScorerLendsItsCandidates(t *testing.T) {
	g := graphtest.Random(400, 600, 1)
	ra, lpca := baselines.RA(g), gravlink.LPCA(gravlink.DetectCommunities(g))
	scaled := func(u, v int64, score float64) float64 { return score * float64((u+v)%4-1) }
	bonus := func(u, v int64, score float64) float64 { return score + float64((u+v)%20/19) }
	var calls atomic.Int64
	for name, test := range map[string]struct {
		scorer gravlink.Scorer
		few    bool
	}{
		"interface":         {adjusted{ra, scaled, &calls}, true},
		"pointer":           {&adjusted{lpca, scaled, &calls}, true},
		"twice":             {struct{ gravlink.Scorer }{adjusted{ra, scaled, &calls}}, true},
		"index":             {adjustedIndex{ra, adjusted{ra, scaled, &calls}}, true},
		"bonus":             {adjusted{ra, bonus, &calls}, false},
		"bonus on an index": {adjustedIndex{ra, adjusted{ra, bonus, &calls}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			calls.Store(0)
			graphtest.Must(gravlink.TopMissing(t.Context(), test.scorer, 10))
			if few := calls.Load() < 10_000; few != test.few {
				t.Errorf("%d calls for about 80,000 pairs", calls.Load())
			}
			graphtest.Sorted(t, test.scorer).Check(t, 10, 2, 2)
		})
	}
}

func TestPanicInACallbackReachesTheCaller(t *testing.T) {
	ctx, many := t.Context(), gravlink.Workers(4)
	panicking := funcScorer{graphtest.Karate(), func(_, _ int64) (float64, error) { panic("mine") }}
	for name, call := range map[string]func(){
		"Score":    func() { everyCall(ctx, panicking, 3, many) },
		"Progress": func() { everyCall(ctx, karateLPCA(), 3, many, gravlink.Progress(func(_, _ int) { panic("mine") })) },
		"Where":    func() { everyCall(ctx, karateLPCA(), 3, many, gravlink.Where(func(_, _ int64) bool { panic("mine") })) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != "mine" {
					t.Errorf("recovered %v", got)
				}
			}()
			call()
		})
	}
}

func TestNilAndZeroArgumentsAreErrors(t *testing.T) {
	ctx, s := t.Context(), karateLPCA()
	var noContext context.Context
	errs := slices.Concat(everyCall(noContext, s, 1), everyCall(ctx, s, 1, gravlink.Where(nil)), everyCall(ctx, (*funcScorer)(nil), 1))
	errs = append(errs, errOf(gravlink.Summarize(noContext, s.Graph())))
	for _, c := range []*gravlink.Communities{nil, {}} {
		errs = append(errs, errOf(c.Of(1)), errOf(c.Terms(1, 2)), errOf(gravlink.CommunityForce(c, 1, 0)),
			errOf(gravlink.ConnectionProbability(c, 1, 2)), errOf(gravlink.BreakProbability(c, 1, 2)), errOf(gravlink.LPCA(c).Score(1, 2)))
		errs = append(errs, everyCall(ctx, gravlink.LPCA(c), 1)...)
		if c.Len() != 0 || c.IsCore(0) || len(c.Partition()) != 0 {
			t.Errorf("%v is not empty", c)
		}
	}
	for _, x := range []*baselines.Index{nil, {}} {
		errs = append(errs, errOf(x.Score(1, 2)), errOf(x.Shares(ctx, 1, 2)))
		errs = slices.Concat(errs, everyCall(ctx, x, 1), everyCall(ctx, struct{ *baselines.Index }{x}, 1))
	}
	for i, err := range errs {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
	if _, err := gravlink.FromMatrix((*mat.Dense)(nil)); !errors.Is(err, gravlink.ErrMatrix) {
		t.Errorf("a nil matrix gives %v", err)
	}
	for _, g := range []*gravlink.Graph{nil, gravlink.NewGraph((*simple.UndirectedGraph)(nil))} {
		if _, err := g.ID("0"); g.NumNodes() != 0 || !errors.Is(err, gravlink.ErrUnknownNode) {
			t.Errorf("a nil graph has %d nodes, and gives %v", g.NumNodes(), err)
		}
	}
}

func TestAnEmbeddedModelLendsItsBestPairs(t *testing.T) {
	ctx := t.Context()
	model := graphtest.Must(ensemble.Fit(ctx, graphtest.Clustered(300, 2, 1)))
	even := func(u, v int64, score float64) float64 { return score * float64((u+v+1)%2) }
	odd := func(l gravlink.Link) bool { return (l.U+l.V)%2 == 1 }
	var calls atomic.Int64
	s := adjusted{model, even, &calls}
	want := slices.DeleteFunc(graphtest.Must(gravlink.TopMissing(ctx, model, 10_000)), odd)[:5]
	graphtest.SameLinks(t, "whole", graphtest.Must(gravlink.TopMissing(ctx, s, 5)), want)
	want = slices.DeleteFunc(graphtest.Must(gravlink.TopMissingFor(ctx, model, 7, 200)), odd)[:5]
	graphtest.SameLinks(t, "one node", graphtest.Must(gravlink.TopMissingFor(ctx, s, 7, 5)), want)
	if calls.Load() > 10_200 {
		t.Errorf("%d calls for about 45,000 pairs", calls.Load())
	}
}

func TestThePoolOfAnEmbeddedModelWidens(t *testing.T) {
	ctx := t.Context()
	model := graphtest.Must(ensemble.Fit(ctx, graphtest.Random(210, 300, 1)))
	keepFew := func(u, v int64, score float64) float64 { return score * float64((u+v)%70/69) }
	for name, adjust := range map[string]func(u, v int64, score float64) float64{
		"keeps few":      keepFew,
		"turns it round": func(_, _ int64, score float64) float64 { return 1 - score },
	} {
		s := adjusted{model, adjust, new(atomic.Int64)}
		every := funcScorer{model.Graph(), s.Score}
		for _, u := range []int64{3, 100} {
			graphtest.SameLinks(t, name, graphtest.Must(gravlink.TopMissingFor(ctx, s, u, 3)), graphtest.Must(gravlink.TopMissingFor(ctx, every, u, 3)))
		}
	}
	few, k := adjusted{model, keepFew, new(atomic.Int64)}, 250 // of about 300, half of them in the first pool
	var parts [2][]gravlink.Link
	for part := range parts {
		parts[part] = graphtest.Must(gravlink.TopMissing(ctx, few, k, gravlink.Shard(part, len(parts))))
	}
	rare := gravlink.Where(func(u, v int64) bool { return keepFew(u, v, 1) == 1 })
	graphtest.SameLinks(t, "shards", gravlink.MergeMissing(k, parts[:]...), graphtest.Must(gravlink.TopMissing(ctx, model, k, rare)))
}
