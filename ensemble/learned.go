package ensemble

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/next"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/search"
	"github.com/gravlink/gravlink/internal/stored"
	"github.com/gravlink/gravlink/internal/task"
	"github.com/gravlink/gravlink/internal/typed"
)

// learned is all of a Model but its network: plain data, with nothing of any node.
type learned struct {
	MissingShare, FalseShare float64
	Horizon                  float64 // as asked for, or 0

	Evidence    evidence.Settings
	Columns     []string
	Fingerprint fingerprint

	// The model of each task is nil if it had too few examples, or does not apply.
	Missing    *task.Model
	FirstLinks *task.Model
	ColdStart  *task.Model
	Renewal    float64       // with FirstLinks: how many come within the horizon, for each link
	Sampling   task.Sampling // orders pairs in place of Missing

	UsualAgainst float64 `json:",omitzero"` // see usualAgainst

	Screens  []search.Screen
	Students *stored.Deferred[search.Students] // nil unless the network is large
	Strays   doubt.Strays
	BadNodes *stored.Deferred[doubt.BadNodes] // nil if structure says too little

	Next  *stored.Deferred[*next.Model] `json:",omitempty"` // nil without times
	Typed *typed.Model                  `json:",omitempty"` // of a Typed, which has nothing else but settings

	Notes map[string]string `json:",omitempty"` // the caller's own

	isOld bool // it was read from an earlier format
}

// settings returns those that l was fitted with.
func (l *learned) settings() settings {
	s := settings{seed: l.Evidence.Seed, missingShare: l.MissingShare, falseShare: l.FalseShare}
	if l.Horizon != 0 {
		s.horizon = &l.Horizon
	}
	return s
}

// chosen returns what a model keeps of its settings.
func (s settings) chosen() *learned {
	l := &learned{MissingShare: s.missingShare, FalseShare: s.falseShare}
	if l.Evidence.Seed = s.seed; s.horizon != nil {
		l.Horizon = *s.horizon
	}
	return l
}

// fit returns the model of a network. It learns without the labels, as it would have before they came.
func fit(ctx context.Context, net *csr.Network, s settings) (*Model, error) {
	m, err := fitTasks(ctx, net.Unlabelled(), s)
	if err != nil || net.Verdicts() == nil {
		return m, err
	}
	return m.learned.on(s.job, net), nil
}

// on puts what was learned on a network.
func (l *learned) on(job par.Job, net *csr.Network) *Model {
	return newModel(l, evidence.New(job.Quiet(), net, l.Evidence))
}

// fitTasks learns every task that applies to a network.
func fitTasks(ctx context.Context, net *csr.Network, s settings) (m *Model, err error) {
	l, job := s.chosen(), s.job
	if s.horizon != nil && !net.Timed() {
		return nil, fmt.Errorf("%w: a horizon needs a graph with times", gravlink.ErrArgument)
	}
	l.Evidence = evidence.Settings{
		Seed: s.seed, Budget: evidence.BudgetFor(net), Time: net.Timed(),
		Table: evidence.PlanTable(job, net), WeightUnit: evidence.WeightUnit(job, net),
	}
	source := evidence.New(job, net, l.Evidence)
	if net.Timed() {
		l.deferNext(net)
		if err := l.fitFirstLinks(ctx, job.Step(0, 0.6), source); err != nil {
			return nil, err
		}
		job = job.Step(0.6, 1)
		if l.FirstLinks == nil {
			l.Evidence.Time = false
			source = evidence.New(job, net, l.Evidence)
		}
	}
	if err := l.fitMissing(ctx, job, source); err != nil {
		return nil, err
	}
	if err := l.fitColdStart(ctx, job.Quiet(), source); err != nil {
		return nil, err
	}
	if l.Screens == nil {
		l.Screens = make([]search.Screen, len(source.Planes()))
	}
	l.Columns, l.Sampling, l.Fingerprint = source.Columns(), task.NewSampling(source), l.newFingerprint(source)
	if search.NeedsStudents(source) && l.mainTask() != nil {
		l.Students = stored.Defer(func(ctx context.Context, job par.Job) (search.Students, error) {
			return m.searcher.Distil(ctx, job, m.rawLogOdds)
		})
	}
	return newModel(l, source), ctx.Err()
}

// refit returns a model of net that has only the settings and the notes of l.
func (l *learned) refit(net *csr.Network) (*Model, error) {
	m, err := fit(context.Background(), net, l.settings())
	if err == nil {
		m.learned.Notes, m.refitted = l.Notes, true
	}
	return m, err
}

func (l *learned) fitFirstLinks(ctx context.Context, job par.Job, source *evidence.Source) error {
	set, renewal, err := task.FirstLinks(ctx, job.Step(0, 0.5), source, l.Horizon)
	if set == nil {
		return err
	}
	var logOdds []float64
	if l.FirstLinks, logOdds, err = set.Fit(ctx, job.Step(0.5, 1)); err != nil {
		return err
	}
	l.Renewal, l.Screens = renewal, search.NewScreens(source, evidence.Rows(set.Rows), logOdds)
	return nil
}

// fitMissing is needed beside a forecast too, which says nothing of a link: one that fell silent is no less true.
func (l *learned) fitMissing(ctx context.Context, job par.Job, source *evidence.Source) error {
	set, err := task.Missing(ctx, job.Step(0, 0.4), source)
	if set == nil {
		return err
	}
	var logOdds []float64
	if l.Missing, logOdds, err = set.Fit(ctx, job.Step(0.4, 1)); err != nil {
		return err
	}
	if source.Network().NonLinks() != nil {
		l.UsualAgainst = usualAgainst(set, logOdds)
	}
	if l.FirstLinks == nil {
		l.Screens = search.NewScreens(source, evidence.Rows(set.Rows), logOdds)
	}
	if !l.Missing.Classifier.Check.NearChance() {
		l.Strays = doubt.LearnStrays(source, set, logOdds)
		l.deferBadNodes(source)
	}
	return nil
}

func (l *learned) fitColdStart(ctx context.Context, job par.Job, source *evidence.Source) error {
	masked := source.ColdStart()
	if masked == nil || l.Missing == nil {
		return nil
	}
	set, err := task.ColdStart(ctx, job, source, masked, defaultMissingOdds)
	if set != nil {
		l.ColdStart, _, err = set.Fit(ctx, job)
	}
	return err
}

// mainTask returns the model that ranks most unlinked pairs, or nil.
func (l *learned) mainTask() *task.Model { return cmp.Or(l.FirstLinks, l.Missing) }
