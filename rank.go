package gravlink

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/rank"
)

// Link is a pair of node IDs with its score.
type Link struct {
	U, V  int64
	Score float64
}

// Suggestions are the best missing links of one node. In each, U is Node, or under [Inward] V.
type Suggestions struct {
	Node  int64
	Links []Link
}

func newRequest(ctx context.Context, s Scorer, k int, options []Option, takes accepted) (*request, error) {
	ranker, err := rankerFor(s)
	if err = cmp.Or(rank.CheckLength(k), err); err != nil {
		return nil, err
	}
	return rankerRequest(ctx, ranker, options, takes)
}

func rankerRequest(ctx context.Context, ranker *rank.Ranker, options []Option, takes accepted) (*request, error) {
	if takes.shards {
		ranker = ranker.Whole()
	}
	r := &request{net: ranker.Network(), ranker: ranker}
	return r, r.configure(ctx, options, takes)
}

const noNode = -1

// export converts found to IDs, up to any MinScore. A link that has the node first at one end starts with it,
// or under Inward ends with it.
func (r *request) export(found []rank.Link, first int32) []Link {
	if x := r.minScore; x != nil {
		found = slices.DeleteFunc(found, func(l rank.Link) bool { return l.Score != *x && l.Score > *x == r.ascending })
	}
	links := make([]Link, len(found))
	for i, l := range found {
		if inward := r.space().Inward(); l.V == first && !inward || l.U == first && inward {
			l.U, l.V = l.V, l.U
		}
		links[i] = Link{r.net.ID(l.U), r.net.ID(l.V), l.Score}
	}
	return links
}

func top(ctx context.Context, s Scorer, k int, options []Option, spurious bool) ([]Link, error) {
	r, err := newRequest(ctx, s, k, options, accepted{shards: true, filters: true})
	if err != nil || k == 0 {
		return nil, err
	}
	list := r.ranker.TopMissing
	if r.ascending = spurious; spurious {
		list = r.ranker.TopSpurious
	}
	found, err := list(ctx, r.job, r.space(), k)
	if err != nil {
		return nil, err
	}
	return r.export(found, noNode), nil
}

// TopMissing returns the k unlinked pairs with the highest scores, best first.
// U is the source if links have a direction, the node of the first side if there
// are two, and otherwise the smaller ID. Ties go to the smaller U, then the
// smaller V. A pair that scores 0 is never listed, so the list can be shorter than k.
// Memory is O(n + m + k) for a fixed number of workers.
func TopMissing(ctx context.Context, s Scorer, k int, options ...Option) ([]Link, error) {
	return top(ctx, s, k, options, false)
}

// TopSpurious returns the k links with the lowest scores, lowest first, with
// ends and ties as in [TopMissing].
func TopSpurious(ctx context.Context, s Scorer, k int, options ...Option) ([]Link, error) {
	return top(ctx, s, k, options, true)
}

// TopMissingFor is [TopMissing] for the pairs of one node, which is U in each.
// With two sides it must be of the first. It runs on the calling goroutine, and a
// built-in Scorer reuses its scratch space, so it suits a server's request path.
func TopMissingFor(ctx context.Context, s Scorer, node int64, k int, options ...Option) ([]Link, error) {
	r, err := newRequest(ctx, s, k, options, accepted{filters: true, inward: true})
	if err != nil {
		return nil, err
	}
	return r.listFor(ctx, node, k)
}

func (r *request) listFor(ctx context.Context, node int64, k int) ([]Link, error) {
	u, err := r.net.Locate(node)
	if err != nil {
		return nil, err
	}
	if !r.space().CanHaveList(u) {
		return nil, r.sideError(u, noList)
	}
	if k == 0 || !r.space().HasList(u) {
		return nil, nil
	}
	found, err := r.ranker.TopFor(ctx, r.space(), u, k)
	if err != nil {
		return nil, err
	}
	r.job.Report(1, 1)
	return r.export(found, u), nil
}

const noList = "gets no suggestions"

func (r *request) sideError(u int32, what string) error {
	side := FirstSide + Side(csr.One(r.net.Second(u)))
	return fmt.Errorf("%w: %q %s, since it is of the %v", ErrArgument, r.net.Name(u), what, side)
}

// TopMissingPerNode yields [TopMissingFor] of every node that gets suggestions,
// in ID order, empty lists included, in bounded memory. A run that fails or is
// cancelled ends with an error, so one that ends without an error is complete.
func TopMissingPerNode(ctx context.Context, s Scorer, k int, options ...Option) iter.Seq2[Suggestions, error] {
	return func(yield func(Suggestions, error) bool) {
		r, err := newRequest(ctx, s, k, options, accepted{shards: true, filters: true, inward: true})
		if err == nil {
			err = r.ranker.EachNode(ctx, r.job, r.space(), k, func(u int32, found []rank.Link) bool {
				return yield(Suggestions{r.net.ID(u), r.export(found, u)}, nil)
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
	r, err := newRequest(ctx, s, 0, options, accepted{})
	if err != nil {
		return nil, err
	}
	ends, err := canonical(r.net, pairs)
	if err != nil {
		return nil, err
	}
	scores, err := r.ranker.ScorePairs(ctx, r.job, ends)
	if err != nil {
		return nil, err
	}
	return scores, nil
}

// canonical returns the nodes of each pair, in the order that lists give them.
func canonical(net *csr.Network, list []Pair) ([]csr.Pair, error) {
	ends := make([]csr.Pair, len(list))
	for i, ids := range list {
		p, err := net.Ends(ids.U, ids.V)
		if err != nil {
			return nil, fmt.Errorf("pair %d: %w", i, err)
		}
		ends[i] = pairs.Of(net).Canonical(p.U, p.V)
	}
	return ends, nil
}

// Cut returns the first k links of a list, and whether the next one ties with the
// last of them, so that IDs decided what was kept. Rank k+1 links to find out.
func Cut(links []Link, k int) (kept []Link, tied bool) {
	k = min(max(k, 0), len(links))
	return links[:k], k > 0 && k < len(links) && links[k].Score == links[k-1].Score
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
