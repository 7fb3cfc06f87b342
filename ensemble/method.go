package ensemble

import (
	"context"

	"github.com/gravlink/gravlink/internal/kernel"
)

// method ranks by drawing candidates and scoring them all.
type method struct {
	kernel.FromHeavier
	model      *Model
	candidates *candidates
}

func newMethod(m *Model) *method {
	return &method{kernel.FromHeavier{Graph: m.design.g}, m, newCandidates(m.design.g)}
}

// NewWorker returns the method itself: scratch space is pooled further down.
func (m *method) NewWorker() kernel.Worker { return m }

func (m *method) ScorePairs(ctx context.Context, job kernel.Job, pairs []kernel.Pair) ([]float64, error) {
	return m.model.scorePairs(ctx, job, pairs)
}

var alone = kernel.Job{Workers: 1}

func (m *method) Score(ctx context.Context, u int32, vs []int32, out []float64) error {
	pairs := make([]kernel.Pair, len(vs))
	for i, v := range vs {
		pairs[i] = kernel.Pair{U: u, V: v}
	}
	scores, err := m.ScorePairs(ctx, alone, pairs)
	copy(out, scores)
	return err
}

// Suggest serves one node's list, so there is no node to start after.
func (m *method) Suggest(ctx context.Context, u, _ int32, top *kernel.Top) error {
	pairs, err := m.candidates.of(ctx, u)
	if err != nil {
		return err
	}
	return m.offer(ctx, alone, pairs, top)
}

// TopMissing draws the whole pool in every shard, so that it is the same in all.
func (m *method) TopMissing(ctx context.Context, job kernel.Job, k int) ([]kernel.Link, error) {
	whole := job.Step(0, 0.25)
	whole.Parts = 0
	pool, err := m.candidates.pool(ctx, whole)
	if err != nil {
		return nil, err
	}
	owned, mine := job.Owned(m.Graph), pool[:0]
	for _, p := range pool {
		// Hubs are in most pairs, so the other end spreads the work more evenly.
		if owned.Has(m.model.source.Ends(p).V) {
			mine = append(mine, p)
		}
	}
	top := kernel.NewTop(k)
	err = m.offer(ctx, job.Step(0.25, 1), mine, top)
	return top.Sorted(), err
}

func (m *method) offer(ctx context.Context, job kernel.Job, pairs []kernel.Pair, top *kernel.Top) error {
	scores, err := m.ScorePairs(ctx, job, pairs)
	for i, score := range scores {
		if score > 0 {
			top.Offer(score, pairs[i].U, pairs[i].V)
		}
	}
	return err
}
