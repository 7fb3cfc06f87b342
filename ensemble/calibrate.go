package ensemble

// From the forests' output to probabilities. Let o be the number of links for
// each unlinked pair with the same evidence. If a share t of the true links is
// hidden at random, there are t/(1−t) hidden links for each seen one with that
// evidence, so an unlinked pair is a missing link with probability o·t/(1−t).
// If a share f of the m links was added at random among U unlinked pairs, a link
// is false with probability f·m/(U·o).

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/boost"
)

// verdict is what is known of an example before the blend.
type verdict struct {
	trees, logChance float64
	linked           bool
}

// blend gives log o. The chance of being drawn is itself a fair guess at the
// odds; the blend learns how far to trust it and the forests, from pairs that
// they did not see. On a network without structure it trusts neither.
type blend struct{ trees, chance, constant float64 }

func (b blend) logOdds(trees, logChance float64) float64 {
	return b.trees*trees + b.chance*logChance + b.constant
}

// fitBlend is logistic regression with the sampling as a known offset, by Newton's method.
func fitBlend(verdicts []verdict, logLinkShare float64) blend {
	const (
		leastTrust = 0.02 // keeps an order when there is no signal
		penalty    = 1    // toward the starting values; matters only on tiny graphs
	)
	links := 0.0
	for _, v := range verdicts {
		if v.linked {
			links++
		}
	}
	start := [3]float64{1, 1, math.Log(links/(float64(len(verdicts))-links)) - logLinkShare}
	w, pull := start, [3]float64{penalty, penalty, 1e-3}
	for range 50 {
		var gradient [3]float64
		var hessian [9]float64
		for _, v := range verdicts {
			x := [3]float64{v.trees, v.logChance, 1}
			p := boost.Sigmoid(w[0]*x[0] + w[1]*x[1] + w[2] + logLinkShare - v.logChance)
			residual := p
			if v.linked {
				residual--
			}
			for i := range x {
				gradient[i] += residual * x[i]
				for j := range x {
					hessian[3*i+j] += p * (1 - p) * x[i] * x[j]
				}
			}
		}
		for i := range w {
			gradient[i] += pull[i] * (w[i] - start[i])
			hessian[4*i] += pull[i]
		}
		var step mat.VecDense
		if step.SolveVec(mat.NewDense(3, 3, hessian[:]), mat.NewVecDense(3, gradient[:])) != nil {
			break
		}
		size := step.Norm(2)
		for i := range w {
			w[i] -= step.AtVec(i) / max(1, size) // a long step can overshoot
		}
		if i := min(1, int(math.Copysign(1, w[0]-w[1])+1)); w[i] < leastTrust && start[i] != leastTrust && size < 1e-2 {
			w[i], start[i], pull[i] = leastTrust, leastTrust, 1e9
		} else if size < 1e-6 {
			break
		}
	}
	return blend{w[0], w[1], w[2]}
}

// squash turns an expected count into a probability. The count exceeds 1 where
// the assumed share is too high for a kind of pair; a tail that nears 1 slowly
// keeps such pairs in order.
func squash(expected float64) float64 {
	const knee = 0.75
	if expected <= knee {
		return expected
	}
	return 1 - (1-knee)*(1-knee)/(expected-2*knee+1)
}

// probability returns the chance that a pair is truly linked, given log o.
func (m *Model) probability(logOdds float64, linked bool) float64 {
	lift := math.Exp(min(max(logOdds-m.logDensity, -20), 25))
	if linked {
		return 1 - squash(m.falseShare/lift)
	}
	return squash(m.missingRate * lift)
}
