package doubt

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/stored"
)

// Weights says how a link's own weight moves the chance that it is a stray.
// Only the rank of a weight counts, so its unit and scale do not.
type Weights struct {
	Quantiles, Ranks []float64 // ascending weights, and the share of the links below each
	Slope, Level     float64   // the factor is anyWeight + exp(Level − Slope·rank)
}

// anyWeight is the share of strays whose weight does not give them away.
const anyWeight = 0.02

// learnWeights compares the weights of some links with their risks: the chance
// of being false, by structure alone, for each unit of the share of false links.
// It returns nil if the two agree no more than chance would have them.
func learnWeights(weights, risks []float64) *Weights {
	w := newScale(weights)
	if len(w.Quantiles) < 2 {
		return nil
	}
	n := len(weights)
	ranks, support, chances := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, risk := range risks {
		ranks[i], support[i], chances[i] = w.Rank(weights[i]), -math.Log(risk), min(1, UsualShare*risk)
	}
	// Weights mark out a few false links, or follow support throughout: whichever they agree with better.
	if math.Abs(agreement(ranks, chances)) > math.Abs(agreement(ranks, support)) {
		w.Slope = slopeOfFew(ranks, chances)
	} else {
		w.Slope = slopeOverAll(ranks, support)
	}
	if w.Slope == 0 {
		return nil
	}
	const steepest = 30
	w.Slope = min(max(w.Slope, -steepest), steepest)
	// Weights say which links are false, and not how many.
	for step, goal := 2.0*steepest, stat.Mean(chances, nil); step > 0.01; step /= 2 {
		total := 0.0
		for i, risk := range risks {
			total += min(1, UsualShare*risk*w.factorAt(ranks[i]))
		}
		w.Level += math.Copysign(step/2, goal-total/float64(n))
	}
	return w
}

func newScale(weights []float64) *Weights {
	const steps = 128
	w, sorted := new(Weights), slices.Sorted(slices.Values(weights))
	for step := range steps + 1 {
		quantile := sorted[step*(len(sorted)-1)/steps]
		if step == 0 || quantile > w.Quantiles[len(w.Quantiles)-1] {
			w.Quantiles = append(w.Quantiles, quantile)
			w.Ranks = append(w.Ranks, csr.MidRank(sorted, quantile)/float64(len(sorted)))
		}
	}
	return w
}

// agreement returns the correlation of two lists, shrunk to 0 where it may be chance.
func agreement(x, y []float64) float64 {
	const standardErrors = 4
	r := stat.Correlation(x, y, nil)
	if excess := 1 - math.Pow(standardErrors/(r*math.Sqrt(float64(len(x)))), 4); excess > 0 {
		return r * excess
	}
	return 0
}

// slopeOverAll is for weights that rise or fall with support throughout. Both are taken for noisy
// readings of whether a link is in the sounder half, so their correlation is the product of their
// reliabilities. As a log-likelihood ratio, a reading of reliability r has a standard deviation of
// 2r/(1−r²). Support is such a ratio already, so its spread gives its r, and that gives the weights'.
func slopeOverAll(ranks, support []float64) float64 {
	const most = 0.7
	r := agreement(ranks, support)
	if r == 0 {
		return 0
	}
	spread := stat.StdDev(support, nil)
	ofSupport := (math.Hypot(1, spread) - 1) / spread
	r = min(max(r/ofSupport, -most), most)
	return 2 * r / (1 - r*r) / stat.StdDev(ranks, nil)
}

// slopeOfFew is for weights that mark out a few false links. A line through the
// ranks against the chances reaches their mean rank at a chance of 1. Ranks with
// a density of exp(−slope·rank) have that mean, by the inverse Langevin function.
func slopeOfFew(ranks, chances []float64) float64 {
	const most = 0.8
	r := agreement(ranks, chances)
	if r == 0 {
		return 0
	}
	y := min(max(-2*r*stat.StdDev(ranks, nil)/stat.StdDev(chances, nil), -most), most)
	return 2 * y * (3 - y*y) / (1 - y*y)
}

// Rank returns the share of the links that are lighter, with half of those that are as heavy.
func (w *Weights) Rank(weight float64) float64 {
	i, found := slices.BinarySearch(w.Quantiles, weight)
	if found || i == 0 || i == len(w.Quantiles) {
		return w.Ranks[min(i, len(w.Quantiles)-1)]
	}
	return w.Ranks[i-1] + (w.Ranks[i]-w.Ranks[i-1])*(weight-w.Quantiles[i-1])/(w.Quantiles[i]-w.Quantiles[i-1])
}

// Factor returns what a weight multiplies the chance of a stray by.
func (w *Weights) Factor(weight float64) float64 { return w.factorAt(w.Rank(weight)) }

func (w *Weights) factorAt(rank float64) float64 { return anyWeight + bounded(w.Level-w.Slope*rank) }

func (w *Weights) validate() error {
	if w == nil || len(w.Quantiles) > 0 && len(w.Quantiles) == len(w.Ranks) && slices.IsSorted(w.Quantiles) &&
		stored.Moderate(w.Ranks...) && stored.Moderate(w.Slope, w.Level) &&
		w.Quantiles[0] > 0 && w.Quantiles[len(w.Quantiles)-1] <= math.MaxFloat32 {
		return nil
	}
	return errors.New("its scale of weights is impossible")
}
