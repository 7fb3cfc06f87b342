package lpca_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/lpca"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Small graphs seldom have hubs enough to choose the skipping pass by themselves.
func TestBothNearPassesMatchScoringEveryPair(t *testing.T) {
	ctx := context.Background()
	rapid.Check(t, func(t *rapid.T) {
		net := (*csr.Network)(graphtest.Draw(t, 60).Graph()).Flat()
		g, space := net.Skeleton(), pairs.Of(net)
		community := make([]int32, g.Nodes())
		if rapid.Bool().Draw(t, "detect") {
			community = lpca.Detect(g, par.Job{}).Of
		}
		m, k := lpca.New(g, community), rapid.IntRange(1, 600).Draw(t, "k")
		naive, ranker := rank.NewTop(space, k), rank.NewRanker(net, rank.Exact(net, m))
		for u := range int32(g.Nodes()) {
			for v := range u {
				if score := graphtest.Must(ranker.Score(net.ID(u), net.ID(v))); score > 0 && !g.Linked(u, v) {
					naive.Offer(score, u, v)
				}
			}
		}
		want, parts := naive.Sorted(), rapid.IntRange(1, 3).Draw(t, "parts")
		for _, skip := range []bool{false, true} {
			m.SetSkipHubs(skip)
			merged, seen := rank.NewTop(space, k), map[rank.Link]bool{}
			for part := range parts {
				for _, l := range graphtest.Must(ranker.TopMissing(ctx, par.Job{Workers: 3, Part: part, Parts: parts},
					space, k)) {
					if !seen[l] {
						merged.Offer(l.Score, l.U, l.V)
					}
					seen[l] = true
				}
			}
			if got := merged.Sorted(); !slices.Equal(got, want) {
				t.Fatalf("skipping hubs %v gives\n%v, want\n%v", skip, got, want)
			}
		}
	})
}
