package learn

import "math"

const knee = 0.75

// Squash turns an expected count into a probability. The count exceeds 1 where
// the assumed share is too high for a kind of pair; a tail that nears 1 slowly
// keeps such pairs in order.
func Squash(expected float64) float64 {
	if expected <= knee {
		return expected
	}
	return 1 - (1-knee)*(1-knee)/(expected-2*knee+1)
}

// Unsquash is its inverse.
func Unsquash(probability float64) float64 {
	if probability <= knee {
		return probability
	}
	return (1-knee)*(1-knee)/(1-probability) + 2*knee - 1
}

// Squashed is the MeanFunc of the logarithm of an expected count.
func Squashed(x float64) (mean, slope float64) {
	count := math.Exp(min(max(x, -60), 25))
	mean = Squash(count)
	tail := min((1-mean)/(1-knee), 1)
	return mean, count * tail * tail
}
