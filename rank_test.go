package gravlink_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/graph"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

type funcScorer struct {
	g     *gravlink.Graph
	score func(u, v int64) (float64, error)
}

func (s funcScorer) Graph() *gravlink.Graph            { return s.g }
func (s funcScorer) Score(u, v int64) (float64, error) { return s.score(u, v) }

// tieHeavy has negative scores, zeros and many ties.
func tieHeavy(g *gravlink.Graph) funcScorer {
	return funcScorer{g, func(u, v int64) (float64, error) { return float64((u*v+u+v)%5 - 2), nil }}
}

func TestUserScorerIsRankedExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := graphtest.Sorted(t, tieHeavy(graphtest.Draw(t, 20).Graph()))
		r.Filtered(t).Check(t, rapid.IntRange(0, 200).Draw(t, "k"), rapid.IntRange(1, 4).Draw(t, "workers"),
			rapid.IntRange(1, 25).Draw(t, "parts"))
	})
}

type withCandidates struct {
	funcScorer
	lists [][]int64
}

func (s withCandidates) Candidates(u int64) []int64 { return s.lists[u] }

func TestCandidatesCountFromEitherEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.Draw(t, 12).Graph()
		n, k := g.NumNodes(), rapid.IntRange(1, 20).Draw(t, "k")
		s := withCandidates{tieHeavy(g),
			rapid.SliceOfN(rapid.SliceOf(rapid.Int64Range(0, int64(n-1))), n, n).Draw(t, "lists")}
		want := graphtest.First(k, slices.DeleteFunc(graphtest.Sorted(t, s).Missing, func(l gravlink.Link) bool {
			return !slices.Contains(s.lists[l.U], l.V) && !slices.Contains(s.lists[l.V], l.U)
		}))
		top := func(options ...gravlink.Option) []gravlink.Link {
			return graphtest.Must(gravlink.TopMissing(context.Background(), s, k, options...))
		}
		graphtest.SameLinks(t, "whole", top(), want)
		graphtest.SameLinks(t, "merged", gravlink.MergeMissing(k, top(gravlink.Shard(0, 2)), top(gravlink.Shard(1, 2))),
			want)
	})
}

type negated struct{ gravlink.Scorer }

func (s negated) Score(u, v int64) (float64, error) {
	score, err := s.Scorer.Score(u, v)
	return -score, err
}

func karateLPCA() gravlink.Scorer {
	return gravlink.LPCA(gravlink.DetectCommunities(graphtest.Karate()))
}

func TestWrapperIsRankedByItsOwnScore(t *testing.T) {
	graphtest.Sorted(t, negated{karateLPCA()}).Check(t, 10, 2, 2)
}

// everyCall makes each ranking call once and returns their errors.
func everyCall(ctx context.Context, s gravlink.Scorer, k int, options ...gravlink.Option) []error {
	var perNode error
	for _, perNode = range gravlink.TopMissingPerNode(ctx, s, k, options...) {
	}
	return []error{errOf(gravlink.TopMissing(ctx, s, k, options...)),
		errOf(gravlink.TopSpurious(ctx, s, k, options...)), perNode}
}

func TestRankingRefusesBadInput(t *testing.T) {
	ctx, s := context.Background(), karateLPCA()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	failure := errors.New("failure")
	constant := func(score float64, err error) gravlink.Scorer {
		return funcScorer{s.Graph(), func(_, _ int64) (float64, error) { return score, err }}
	}
	for name, test := range map[string]struct {
		got  []error
		want error
	}{
		"negative k": {append(everyCall(ctx, s, -1), errOf(gravlink.TopMissingFor(ctx, s, 1, -1))),
			gravlink.ErrArgument},
		"negative workers":  {everyCall(ctx, s, 1, gravlink.Workers(-1)), gravlink.ErrArgument},
		"part past the end": {everyCall(ctx, s, 1, gravlink.Shard(2, 2)), gravlink.ErrArgument},
		"no parts":          {everyCall(ctx, s, 1, gravlink.Shard(0, 0)), gravlink.ErrArgument},
		"sharded batch": {[]error{errOf(gravlink.ScorePairs(ctx, s, nil, gravlink.Shard(0, 2)))},
			gravlink.ErrArgument},
		"nil scorer":     {everyCall(ctx, nil, 1), gravlink.ErrArgument},
		"NaN":            {everyCall(ctx, constant(math.NaN(), nil), 1), gravlink.ErrNotFinite},
		"infinity":       {everyCall(ctx, constant(math.Inf(1), nil), 1), gravlink.ErrNotFinite},
		"scorer's error": {everyCall(ctx, constant(1, failure), 1), failure},
		"cancelled": {append(everyCall(cancelled, s, 1), errOf(gravlink.TopMissingFor(cancelled, s, 1, 1))),
			context.Canceled},
		"same node": {[]error{errOf(gravlink.ScorePairs(ctx, s, []gravlink.Pair{{U: 1, V: 1}}))},
			gravlink.ErrSameNode},
		"unknown node": {[]error{
			errOf(gravlink.TopMissingFor(ctx, s, 0, 1)),
			errOf(gravlink.ScorePairs(ctx, s, []gravlink.Pair{{U: 1, V: 35}})),
			errOf(gravlink.TopMissing(ctx, withCandidates{tieHeavy(graphtest.Star(1)), [][]int64{{7}, {}}}, 1)),
		}, gravlink.ErrUnknownNode},
	} {
		for i, err := range test.got {
			if !errors.Is(err, test.want) {
				t.Errorf("%s, call %d: got %v, want %v", name, i, err, test.want)
			}
		}
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	var calls atomic.Int64
	s := funcScorer{graphtest.Star(5000), func(_, _ int64) (float64, error) {
		if calls.Add(1) > 100 {
			cancel()
		}
		return 1, nil
	}}
	links, err := gravlink.TopMissing(ctx, s, 10, gravlink.Workers(4))
	if links != nil || !errors.Is(err, context.Canceled) || calls.Load() > 104 {
		t.Errorf("got %v, %v after %d calls", links, err, calls.Load())
	}
}

func TestCancelledPerNodeRunEndsWithAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var errs []error
	for _, err := range gravlink.TopMissingPerNode(ctx, karateLPCA(), 3) {
		errs = append(errs, err)
		cancel()
	}
	if !slices.Equal(errs, []error{nil, context.Canceled}) {
		t.Errorf("the run yielded %v", errs)
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	var shares []float64
	progress := gravlink.Progress(func(done, total int) { shares = append(shares, float64(done)/float64(total)) })
	graphtest.Must(gravlink.TopMissing(context.Background(), karateLPCA(), 5, progress, gravlink.Workers(3)))
	if len(shares) < 2 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("progress was %v", shares)
	}
}

func TestShardsBalanceCostNotNodes(t *testing.T) {
	g := graphtest.Clustered(3000, 4, 1)
	var costs []int
	for part := range 7 {
		paths := 0
		for list := range gravlink.TopMissingPerNode(context.Background(), tieHeavy(g), 0, gravlink.Shard(part, 7)) {
			for _, z := range graph.NodesOf(g.From(list.Node)) {
				paths += g.Degree(z.ID())
			}
		}
		costs = append(costs, paths)
	}
	if float64(slices.Max(costs)) > 1.05*float64(slices.Min(costs)) {
		t.Errorf("the parts have %v two-hop paths", costs)
	}
}

func TestConcurrentUse(t *testing.T) {
	want, shared := graphtest.Must(gravlink.TopMissingFor(context.Background(), karateLPCA(), 25, 20)), karateLPCA()
	var group sync.WaitGroup
	for range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			if got, err := gravlink.TopMissingFor(context.Background(), shared, 25, 20); !slices.Equal(got, want) {
				t.Errorf("got %v, %v", got, err)
			}
		}()
	}
	group.Wait()
}
