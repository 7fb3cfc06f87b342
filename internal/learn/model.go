// Package learn turns the evidence on a network's links and on some of its unlinked
// pairs into a model of the odds of a link. What it learns is apart from the network.
package learn

import (
	"context"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// Model gives log o: the logarithm of the number of links for each unlinked pair
// with the same evidence. It is plain data, and holds nothing of any node.
//
// A link is judged by the one member that did not see it, so that it cannot vouch
// for itself. An unlinked pair is judged by all, which steadies the top of a list.
type Model struct {
	Seed             uint64
	Sampling         Sampling
	Bins             *boost.Bins
	Scales           []Scale
	Usual            []float32 // the mean scaled row of a pair chosen at random
	Members          []Member
	Linked, Unlinked Blend
	Check            Check
	AtFit            Quality
}

func newPairFolds(seed uint64, parts int) pairFolds {
	return pairFolds{keyed.New(seed, "folds"), parts}
}

// Train learns a lesson on the columns of s. It also returns log o of each
// example, from the member that did not see it.
func Train(ctx context.Context, job par.Job, s *evidence.Source, l *Lesson) (m *Model, logOdds []float64, err error) {
	m = &Model{Seed: s.Seed, Sampling: l.Sampling, Bins: boost.NewBins(l.Values, l.Width, job), Scales: newScales(job, l.Rows)}
	t := m.newTraining(job, s, l)
	m.Usual = t.usual()
	heldOut := func(job par.Job, r recipe) ([]Member, judged, error) {
		members, err := t.train(ctx, job, r)
		if err != nil {
			return nil, judged{}, err
		}
		verdicts, err := m.verdicts(ctx, job, members, len(l.Keys), func(i int) ([]float32, uint) { return l.Row(i), 1 << r.judge(l.Keys[i]) })
		return members, l.judged(verdicts), err
	}
	scoring, checking := l.recipes(s.Seed)
	if l.adjust != nil {
		l.adjust(&scoring)
	}
	var claimed judged
	if m.Members, claimed, err = heldOut(job.Step(0, 0.8), scoring); err != nil {
		return nil, nil, err
	}
	_, checked, err := heldOut(job.Step(0.8, 1), checking)
	if err != nil {
		return nil, nil, err
	}
	if err := m.calibrate(ctx, job, claimed, checked); err != nil {
		return nil, nil, err
	}
	m.AtFit = m.quality(claimed)
	return m, claimed.logOdds(m.Linked), nil
}

func (m *Model) calibrate(ctx context.Context, job par.Job, claimed, checked judged) error {
	var blends [2]Blend
	job.Spread(2, 1, func(i, _ int) { blends[i] = []judged{claimed, checked}[i].fit() })
	checkedOdds := checked.logOdds(blends[1])
	m.Linked, m.Check = blends[0], checked.check(checkedOdds)
	if share := claimed.confidence(m.Check, claimed.logOdds(m.Linked), checkedOdds); share < 1 {
		m.Linked = claimed.shrink(m.Linked, share)
	}

	const enough = 12_000
	var unlinked []int
	for i := 0; i < len(claimed.Examples); i += 1 + len(claimed.Examples)/enough {
		if !claimed.Examples[i].Positive {
			unlinked = append(unlinked, i)
		}
	}
	verdicts, err := m.verdicts(ctx, job, m.Members, len(unlinked), func(i int) ([]float32, uint) { return claimed.Row(unlinked[i]), m.everyone() })
	m.Unlinked = claimed.together(m.Linked, unlinked, verdicts)
	return err
}

func (m *Model) everyone() uint { return 1<<len(m.Members) - 1 }

// judges returns the members that judge a pair of t, as bits.
func (m *Model) judges(t Table, i int) uint {
	if t.Linked[i] {
		return 1 << newPairFolds(m.Seed, len(m.Members)).judge(t.Keys[i])
	}
	return m.everyone()
}

func (m *Model) blendFor(t Table, i int) *Blend {
	if t.Linked[i] {
		return &m.Linked
	}
	return &m.Unlinked
}

// LogOdds returns log o of each pair of t.
func (m *Model) LogOdds(ctx context.Context, job par.Job, t Table) ([]float64, error) {
	odds, err := m.verdicts(ctx, job, m.Members, len(t.Keys), func(i int) ([]float32, uint) { return t.Row(i), m.judges(t, i) })
	for i, verdict := range odds {
		odds[i] = m.blendFor(t, i).logOdds(verdict, m.Sampling.logDraws(t.Clues[i]), t.Clues[i])
	}
	return odds, err
}
