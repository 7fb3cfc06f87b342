package gravlink_test

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestFilteredLPCAIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graphtest.SortedLPCA(t, graphtest.Settle(t, graphtest.Draw(t, 40).Graph())).CheckDrawn(t)
	})
}

func TestNoOptionIsIgnored(t *testing.T) {
	ctx, s := t.Context(), karateLPCA()
	for i, err := range []error{
		errOf(gravlink.ScorePairs(ctx, s, nil, gravlink.Among(1))),
		errOf(gravlink.Summarize(ctx, s.Graph(), gravlink.For(1))),
		errOf(gravlink.TopMissingFor(ctx, s, 1, 1, gravlink.Shard(0, 2))),
	} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
	for _, unknown := range []gravlink.Option{gravlink.For(99), gravlink.Among(99),
		gravlink.Except(gravlink.Pair{U: 1, V: 99})} {
		if _, err := gravlink.TopMissing(ctx, s, 1, unknown); !errors.Is(err, gravlink.ErrUnknownNode) {
			t.Errorf("an unknown node gives %v", err)
		}
	}
}

func TestAFilterServesOneGraphAfterAnother(t *testing.T) {
	among := gravlink.Among(5)
	for _, g := range []*gravlink.Graph{graphtest.Karate(), graphtest.Star(9), graphtest.Karate()} {
		if got := graphtest.Must(gravlink.TopMissingFor(t.Context(), baselines.RA(g), 2, 3, among)); len(got) != 1 ||
			got[0].V != 5 {
			t.Errorf("got %v", got)
		}
	}
}

func TestAKeptFilterAllocatesNothingForItsSize(t *testing.T) {
	s := baselines.RA(graphtest.Clustered(5000, 4, 1))
	among := gravlink.Among(slices.Collect(s.Graph().NodeIDs())...)
	allocations := func(options ...gravlink.Option) float64 {
		return testing.AllocsPerRun(10, func() {
			graphtest.Must(gravlink.TopMissingFor(t.Context(), s, 7, 10, options...))
		})
	}
	if with, without := allocations(among), allocations(); with > without+1 {
		t.Errorf("%v allocations with the filter, and %v without", with, without)
	}
}

func TestCut(t *testing.T) {
	links := []gravlink.Link{{Score: 3}, {Score: 2}, {Score: 2}}
	for k, want := range []bool{false, false, true, false, false} {
		if kept, tied := gravlink.Cut(links, k); len(kept) != min(k, 3) || tied != want {
			t.Errorf("k = %d gives %v, %v", k, kept, tied)
		}
	}
}
