package ensemble

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// The tasks that a pair can be sent to.
const (
	missing = iota
	firstLinks
	coldStart
	taskCount
)

// boundTask is a task's model on one network.
type boundTask struct {
	model  *task.Model // nil if nothing was learned
	source *evidence.Source
}

func (l *learned) bind(source *evidence.Source) [taskCount]boundTask {
	return [...]boundTask{
		missing:    {l.Missing, source},
		firstLinks: {l.FirstLinks, source},
		coldStart:  {l.ColdStart, source.ColdStart()},
	}
}

// route returns the task of pair i. A backtest has no node without links, so no forecast is made for one.
func (m *Model) route(t task.Table, i int) int {
	switch hasNoLinks := t.Core[i].Lone() && !t.Core[i].Reverse; {
	case t.Linked[i]:
		return missing
	case hasNoLinks && m.learned.ColdStart != nil:
		return coldStart
	case !hasNoLinks && m.learned.FirstLinks != nil:
		return firstLinks
	}
	return missing
}

// taskOdds returns the log-odds of each pair of t, from the model of its task.
func (m *Model) taskOdds(ctx context.Context, job par.Job, t task.Table) ([]float64, error) {
	var rowsOf [taskCount][]int
	for i := range t.Pairs {
		k := m.route(t, i)
		rowsOf[k] = append(rowsOf[k], i)
	}
	all := make([]float64, len(t.Pairs))
	for k, rows := range rowsOf {
		if rows == nil {
			continue
		}
		some, err := t.Subset(ctx, job.Quiet(), m.tasks[k].source, rows)
		if err != nil {
			return nil, err
		}
		odds, err := m.predict(ctx, job, m.tasks[k].model, some)
		if err != nil {
			return nil, err
		}
		for j, i := range rows {
			all[i] = odds[j]
		}
	}
	return all, nil
}

// predict guesses if there is no model.
func (m *Model) predict(ctx context.Context, job par.Job, model *task.Model, t task.Table) ([]float64, error) {
	if model != nil {
		return model.LogOdds(ctx, job, t)
	}
	usual := math.Log(m.density())
	return csr.Map(t.Core, func(c evidence.CoreFeatures) float64 { return usual + m.learned.Sampling.Guess(c) }), nil
}

// logOdds describes some pairs, and returns their log-odds with the prior and the known non-links.
func (m *Model) logOdds(ctx context.Context, job par.Job, pairs []csr.Pair) (task.Table, []float64, error) {
	t, err := task.Describe(ctx, job, m.source, pairs)
	if err != nil {
		return t, nil, err
	}
	odds, err := m.taskOdds(ctx, job, t)
	for i := range odds {
		odds[i] = m.orByPopularity(t, i, odds[i]+m.priorShift(t, i)) + m.nonLinkShift(t, i)
	}
	return t, odds, err
}

func (m *Model) scorePairs(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	const batch = 1 << 17 // bounds the features held at once
	scores, total := make([]float64, len(pairs)), float64(len(pairs))
	for lo := 0; lo < len(pairs); lo += batch {
		hi := min(lo+batch, len(pairs))
		t, some, err := m.scoresByShares(ctx, job.Step(float64(lo)/total, float64(hi)/total), pairs[lo:hi])
		if err == nil {
			err = m.applyLabels(ctx, job.Quiet(), t, some)
		}
		if err != nil {
			return nil, err
		}
		copy(scores[lo:], some)
	}
	return scores, ctx.Err()
}

// scoresByShares describes some pairs, and returns their probabilities under the assumed shares.
func (m *Model) scoresByShares(ctx context.Context, job par.Job, pairs []csr.Pair) (task.Table, []float64, error) {
	t, odds, err := m.logOdds(ctx, job, pairs)
	if err != nil {
		return t, nil, err
	}
	scores := make([]float64, len(pairs))
	for i, logOdds := range odds {
		scores[i] = m.probability(m.route(t, i), logOdds)
	}
	return t, scores, m.scoreLinks(ctx, job, t, odds, scores)
}

// rawLogOdds is logOdds alone, which no assumed share moves.
func (m *Model) rawLogOdds(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	_, odds, err := m.logOdds(ctx, job, pairs)
	return odds, err
}
