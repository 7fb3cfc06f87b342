package task

import (
	"context"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// Missing returns the network's own links, each described as if it were absent, against unlinked pairs.
// Its odds are the number of links for each unlinked pair with the same features. If the examples are
// too few, it returns nil.
//
// If s uses times, the result only judges links, beside a forecast, and is made smaller.
func Missing(ctx context.Context, job par.Job, s *evidence.Source) (*TrainingSet, error) {
	const mostTimedLinks, timedDraws = 15_000, 0.4
	set, links := &TrainingSet{Sampling: NewSampling(s)}, float64(s.Space().Links())
	if s.Time {
		set.LinkShare = min(set.LinkShare, mostTimedLinks/links)
		set.scale(timedDraws)
	}
	set.PositiveShare, set.Positives, set.Negatives, set.Top = set.LinkShare, links, s.Space().Unlinked(), links/10
	err := set.add(ctx, job, s, set.linksAndUnlinked(job, s))
	set.Config = set.usualConfig(s)
	return set.ifEnough(err)
}

// usualConfig suits the number of examples. With times it is halved, since a log needs two models.
func (set *TrainingSet) usualConfig(s *evidence.Source) learn.Config {
	n := len(set.Examples)
	c := learn.Config{
		Seed: s.Seed, Folds: 4, GroupCheck: true,
		MLP: learn.MLPSettings{Units: 24, Steps: min(800, 150+n/25), Batch: 192, Rate: 0.02, Ridge: 5},
		Forest: boost.Settings{
			Trees: 120, Leaves: 24, Depth: 7, Rate: 0.1,
			Penalty: 20, MinWeight: 5, RowBudget: 12000,
		},
	}
	if n < 40_000 { // more units would learn nothing more
		c.MLP.Units, c.Forest.Trees, c.Forest.Rate = 8, 80, 0.15
	}
	if set.LinkShare < 0.4 { // half of so many examples is enough for a member
		c.Folds, c.Forest.Trees, c.Forest.Rate = 2, 100, 0.15
	}
	if n > 350_000 { // a wider MLP then learns all that trees would, and is quicker to ask
		c.MLP = learn.MLPSettings{Units: 48, Steps: n / 70, Batch: 256, Rate: 0.006, Ridge: 5}
		c.Forest.Trees = 0
	}
	if s.Time {
		c.Folds = 2
		c.Forest.Trees, c.Forest.RowBudget = c.Forest.Trees*2/3, c.Forest.RowBudget*2/3
		c.MLP.Units, c.MLP.Steps = max(c.MLP.Units*2/3, 8), c.MLP.Steps/2
	}
	return c
}
