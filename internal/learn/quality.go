package learn

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/par"
)

// Quality is how well a model tells a lesson's links from its unlinked pairs, each
// judged by the member that did not see it.
type Quality struct {
	AUC   float64 // against pairs drawn uniformly
	Skill float64 // 1 − log loss / the log loss of knowing only the share of links
	Noise float64 // the standard error of Skill
}

// Quality measures m on a lesson of any network. On the one that it learned, the
// result is m.AtFit.
func (m *Model) Quality(ctx context.Context, job par.Job, l *Lesson) (Quality, error) {
	folds := newPairFolds(m.Seed, len(m.Members))
	odds, err := m.verdicts(ctx, job, m.Members, len(l.Keys), func(i int) ([]float32, uint) { return l.Row(i), 1 << folds.judge(l.Keys[i]) })
	if err != nil {
		return Quality{}, err
	}
	for i, verdict := range odds {
		odds[i] = m.Linked.logOdds(verdict, m.Sampling.logDraws(l.Clues[i]), l.Clues[i].Lone())
	}
	return l.quality(odds), nil
}

func (l *Lesson) quality(logOdds []float64) Quality {
	var links, loss, squares float64
	for i, e := range l.Examples {
		wrong := logOdds[i] + math.Log(l.LinkShare) - logChance(l.logDraws(l.Clues[i])) // the log-odds within the sample
		if e.Positive {
			links, wrong = links+1, -wrong
		}
		x := max(wrong, 0) + math.Log1p(math.Exp(-math.Abs(wrong)))
		loss, squares = loss+x, squares+x*x
	}
	n := float64(len(l.Examples))
	blind := -links*math.Log(links/n) - (n-links)*math.Log1p(-links/n)
	return Quality{AUC: l.check(logOdds).AUC, Skill: 1 - loss/blind, Noise: math.Sqrt(max(squares-loss*loss/n, 0)) / blind}
}
