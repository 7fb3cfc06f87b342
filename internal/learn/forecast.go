package learn

// A forecast learns by looking back. At each of several earlier moments, pairs that
// were unlinked are described from the log up to then, and labelled by whether they
// linked within the horizon.

import (
	"context"
	"errors"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
)

// Forecast is a Model whose odds are those of a first link within a horizon. It is plain data.
type Forecast struct {
	Model   *Model
	Density float64 // the odds for a pair chosen at random
	Renewal float64 // first links within the horizon, for each link
}

// Validate refuses a loaded Forecast that could not score rows of this width.
func (f *Forecast) Validate(width int) error {
	if f.Model == nil || !(f.Density > 0 && f.Renewal > 0) || !stored.Moderate(f.Density, f.Renewal) {
		return errors.New("its forecast is impossible")
	}
	return f.Model.Validate(width)
}

// Hindsight is the lesson of a log's earlier moments, the latest first.
type Hindsight struct {
	Lesson
	latest   int     // the examples of the last few moments
	horizons float64 // how many of them a window holds
	renewal  float64 // first links within the last window, for each link
}

// NewHindsight looks back on the log of s, whose settings ask for time. A horizon
// of 0 is until the log has grown by a quarter. If the log is too short, it returns nil.
func NewHindsight(ctx context.Context, job par.Job, s *evidence.Source, horizon float64) (*Hindsight, error) {
	wanted := defaultGrowth
	if horizon > 0 {
		wanted = GrowthWithin(s.Network(), horizon)
	}
	if !(wanted > 0) {
		return nil, nil
	}
	h, growth := &Hindsight{Lesson: Lesson{adjust: steady}}, 0.0
	moments := momentsFor(s.Network(), wanted)
	for i, m := range moments {
		p := lookBack(job.Quiet(), s, m)
		if p.Space().Size() == 0 {
			break
		}
		if i == 0 {
			h.Sampling, growth = p.sampling(len(moments)), m.growth()
			h.horizons, h.renewal = growth/wanted, float64(len(p.next)+1)/float64(p.Space().Links())
		}
		if err := p.teach(ctx, job.Step(float64(i)/float64(len(moments)), float64(i+1)/float64(len(moments))), &h.Lesson, growth); err != nil {
			return nil, err
		}
		if i <= max(len(moments)/2, 2) {
			h.latest = len(h.Examples)
		}
	}
	if !Enough(h.Examples) {
		return nil, ctx.Err()
	}
	h.leastTop = 3 * h.Positives // first links are rare even at the top, and a short list would measure luck
	return h, nil
}

// lighten halves the committee, and what each member learns, as a log needs two.
func lighten(r *recipe) {
	r.folds = newPairFolds(r.forest.Seed, 2)
	r.forest.Trees, r.forest.RowBudget, r.trend.bends, r.trend.steps = r.forest.Trees*2/3, r.forest.RowBudget*2/3, r.trend.bends/2, r.trend.steps/2
}

// steady also keeps members simple: the fine detail of one moment seldom holds at the next.
func steady(r *recipe) {
	lighten(r)
	r.forest.Trees, r.forest.Rate, r.forest.Leaves, r.forest.Depth, r.forest.MinWeight, r.trend.ridge = 100, 0.1, 8, 5, 10, 20
}

// Thinned returns the sampling for the links of a log, which share its time with a forecast.
func Thinned(s *evidence.Source) Sampling {
	const mostLinks, shareOfDraws = 15_000, 0.4
	d := NewSampling(s)
	d.LinkShare = min(d.LinkShare, mostLinks/float64(s.Space().Links()))
	d.scale(shareOfDraws)
	return d
}

// Forecast learns the lesson. It also returns the log-odds of each example, as Train does.
func (h *Hindsight) Forecast(ctx context.Context, job par.Job, s *evidence.Source) (*Forecast, []float64, error) {
	m, logOdds, err := Train(ctx, job, s, &h.Lesson)
	if err != nil {
		return nil, nil, err
	}
	// The level follows the latest moments, and then the length of the horizon.
	list := make([]observation, h.latest)
	for i := range list {
		list[i] = observation{offset: logOdds[i] + math.Log(h.LinkShare) - h.logChance(i, h.logDraws(h.Clues[i])), target: float64(csr.One(h.Examples[i].Positive))}
		list[i].terms[0] = 1
	}
	const leastShare = 1e-12 // of a window, so that a vanishing horizon leaves pairs in order
	share := max(1/h.horizons, leastShare)
	shift := regress(list)[0] + math.Log(share)
	m.Unlinked = m.Unlinked.shifted(shift)
	return &Forecast{m, h.Positives / h.Negatives * share, h.renewal * share}, logOdds, nil
}

// Subset returns some rows of t, which are ascending.
func (t Table) Subset(rows []int) Table {
	if len(rows) == len(t.Keys) {
		return t
	}
	some := Table{Rows: evidence.Rows{Width: t.Width}}
	for _, i := range rows {
		some.Values, some.Keys = append(some.Values, t.Row(i)...), append(some.Keys, t.Keys[i])
		some.Clues, some.Linked = append(some.Clues, t.Clues[i]), append(some.Linked, t.Linked[i])
	}
	return some
}
