package rank

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// linkRole says which pairs a pass over the links offers.
type linkRole bool

const (
	doubted  linkRole = false // the links, with their scores negated
	reversed linkRole = true  // the way back along each one-way link
)

// TopSpurious returns the k links with the lowest scores, k > 0.
func (r *Ranker) TopSpurious(ctx context.Context, job par.Job, space pairs.Space, k int) ([]Link, error) {
	worst := newSharedTop(space, k)
	var err error
	if e, ok := r.Searcher.(*exact); ok {
		err = e.offerLinks(ctx, job, worst, doubted)
	} else {
		err = r.offerBatches(ctx, job, worst)
	}
	links := worst.Sorted()
	for i := range links {
		links[i].Score = -links[i].Score
	}
	return links, err
}

// appendWanted appends the pairs that top wants of the i-th link of u.
func appendWanted(dst []csr.Pair, top *Top, u int32, i int, role linkRole) []csr.Pair {
	net := top.space.Network()
	v, way := net.Skeleton().Neighbours(u)[i], csr.Out
	if net.Directed() {
		way = net.Ways(u)[i]
	}
	if role == reversed {
		way = ^way
	}
	if way&csr.Out != 0 && (!top.Filtered() || top.Wants(u, v)) {
		dst = append(dst, top.space.Canonical(u, v))
	}
	if way&csr.In != 0 && (!top.Filtered() || top.Wants(v, u)) {
		dst = append(dst, csr.Pair{U: v, V: u})
	}
	return dst
}

// offerLinks scores each link of the job's shard from its owner.
func (e *exact) offerLinks(ctx context.Context, job par.Job, list *SharedTop, role linkRole) error {
	full, shard := math.Inf(1), ShardOf(job, e.g)
	if certifier, ok := e.kernel.(Certifier); ok {
		full = certifier.FullScore()
	}
	return Scan(ctx, job, &e.workers, e.g.Nodes(), list, func(w *exactWorker, u int32, top *Top) error {
		if !shard.Has(u) {
			return nil
		}
		w.pairs, w.targets = w.pairs[:0], w.targets[:0]
		for i, v := range e.g.Neighbours(u) {
			if e.oriented || e.kernel.Owns(u, v) {
				w.pairs = appendWanted(w.pairs, top, u, i, role)
			}
		}
		if e.oriented {
			w.pairs = slices.DeleteFunc(w.pairs, func(p csr.Pair) bool { return p.U != u })
		}
		for _, p := range w.pairs {
			w.targets = append(w.targets, p.U^p.V^u)
		}
		scores, err := w.score(ctx, u)
		for i, score := range scores {
			if p := w.pairs[i]; role == reversed && score != 0 {
				top.add(Link{score, p})
			} else if role == doubted && score < full && -score >= top.cutoff.Score {
				top.add(Link{-score, p})
			}
		}
		return err
	})
}

// offerBatches scores the links in batches, each with those of its heavier end.
func (r *Ranker) offerBatches(ctx context.Context, job par.Job, worst *SharedTop) error {
	const batchSize = 1 << 18
	g := r.net.Skeleton()
	n, shard, top := int32(g.Nodes()), ShardOf(job, g), worst.Draft()
	var batch []csr.Pair
	for u, first := int32(0), int32(0); u < n; u++ {
		for i, v := range g.Neighbours(u) {
			if shard.Has(u) && g.Heavier(u, v) {
				batch = appendWanted(batch, top, u, i, doubted)
			}
		}
		if len(batch) < batchSize && u < n-1 {
			continue
		}
		scores, err := r.ScorePairs(ctx, job.Step(float64(first)/float64(n), float64(u+1)/float64(n)), batch)
		if err != nil {
			return err
		}
		for i, p := range batch {
			top.add(Link{-scores[i], p})
		}
		batch, first = batch[:0], u+1
	}
	worst.Post(top)
	return ctx.Err()
}
