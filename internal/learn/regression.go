package learn

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/boost"
)

const termCount = 2 + Strata

// observation is a label, or the chance of one, with its terms and a known part of its log-odds.
type observation struct {
	terms          [termCount]float64
	offset, target float64
}

// regress returns the weights of logistic regression, by Newton's method. Its ridge
// penalty matters only where the observations are few.
func regress(list []observation) (w [termCount]float64) {
	for range 50 {
		gradient, curvature := w, [termCount * termCount]float64{}
		for i := range termCount {
			curvature[i*termCount+i] = 1
		}
		for _, o := range list {
			logOdds := o.offset
			for i, x := range o.terms {
				logOdds += w[i] * x
			}
			p := boost.Sigmoid(logOdds)
			for i, x := range o.terms {
				gradient[i] += (p - o.target) * x
				for j := i; j < termCount; j++ {
					curvature[i*termCount+j] += p * (1 - p) * x * o.terms[j]
				}
			}
		}
		var step mat.VecDense
		if step.SolveVec(mat.NewSymDense(termCount, curvature[:]), mat.NewVecDense(termCount, gradient[:])) != nil {
			break
		}
		size := step.Norm(math.Inf(1))
		for i := range w {
			w[i] -= step.AtVec(i) / max(1, size) // a long step can overshoot
		}
		if size < 2e-3 {
			break
		}
	}
	return w
}
