package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/boost"
)

// A MeanFunc returns the probability at a linear predictor, and its slope there.
type MeanFunc func(x float64) (mean, slope float64)

// Logistic is the MeanFunc of log-odds.
func Logistic(logOdds float64) (mean, slope float64) {
	p := boost.Sigmoid(logOdds)
	return p, p * (1 - p)
}

// regression is a generalised linear model. Its weights make the residuals of each term add up to 0, less the prior.
type regression struct {
	width   int
	terms   []float64 // width of them for each observation
	offsets []float64 // the known part of its linear predictor
	targets []float64 // its label, or the chance of one
	mean    MeanFunc
}

// newLogistic returns a logistic regression with room for n observations.
func newLogistic(width, n int) *regression {
	return &regression{width, make([]float64, 0, n*width), make([]float64, 0, n), make([]float64, 0, n), Logistic}
}

func (r *regression) add(offset, target float64, terms ...float64) {
	r.terms, r.offsets, r.targets = append(r.terms, terms...), append(r.offsets, offset), append(r.targets, target)
}

// ridge is solve with a standard normal prior, which matters only where the observations are few.
func (r *regression) ridge() []float64 { return r.solve(slices.Repeat([]float64{1}, r.width)) }

// solve returns the weights of the first terms by Newton's method, given the precision of each one's normal prior.
func (r *regression) solve(precisions []float64) []float64 {
	w := make([]float64, len(precisions))
	for range 50 {
		gradient, curvature := r.derivatives(w)
		for i, precision := range precisions {
			gradient[i] += precision * w[i]
		}
		step, _ := newtonStep(curvature, precisions, mat.NewVecDense(len(w), gradient))
		size := step.Norm(math.Inf(1))
		floats.AddScaled(w, -1/max(1, size), step.RawVector().Data) // a long step can overshoot
		if size < 2e-3 {
			break
		}
	}
	return w
}

// derivatives returns those of the loss at the weights of the first terms, without the prior.
func (r *regression) derivatives(w []float64) (gradient []float64, curvature *mat.SymDense) {
	gradient, sums := make([]float64, len(w)), make([]float64, len(w)*len(w))
	for k, offset := range r.offsets {
		terms := r.terms[k*r.width:][:len(w)]
		mean, slope := r.mean(offset + floats.Dot(w, terms))
		for i, x := range terms {
			if gradient[i] += (mean - r.targets[k]) * x; x != 0 {
				floats.AddScaled(sums[i*len(w):][i:len(w)], slope*x, terms[i:])
			}
		}
	}
	return gradient, mat.NewSymDense(len(w), sums)
}

// newtonStep solves with the curvature plus the precisions, and gives the logarithm of that determinant too.
// The step is 0 where rounding leaves no solution.
func newtonStep(curvature *mat.SymDense, precisions []float64, gradient *mat.VecDense) (*mat.VecDense, float64) {
	var sum mat.SymDense
	var factor mat.Cholesky
	sum.AddSym(curvature, mat.NewDiagDense(len(precisions), precisions))
	step := mat.NewVecDense(len(precisions), nil)
	if !factor.Factorize(&sum) || factor.SolveVecTo(step, gradient) != nil {
		return mat.NewVecDense(len(precisions), nil), math.Inf(1)
	}
	return step, factor.LogDet()
}
