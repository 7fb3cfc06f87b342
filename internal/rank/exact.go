package rank

import (
	"context"
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// exact is the Searcher that asks a Kernel about one source after another.
type exact struct {
	net      *csr.Network
	g        *csr.Graph
	kernel   Kernel
	oriented bool // the space is ordered, and the kernel knows it
	bothWays bool // links have a direction, and the kernel ignores it
	workers  par.Pool[*exactWorker]
}

// Exact returns the Searcher whose lists are exact under kernel.
func Exact(net *csr.Network, kernel Kernel) Searcher {
	_, oriented := kernel.(Oriented)
	e := &exact{net: net, g: net.Skeleton(), kernel: kernel}
	e.oriented, e.bothWays = oriented && pairs.Of(net).Ordered(), !oriented && net.Directed()
	e.workers.New = func() *exactWorker { return &exactWorker{Worker: kernel.NewWorker(), exact: e} }
	return e
}

type exactWorker struct {
	Worker
	exact   *exact
	pairs   []csr.Pair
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
	best := newSharedTop(space, k)
	if e.bothWays {
		if err := e.offerLinks(ctx, job.Step(0, 0.2), best, reversed); err != nil {
			return nil, err
		}
		job, best.top.bothWays = job.Step(0.2, 1), true
	}
	anchors := e.anchors(space)
	if pruner, ok := e.kernel.(Pruner); ok && anchors == nil {
		if err := pruner.Prune(ctx, job, best); !errors.Is(err, errors.ErrUnsupported) {
			return best.Sorted(), err
		}
	}
	n, shard, nodes := e.g.Nodes(), ShardOf(job, e.g), anchors.Nodes()
	if anchors != nil {
		n = len(nodes)
	}
	err := Scan(ctx, job, &e.workers, n, best, func(w *exactWorker, u int32, top *Top) error {
		after := u
		if anchors != nil {
			u, after = nodes[u], -1
		}
		if !shard.Has(u) || e.oriented && !space.HasList(u) {
			return nil
		}
		if e.oriented {
			after = -1
		} else {
			top.anchors, top.anchor = anchors, u
		}
		return w.Suggest(ctx, u, after, top)
	})
	return best.Sorted(), err
}

// anchors returns nodes of which every wanted pair has one, if asking only them
// beats the search of the whole network.
func (e *exact) anchors(space pairs.Space) *pairs.Set {
	sources, targets := space.Sets()
	if e.oriented {
		return sources
	}
	if first, _ := e.net.Sides(); sources == nil && e.net.TwoSided() {
		sources = pairs.NewSet(slices.Clone(first))
	}
	if sources == nil || targets != nil && len(targets.Nodes()) < len(sources.Nodes()) {
		sources = targets
	}
	if _, prunes := e.kernel.(Pruner); prunes && len(sources.Nodes()) > e.g.Nodes()/8 {
		return nil
	}
	return sources
}

func (e *exact) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]Link, error) {
	lists := make([][]Link, len(nodes))
	return lists, e.workers.Each(ctx, job, len(nodes), 1, func(w *exactWorker, i, _ int) (err error) {
		lists[i], err = w.list(ctx, space, nodes[i], k)
		return err
	})
}

// list returns the k best pairs of u. With direction they include the way back along
// a one-way link, which a kernel on the skeleton takes for linked.
func (w *exactWorker) list(ctx context.Context, space pairs.Space, u int32, k int) ([]Link, error) {
	top, unanswered, worker := NewTopFor(space, u, k), csr.In, w.Worker
	if space.Inward() {
		unanswered = csr.Out
		if reversible, ok := worker.(Reversible); ok && w.exact.oriented {
			worker = reversible.Reversed()
		}
	}
	for i, way := range w.exact.net.Ways(u) {
		if v := w.exact.g.Neighbours(u)[i]; way == unanswered && w.exact.bothWays && top.Wants(u, v) {
			score, err := w.scorePair(ctx, csr.Pair{U: u, V: v})
			if err != nil {
				return nil, err
			}
			if score != 0 {
				top.Offer(score, u, v)
			}
		}
	}
	err := worker.Suggest(ctx, u, -1, top)
	return top.Sorted(), err
}

func (w *exactWorker) scorePair(ctx context.Context, p csr.Pair) (float64, error) {
	p = w.exact.fromOwner(p)
	w.targets = append(w.targets[:0], p.V)
	scores, err := w.score(ctx, p.U)
	return scores[0], err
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
	if e.oriented || e.kernel.Owns(p.U, p.V) {
		return p
	}
	return csr.Pair{U: p.V, V: p.U}
}

// scoreOne is ScorePairs for one pair, without allocating.
func (e *exact) scoreOne(p csr.Pair) (float64, error) {
	w := e.workers.Get()
	score, err := w.scorePair(context.Background(), p)
	if err != nil {
		return 0, err
	}
	e.workers.Put(w)
	return score, nil
}

func (e *exact) ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error) {
	groups := groupBy(len(batch), func(i int) csr.Pair { return e.fromOwner(batch[i]) })
	out := make([]float64, len(batch))
	return out, e.workers.Each(ctx, job, len(groups), 1, func(w *exactWorker, g, _ int) error {
		w.targets = w.targets[:0]
		for _, p := range groups[g] {
			w.targets = append(w.targets, p.V)
		}
		scores, err := w.score(ctx, groups[g][0].U)
		for i, score := range scores {
			out[groups[g][i].Index] = score
		}
		return err
	})
}
