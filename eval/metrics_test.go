package eval_test

import (
	"errors"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

// The expected values are from roc_auc_score and average_precision_score of scikit-learn 1.9.1.
var scikitLearn = []struct {
	positives, negatives []float64
	auc, precision       float64
}{
	{[]float64{1, 1, 1}, []float64{1, 1, 1, 1, 1}, 0.5, 0.375},
	{[]float64{3, 2}, []float64{1, 0, 0}, 1, 1},
	{[]float64{0, 0}, []float64{1, 2, 2}, 0, 0.4},
	{[]float64{2, 1, 1, 0, 0}, []float64{2, 1, 0, 0, 0, 0, 0}, 0.6428571428571429, 0.5066666666666666},
	{[]float64{0, 0, 0, 5}, make([]float64, 9), 0.625, 0.4807692307692308},
	{[]float64{-1, math.Copysign(0, -1), 0.5, 0.5}, []float64{0, -1, -1, 0.5, -2}, 0.725, 0.6083333333333334},
	{
		[]float64{4, 0, 0, 1, 0, 4, 4, 2, 0, 0, 1, 2, 3, 2},
		[]float64{0, 0, 2, 2, 0, 0, 1, 1, 2, 1, 1, 1, 1, 1, 0, 2, 2, 2, 2, 0, 0, 1, 1, 2, 2},
		0.5771428571428571, 0.5552884615384616,
	},
}

func TestMetricsMatchScikitLearn(t *testing.T) {
	for _, c := range scikitLearn {
		near(t, "AUC", must(eval.AUC(c.positives, c.negatives)), c.auc, 1e-14)
		near(t, "average precision", must(eval.AveragePrecision(c.positives, c.negatives)), c.precision, 1e-14)
		// Four standard errors.
		near(t, "sampled AUC", must(eval.SampledAUC(c.positives, c.negatives, 40_000, 1)), c.auc, 0.01)
	}
}

func TestAUCCountsEveryCombination(t *testing.T) {
	scores := rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 0, 0.5, 2}), 1, 20)
	rapid.Check(t, func(t *rapid.T) {
		positives, negatives := scores.Draw(t, "positives"), scores.Draw(t, "negatives")
		wins := 0.0
		for _, p := range positives {
			for _, n := range negatives {
				if p > n {
					wins++
				} else if p == n {
					wins += 0.5
				}
			}
		}
		near(t, "AUC", must(eval.AUC(positives, negatives)), wins/float64(len(positives)*len(negatives)), 0)
	})
}

func TestMetricsRefuseBadScores(t *testing.T) {
	sampled := func(p, n []float64) (float64, error) { return eval.SampledAUC(p, n, 10, 1) }
	one := []float64{1}
	for i, metric := range []func(p, n []float64) (float64, error){eval.AUC, eval.AveragePrecision, sampled} {
		for _, c := range []struct {
			positives, negatives []float64
			want                 error
		}{
			{nil, one, eval.ErrTooFew},
			{one, nil, eval.ErrTooFew},
			{[]float64{math.NaN()}, one, gravlink.ErrNotFinite},
			{one, []float64{math.Inf(1)}, gravlink.ErrNotFinite},
		} {
			if _, err := metric(c.positives, c.negatives); !errors.Is(err, c.want) {
				t.Errorf("metric %d of %v and %v: got %v, want %v", i, c.positives, c.negatives, err, c.want)
			}
		}
	}
	if _, err := eval.SampledAUC(one, one, 0, 1); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("no comparisons: got %v", err)
	}
}
