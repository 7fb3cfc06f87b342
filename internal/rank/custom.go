package rank

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// custom is the Kernel of a user's Scorer, which scores one pair a call.
type custom struct {
	FromSmaller
	space pairs.Space
	score func(u, v int64) (float64, error)
	// candidates is nil if every pair is one.
	candidates func(ctx context.Context, u int32) ([]int64, error)
}

// Custom returns the Searcher for a user's Scorer. candidates is its method of
// that name, and inner the built-in Scorer that it embeds; either may be nil.
func Custom(net *csr.Network, score func(u, v int64) (float64, error), candidates func(u int64) []int64, inner *Ranker) Searcher {
	c := &custom{space: pairs.Of(net), score: score}
	s := &customSearcher{Searcher: Exact(net, c), custom: c}
	// Only lists need candidates, and choosing them takes calls.
	s.choose = sync.OnceFunc(func() {
		switch {
		case inner != nil && c.outgrows(inner, candidates):
		case candidates != nil:
			c.candidates = func(_ context.Context, u int32) ([]int64, error) { return candidates(net.ID(u)), nil }
		case inner != nil && inner.isExact():
			c.candidates = inner.candidates
		case inner != nil:
			s.pooled = &rescorer{s.Searcher, inner}
		}
	})
	return s
}

// outgrows reports whether to ask about every pair rather than inner's
// candidates: they are few, or a sample shows scores where inner has none. A
// Scorer that names other candidates than inner's is taken at its word.
func (c *custom) outgrows(inner *Ranker, candidates func(u int64) []int64) bool {
	const fewPairs, samples = 20_000, 512
	ctx, net, random := context.Background(), c.space.Network(), rand.New(rand.NewPCG(1, 1))
	inherits := func(u int32) bool {
		if candidates == nil || !inner.isExact() { // a model has none to inherit
			return candidates == nil
		}
		inherited, _ := inner.candidates(ctx, u)
		return slices.Equal(inherited, candidates(net.ID(u)))
	}
	if c.space.Size() <= fewPairs {
		for u := range int32(net.Skeleton().Nodes()) {
			if c.space.IsSource(u) && !inherits(u) {
				return false
			}
		}
		return true
	}
	for i := 0; i < samples && inner.isExact(); i++ {
		p := c.space.Uniform(random)
		if c.space.Linked(p.U, p.V) {
			continue
		}
		if score, _ := c.scorePair(ctx, p.U, p.V); score == 0 { // ranking reports errors
			continue
		}
		if score, _ := inner.Score(p); score == 0 {
			return inherits(p.U)
		}
	}
	return false
}

func (c *custom) Oriented() {}

func (c *custom) NewWorker() Worker { return c }

func (c *custom) scorePair(ctx context.Context, u, v int32) (float64, error) {
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	default:
	}
	net, p := c.space.Network(), c.space.Canonical(u, v)
	score, err := c.score(net.ID(p.U), net.ID(p.V))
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
	if !top.Wants(u, v) || c.space.Linked(u, v) {
		return nil
	}
	score, err := c.scorePair(ctx, u, v)
	if score != 0 {
		top.Offer(score, u, v)
	}
	return err
}

func (c *custom) Suggest(ctx context.Context, u, after int32, top *Top) (err error) {
	net := c.space.Network()
	switch among := top.Among(); {
	case c.candidates != nil:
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
	ids, err := c.candidates(ctx, u)
	if err != nil {
		return err
	}
	net := c.space.Network()
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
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
	choose func()    // sets custom.candidates or pooled
	pooled *rescorer // if the Scorer embeds a model
}

func (s *customSearcher) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error) {
	if s.choose(); s.pooled != nil {
		return s.pooled.Lists(ctx, job, space, nodes, k)
	}
	return s.Searcher.Lists(ctx, job, space, nodes, k)
}

func (s *customSearcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	switch s.choose(); {
	case s.pooled != nil:
		return s.pooled.TopMissing(ctx, job, space, k)
	case s.custom.candidates == nil || space.Ordered():
		return s.Searcher.TopMissing(ctx, job, space, k)
	}
	// Either end may name a pair, so every node is asked, and 2k are kept.
	g := space.Network().Skeleton()
	best, shard := newSharedTop(space, 2*min(k, math.MaxInt/2)), ShardOf(job, g)
	workers := par.Pool[*custom]{New: func() *custom { return s.custom }}
	err := Scan(ctx, job, &workers, g.Nodes(), best, func(c *custom, u int32, top *Top) error {
		if !shard.Has(u) {
			return nil
		}
		return c.offerCandidates(ctx, u, top)
	})
	links := slices.CompactFunc(best.Sorted(), func(a, b Link) bool { return a.Pair == b.Pair })
	return links[:min(k, len(links))], err
}
