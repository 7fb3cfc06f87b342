package rank

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// custom is the Kernel of a user's Scorer, which scores one pair a call.
type custom struct {
	FromSmaller
	space      pairs.Space
	score      func(u, v int64) (float64, error)
	candidates func(u int64) []int64 // nil if every pair is one
}

// Custom returns the Searcher for a user's Scorer. candidates is its method of that name, or nil.
func Custom(net *csr.Network, score func(u, v int64) (float64, error), candidates func(u int64) []int64) Searcher {
	c := &custom{space: pairs.Of(net), score: score, candidates: candidates}
	return &customSearcher{Exact(net, c), c}
}

func (c *custom) Oriented() {}

func (c *custom) NewWorker() Worker { return c }

func (c *custom) scorePair(ctx context.Context, u, v int32) (float64, error) {
	return callUser(ctx, c.space.Network(), c.space.Canonical(u, v), c.score)
}

// callUser returns what a user's function gives a pair, which must be finite.
func callUser(ctx context.Context, net *csr.Network, p csr.Pair, f func(u, v int64) (float64, error)) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	score, err := f(net.ID(p.U), net.ID(p.V))
	if err == nil && (math.IsNaN(score) || math.IsInf(score, 0)) {
		err = fmt.Errorf("%w: %v", csr.ErrNotFinite, score)
	}
	if err != nil {
		return 0, net.PairError(p, err)
	}
	return score, nil
}

func (c *custom) Score(ctx context.Context, u int32, vs []int32, out []float64) (err error) {
	for i := 0; i < len(vs) && err == nil; i++ {
		out[i], err = c.scorePair(ctx, u, vs[i])
	}
	return err
}

func (c *custom) offer(ctx context.Context, u, v int32, top *Top) error {
	p := top.PairOf(u, v)
	if !top.Wants(u, v) || c.space.Has(p) {
		return nil
	}
	score, err := c.scorePair(ctx, p.U, p.V)
	if score != 0 {
		top.Offer(score, u, v)
	}
	return err
}

func (c *custom) Suggest(ctx context.Context, u, after int32, top *Top) (err error) {
	net := c.space.Network()
	switch among := top.Among(); {
	case c.candidates != nil && !(top.space.Inward() && c.space.Ordered()): // then only a source names its pairs
		return c.offerCandidates(ctx, u, top)
	case among != nil:
		for i := 0; i < len(among) && err == nil; i++ {
			err = c.offer(ctx, u, among[i], top)
		}
	default:
		for v := after + 1; int(v) < net.Skeleton().Nodes() && err == nil; v++ {
			err = c.offer(ctx, u, v, top)
		}
	}
	return err
}

func (c *custom) offerCandidates(ctx context.Context, u int32, top *Top) error {
	net := c.space.Network()
	for _, id := range slices.Compact(slices.Sorted(slices.Values(c.candidates(net.ID(u))))) {
		v, err := net.Locate(id)
		if err != nil {
			return fmt.Errorf("candidates of %q: %w", net.Name(u), err)
		}
		if err := c.offer(ctx, u, v, top); err != nil {
			return err
		}
	}
	return nil
}

type customSearcher struct {
	Searcher
	custom *custom
}

func (s *customSearcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	if s.custom.candidates == nil || space.Ordered() {
		return s.Searcher.TopMissing(ctx, job, space, k)
	}
	return FromEitherEnd(ctx, job, space, k, s.custom.offerCandidates)
}

type offerFunc func(ctx context.Context, u int32, top *Top) error

// FromEitherEnd returns the k best pairs that the nodes of the job's shard offer.
// Both ends may offer a pair, so it keeps 2k.
func FromEitherEnd(ctx context.Context, job par.Job, space pairs.Space, k int, offer offerFunc) ([]Link, error) {
	g := space.Network().Skeleton()
	best, shard := newSharedTop(space, 2*min(k, math.MaxInt/2)), ShardOf(job, g)
	workers := par.Pool[offerFunc]{New: func() offerFunc { return offer }}
	err := Scan(ctx, job, &workers, g.Nodes(), best, func(offer offerFunc, u int32, top *Top) error {
		if !shard.Has(u) {
			return nil
		}
		return offer(ctx, u, top)
	})
	links := slices.CompactFunc(best.Sorted(), func(a, b Link) bool { return a.Pair == b.Pair })
	return links[:min(k, len(links))], err
}
