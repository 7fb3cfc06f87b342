package learn

import (
	"context"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

// Model is an ensemble with one member for each fold. It is plain data, and holds no key.
//
// An example that may have been trained on is scored by the one member that did not see it.
// Any other is scored by the mean of all, which steadies the top of a ranking.
type Model struct {
	Seed                uint64
	Scales              []simd.Scales
	Baseline            []float32 // the mean standardised row of the population
	Members             []Member
	OutOfFold, Averaged Calibration
	Check               Check
	AtFit               Quality
}

// Config holds the hyperparameters. A member has a forest if it has trees, and an MLP if that has steps.
type Config struct {
	Seed   uint64
	Folds  int
	Forest boost.Settings
	MLP    MLPSettings
	// GroupCheck asks for a second, smaller ensemble that is tested on groups which it never saw.
	// It is needed if a group can be in several folds, and the features could identify it.
	GroupCheck bool
}

// Fit learns from a dataset that has Enough examples. It also returns their out-of-fold log-odds.
func Fit(ctx context.Context, job par.Job, d *Dataset, c Config) (m *Model, logOdds []float64, err error) {
	m = &Model{Seed: c.Seed, Scales: newScales(job, d.Rows)}
	t := m.newTraining(job, d)
	m.Baseline = t.baseline()

	f := newKeyFolds(c.Seed, c.Folds)
	if m.Members, err = t.train(ctx, job.Step(0, 0.8), f, c); err != nil {
		return nil, nil, err
	}
	held, err := m.outOfFold(ctx, job, d, m.Members, f)
	if err != nil {
		return nil, nil, err
	}
	checked := held
	if c.GroupCheck {
		if checked, err = m.onUnseenGroups(ctx, job.Step(0.8, 1), t, c); err != nil {
			return nil, nil, err
		}
	}
	if err := m.calibrate(ctx, job, held, checked); err != nil {
		return nil, nil, err
	}
	m.AtFit = m.quality(held)
	return m, held.logOdds(m.OutOfFold), nil
}

// onUnseenGroups trains the ensemble of Config.GroupCheck, and returns its predictions.
func (m *Model) onUnseenGroups(ctx context.Context, job par.Job, t *training, main Config) (*predictions, error) {
	f := groupFolds{keyed.New(m.Seed, "node folds")}
	members, err := t.train(ctx, job, f, Config{
		Seed: m.Seed,
		MLP:  MLPSettings{Units: 8, Steps: max(120, main.MLP.Steps/20), Batch: 128, Rate: 0.02, Ridge: 5},
		Forest: boost.Settings{
			Trees:  min(main.Forest.Trees, 24),
			Leaves: 16, Depth: 6, Rate: 0.35, Penalty: 15, MinWeight: 3, RowBudget: 3000,
		},
	})
	if err != nil {
		return nil, err
	}
	return m.outOfFold(ctx, job, t.Dataset, members, f)
}

func (m *Model) outOfFold(ctx context.Context, job par.Job, d *Dataset, members []Member, f folds) (
	*predictions, error) {
	logits, err := m.logits(ctx, job, members, len(d.Examples), d.Row, func(i int) memberSet {
		return 1 << f.heldOutBy(d.Examples[i].Key)
	})
	return &predictions{d, logits}, err
}

// scorers returns the members that score an example.
func (m *Model) scorers(e *Example) memberSet {
	if e.Positive {
		return 1 << m.folds().heldOutBy(e.Key)
	}
	return m.everyMember()
}

func (m *Model) calibration(e *Example) *Calibration {
	if e.Positive {
		return &m.OutOfFold
	}
	return &m.Averaged
}

func (m *Model) folds() keyFolds { return newKeyFolds(m.Seed, len(m.Members)) }

func (m *Model) everyMember() memberSet { return 1<<len(m.Members) - 1 }

// LogOdds returns that of each example, in the population.
func (m *Model) LogOdds(ctx context.Context, job par.Job, rows Rows, examples []Example) ([]float64, error) {
	odds, err := m.logits(ctx, job, m.Members, len(examples), rows.Row, func(i int) memberSet {
		return m.scorers(&examples[i])
	})
	for i, logit := range odds {
		odds[i] = m.calibration(&examples[i]).apply(logit, &examples[i])
	}
	return odds, err
}
