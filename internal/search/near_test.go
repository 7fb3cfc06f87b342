package search

import (
	"context"
	"math"
	"testing"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

// Whether the list lies among hubs or among the crowd, trials must not lose it.
func TestTrialsFindWhatAllSourcesDo(t *testing.T) {
	net := (*csr.Network)(graphtest.Clustered(5000, 4, 1))
	g, source := net.Skeleton(), evidence.New(par.Job{}, net, evidence.Settings{Budget: evidence.BudgetFor(net)})
	for _, power := range []float64{0, -1} {
		s := New(source, make([]Screen, 1), nil,
			func(_ context.Context, _ par.Job, batch []csr.Pair) (scores []float64, _ error) {
				for _, p := range batch {
					resource := 1e-9
					for _, z := range g.AppendCommon(nil, p.U, p.V) {
						resource += 1 / float64(g.Degree(z))
					}
					scores = append(scores, resource*math.Pow(float64(g.Degree(p.U)+g.Degree(p.V)), power))
				}
				return scores, nil
			})
		var totals [2]float64
		for i, trialAbove := range []int{math.MaxInt, 30_000} {
			s.trialAbove = trialAbove
			for _, l := range graphtest.Must(s.TopMissing(t.Context(), par.Job{}, source.Space(), 500)) {
				totals[i] += l.Score
			}
		}
		if totals[1] < 0.99*totals[0] {
			t.Errorf("power %v: the list adds up to %.4g with trials, and to %.4g without", power, totals[1], totals[0])
		}
	}
}
