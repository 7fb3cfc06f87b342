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

// rescorer ranks a pool of a model's best pairs by the scores of a user's
// Scorer that embeds the model.
type rescorer struct {
	user  Searcher
	model *Ranker
}

// TopMissing does the whole work in every shard, so that all widen the pool alike.
func (r *rescorer) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	shard := ShardOf(job, space.Network().Skeleton())
	job.Parts = 0
	links, err := r.rank(ctx, job, NewTop(space, k), networkPool, func(job par.Job, size int) ([]Link, error) {
		return r.model.TopMissing(ctx, job, space, size)
	})
	return slices.DeleteFunc(links, func(link Link) bool { return !shard.Has(link.U) }), err
}

func (r *rescorer) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error) {
	lists := make([][]Link, len(nodes))
	return lists, job.Each(ctx, len(nodes), 1, func(_, i, _ int) (err error) {
		lists[i], err = r.rank(ctx, par.Job{Workers: 1}, NewTopFor(space, nodes[i], k), nodePool, func(_ par.Job, size int) ([]Link, error) {
			return r.model.TopFor(ctx, space, nodes[i], size)
		})
		return err
	})
}

// rank fills a list like blank from the pool that search returns. It widens the
// pool while the list is short or draws on the pool's worse half.
func (r *rescorer) rank(ctx context.Context, job par.Job, blank *Top, size int, search func(job par.Job, size int) ([]Link, error)) ([]Link, error) {
	grow := func(n int) int { return poolGrowth * min(n, math.MaxInt/poolGrowth) }
	size = max(size, grow(blank.k))
	for round := 1; ; round, size = round+1, grow(size) {
		step := job.Step(float64(round-1)/poolRounds, float64(round)/poolRounds)
		pool, err := search(step.Step(0, 0.5), size)
		if err != nil {
			return nil, err
		}
		batch := make([]csr.Pair, len(pool))
		for i, link := range pool {
			batch[i] = link.Pair
		}
		scores, err := r.user.ScorePairs(ctx, step.Step(0.5, 1), batch)
		if err != nil {
			return nil, err
		}
		top, pays := blank.Blank(blank.k), false
		for i, score := range scores {
			if link := (Link{score, batch[i]}); score != 0 && link.Before(top.bar) {
				top.add(link)
				pays = i >= len(pool)/2 // the last to enter is still in the list
			}
		}
		if round == poolRounds || len(pool) < size || !pays && len(top.heap) == top.k {
			job.Step(0, 1).Report(1, 1)
			return top.Sorted(), nil
		}
	}
}
