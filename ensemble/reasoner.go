package ensemble

import (
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/search"
)

// reasoner is a model's rank.Searcher, and gives package explain its reasons.
type reasoner struct {
	*search.Searcher
	m *Model
}

func (r reasoner) Reasons(p csr.Pair, name evidence.Namer) ([]Reason, error) {
	return r.m.reasons(p, name)
}

func (r reasoner) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	s, err := r.searcher(ctx, job)
	if err != nil {
		return nil, err
	}
	return s.TopMissing(ctx, job, space, k)
}

func (r reasoner) Lists(
	ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int,
) ([][]rank.Link, error) {
	s, err := r.searcher(ctx, job)
	if err != nil {
		return nil, err
	}
	return s.Lists(ctx, job, space, nodes, k)
}

// searcher leaves labels that change no order until the list is found. They can flatten the scores,
// and a search tells by the ratios of scores which candidates are worth going on with.
func (r reasoner) searcher(ctx context.Context, job par.Job) (*search.Searcher, error) {
	u, err := r.m.updates[onUnlinked].Get(ctx, job)
	if err != nil || u == nil || u.UsesFeatures() {
		return r.Searcher, err
	}
	before := *r.m
	before.updates[onUnlinked] = nil
	return r.Rescaled(before.scorePairs, func(score float64) float64 { return updated(u, score, nil) }), nil
}
