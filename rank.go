package gravlink

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Link is a pair of node IDs with its score.
type Link struct {
	U, V  int64
	Score float64
}

// Suggestions are the best missing links of one node. In each, U is Node.
type Suggestions struct {
	Node  int64
	Links []Link
}

// request is the checked arguments of a ranking call.
type request struct {
	g      *Graph
	ranker *rank.Ranker
	job    par.Job
	space  pairs.Space
}

func newRequest(ctx context.Context, s Scorer, k int, options []Option) (r request, err error) {
	if k < 0 {
		return r, fmt.Errorf("%w: k is %d, and must not be negative", ErrArgument, k)
	}
	if r.g, r.ranker, err = rankerFor(s); err != nil {
		return r, err
	}
	if r.job, err = newJob(options); err != nil {
		return r, err
	}
	r.space = pairs.Of(r.g.net())
	return r, ctx.Err()
}

// export converts found to IDs. A link that has the node first at one end starts with it.
func (r request) export(found []rank.Link, first int32) []Link {
	links := make([]Link, len(found))
	for i, l := range found {
		if l.V == first {
			l.U, l.V = l.V, l.U
		}
		links[i] = Link{r.g.net().ID(l.U), r.g.net().ID(l.V), l.Score}
	}
	return links
}

func top(ctx context.Context, s Scorer, k int, options []Option, list func(*rank.Ranker, context.Context, par.Job, pairs.Space, int) ([]rank.Link, error)) ([]Link, error) {
	r, err := newRequest(ctx, s, k, options)
	if err != nil || k == 0 {
		return nil, err
	}
	found, err := list(r.ranker, ctx, r.job, r.space, k)
	if err != nil {
		return nil, err
	}
	return r.export(found, 0), nil // node 0 is first in its pairs already
}

// TopMissing returns the k unlinked pairs with the highest scores, best first,
// with U < V. Ties go to the smaller U, then the smaller V. A pair that scores
// 0 is never listed, so the list can be shorter than k.
// Memory is O(n + m + k) for a fixed number of workers.
func TopMissing(ctx context.Context, s Scorer, k int, options ...Option) ([]Link, error) {
	return top(ctx, s, k, options, (*rank.Ranker).TopMissing)
}

// TopSpurious returns the k links with the lowest scores, lowest first, with
// U < V. Ties go to the smaller U, then the smaller V.
func TopSpurious(ctx context.Context, s Scorer, k int, options ...Option) ([]Link, error) {
	return top(ctx, s, k, options, (*rank.Ranker).TopSpurious)
}

// TopMissingFor is [TopMissing] for the pairs of one node, which is U in each.
// It runs on the calling goroutine, and a built-in Scorer reuses its scratch
// space, so it suits a server's request path.
func TopMissingFor(ctx context.Context, s Scorer, node int64, k int) ([]Link, error) {
	r, err := newRequest(ctx, s, k, nil)
	if err != nil {
		return nil, err
	}
	u, err := r.g.net().Locate(node)
	if err != nil || k == 0 {
		return nil, err
	}
	found, err := r.ranker.TopFor(ctx, r.space, u, k)
	if err != nil {
		return nil, err
	}
	return r.export(found, u), nil
}

// TopMissingPerNode yields [TopMissingFor] of every node in ID order, empty
// lists included, in bounded memory. A run that fails or is cancelled ends with
// an error, so one that ends without an error is complete.
func TopMissingPerNode(ctx context.Context, s Scorer, k int, options ...Option) iter.Seq2[Suggestions, error] {
	return func(yield func(Suggestions, error) bool) {
		r, err := newRequest(ctx, s, k, options)
		if err == nil {
			err = r.ranker.EachNode(ctx, r.job, r.space, k, func(u int32, found []rank.Link) bool {
				return yield(Suggestions{r.g.net().ID(u), r.export(found, u)}, nil)
			})
		}
		if err != nil {
			yield(Suggestions{}, err)
		}
	}
}

// ScorePairs returns the score of each pair, linked or not, in the order given.
// Pairs that share a node share work, so it is faster than a loop over Score.
func ScorePairs(ctx context.Context, s Scorer, pairs []Pair, options ...Option) ([]float64, error) {
	r, err := newRequest(ctx, s, 0, options)
	if err != nil {
		return nil, err
	}
	if r.job.Parts > 1 {
		return nil, fmt.Errorf("%w: ScorePairs takes no Shard; divide the pairs instead", ErrArgument)
	}
	ends := make([]csr.Pair, len(pairs))
	for i, p := range pairs {
		if ends[i], err = r.g.net().Ends(p.U, p.V); err != nil {
			return nil, fmt.Errorf("pair %d: %w", i, err)
		}
	}
	scores, err := r.ranker.ScorePairs(ctx, r.job, ends)
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// MergeMissing returns the first k of the [TopMissing] lists of all shards.
func MergeMissing(k int, parts ...[]Link) []Link { return merge(k, parts, -1) }

// MergeSpurious returns the first k of the [TopSpurious] lists of all shards.
func MergeSpurious(k int, parts ...[]Link) []Link { return merge(k, parts, +1) }

func merge(k int, parts [][]Link, direction int) []Link {
	links := slices.Concat(parts...)
	slices.SortFunc(links, func(a, b Link) int {
		return cmp.Or(direction*cmp.Compare(a.Score, b.Score), cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V))
	})
	links = slices.Compact(links) // two parts can both come upon a pair
	return links[:min(max(k, 0), len(links))]
}
