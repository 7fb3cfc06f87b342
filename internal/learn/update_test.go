package learn

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Pairs that another method lists are alike in many features, and far likelier than their scores say.
func TestRandomLabelsGiveNoWeightToWhatAllExamplesShare(t *testing.T) {
	logCount := func(p float64) float64 { return math.Log(Unsquash(p)) }
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 1))
		set := Labelled{Scale: Scale{Link: logCount, Mean: Squashed, LevelSD: 1, SlopeSD: 0.1}}
		for range 200 {
			features := make([]float64, 30)
			for i := range features {
				features[i] = 2 + 0.3*random.NormFloat64()
			}
			set.Add(0.001*(1+random.Float64()), random.IntN(2) == 0, features)
		}
		if u := set.Update(); u.UsesFeatures() {
			t.Errorf("seed %d: the features have the weights %.2f", seed, u.weights)
		} else if p := u.Apply(0.0015, nil); math.Abs(p-0.5) > 0.1 {
			t.Errorf("seed %d: a coin's labels give a probability of %.2f", seed, p)
		}
	}
}
