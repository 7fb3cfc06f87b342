package ensemble

import (
	"math"

	"github.com/gravlink/gravlink/internal/task"
)

// nonLinkShift returns what the known non-links add to the log-odds of pair i. They cast no doubt on a link.
func (m *Model) nonLinkShift(t task.Table, i int) float64 {
	if t.Linked[i] {
		return 0
	}
	return t.Core[i].Against.Sum() - m.learned.UsualAgainst
}

// usualAgainst returns the logarithm of the mean factor by which known non-links lower the odds of
// the pairs that lists hold. Taking it off again keeps the probabilities calibrated.
func usualAgainst(set *task.TrainingSet, logOdds []float64) float64 {
	var all, left float64
	for i, e := range set.Examples {
		if odds := min(oddsOf(logOdds[i]), 1/defaultMissingOdds); !e.Positive {
			weight := e.Weight() * odds * odds
			all, left = all+weight, left+weight*math.Exp(set.Core[i].Against.Sum())
		}
	}
	return math.Log(left / all)
}
