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

// blend gives log o. The chance of being drawn is itself a fair guess at the
// odds; the blend learns how far to trust it and the forests, from pairs that
// they did not see.
type blend struct{ trees, chance, constant float64 }

func (b blend) logOdds(trees, logChance float64) float64 {
	return b.trees*trees + b.chance*logChance + b.constant
}

// apply replaces the forests' output by log o.
func (b blend) apply(trees, logChance []float64) {
	for i := range trees {
		trees[i] = b.logOdds(trees[i], logChance[i])
	}
}

// shrink moves all odds toward those of chance, keeping this share of the distance.
func (b *blend) shrink(share, logDensity float64) {
	*b = blend{share * b.trees, share * b.chance, share*b.constant + (1-share)*logDensity}
}

// fitBlend is logistic regression with the sampling as a known offset. The forests
// keep a small positive weight even where they are worse than useless, so that
// pairs stay in some order.
func fitBlend(trees, logChance []float64, linked []bool, logLinkShare float64) blend {
	const leastTrust, held = 0.02, 1e9
	// The pull toward the starting values matters only on tiny graphs.
	start, pull := [3]float64{1, 0.5, 0}, [3]float64{1, 1, 1e-3}
	w := start
	for range 100 {
		var gradient [3]float64
		var hessian [9]float64
		for e, isLink := range linked {
			x := [3]float64{trees[e], logChance[e], 1}
			p := boost.Sigmoid(w[0]*x[0] + w[1]*x[1] + w[2] + logLinkShare - logChance[e])
			residual := p
			if isLink {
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
		var step mat.VecDense // Newton's
		if step.SolveVec(mat.NewDense(3, 3, hessian[:]), mat.NewVecDense(3, gradient[:])) != nil {
			break
		}
		size := step.Norm(2)
		for i := range w {
			w[i] -= step.AtVec(i) / max(1, size) // a long step can overshoot
		}
		if size > 1e-4 {
			continue
		}
		if w[0] >= leastTrust || pull[0] == held {
			break
		}
		start[0], pull[0] = leastTrust, held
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
