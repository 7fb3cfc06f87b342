package search

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func TestTargetsComeByKeyWhateverTheLengthOfThePrefixes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := (*csr.Network)(graphtest.DrawLog(t, graphtest.DrawLayers(t), 60).Graph()).Flat()
		s := New(evidence.New(par.Job{}, net, evidence.Settings{Budget: evidence.BudgetFor(net)}), nil, nil, nil)
		prefixes := s.newBinPrefixes(rapid.IntRange(1, 20).Draw(t, "length"))
		for level := range levels {
			var got, want []int32
			for u := range int32(net.Skeleton().Nodes()) {
				if s.space.IsTarget(u) && int(s.levelOf(u, 1)) == level {
					want = append(want, u)
				}
			}
			slices.SortFunc(want, func(u, v int32) int { return cmp.Compare(net.Key(u), net.Key(v)) })
			for v, ok := s.target(prefixes, level, 0); ok; v, ok = s.target(prefixes, level, len(got)) {
				got = append(got, v)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("level %d has %v, want %v", level, got, want)
			}
		}
	})
}
