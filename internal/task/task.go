// Package task turns questions about a network into datasets for package learn. A task says only
// how its examples are drawn and labelled, and which hyperparameters suit them. Each has one file:
//
//   - missing.go: is this pair like the network's links?
//   - firstlinks.go: will it link for the first time within a horizon?
//   - coldstart.go: would it be linked, if its end without links were like other nodes?
//   - blind.go: did a node choose this partner blindly?
package task

import (
	"context"
	"errors"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// TrainingSet is a task's examples on one network.
type TrainingSet struct {
	learn.Dataset
	Sampling
	Pairs  []csr.Pair // by example
	Core   []evidence.CoreFeatures
	Config learn.Config
}

// add describes the drawn pairs of a network, and appends them as examples.
func (set *TrainingSet) add(ctx context.Context, job par.Job, s *evidence.Source, draws []draw) error {
	list := csr.Map(draws, func(d draw) csr.Pair { return d.Pair })
	t, err := Describe(ctx, job, s, list)
	if err != nil {
		return err
	}
	examples := t.examples(&set.Sampling)
	for i := range examples {
		e := &examples[i]
		e.Positive, e.Uniform = draws[i].positive, draws[i].uniform
		e.LogChance = math.Log(chance(math.Exp(e.BaseMargin) + float64(draws[i].alike)))
		// The odds of such pairs follow the number of small components, which a few changes can multiply.
		e.Volatile = t.Core[i].Lone() || t.Core[i].Distance == evidence.NoPath
	}
	if set.Examples == nil { // a copy would double the memory
		set.Rows, set.Examples, set.Pairs, set.Core = learn.Rows(t.Rows), examples, list, t.Core
	} else {
		set.Values, set.Examples = append(set.Values, t.Values...), append(set.Examples, examples...)
		set.Pairs, set.Core = append(set.Pairs, list...), append(set.Core, t.Core...)
	}
	set.Groups, set.Augment = max(set.Groups, s.Network().Skeleton().Nodes()), s.AddNoise
	return nil
}

// ifEnough returns nil in place of a set that is too small to learn from.
func (set *TrainingSet) ifEnough(err error) (*TrainingSet, error) {
	if err != nil || !learn.Enough(set.Examples) {
		return nil, err
	}
	return set, nil
}

// Model is what a task learned. It is plain data, and holds nothing of any node.
type Model struct {
	Classifier *learn.Model
	Sampling   Sampling
	Density    float64 // the odds of a pair chosen at random
}

// Fit also returns the out-of-fold log-odds of the examples.
func (set *TrainingSet) Fit(ctx context.Context, job par.Job) (*Model, []float64, error) {
	classifier, logOdds, err := learn.Fit(ctx, job, &set.Dataset, set.Config)
	return &Model{classifier, set.Sampling, set.Positives / set.Negatives}, logOdds, err
}

// LogOdds returns that of each pair of t. A link is scored out of fold.
func (m *Model) LogOdds(ctx context.Context, job par.Job, t Table) ([]float64, error) {
	return m.Classifier.LogOdds(ctx, job, learn.Rows(t.Rows), t.examples(&m.Sampling))
}

// Effects returns how far each feature moves the log-odds of the first pair of t.
func (m *Model) Effects(t Table) []float64 {
	return m.Classifier.Effects(t.Row(0), t.examples(&m.Sampling)[0])
}

// Quality measures m on the same task's set for any network. It changes the set's base margins to those of m.
func (m *Model) Quality(ctx context.Context, job par.Job, set *TrainingSet) (learn.Quality, error) {
	for i, core := range set.Core {
		set.Examples[i].BaseMargin = m.Sampling.logDraws(core)
	}
	return m.Classifier.Quality(ctx, job, &set.Dataset)
}

// Validate refuses a loaded Model that could not score the pairs of s. Nil is valid.
func (m *Model) Validate(s *evidence.Source) error {
	switch {
	case m == nil:
		return nil
	case s == nil || !(m.Density > 0) || !stored.Moderate(m.Density):
		return errors.New("it has a part that does not suit its network")
	}
	return errors.Join(m.Classifier.Validate(s.Width()), m.Sampling.Validate())
}
