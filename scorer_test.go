package gravlink_test

import (
	"context"
	"errors"
	"math"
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

// adjustedIndex inherits every method of an Index.
type adjustedIndex struct {
	*baselines.Index
	with adjusted
}

func (s adjustedIndex) Score(u, v int64) (float64, error) { return s.with.Score(u, v) }

// rescore is Rescore with the function and the count of s.
func (s adjusted) rescore() gravlink.Scorer {
	return gravlink.Rescore(s.Scorer, func(u, v int64, score float64) (float64, error) {
		s.calls.Add(1)
		return s.adjust(u, v, score), nil
	})
}

func scaled(u, v int64, score float64) float64 { return score * float64((u+2*v)%4-1) }

func TestAnEmbeddingScorerIsRankedByItsOwnScore(t *testing.T) {
	g := graphtest.Random(250, 400, 1)
	ra, lpca := baselines.RA(g), gravlink.LPCA(gravlink.DetectCommunities(g))
	raiseFew := func(u, v int64, score float64) float64 { return score + 9*float64((u+v)%450/449) }
	var calls atomic.Int64
	for name, scorer := range map[string]gravlink.Scorer{
		"interface":          adjusted{ra, scaled, &calls},
		"pointer":            &adjusted{lpca, scaled, &calls},
		"twice":              struct{ gravlink.Scorer }{adjusted{ra, scaled, &calls}},
		"index":              adjustedIndex{ra, adjusted{ra, scaled, &calls}},
		"raised":             adjusted{ra, raiseFew, &calls},
		"raised on an index": &adjustedIndex{ra, adjusted{ra, raiseFew, &calls}},
	} {
		t.Run(name, func(t *testing.T) { graphtest.Sorted(t, scorer).Check(t, 10, 2, 2) })
	}
}

func TestRescoreIsExactOverTheCandidatesOfItsBase(t *testing.T) {
	g := graphtest.Random(400, 600, 1)
	layered := func(layers gravlink.Layers) *gravlink.Graph {
		b := gravlink.Builder{Layers: layers}
		for u, v := range graphtest.Random(60, 150, 1).Links() {
			b.AddLink(v, (u+v)%60)
		}
		return graphtest.Must(b.Graph())
	}
	var calls atomic.Int64
	for name, base := range map[string]gravlink.Scorer{
		"index": baselines.RA(g),
		"lpca":  gravlink.LPCA(gravlink.DetectCommunities(g)),
		"twice": adjusted{baselines.RA(g), scaled, new(atomic.Int64)}.rescore(),
		"own": funcScorer{graphtest.Karate(), func(u, v int64) (float64, error) {
			return float64(u * v % 5), nil
		}},
		"directed":  baselines.RA(layered(gravlink.Directed)),
		"two sides": baselines.Cosine(layered(gravlink.TwoSided)),
	} {
		t.Run(name, func(t *testing.T) {
			s := adjusted{base, scaled, &calls}
			want := graphtest.Must(gravlink.TopMissing(t.Context(), s, 10))
			calls.Store(0)
			graphtest.SameLinks(t, "top", graphtest.Must(gravlink.TopMissing(t.Context(), s.rescore(), 10)), want)
			if calls.Load() >= 10_000 {
				t.Errorf("%d calls for up to 80,000 pairs", calls.Load())
			}
			graphtest.Sorted(t, s.rescore()).Check(t, 10, 2, 2)
			some := gravlink.Where(func(u, v int64) bool { return u%3 == 0 && v%2 == 0 })
			graphtest.SameLinks(t, "filtered", graphtest.Must(gravlink.TopMissing(t.Context(), s.rescore(), 10, some)),
				graphtest.Must(gravlink.TopMissing(t.Context(), s, 10, some)))
		})
	}
}

func TestRescoreReportsFailures(t *testing.T) {
	mine := errors.New("mine")
	giving := func(base gravlink.Scorer, score float64, err error) gravlink.Scorer {
		return gravlink.Rescore(base, func(_, _ int64, _ float64) (float64, error) { return score, err })
	}
	for i, c := range []struct {
		scorer gravlink.Scorer
		want   error
	}{
		{giving(karateLPCA(), 1, mine), mine},
		{giving(karateLPCA(), math.NaN(), nil), gravlink.ErrNotFinite},
		{giving(nil, 1, nil), gravlink.ErrArgument},
		{giving(&baselines.Index{}, 1, nil), gravlink.ErrArgument},
		{gravlink.Rescore(karateLPCA(), nil), gravlink.ErrArgument},
	} {
		for _, err := range append(everyCall(t.Context(), c.scorer, 3), errOf(c.scorer.Score(1, 2))) {
			if !errors.Is(err, c.want) {
				t.Errorf("case %d gives %v", i, err)
			}
		}
	}
}

func TestLPCANamesItsCandidates(t *testing.T) {
	type wrapper struct{ gravlink.CandidateScorer }
	graphtest.Sorted(t, wrapper{karateLPCA().(gravlink.CandidateScorer)}).Check(t, 1000, 2, 2)
}

func TestPanicInACallbackReachesTheCaller(t *testing.T) {
	ctx, many := t.Context(), gravlink.Workers(4)
	panicking := funcScorer{graphtest.Karate(), func(_, _ int64) (float64, error) { panic("mine") }}
	for name, call := range map[string]func(){
		"Score": func() { everyCall(ctx, panicking, 3, many) },
		"Progress": func() {
			everyCall(ctx, karateLPCA(), 3, many, gravlink.Progress(func(_, _ int) { panic("mine") }))
		},
		"Where": func() {
			everyCall(ctx, karateLPCA(), 3, many, gravlink.Where(func(_, _ int64) bool { panic("mine") }))
		},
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
	errs := slices.Concat(everyCall(noContext, s, 1), everyCall(ctx, s, 1, gravlink.Where(nil)),
		everyCall(ctx, (*funcScorer)(nil), 1))
	errs = append(errs, errOf(gravlink.Summarize(noContext, s.Graph())))
	for _, c := range []*gravlink.Communities{nil, {}} {
		errs = append(errs, errOf(c.Of(1)), errOf(c.Terms(1, 2)), errOf(gravlink.CommunityForce(c, 1, 0)),
			errOf(gravlink.ConnectionProbability(c, 1, 2)), errOf(gravlink.BreakProbability(c, 1, 2)),
			errOf(gravlink.LPCA(c).Score(1, 2)))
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

func TestARescoredModelLendsItsBestPairs(t *testing.T) {
	ctx := t.Context()
	model := graphtest.Must(ensemble.Fit(ctx, graphtest.Clustered(300, 2, 1)))
	even := func(u, v int64, score float64) float64 { return score * float64((u+v+1)%2) }
	odd := func(l gravlink.Link) bool { return (l.U+l.V)%2 == 1 }
	var calls atomic.Int64
	s := adjusted{model, even, &calls}.rescore()
	want := slices.DeleteFunc(graphtest.Must(gravlink.TopMissing(ctx, model, 10_000)), odd)[:5]
	graphtest.SameLinks(t, "whole", graphtest.Must(gravlink.TopMissing(ctx, s, 5)), want)
	want = slices.DeleteFunc(graphtest.Must(gravlink.TopMissingFor(ctx, model, 7, 200)), odd)[:5]
	graphtest.SameLinks(t, "one node", graphtest.Must(gravlink.TopMissingFor(ctx, s, 7, 5)), want)
	if calls.Load() > 10_200 {
		t.Errorf("%d calls for about 45,000 pairs", calls.Load())
	}
}

func TestThePoolOfARescoredModelWidens(t *testing.T) {
	ctx := t.Context()
	model := graphtest.Must(ensemble.Fit(ctx, graphtest.Random(210, 300, 1)))
	keepFew := func(u, v int64, score float64) float64 { return score * float64((u+v)%70/69) }
	for name, adjust := range map[string]func(u, v int64, score float64) float64{
		"keeps few":      keepFew,
		"turns it round": func(_, _ int64, score float64) float64 { return 1 - score },
	} {
		every := adjusted{model, adjust, new(atomic.Int64)}
		s := every.rescore()
		for _, u := range []int64{3, 100} {
			graphtest.SameLinks(t, name, graphtest.Must(gravlink.TopMissingFor(ctx, s, u, 3)),
				graphtest.Must(gravlink.TopMissingFor(ctx, every, u, 3)))
		}
	}
	few, k := adjusted{model, keepFew, new(atomic.Int64)}.rescore(), 250 // of about 300, half of them in the first pool
	var parts [2][]gravlink.Link
	for part := range parts {
		parts[part] = graphtest.Must(gravlink.TopMissing(ctx, few, k, gravlink.Shard(part, len(parts))))
	}
	rare := gravlink.Where(func(u, v int64) bool { return keepFew(u, v, 1) == 1 })
	graphtest.SameLinks(t, "shards", gravlink.MergeMissing(k, parts[:]...),
		graphtest.Must(gravlink.TopMissing(ctx, model, k, rare)))
}

// oneEnded names the pair 0–2 only at node 0.
type oneEnded struct{ gravlink.Scorer }

func (oneEnded) Candidates(u int64) []int64 { return map[int64][]int64{0: {2}}[u] }

func TestRescoreKeepsAPairThatOnlyOneEndNames(t *testing.T) {
	var b gravlink.Builder
	b.AddLink(0, 1)
	b.AddLink(1, 2)
	base := oneEnded{baselines.CN(graphtest.Must(b.Graph()))}
	doubled := gravlink.Rescore(base, func(_, _ int64, score float64) (float64, error) { return 2 * score, nil })
	for _, filter := range []gravlink.Option{gravlink.Among(0), gravlink.For(2), gravlink.For(0)} {
		list := graphtest.Must(gravlink.TopMissing(context.Background(), doubled, 5, filter))
		if len(list) != 1 || list[0].U+list[0].V != 2 || list[0].Score != 2 {
			t.Errorf("the list is %v", list)
		}
	}
	if list := graphtest.Must(gravlink.TopMissing(context.Background(), doubled, 5, gravlink.For(1))); len(list) > 0 {
		t.Errorf("the list for the middle node is %v", list)
	}
}
