package search

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

func anyPair(_, _ int32) bool { return true }

func TestShortlistGivesTheBestInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list, all := newShortlist(rapid.IntRange(1, 30).Draw(t, "size"), anyPair), []rank.Link{}
		for v, estimate := range rapid.SliceOfN(rapid.IntRange(-5, 5), 0, 200).Draw(t, "estimates") {
			list.offer(float32(estimate), 0, int32(v))
			all = append(all, rank.Link{Score: float64(estimate), Pair: csr.Pair{V: int32(v)}})
		}
		slices.SortStableFunc(all, func(a, b rank.Link) int { return int(b.Score - a.Score) })
		list.trim()
		got := slices.Concat(list.take(rapid.IntRange(0, 10).Draw(t, "first")), list.take(math.MaxInt))
		if want := all[:min(len(all), list.size)]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// With an ample budget an expander finds every node within six hops, once, and within three agrees with its row.
func TestExpanderMatchesTheEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := (*csr.Network)(graphtest.Draw(t, 20).Graph()).Flat()
		s := evidence.New(par.Job{}, net, evidence.Settings{Budget: evidence.Budget{HubSample: 100, PathSearch: 1e6,
			WalkShare: 1e-9, WalkBelow: 1e6}})
		expander := newExpander(s.Planes()[0], new(Screen), true, false)
		for u := range int32(net.Skeleton().Nodes()) {
			// This call must leave no trace.
			expander.expand(u, false, false, 1, newShortlist(1, anyPair).forAll())
			list := newShortlist(100, anyPair)
			expander.expand(u, false, false, 1e6, list.forAll())
			for v := range int32(net.Skeleton().Nodes()) {
				found := slices.DeleteFunc(slices.Clone(list.items), func(c rank.Link) bool { return c.V != v })
				var core evidence.CoreFeatures
				if u != v && !net.Skeleton().Linked(u, v) {
					rows, _, err := s.Describe(t.Context(), par.Job{Workers: 1}, []csr.Pair{{U: u, V: v}})
					core = s.Core(graphtest.Must(rows, err).Row(0))
				}
				near := core.Distance >= 2 && core.Distance < farthest
				if len(found) != csr.One(near) || near && core.Distance <= 3 &&
					math.Abs(found[0].Score-float64(binCore(core, 0).weight)) > 0.01 {
					t.Fatalf("%d–%d has the core %+v, and is found as %v", u, v, core, found)
				}
			}
		}
	})
}
