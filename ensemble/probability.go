package ensemble

// From the model's odds to probabilities. Let o be the number of links for
// each unlinked pair with the same features. If a share t of the true links is
// hidden at random, there are t/(1−t) hidden links for each seen one with those
// features, so an unlinked pair is a missing link with probability o·t/(1−t).
// Links are left to doubt.go.

import (
	"math"

	"github.com/gravlink/gravlink/internal/learn"
)

const defaultMissingOdds = DefaultMissingShare / (1 - DefaultMissingShare)

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

func oddsOf(logOdds float64) float64 { return math.Exp(min(max(logOdds, -40), 20)) }

// density returns o for a pair of which nothing is known. A few links prove no
// network dense, so those only count up to the odds at which it gets the missing share.
func (m *Model) density() float64 {
	const few = 5
	links, unlinked := float64(m.source.Space().Links()), max(m.source.Space().Unlinked(), 1)
	return max(min(max(links, 1)/unlinked, 1-m.learned.MissingShare), (links-few)/unlinked)
}

// probability returns the chance that an unlinked pair is truly linked, given the log-odds of its task.
func (m *Model) probability(task int, logOdds float64) float64 {
	switch odds, l := oddsOf(logOdds), m.learned; {
	case task == firstLinks:
		return odds / (1 + odds)
	case m.Forecasts(): // a node without a past is taken to gain links at the pace of the log
		return learn.Squash(odds * min(l.Renewal, defaultMissingOdds))
	default:
		return learn.Squash(odds * l.MissingShare / (1 - l.MissingShare))
	}
}
