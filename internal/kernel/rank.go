package kernel

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Ranker answers the ranking questions for one Method on one Graph.
type Ranker struct {
	Graph   *Graph
	Method  Method
	workers Pool[*rankWorker]
}

type rankWorker struct {
	Worker
	targets []int32
	scores  []float64
}

// score returns the scores of u and w.targets, valid until the next call.
func (w *rankWorker) score(ctx context.Context, u int32) ([]float64, error) {
	w.scores = Resize(w.scores, len(w.targets))
	if len(w.targets) == 0 {
		return nil, nil
	}
	return w.scores, w.Score(ctx, u, w.targets, w.scores)
}

// NewRanker returns a Ranker that is safe for concurrent use.
func NewRanker(g *Graph, method Method) *Ranker {
	r := &Ranker{Graph: g, Method: method}
	r.workers.New = func() *rankWorker { return &rankWorker{Worker: method.NewWorker()} }
	return r
}

// Scan calls visit for each of n sources and gathers what it offers on board.
func Scan[T any](ctx context.Context, job Job, pool *Pool[T], n int, board *Board, visit func(scratch T, source int32, top *Top) error) error {
	grain := min(1+n/(64*job.Goroutines()), 64)
	return pool.Each(ctx, job, n, grain, func(scratch T, lo, hi int) error {
		draft := board.Draft()
		for source := int32(lo); source < int32(hi); source++ {
			select {
			case <-ctx.Done():
				return ctx.Err()
			default:
			}
			if err := visit(scratch, source, draft); err != nil {
				return err
			}
			board.Post(draft)
		}
		return nil
	})
}

// TopMissing returns the k unlinked pairs with the highest scores, k > 0.
func (r *Ranker) TopMissing(ctx context.Context, job Job, k int) ([]Link, error) {
	if searcher, ok := r.Method.(Searcher); ok {
		return searcher.TopMissing(ctx, job, k)
	}
	board, owned := NewBoard(k), job.Owned(r.Graph)
	err := Scan(ctx, job, &r.workers, r.Graph.Nodes(), board, func(w *rankWorker, u int32, top *Top) error {
		if !owned.Has(u) {
			return nil
		}
		return w.Suggest(ctx, u, u, top)
	})
	return board.Sorted(), err
}

// TopSpurious returns the k links with the lowest scores, k > 0.
func (r *Ranker) TopSpurious(ctx context.Context, job Job, k int) ([]Link, error) {
	board := NewBoard(k) // holds negated scores
	fill := r.spuriousBySource
	if _, ok := r.Method.(Batcher); ok {
		fill = r.spuriousByBatch
	}
	err := fill(ctx, job, board)
	links := board.Sorted()
	for i := range links {
		links[i].Score = -links[i].Score
	}
	return links, err
}

func (r *Ranker) appendOwnedLinks(dst []int32, u int32) []int32 {
	for _, v := range r.Graph.Neighbours(u) {
		if r.Method.Owns(u, v) {
			dst = append(dst, v)
		}
	}
	return dst
}

func (r *Ranker) spuriousBySource(ctx context.Context, job Job, board *Board) error {
	full, owned := math.Inf(1), job.Owned(r.Graph)
	if certifier, ok := r.Method.(Certifier); ok {
		full = certifier.FullScore()
	}
	return Scan(ctx, job, &r.workers, r.Graph.Nodes(), board, func(w *rankWorker, u int32, top *Top) error {
		if !owned.Has(u) {
			return nil
		}
		w.targets = r.appendOwnedLinks(w.targets[:0], u)
		scores, err := w.score(ctx, u)
		for i, score := range scores {
			if score < full {
				top.Offer(-score, u, w.targets[i])
			}
		}
		return err
	})
}

func (r *Ranker) spuriousByBatch(ctx context.Context, job Job, board *Board) error {
	const batch = 1 << 18
	n, owned, top := int32(r.Graph.Nodes()), job.Owned(r.Graph), board.Draft()
	var pairs []Pair
	var targets []int32
	for u, first := int32(0), int32(0); u < n; u++ {
		if owned.Has(u) {
			targets = r.appendOwnedLinks(targets[:0], u)
			for _, v := range targets {
				pairs = append(pairs, Pair{u, v})
			}
		}
		if len(pairs) < batch && u < n-1 {
			continue
		}
		scores, err := r.ScorePairs(ctx, job.Step(float64(first)/float64(n), float64(u+1)/float64(n)), pairs)
		if err != nil {
			return err
		}
		for i, p := range pairs {
			top.Offer(-scores[i], p.U, p.V)
		}
		pairs, first = pairs[:0], u+1
	}
	board.Post(top)
	return ctx.Err()
}

// TopFor returns the k best unlinked pairs of u, k > 0.
func (r *Ranker) TopFor(ctx context.Context, u int32, k int) ([]Link, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	top, w := NewTop(k), r.workers.Get()
	if err := w.Suggest(ctx, u, -1, top); err != nil {
		return nil, err
	}
	r.workers.Put(w)
	return top.Sorted(), nil
}

// EachNode passes TopFor of each of the job's nodes to yield, in order, until
// yield returns false. It holds the lists of one block of nodes at a time.
func (r *Ranker) EachNode(ctx context.Context, job Job, k int, yield func(u int32, links []Link) bool) error {
	const heldLinks = 1 << 16
	n, owned := r.Graph.Nodes(), job.Owned(r.Graph)
	// Blocks start small, so that the first lists come early.
	size := 4 * job.Goroutines()
	largest := max(size, heldLinks/max(k, 8))
	var block []int32
	for next := 0; next < n; size = min(2*size, largest) {
		for block = block[:0]; next < n && len(block) < size; next++ {
			if owned.Has(int32(next)) {
				block = append(block, int32(next))
			}
		}
		lists := make([][]Link, len(block))
		err := r.workers.Each(ctx, job.Quiet(), len(block), 1, func(w *rankWorker, i, _ int) error {
			if k == 0 {
				return nil
			}
			top := NewTop(k)
			err := w.Suggest(ctx, block[i], -1, top)
			lists[i] = top.Sorted()
			return err
		})
		if err != nil {
			return err
		}
		for i, u := range block {
			if err := ctx.Err(); err != nil || !yield(u, lists[i]) {
				return err
			}
		}
		job.Report(next, n)
	}
	return nil
}

// Score returns the score of two different nodes.
func (r *Ranker) Score(u, v int32) (float64, error) {
	if !r.Method.Owns(u, v) {
		u, v = v, u
	}
	w := r.workers.Get()
	w.targets = append(w.targets[:0], v)
	scores, err := w.score(context.Background(), u)
	if err != nil {
		return 0, err
	}
	defer r.workers.Put(w)
	return scores[0], nil
}

// ScorePairs returns the scores of pairs of different nodes, in their order.
func (r *Ranker) ScorePairs(ctx context.Context, job Job, pairs []Pair) ([]float64, error) {
	if batcher, ok := r.Method.(Batcher); ok {
		return batcher.ScorePairs(ctx, job, pairs)
	}
	groups := GroupBy(len(pairs), func(i int) Pair {
		if p := pairs[i]; !r.Method.Owns(p.U, p.V) {
			return Pair{p.V, p.U}
		}
		return pairs[i]
	})
	out := make([]float64, len(pairs))
	err := r.workers.Each(ctx, job, len(groups), 1, func(w *rankWorker, g, _ int) error {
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
	return out, err
}

// Entry is a pair, source first, and its place in a batch.
type Entry struct {
	Pair
	Index int
}

// GroupBy gathers n pairs by source. Long groups are cut, so that workers can
// share a hub.
func GroupBy(n int, pair func(i int) Pair) [][]Entry {
	const longest = 8192
	entries := make([]Entry, n)
	for i := range entries {
		entries[i] = Entry{pair(i), i}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.U, b.U) })
	var groups [][]Entry
	for lo, hi := 0, 1; hi <= n; hi++ {
		if hi == n || entries[hi].U != entries[lo].U || hi-lo == longest {
			groups, lo = append(groups, entries[lo:hi]), hi
		}
	}
	return groups
}
