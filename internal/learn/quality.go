package learn

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/par"
)

// Quality is how well a model's out-of-fold predictions fit a dataset.
type Quality struct {
	AUC      float64 // against the uniform negatives
	Skill    float64 // 1 − log loss / the log loss of knowing only the share of positives
	Headroom float64 // the Skill that a new Calibration would add, and so the least that a new fit would
	Examples int
}

// Quality measures m on any dataset that has Enough examples. On its own, the result is m.AtFit.
func (m *Model) Quality(ctx context.Context, job par.Job, d *Dataset) (Quality, error) {
	held, err := m.outOfFold(ctx, job, d, m.Members, m.folds())
	if err != nil {
		return Quality{}, err
	}
	return m.quality(held), nil
}

func (m *Model) quality(p *predictions) Quality {
	rows, logOdds := p.steadyRows(), p.logOdds(m.OutOfFold)
	var scores [2][]float64
	for _, i := range rows {
		if e := &p.Examples[i]; e.Positive || e.Uniform {
			scores[one(e.Positive)] = append(scores[one(e.Positive)], logOdds[i])
		}
	}
	skill := p.skill(rows, logOdds)
	return Quality{auc(scores[1], scores[0]), skill, p.skill(rows, p.logOdds(p.fit())) - skill, len(rows)}
}

// steadyRows returns those that are not Volatile if they are Enough, and otherwise all.
func (d *Dataset) steadyRows() []int {
	rows, positive, uniform := make([]int, 0, len(d.Examples)), 0, 0
	for _, e := range d.Examples {
		positive, uniform = positive+one(e.Positive && !e.Volatile), uniform+one(e.Uniform && !e.Volatile)
	}
	for i, e := range d.Examples {
		if !e.Volatile || min(positive, uniform) < fewestExamples {
			rows = append(rows, i)
		}
	}
	return rows
}

func (d *Dataset) skill(rows []int, logOdds []float64) float64 {
	var positives, loss float64
	for _, i := range rows {
		against := logOdds[i] + d.samplingOffset(i) // the log-odds of the wrong label
		if d.Examples[i].Positive {
			positives++
			against = -against
		}
		loss += max(against, 0) + math.Log1p(math.Exp(-math.Abs(against)))
	}
	n := float64(len(rows))
	return 1 + loss/(positives*math.Log(positives/n)+(n-positives)*math.Log1p(-positives/n))
}
