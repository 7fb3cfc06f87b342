package graphtest

import (
	"cmp"
	"context"
	"slices"

	"github.com/gravlink/gravlink"
)

// Ranking is the naive ranking of a Scorer: one call for each pair, then a sort.
type Ranking struct {
	Scorer            gravlink.Scorer
	Missing, Spurious []gravlink.Link
}

// Sorted returns the naive ranking of s, and checks that a batch of all pairs,
// each reversed, gets the same scores.
func Sorted(t T, s gravlink.Scorer) Ranking {
	t.Helper()
	r, ids := Ranking{Scorer: s}, slices.Collect(s.Graph().NodeIDs())
	var reversed []gravlink.Pair
	var scores []float64
	for i, u := range ids {
		for _, v := range ids[i+1:] {
			link := gravlink.Link{U: u, V: v, Score: Must(s.Score(u, v))}
			reversed, scores = append(reversed, gravlink.Pair{U: v, V: u}), append(scores, link.Score)
			if s.Graph().HasEdgeBetween(u, v) {
				r.Spurious = append(r.Spurious, link)
			} else if link.Score != 0 {
				r.Missing = append(r.Missing, link)
			}
		}
	}
	if batch := Must(gravlink.ScorePairs(context.Background(), s, reversed)); !slices.Equal(batch, scores) {
		t.Fatalf("ScorePairs gave\n%v, and Score\n%v", batch, scores)
	}
	slices.SortStableFunc(r.Missing, func(a, b gravlink.Link) int { return cmp.Compare(b.Score, a.Score) })
	slices.SortStableFunc(r.Spurious, func(a, b gravlink.Link) int { return cmp.Compare(a.Score, b.Score) })
	return r
}

// Check fails unless every ranking call, on its own and merged from shards,
// returns the first k of the naive ranking, bit for bit.
func (r Ranking) Check(t T, k, workers, parts int) {
	t.Helper()
	ctx, s, with := context.Background(), r.Scorer, gravlink.Workers(workers)
	SameLinks(t, "TopMissing", Must(gravlink.TopMissing(ctx, s, k, with)), First(k, r.Missing))
	SameLinks(t, "TopSpurious", Must(gravlink.TopSpurious(ctx, s, k, with)), First(k, r.Spurious))

	wanted := map[int64][]gravlink.Link{}
	for _, l := range r.Missing {
		wanted[l.U] = append(wanted[l.U], l)
		wanted[l.V] = append(wanted[l.V], gravlink.Link{U: l.V, V: l.U, Score: l.Score})
	}
	var missing, spurious [][]gravlink.Link
	var nodes []int64
	for part := range parts {
		shard := gravlink.Shard(part, parts)
		missing = append(missing, Must(gravlink.TopMissing(ctx, s, k, with, shard)))
		spurious = append(spurious, Must(gravlink.TopSpurious(ctx, s, k, with, shard)))
		for list, err := range gravlink.TopMissingPerNode(ctx, s, k, with, shard) {
			SameLinks(t, "TopMissingPerNode", Must(list, err).Links, First(k, wanted[list.Node]))
			if nodes = append(nodes, list.Node); len(nodes) <= 2 {
				SameLinks(t, "TopMissingFor", Must(gravlink.TopMissingFor(ctx, s, list.Node, k)), list.Links)
			}
		}
	}
	SameLinks(t, "MergeMissing", gravlink.MergeMissing(k, missing...), First(k, r.Missing))
	SameLinks(t, "MergeSpurious", gravlink.MergeSpurious(k, spurious...), First(k, r.Spurious))
	if slices.Sort(nodes); !slices.Equal(nodes, slices.Collect(s.Graph().NodeIDs())) {
		t.Fatalf("the shards gave lists for the nodes %v, not for each once", nodes)
	}
}

// First returns the first k links, or all if there are fewer.
func First(k int, links []gravlink.Link) []gravlink.Link { return links[:min(k, len(links))] }

// SameLinks fails at the first difference between two lists.
func SameLinks(t T, what string, got, want []gravlink.Link) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: link %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d links, want %d", what, len(got), len(want))
	}
}
