package ensemble

import (
	"context"

	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// Assessment compares how well a model fitted the graph that it learned on with
// how well it fits its present one.
type Assessment struct {
	AtFit, Now Quality
	// Headroom is the Skill that the model would gain if only its probabilities were
	// brought into line with the present graph. A new fit gains about that or more.
	Headroom float64
	// Stale advises a new [Fit]: Headroom is clearly above 0.02, the graph has grown by
	// over a quarter of its links, or it was too small to learn from and is so no longer.
	Stale bool
}

// Quality is how well a model tells a graph's links, each described as if it were
// absent, from its unlinked pairs. No pair is judged by trees that saw it.
type Quality struct {
	Links int // of the graph
	// AUC is the chance that a link ranks above a random unlinked pair. The trees
	// may have seen the nodes, so it can be a little above [Model.AUC].
	AUC float64
	// Skill is the share of the log loss that the model removes, against unlinked
	// pairs that mostly look like links. It is 1 at best, and 0 for a model that knows
	// nothing. Unlike AUC, it shows a worse top of the list, and wrong probabilities.
	Skill float64
}

// Assess measures the model on its graph without any labels, by the test that [Fit] made on the graph
// that it learned from; on that one, Now equals AtFit. A graph with too few links to
// test gives the Quality of chance. It takes about half as long as Fit, and of the
// options only [Workers] and [Progress].
//
// If [Model.On] or [Model.Apply] has just fitted m again, Assess measures the model that
// m replaced. So it still tells whether a saved one is out of date.
func (m *Model) Assess(ctx context.Context, options ...Option) (Assessment, error) {
	job, err := jobOf(ctx, m.check(), "Assess", options)
	if err != nil {
		return Assessment{}, err
	}
	if l := m.replaced; l != nil {
		m = l.on(job, m.source.Network())
	}
	m = m.unlabelled(job)
	set, err := m.presentSet(ctx, job)
	model, atFit, now := m.learned.mainTask(), learn.Quality{AUC: 0.5}, learn.Quality{AUC: 0.5}
	if model != nil {
		atFit = model.Classifier.AtFit
	}
	if model != nil && set != nil {
		now, err = model.Quality(ctx, job, set)
	}
	if err != nil {
		return Assessment{}, err
	}
	a := Assessment{
		AtFit:    Quality{m.learned.Fingerprint.Links, atFit.AUC, atFit.Skill},
		Now:      Quality{m.g.NumLinks(), now.AUC, now.Skill},
		Headroom: max(0, now.Headroom-atFit.Headroom),
	}
	const leastHeadroom, noise, mostGrowth = 0.02, 10, 1.25 // noise is in units of one example
	hasGrown := float64(a.Now.Links) > mostGrowth*float64(a.AtFit.Links)
	a.Stale = set != nil && (model == nil || hasGrown || a.Headroom > leastHeadroom+noise/float64(now.Examples))
	return a, nil
}

// presentSet returns what the main model would learn from now, or nil if that is too little.
func (m *Model) presentSet(ctx context.Context, job par.Job) (*task.TrainingSet, error) {
	if !m.Forecasts() {
		return task.Missing(ctx, job, m.source)
	}
	set, _, err := task.FirstLinks(ctx, job, m.source, m.learned.Horizon)
	return set, err
}
