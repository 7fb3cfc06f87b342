package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/par"
)

// Calibration is a logistic regression on the members' logit and an example's base margin.
type Calibration struct {
	Logit, BaseMargin float64
	Intercepts        [Strata]float64
}

func (c *Calibration) apply(logit float64, e *Example) float64 {
	return c.Logit*logit + c.BaseMargin*e.BaseMargin + c.Intercepts[e.Stratum]
}

func (c Calibration) shifted(by float64) Calibration {
	floats.AddConst(by, c.Intercepts[:])
	return c
}

// predictions is the out-of-fold logits of a dataset's examples.
type predictions struct {
	*Dataset
	logits []float64
}

func (p *predictions) logOdds(c Calibration) []float64 {
	odds := make([]float64, len(p.logits))
	for i, logit := range p.logits {
		odds[i] = c.apply(logit, &p.Examples[i])
	}
	return odds
}

// calibrate fits the model's calibrations to held, and claims no more than checked bears out.
func (m *Model) calibrate(ctx context.Context, job par.Job, held, checked *predictions) (err error) {
	var fitted [2]Calibration
	both := []*predictions{checked, held}[:1+one(held != checked)]
	job.Spread(len(both), 1, func(i, _ int) { fitted[i] = both[i].fit() })
	checkedOdds := checked.logOdds(fitted[0])
	m.OutOfFold, m.Check = fitted[len(both)-1], checked.check(checkedOdds)
	share := m.Check.significance()
	if held != checked {
		share *= held.confirmedShare(held.logOdds(m.OutOfFold), checkedOdds)
	}
	if share < 1 {
		m.OutOfFold = held.shrink(m.OutOfFold, share)
	}
	if m.Averaged, err = m.forAveraged(ctx, job, held); held.Recent > 0 {
		m.Averaged = m.Averaged.shifted(held.recentShift(m.OutOfFold))
	}
	return err
}

// fit keeps a small positive weight on the members even where they are worse than useless,
// so that examples stay in some order.
func (p *predictions) fit() Calibration {
	const leastWeight = 0.02
	if c := p.refine(p.start(1, marginWeight), true, true); c.Logit >= leastWeight {
		return c
	}
	return p.refine(p.start(leastWeight, marginWeight), false, true)
}

// start returns the calibration with these weights that expects as many positives as there are.
func (p *predictions) start(logit, margin float64) Calibration {
	c := Calibration{Logit: logit, BaseMargin: margin}
	var found, expected [Strata]float64
	for i, odds := range p.logOdds(c) {
		if e := &p.Examples[i]; e.Positive {
			found[e.Stratum]++
		} else {
			expected[e.Stratum] += math.Exp(odds + p.samplingOffset(i))
		}
	}
	all := math.Log(floats.Sum(found[:]) / floats.Sum(expected[:]))
	for s := range Strata { // half an example each keeps an empty stratum finite
		c.Intercepts[s] = all + math.Log((found[s]+0.5)/(expected[s]*math.Exp(all)+0.5))
	}
	return c
}

// refine fits the intercepts of c, and the weights that are asked for.
func (p *predictions) refine(c Calibration, fitLogit, fitMargin bool) Calibration {
	const enough = 30_000
	n := min(len(p.logits), enough)
	r := newLogistic(2+Strata, n)
	for k := range n {
		i := k * len(p.logits) / n
		e := &p.Examples[i]
		terms := [2 + Strata]float64{float64(one(fitLogit)) * p.logits[i], float64(one(fitMargin)) * e.BaseMargin, 1}
		terms[2+e.Stratum] = 1
		p.observe(r, i, c, terms[:]...)
	}
	w := r.ridge()
	c.Logit += w[0]
	c.BaseMargin += w[1]
	floats.Add(c.Intercepts[1:], w[3:])
	return c.shifted(w[2])
}

// observe adds the label of example i to r, with its log-odds in the sample under c.
func (p *predictions) observe(r *regression, i int, c Calibration, terms ...float64) {
	e := &p.Examples[i]
	r.add(c.apply(p.logits[i], e)+p.samplingOffset(i), float64(one(e.Positive)), terms...)
}

// shrink keeps a share of the differences between examples. A stratum keeps its own intercept
// only if that is three standard errors from the reference.
func (p *predictions) shrink(c Calibration, share float64) Calibration {
	share = max(share, 0.01) // enough for examples to stay in order
	c = p.refine(p.start(share*c.Logit, share*c.BaseMargin), false, false)
	var positives, negatives [Strata]float64
	for i := range p.Examples {
		switch e := &p.Examples[i]; {
		case e.Positive:
			positives[e.Stratum]++
		case e.Stratum >= Nuisance: // its groups count, and not their examples
			negatives[e.Stratum] += e.Weight() / float64(p.Groups)
		default:
			negatives[e.Stratum]++
		}
	}
	for s := 1; s < Strata; s++ {
		variance := 2/(positives[s]+1) + 1/(negatives[s]+1) // positives may come in twos
		if gap := c.Intercepts[s] - c.Intercepts[0]; gap*gap < 9*variance {
			c.Intercepts[s] = c.Intercepts[0]
		}
	}
	return c
}

// forAveraged returns the calibration for the mean of all members. Those that trained on a negative
// score it too low, so their mean is regressed on the out-of-fold logit.
func (m *Model) forAveraged(ctx context.Context, job par.Job, p *predictions) (Calibration, error) {
	const enough = 12_000
	var rows []int
	for i := 0; i < len(p.Examples); i += 1 + len(p.Examples)/enough {
		if !p.Examples[i].Positive {
			rows = append(rows, i)
		}
	}
	means, err := m.logits(ctx, job, m.Members, len(rows),
		func(k int) []float32 { return p.Row(rows[k]) }, func(int) memberSet { return m.everyMember() })
	c, r := m.OutOfFold, newLogistic(2, len(rows))
	for k, i := range rows {
		const tenth = -math.Ln10 // weighs examples by their probability, as the top of a ranking does
		offset := c.apply(means[k], &p.Examples[i]) + p.samplingOffset(i) + tenth
		r.add(offset, boost.Sigmoid(offset+c.Logit*(p.logits[i]-means[k])), c.Logit*means[k], 1)
	}
	w := r.ridge()
	c.Logit *= max(1+w[0], 0.5)
	return c.shifted(w[1]), err
}

// recentShift returns how far the intercept of the recent examples is from that of c.
func (p *predictions) recentShift(c Calibration) float64 {
	r := newLogistic(1, p.Recent)
	for i := range p.Recent {
		p.observe(r, i, c, 1)
	}
	return r.ridge()[0]
}
