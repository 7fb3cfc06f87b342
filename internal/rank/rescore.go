package rank

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// The sizes of a rescorer's pool.
const (
	networkPool = 10_000
	nodePool    = 200
	poolGrowth  = 4 // the first pool is also at least this many times k
	poolRounds  = 3
)

// rescorer ranks the pairs that a base lists by a user's function of their scores.
type rescorer struct {
	base     *Ranker
	adjust   func(u, v int64, score float64) (float64, error)
	complete bool // the base can list every pair that it scores; a model lists only its best
	oneEnded bool // it may suggest a pair to only one of its ends
}

// Rescore returns the Searcher that passes the scores of base through adjust.
func Rescore(base *Ranker, adjust func(u, v int64, score float64) (float64, error)) Searcher {
	r := &rescorer{base: base, adjust: adjust}
	switch s := base.Searcher.(type) {
	case *exact:
		r.complete = true
	case *customSearcher:
		r.complete, r.oneEnded = true, s.custom.candidates != nil
	case *rescorer:
		r.complete, r.oneEnded = s.complete, s.oneEnded
	}
	return r
}

func (r *rescorer) rescore(ctx context.Context, link Link) (float64, error) {
	return callUser(ctx, r.base.net, link.Pair, func(u, v int64) (float64, error) { return r.adjust(u, v, link.Score) })
}

func (r *rescorer) ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error) {
	scores, err := r.base.ScorePairs(ctx, job.Step(0, 0.5), batch)
	if err != nil {
		return nil, err
	}
	return scores, job.Step(0.5, 1).Each(ctx, len(batch), 1, func(_, i, _ int) (err error) {
		scores[i], err = r.rescore(ctx, Link{scores[i], batch[i]})
		return err
	})
}

func (r *rescorer) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	if r.complete { // a node at a time, which bounds the memory
		from := space
		if r.oneEnded && !space.Ordered() { // the end that names a pair may be the one that a filter has no list for
			from = pairs.Of(space.Network())
		}
		return FromEitherEnd(ctx, job, space, k, func(ctx context.Context, u int32, top *Top) error {
			if !from.HasList(u) {
				return nil
			}
			return r.offerAll(ctx, from, u, top)
		})
	}
	// Every shard does the whole work, so that all widen the pool alike.
	shard := ShardOf(job, space.Network().Skeleton())
	job.Part, job.Parts = 0, 0
	links, err := r.rank(ctx, job, NewTop(space, k), networkPool, func(job par.Job, size int) ([]Link, error) {
		return r.base.TopMissing(ctx, job, space, size)
	})
	return slices.DeleteFunc(links, func(link Link) bool { return !shard.Has(link.U) }), err
}

// offerAll offers every pair that the base would suggest to u.
func (r *rescorer) offerAll(ctx context.Context, from pairs.Space, u int32, top *Top) error {
	links, err := r.base.TopFor(ctx, from, u, math.MaxInt)
	for i := 0; i < len(links) && err == nil; i++ {
		if link := links[i]; top.Wants(link.U, link.V) {
			if link.Score, err = r.rescore(ctx, link); err == nil && link.Score != 0 {
				top.add(link)
			}
		}
	}
	return err
}

func (r *rescorer) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error) {
	lists := make([][]Link, len(nodes))
	return lists, job.Each(ctx, len(nodes), 1, func(_, i, _ int) (err error) {
		lists[i], err = r.list(ctx, space, nodes[i], k)
		return err
	})
}

func (r *rescorer) list(ctx context.Context, space pairs.Space, u int32, k int) ([]Link, error) {
	size := nodePool
	if r.complete {
		size = math.MaxInt
	}
	return r.rank(ctx, par.Job{Workers: 1}, NewTopFor(space, u, k), size, func(_ par.Job, size int) ([]Link, error) {
		return r.base.TopFor(ctx, space, u, size)
	})
}

// A poolFunc returns the base's best pairs, at most size of them.
type poolFunc func(job par.Job, size int) ([]Link, error)

// rank fills a list like blank from the pool that search returns. It widens the
// pool while the list is short or draws on the pool's worse half.
func (r *rescorer) rank(ctx context.Context, job par.Job, blank *Top, size int, search poolFunc) ([]Link, error) {
	grow := func(n int) int { return poolGrowth * min(n, math.MaxInt/poolGrowth) }
	size = max(size, grow(blank.k))
	for round := 1; ; round, size = round+1, grow(size) {
		step := job.Step(float64(round-1)/poolRounds, float64(round)/poolRounds)
		pool, err := search(step.Step(0, 0.5), size)
		if err != nil {
			return nil, err
		}
		if err := step.Step(0.5, 1).Each(ctx, len(pool), 1, func(_, i, _ int) (err error) {
			pool[i].Score, err = r.rescore(ctx, pool[i])
			return err
		}); err != nil {
			return nil, err
		}
		top := blank.Blank(blank.k)
		for _, link := range pool {
			if link.Score != 0 {
				top.add(link)
			}
		}
		list := top.Sorted()
		isListed := func(link Link) bool { return link.Score != 0 && !list[len(list)-1].Before(link) }
		if round == poolRounds || len(pool) < size ||
			len(list) == top.k && !slices.ContainsFunc(pool[len(pool)/2:], isListed) {
			job.Step(0, 1).Report(1, 1)
			return list, nil
		}
	}
}
