package learn

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// Quality is how well a model tells a lesson's links from its unlinked pairs, each
// judged by the member that did not see it.
type Quality struct {
	AUC      float64 // against pairs drawn uniformly
	Skill    float64 // 1 − log loss / the log loss of knowing only the share of links
	Headroom float64 // the Skill that a new Blend would add, and so the least that learning again would
	Examples int
}

// Quality measures m on a lesson of any network. On the one that it learned, the
// result is m.AtFit.
func (m *Model) Quality(ctx context.Context, job par.Job, l *Lesson) (Quality, error) {
	folds := newPairFolds(m.Seed, len(m.Members))
	verdicts, err := m.verdicts(ctx, job, m.Members, len(l.Keys), func(i int) ([]float32, uint) { return l.Row(i), 1 << folds.judge(l.Keys[i]) })
	if err != nil {
		return Quality{}, err
	}
	return m.quality(l.judged(verdicts)), nil
}

func (m *Model) quality(j judged) Quality {
	rows, odds := j.comparable(), make([]float64, len(j.verdicts))
	var scores [2][]float64
	for _, i := range rows {
		odds[i] = m.Linked.logOdds(j.verdicts[i], m.Sampling.logDraws(j.Clues[i]), j.Clues[i])
		if e := j.Examples[i]; e.Positive || e.Uniform {
			scores[csr.One(e.Positive)] = append(scores[csr.One(e.Positive)], odds[i])
		}
	}
	skill := j.skill(rows, odds)
	return Quality{auc(scores[1], scores[0]), skill, j.skill(rows, j.logOdds(j.fit())) - skill, len(rows)}
}

// comparable returns the rows of pairs that some other path may join, if they are enough.
// The odds of the rest follow the number of small components, which a few changes can multiply.
func (l *Lesson) comparable() []int {
	var all, rows []int
	var examples []Example
	for i, e := range l.Examples {
		if all = append(all, i); !l.Clues[i].Lone() && l.Clues[i].Distance != evidence.NoPath {
			rows, examples = append(rows, i), append(examples, e)
		}
	}
	if Enough(examples) {
		return rows
	}
	return all
}

func (j judged) skill(rows []int, logOdds []float64) float64 {
	var links, loss float64
	for _, i := range rows {
		wrong := logOdds[i] + math.Log(j.LinkShare) - j.logChance(i, j.logDraws[i]) // the log-odds within the sample
		if j.Examples[i].Positive {
			links, wrong = links+1, -wrong
		}
		loss += max(wrong, 0) + math.Log1p(math.Exp(-math.Abs(wrong)))
	}
	n := float64(len(rows))
	return 1 + loss/(links*math.Log(links/n)+(n-links)*math.Log1p(-links/n))
}
