package rank

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// exact is the Searcher that asks a Kernel about one source after another.
type exact struct {
	g       *csr.Graph
	kernel  Kernel
	workers par.Pool[*exactWorker]
}

// Exact returns the Searcher whose lists are exact under kernel.
func Exact(net *csr.Network, kernel Kernel) Searcher {
	e := &exact{g: net.Skeleton(), kernel: kernel}
	e.workers.New = func() *exactWorker { return &exactWorker{Worker: kernel.NewWorker()} }
	return e
}

type exactWorker struct {
	Worker
	targets []int32
	scores  []float64
}

// score returns the scores of u and w.targets, valid until the next call.
func (w *exactWorker) score(ctx context.Context, u int32) ([]float64, error) {
	w.scores = csr.Resize(w.scores, len(w.targets))
	if len(w.targets) == 0 {
		return nil, nil
	}
	return w.scores, w.Score(ctx, u, w.targets, w.scores)
}

func (e *exact) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	if pruner, ok := e.kernel.(Pruner); ok {
		return pruner.TopMissing(ctx, job, space, k)
	}
	best, shard := NewSharedTop(space, k), ShardOf(job, e.g)
	err := Scan(ctx, job, &e.workers, e.g.Nodes(), best, func(w *exactWorker, u int32, top *Top) error {
		if !shard.Has(u) {
			return nil
		}
		return w.Suggest(ctx, u, u, top)
	})
	return best.Sorted(), err
}

func (e *exact) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error) {
	lists := make([][]Link, len(nodes))
	return lists, e.workers.Each(ctx, job, len(nodes), 1, func(w *exactWorker, i, _ int) (err error) {
		lists[i], err = w.list(ctx, space, nodes[i], k)
		return err
	})
}

func (w *exactWorker) list(ctx context.Context, space pairs.Space, u int32, k int) ([]Link, error) {
	top := NewTopFor(space, u, k)
	err := w.Suggest(ctx, u, -1, top)
	return top.Sorted(), err
}

// listOne is Lists for one node, with few allocations.
func (e *exact) listOne(ctx context.Context, space pairs.Space, u int32, k int) ([]Link, error) {
	w := e.workers.Get()
	links, err := w.list(ctx, space, u, k)
	if err == nil {
		e.workers.Put(w)
	}
	return links, err
}

// fromOwner returns the pair with its owner first.
func (e *exact) fromOwner(p csr.Pair) csr.Pair {
	if e.kernel.Owns(p.U, p.V) {
		return p
	}
	return csr.Pair{U: p.V, V: p.U}
}

// scoreOne is ScorePairs for one pair, without allocating.
func (e *exact) scoreOne(p csr.Pair) (float64, error) {
	p, w := e.fromOwner(p), e.workers.Get()
	w.targets = append(w.targets[:0], p.V)
	scores, err := w.score(context.Background(), p.U)
	if err != nil {
		return 0, err
	}
	defer e.workers.Put(w)
	return scores[0], nil
}

func (e *exact) ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error) {
	groups := GroupBy(len(batch), func(i int) csr.Pair { return e.fromOwner(batch[i]) })
	out := make([]float64, len(batch))
	return out, e.workers.Each(ctx, job, len(groups), 1, func(w *exactWorker, g, _ int) error {
		w.targets = w.targets[:0]
		for _, entry := range groups[g] {
			w.targets = append(w.targets, entry.V)
		}
		scores, err := w.score(ctx, groups[g][0].U)
		for i, score := range scores {
			out[groups[g][i].Index] = score
		}
		return err
	})
}

// offerLinks offers worst every link of the job's shard, with its score negated.
func (e *exact) offerLinks(ctx context.Context, job par.Job, worst *SharedTop) error {
	full, shard := math.Inf(1), ShardOf(job, e.g)
	if certifier, ok := e.kernel.(Certifier); ok {
		full = certifier.FullScore()
	}
	return Scan(ctx, job, &e.workers, e.g.Nodes(), worst, func(w *exactWorker, u int32, top *Top) error {
		if !shard.Has(u) {
			return nil
		}
		w.targets = w.targets[:0]
		for _, v := range e.g.Neighbours(u) {
			if e.kernel.Owns(u, v) {
				w.targets = append(w.targets, v)
			}
		}
		scores, err := w.score(ctx, u)
		for i, score := range scores {
			if score < full {
				top.Offer(-score, u, w.targets[i])
			}
		}
		return err
	})
}
