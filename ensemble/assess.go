package ensemble

import (
	"context"
	"fmt"
	"reflect"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/learn"
)

// Assessment compares how well a model fitted the graph that it learned on with
// how well it fits its present one.
type Assessment struct {
	AtFit, Now Quality
	// Stale advises a new [Fit]: Skill has fallen by more than 0.05 and by more
	// than three standard errors, or a graph that was too small to learn from is so no longer.
	Stale bool
}

// Quality is how well a model tells a graph's links, each described as if it were
// absent, from its unlinked pairs. No pair is judged by trees that saw it.
type Quality struct {
	// AUC is the chance that a link ranks above a random unlinked pair. The trees
	// may have seen the nodes, so it can be a little above [Model.AUC].
	AUC float64
	// Skill is the share of the log loss that the model removes, against unlinked
	// pairs that mostly look like links. It is 1 at best, and 0 for a model that knows
	// nothing. Unlike AUC, it shows a worse top of the list, and wrong probabilities.
	Skill float64
}

// Assess measures the model on its graph, by the test that [Fit] made on the graph
// that it learned from; on that one, Now equals AtFit. A graph with too few links to
// test gives the Quality of chance. It takes about half as long as Fit, and of the
// options only [Workers] and [Progress].
func (m *Model) Assess(ctx context.Context, options ...Option) (Assessment, error) {
	if err := m.check(); err != nil {
		return Assessment{}, err
	}
	s, err := newSettings(options)
	defaults, _ := newSettings(nil)
	job := s.job
	switch s.job = defaults.job; {
	case err != nil:
		return Assessment{}, err
	case ctx == nil:
		return Assessment{}, fmt.Errorf("%w: the context is nil", gravlink.ErrArgument)
	case !reflect.DeepEqual(s, defaults):
		return Assessment{}, fmt.Errorf("%w: Assess learns nothing, so it takes only Workers and Progress", gravlink.ErrArgument)
	}
	judge, atFit, now := m.learned.Odds, learn.Quality{AUC: 0.5}, learn.Quality{AUC: 0.5}
	lesson, err := learn.NewLesson(ctx, job, m.source, learn.NewSampling(m.source))
	if judge != nil {
		if atFit = judge.AtFit; lesson != nil && err == nil {
			now, err = judge.Quality(ctx, job, lesson)
		}
	}
	if err != nil {
		return Assessment{}, err
	}
	const leastFall = 0.05
	fallen := atFit.Skill-now.Skill > max(leastFall, 3*now.Noise)
	return Assessment{Quality{atFit.AUC, atFit.Skill}, Quality{now.AUC, now.Skill}, fallen || judge == nil && lesson != nil}, nil
}
