// Package learn fits a calibrated binary classifier to rows of features. It knows nothing of graphs.
//
// The negative examples are a sample with known inclusion probabilities, so the result is the
// log-odds in the whole population. [Fit] does out-of-fold training, the test against chance and
// calibration, for every task.
package learn

import (
	"math"

	"github.com/gravlink/gravlink/internal/keyed"
)

// Rows holds features, one example after another.
type Rows struct {
	Values []float32
	Width  int
}

// Row returns the features of example i.
func (r Rows) Row(i int) []float32 { return r.Values[i*r.Width:][:r.Width] }

// Strata is the number of kinds of example that have an intercept of their own. Stratum 0 is the reference.
const Strata = 4

// Nuisance is the first of the strata whose examples come from a few groups, and so rise and fall together.
// Telling one of them from any other does not count as skill.
const Nuisance = 2

// Example is all about a row but its features.
type Example struct {
	Key        [2]uint64 // its two groups, in either order, which choose its folds
	BaseMargin float64   // a first guess at its log-odds, whose weight is learned
	Stratum    uint8
	Positive   bool // when predicting: it may have been trained on, and is scored out of fold

	// These are only for training.
	Uniform   bool    // it is a negative from a uniform sample, against which an AUC is measured
	Volatile  bool    // Quality leaves it out
	LogChance float64 // of being sampled, were it negative
}

// Dataset is what a Model learns from.
type Dataset struct {
	Rows
	Examples []Example

	PositiveShare        float64 // the number of positive examples for each positive of the population
	Positives, Negatives float64 // in the population
	Groups               int
	Top                  float64 // how many negatives the top of a ranking holds
	Recent               int     // if above 0, the intercept for predictions follows only the first so many examples

	// Augment, if set, adds noise to a row for training.
	Augment func(row []float32, noise keyed.Hash)
}

// A model needs this many positives, and as many uniformly drawn negatives.
const fewestExamples = 30

// Enough reports whether a model can be learned from examples.
func Enough(examples []Example) bool {
	positive, uniform := 0, 0
	for _, e := range examples {
		positive += one(e.Positive)
		uniform += one(e.Uniform)
	}
	return min(positive, uniform) >= fewestExamples
}

// samplingOffset turns the log-odds of an example in the population into those in the sample.
func (d *Dataset) samplingOffset(i int) float64 {
	return math.Log(d.PositiveShare) - d.Examples[i].LogChance
}

// Weight returns how many negatives of the population a negative example stands for.
func (e *Example) Weight() float64 { return math.Exp(-e.LogChance) }

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
