package ensemble

import (
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// method ranks by drawing candidates and scoring them all.
type method struct {
	rank.FromHeavier
	model      *Model
	candidates *candidates
}

func newMethod(m *Model) *method {
	return &method{rank.FromHeavier{Graph: m.design.g}, m, newCandidates((*csr.Network)(m.g))}
}

func (m *method) ScorePairs(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	return m.model.scorePairs(ctx, job, pairs)
}

var alone = par.Job{Workers: 1}

func (m *method) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]rank.Link, error) {
	lists := make([][]rank.Link, len(nodes))
	return lists, job.Each(ctx, len(nodes), 1, func(_, i, _ int) error {
		pool, err := m.candidates.of(ctx, nodes[i])
		if err != nil {
			return err
		}
		top := rank.NewTopFor(space, nodes[i], k)
		err = m.offer(ctx, alone, pool, top)
		lists[i] = top.Sorted()
		return err
	})
}

// TopMissing draws the whole pool in every shard, so that it is the same in all.
func (m *method) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	whole := job.Step(0, 0.25)
	whole.Parts = 0
	pool, err := m.candidates.pool(ctx, whole)
	if err != nil {
		return nil, err
	}
	owned, mine := rank.ShardOf(job, m.Graph), pool[:0]
	for _, p := range pool {
		// Hubs are in most pairs, so the other end spreads the work more evenly.
		if owned.Has(m.model.source.Ends(p).V) {
			mine = append(mine, p)
		}
	}
	top := rank.NewTop(space, k)
	err = m.offer(ctx, job.Step(0.25, 1), mine, top)
	return top.Sorted(), err
}

func (m *method) offer(ctx context.Context, job par.Job, pairs []csr.Pair, top *rank.Top) error {
	scores, err := m.ScorePairs(ctx, job, pairs)
	for i, score := range scores {
		if score > 0 {
			top.Offer(score, pairs[i].U, pairs[i].V)
		}
	}
	return err
}
