package lpca_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/bridge"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/kernel"
	"github.com/gravlink/gravlink/internal/lpca"
)

// Small graphs seldom have hubs enough to choose the skipping pass by themselves.
func TestBothNearPassesMatchScoringEveryPair(t *testing.T) {
	ctx := context.Background()
	rapid.Check(t, func(t *rapid.T) {
		g := bridge.Arrays(graphtest.Draw(t, 60).Graph())
		community := make([]int32, g.Nodes())
		if rapid.Bool().Draw(t, "detect") {
			community = lpca.Detect(g, kernel.Job{}).Of
		}
		m, k := lpca.New(g, community), rapid.IntRange(1, 600).Draw(t, "k")
		naive, ranker := kernel.NewTop(k), kernel.NewRanker(g, m)
		for u := range int32(g.Nodes()) {
			for v := range u {
				if score := graphtest.Must(ranker.Score(u, v)); score > 0 && !g.Linked(u, v) {
					naive.Offer(score, u, v)
				}
			}
		}
		want, parts := naive.Sorted(), rapid.IntRange(1, 3).Draw(t, "parts")
		for _, skip := range []bool{false, true} {
			m.SetSkipHubs(skip)
			merged, seen := kernel.NewTop(k), map[kernel.Link]bool{}
			for part := range parts {
				for _, l := range graphtest.Must(m.TopMissing(ctx, kernel.Job{Workers: 3, Part: part, Parts: parts}, k)) {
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
