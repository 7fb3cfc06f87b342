package eval

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/par"
)

// readNodeLists returns the mean recall and NDCG of the nodes that have a positive.
func (t trial) readNodeLists(ctx context.Context, job par.Job) (recall, ndcg float64, err error) {
	sought, counts := map[gravlink.Pair]bool{}, map[int64]int{}
	for _, p := range t.Positives() {
		sought[p] = true
		if counts[p.U]++; !t.truth.Ordered() {
			sought[gravlink.Pair{U: p.V, V: p.U}] = true
			counts[p.V]++
		}
	}
	old := map[int64][]gravlink.Link{}
	for _, l := range t.old {
		if old[l.U] = append(old[l.U], l); !t.truth.Ordered() {
			old[l.V] = append(old[l.V], gravlink.Link{U: l.V, V: l.U, Score: l.Score})
		}
	}
	options := append(jobOptions(job), gravlink.For(slices.Collect(maps.Keys(counts))...))
	for list, err := range gravlink.TopMissingPerNode(ctx, t.scorer, t.perNode, options...) {
		if err != nil {
			return 0, 0, err
		}
		var hits, gain, best float64
		for i, link := range gravlink.MergeMissing(t.perNode, list.Links, old[list.Node]) {
			if sought[gravlink.Pair{U: link.U, V: link.V}] {
				hits, gain = hits+1, gain+discount(i)
			}
		}
		for i := range min(counts[list.Node], t.perNode) {
			best += discount(i)
		}
		recall, ndcg = recall+hits/float64(counts[list.Node]), ndcg+gain/best
	}
	return recall / float64(len(counts)), ndcg / float64(len(counts)), nil
}

// discount is the worth of a hit at index i of a list.
func discount(i int) float64 { return 1 / math.Log2(float64(i+2)) }
