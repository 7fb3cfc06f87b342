package ensemble

// With times, two things are learned. A forecast scores the unlinked pairs. It has
// nothing to say of a link, for one that fell silent long ago is no less true; so
// links are judged as without times, by a model that learns from fewer examples.

import (
	"context"
	"fmt"
	"math"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/search"
)

// Horizon sets how far past its last event a graph with times is forecast, in the
// units of those times: seconds, if they were dates. The default is until the log
// has grown by a quarter. On a graph without times, [Fit] fails.
func Horizon(span float64) Option { return Option{func(s *settings) { s.horizon = &span }} }

// Forecasts reports whether the score of an unlinked pair is the chance of a first
// link within the [Horizon]. That takes a graph with times, and a log long enough to
// look back on. [MissingShare] then has no effect.
func (m *Model) Forecasts() bool { return m.check() == nil && m.learned.Forecast != nil }

func learnFromLog(ctx context.Context, timeless *evidence.Source, s settings) (*Model, error) {
	net, horizon := timeless.Network(), 0.0
	if !net.Timed() {
		return nil, fmt.Errorf("%w: a horizon needs a graph with times", gravlink.ErrArgument)
	}
	if s.horizon != nil {
		horizon = *s.horizon
	}
	withTime := timeless.Settings
	withTime.Time = true
	source := evidence.New(s.job, net, withTime)
	past, err := learn.NewHindsight(ctx, s.job.Step(0, 0.3), source, horizon)
	if err != nil {
		return nil, err
	}
	if past == nil {
		s.job = s.job.Step(0.3, 1)
		l, err := learnLinks(ctx, timeless, learn.NewSampling(timeless), s)
		if err != nil {
			return nil, err
		}
		return newModel(l, timeless), nil
	}
	forecast, logOdds, err := past.Forecast(ctx, s.job.Step(0.3, 0.6), source)
	if err != nil {
		return nil, err
	}
	screens := search.NewScreens(source, past.Rows, logOdds)
	s.job = s.job.Step(0.6, 1)
	l, err := learnLinks(ctx, source, learn.Thinned(source), s)
	if err != nil {
		return nil, err
	}
	l.Forecast, l.Screens = forecast, screens
	return newModel(l, source), nil
}

// lister returns the model that ranks unlinked pairs, or nil.
func (l *learned) lister() *learn.Model {
	if l.Forecast != nil {
		return l.Forecast.Model
	}
	return l.Odds
}

// foreseen reports whether the forecast judges a pair of t. It never saw a node without a past.
func foreseen(t learn.Table, i int) bool {
	return !t.Linked[i] && (!t.Clues[i].Lone() || t.Clues[i].Reverse)
}

// forecastOdds returns log o for the links of t, and the log-odds of a first link for its
// other pairs. A node without a past is taken to gain links at the pace of the whole log.
func (m *Model) forecastOdds(ctx context.Context, job par.Job, t learn.Table) ([]float64, error) {
	var rows [2][]int
	for i := range t.Keys {
		kind := csr.One(foreseen(t, i))
		rows[kind] = append(rows[kind], i)
	}
	all := make([]float64, len(t.Keys))
	for kind, judge := range []func(context.Context, par.Job, learn.Table) ([]float64, error){m.linkOdds, m.learned.Forecast.Model.LogOdds} {
		odds, err := judge(ctx, job, t.Subset(rows[kind]))
		if err != nil {
			return nil, err
		}
		for k, i := range rows[kind] {
			if all[i] = odds[k]; kind == 0 && !t.Linked[i] {
				all[i] += math.Log(m.learned.Forecast.Renewal)
			}
		}
	}
	return all, nil
}

// meanGain returns the first links that the mean node gains within the horizon.
func (m *Model) meanGain() float64 {
	return m.learned.Forecast.Renewal * 2 * float64(max(m.g.NumLinks(), 1)) / float64(m.g.NumNodes())
}

// judgeOf returns the model behind the first pair of t, or nil, and its odds for a pair chosen at random.
func (m *Model) judgeOf(t learn.Table) (judge *learn.Model, usual float64) {
	switch f := m.learned.Forecast; {
	case f == nil || t.Linked[0]:
		return m.learned.Odds, m.density()
	case foreseen(t, 0):
		return f.Model, f.Density
	default:
		return m.learned.Odds, m.density() * f.Renewal
	}
}

func (m *Model) forecastNotice() string {
	const timeless = "the log is too short to look back on, or has too few first links within one horizon; times are not used, and a score is the chance that a link is missing"
	switch nearChance := m.learned.lister().Check.NearChance(); {
	case !m.Forecasts() && nearChance:
		return fmt.Sprintf("%s; its held-out AUC is %.2f, near chance, so do not rely on the ranking", timeless, m.AUC())
	case !m.Forecasts():
		return timeless
	case nearChance:
		return fmt.Sprintf("the forecast's held-out AUC is %.2f, near chance: this log's past says little about its next links, so do not rely on the ranking", m.AUC())
	}
	return ""
}
