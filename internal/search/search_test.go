package search

import (
	"slices"
	"testing"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

func TestRescaledScoresThatTieGoByTheirNodes(t *testing.T) {
	link := func(score float64, v int32) rank.Link { return rank.Link{Score: score, Pair: csr.Pair{V: v}} }
	s := new(Searcher).Rescaled(nil, func(score float64) float64 { return min(2*score, 1) })
	got := s.listed([]rank.Link{link(0.9, 3), link(0.7, 2), link(0.25, 1), link(0.125, 4)}, 3)
	if want := []rank.Link{link(1, 2), link(1, 3), link(0.5, 1)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
