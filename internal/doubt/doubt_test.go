package doubt

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/graphtest"
)

func TestLikelihoodsSurviveHugeRatios(t *testing.T) {
	for h, got := range likelihoods(slices.Repeat([]ratios{{1e17, 1e-17}}, 80)) {
		choice, share := component(h)
		if want := 40 * math.Log(1-share+share*[]float64{1e17, 1e-17}[choice]); !graphtest.Close(got, want) {
			t.Errorf("component %d has %v, want %v", h, got, want)
		}
	}
}

// A link has no support nine times in ten if blind, and once in ten if real.
func TestPriorIsEstimated(t *testing.T) {
	const ends, degree = 1000, 40
	random := rand.New(rand.NewPCG(1, 1))
	for _, bad := range []int{0, 10, 100} {
		examined, planted := make([][]ratios, ends), 0.0
		for i := range examined {
			for range degree {
				unsupported, r := 0.1, 1.0/9
				if i < bad && random.Float64() < 0.7 {
					unsupported, planted = 0.9, planted+1
				}
				if random.Float64() < unsupported {
					r = 9
				}
				examined[i] = append(examined[i], ratios{r, r})
			}
		}
		var b BadNodes
		brought := b.estimatePrior(slices.Repeat([]int{degree}, ends), examined)
		rate := floats.Sum(b.Prior[2:shareLevels]) + floats.Sum(b.Prior[shareLevels+2:])
		if math.Abs(rate*ends-float64(bad)) > 1+0.1*float64(bad) || math.Abs(brought-planted) > 1+0.1*planted {
			t.Errorf("%d bad ends brought %v links; the estimates are %.1f and %.0f", bad, planted, rate*ends, brought)
		}
	}
}

func TestWeights(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	draw := func(n int, agreement float64) (weights, risks []float64) {
		for range n {
			support := random.NormFloat64()
			weights, risks = append(weights, math.Ceil(3*math.Exp(agreement*support+random.NormFloat64()))),
				append(risks, math.Exp(-2*support-1))
		}
		return weights, risks
	}
	for range 100 {
		if w := learnWeights(draw(300, 0)); w != nil {
			t.Fatalf("noise has the slope %v", w.Slope)
		}
	}
	if w := learnWeights([]float64{2, 2, 2}, []float64{1, 2, 3}); w != nil {
		t.Errorf("equal weights have the slope %v", w.Slope)
	}
	for _, agreement := range []float64{-0.5, 0.5} {
		weights, risks := draw(3000, agreement)
		w := learnWeights(weights, risks)
		var before, after float64
		for i, risk := range risks {
			before, after = before+min(1, UsualShare*risk), after+min(1, UsualShare*risk*w.Factor(weights[i]))
		}
		if light, heavy := w.Factor(1e-9), w.Factor(1e30); w.validate() != nil || (light > heavy) != (agreement > 0) ||
			math.Abs(after/before-1) > 0.02 {
			t.Errorf("at %v the factors run from %v to %v, and %.0f false links become %.0f", agreement, light, heavy,
				before, after)
		}
	}
}
