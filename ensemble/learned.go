package ensemble

import (
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/search"
)

// learned is all of a Model but its network: plain data, with nothing of any node.
type learned struct {
	Evidence  evidence.Settings
	Columns   []string
	Sampling  learn.Sampling
	Odds      *learn.Model    // nil if the network had too few examples
	Forecast  *learn.Forecast // nil without times, or with too short a log
	Newcomers *newcomers      `json:",omitzero"` // nil without attributes
	Screens   []search.Screen
	Strays    doubt.Strays
	BadNodes  *doubt.Deferred // nil if structure says too little

	MissingShare, FalseShare float64
	Horizon                  float64 // as asked for, or 0

	Fingerprint fingerprint // of the network that was learned from

	Notes map[string]string `json:",omitempty"` // the caller's own
}

// settings returns those that l was fitted with.
func (l *learned) settings() settings {
	s := settings{seed: l.Evidence.Seed, missingShare: l.MissingShare, falseShare: l.FalseShare}
	if l.Horizon != 0 {
		s.horizon = &l.Horizon
	}
	return s
}

// fit learns all from a network.
func fit(ctx context.Context, net *csr.Network, s settings) (*Model, error) {
	source := evidence.New(s.job, net, evidence.Settings{
		Seed: s.seed, Budget: evidence.BudgetFor(net),
		Table: evidence.PlanTable(s.job, net), WeightUnit: evidence.WeightUnit(s.job, net),
	})
	if net.Timed() || s.horizon != nil {
		return learnFromLog(ctx, source, s)
	}
	l, err := learnLinks(ctx, source, learn.NewSampling(source), s)
	if err != nil {
		return nil, err
	}
	return newModel(l, source), nil
}

// refit returns a model of net that has only the settings and the notes of l.
func (l *learned) refit(net *csr.Network) (*Model, error) {
	m, err := fit(context.Background(), net, l.settings())
	if err == nil {
		m.learned.Notes, m.refitted = l.Notes, true
	}
	return m, err
}

// learnLinks learns what a link looks like.
func learnLinks(ctx context.Context, source *evidence.Source, sampling learn.Sampling, s settings) (*learned, error) {
	l := &learned{
		Evidence: source.Settings, Columns: source.Columns(), Sampling: sampling,
		Screens: make([]search.Screen, len(source.Planes())), MissingShare: s.missingShare, FalseShare: s.falseShare,
	}
	if s.horizon != nil {
		l.Horizon = *s.horizon
	}
	l.Fingerprint = l.newFingerprint(source)
	lesson, err := learn.NewLesson(ctx, s.job.Step(0, 0.4), source, l.Sampling)
	if err != nil || lesson == nil {
		return l, err
	}
	var logOdds []float64
	if l.Odds, logOdds, err = learn.Train(ctx, s.job.Step(0.4, 1), source, lesson); err != nil {
		return nil, err
	}
	l.Screens = search.NewScreens(source, lesson.Rows, logOdds)
	l.Strays = doubt.LearnStrays(source, lesson, logOdds, l.Odds.Check)
	l.deferBadNodes(source)
	if err := l.learnNewcomers(ctx, s.job, source); err != nil {
		return nil, err
	}
	return l, ctx.Err()
}
