package search

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// searcherByResource scores pairs by resource allocation times a power of their degrees, and counts them.
func searcherByResource(net *csr.Network, power float64, scored *atomic.Int64) *Searcher {
	g, source := net.Skeleton(), evidence.New(par.Job{}, net, evidence.Settings{Budget: evidence.BudgetFor(net)})
	return New(source, make([]Screen, 1), nil,
		func(_ context.Context, _ par.Job, batch []csr.Pair) (scores []float64, _ error) {
			scored.Add(int64(len(batch)))
			for _, p := range batch {
				resource := 1e-9
				for _, z := range g.AppendCommon(nil, p.U, p.V) {
					resource += 1 / float64(g.Degree(z))
				}
				scores = append(scores, resource*math.Pow(float64(g.Degree(p.U)+g.Degree(p.V)), power))
			}
			return scores, nil
		})
}

// Whether the list lies among hubs or among the crowd, trials must not lose it.
func TestTrialsFindWhatAllSourcesDo(t *testing.T) {
	net := (*csr.Network)(graphtest.Clustered(5000, 4, 1)).Flat()
	for _, power := range []float64{0, -1} {
		s := searcherByResource(net, power, new(atomic.Int64))
		var totals [2]float64
		for i, trialAbove := range []int{math.MaxInt, 30_000} {
			s.trialAbove = trialAbove
			for _, l := range graphtest.Must(s.TopMissing(t.Context(), par.Job{}, s.space, 500)) {
				totals[i] += l.Score
			}
		}
		if totals[1] < 0.99*totals[0] {
			t.Errorf("power %v: the list adds up to %.4g with trials, and to %.4g without", power, totals[1], totals[0])
		}
	}
}

func TestShardsDivideTheSearch(t *testing.T) {
	var scored atomic.Int64
	s := searcherByResource((*csr.Network)(graphtest.Clustered(5000, 4, 1)).Flat(), 0, &scored)
	for _, s.trialAbove = range []int{math.MaxInt, 30_000} {
		search := func(part, parts int) ([]rank.Link, float64) {
			scored.Store(0)
			links := graphtest.Must(s.TopMissing(t.Context(), par.Job{Part: part, Parts: parts}, s.space, 300))
			return links, float64(scored.Load())
		}
		want, all := search(0, 0)
		for _, parts := range []int{2, 3, 7} {
			var merged []rank.Link
			for part := range parts {
				links, some := search(part, parts)
				if merged = append(merged, links...); parts == 2 && some > 0.6*all {
					t.Errorf("trials above %d: shard %d scores %v of %v pairs", s.trialAbove, part, some, all)
				}
			}
			slices.SortFunc(merged, rank.Compare)
			if !slices.Equal(slices.Compact(merged)[:len(want)], want) {
				t.Errorf("trials above %d: %d shards do not add up to the list", s.trialAbove, parts)
			}
		}
	}
}
