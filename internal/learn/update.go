package learn

// A model's scores are moved by labels with Bayesian regression, whose prior is the model itself. The labels
// first move its level and its slope, which leaves its order alone. Features get weights only if the marginal
// likelihood clearly supports them, so a few labels, or random ones, change no ranking. Labels may come
// from the top of the model's own list, since the regression is conditional on its score.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/simd"
)

// Scale is that on which labels move a probability, with the prior's doubt about its level and slope there.
type Scale struct {
	Link             func(probability float64) float64
	Mean             MeanFunc // the inverse of Link
	LevelSD, SlopeSD float64
	// If UsualDoubt is set and every labelled example was in more doubt, a rise counts less above them,
	// by the ratio of UsualDoubt to their least doubt.
	UsualDoubt float64
}

// Labelled is examples with their labels.
type Labelled struct {
	Scale
	Unseen int // the first so many features are new to the model, and may have more weight

	scores, labels []float64
	features       [][]float64
}

// Add takes the model's probability of an example, and its features, which are about standardised.
func (l *Labelled) Add(probability float64, label bool, features []float64) {
	l.scores, l.labels = append(l.scores, l.Link(probability)), append(l.labels, float64(one(label)))
	l.features = append(l.features, features)
}

// Update is what labels make of a model's probabilities.
type Update struct {
	Scale
	level, slope float64
	weights      []float64 // nil if the features add nothing
	usual        float64   // the mean that they add to a labelled example, which is part of the level
	least, most  float64   // of the labelled scores
}

// UsesFeatures reports whether Apply needs any.
func (u *Update) UsesFeatures() bool { return u.weights != nil }

// Apply returns the new probability of an example. Beyond the scores that were labelled, the model keeps its
// own slope and the features fade out: what holds at the top of a list may mislead further down.
func (u *Update) Apply(probability float64, features []float64) float64 {
	const fade = 0.3
	score := u.Link(probability)
	nearest := min(max(score, u.least), u.most)
	beyond, shift := math.Abs(score-nearest), u.level+(u.slope-1)*nearest
	if score > u.most && shift > 0 && u.UsualDoubt > 0 {
		surest, _ := u.Mean(u.most)
		shift *= min(u.UsualDoubt/(1-surest), 1)
	}
	shift += math.Exp(-fade*beyond) * (floats.Dot(u.weights, features[:len(u.weights)]) - u.usual)
	probability, _ = u.Mean(score + shift)
	return probability
}

// Update learns from at least one example.
func (l *Labelled) Update() *Update {
	const leastSlope = 0.05
	centre, means := stat.Mean(l.scores, nil), make([]float64, len(l.features[0]))
	for _, features := range l.features {
		floats.AddScaled(means, 1/float64(len(l.features)), features)
	}
	r := &regression{width: 2 + len(means), mean: l.Mean}
	for i, score := range l.scores {
		terms := append([]float64{1, score - centre}, l.features[i]...)
		floats.Sub(terms[2:], means) // or they could stand in for a level that its prior holds back
		r.add(score, l.labels[i], terms...)
	}
	// Features must add to the score at its own best slope, or they could win by merely undoing it.
	level := precision(l.LevelSD)
	w := r.solve(append([]float64{level, precision(l.SlopeSD)}, r.likeliestPrior([]float64{level, 1}, l.Unseen)...))
	u := &Update{l.Scale, w[0] - w[1]*centre, 1 + w[1], nil, 0, slices.Min(l.scores), slices.Max(l.scores)}
	if len(w) > 2 {
		u.weights, u.usual = w[2:], floats.Dot(w[2:], means)
	} else if u.slope < leastSlope { // the labels contradict the model, which is no reason to reverse it
		floats.Scale(leastSlope, r.offsets)
		u.level, u.slope = r.solve([]float64{level})[0], leastSlope
	}
	return u
}

func precision(sd float64) float64 { return 1 / (sd * sd) }

// likeliestPrior returns the precisions of the other terms that have the highest marginal likelihood, given
// those of the first. It is nil unless that is far above the likelihood without them. The loss is taken
// to be quadratic around the fit of the first terms alone.
func (r *regression) likeliestPrior(first []float64, unseen int) (best []float64) {
	const none, leastLogRatio = 1e-4, 4
	gradient, curvature := r.derivatives(append(r.solve(first), make([]float64, r.width-len(first))...))
	clear(gradient[:len(first)]) // their prior balances them
	g, least := mat.NewVecDense(r.width, gradient), 0.0
	for _, unseenSD := range []float64{none, 0.5} {
		for _, sd := range []float64{none, 0.02, 0.05, 0.12} {
			all := slices.Concat(first, slices.Repeat([]float64{precision(unseenSD)}, unseen),
				slices.Repeat([]float64{precision(sd)}, r.width-len(first)-unseen))
			step, logDet := newtonStep(curvature, all, g)
			logLikelihood := (mat.Dot(g, step) - logDet) / 2
			for _, x := range all {
				logLikelihood += math.Log(x) / 2
			}
			if sd == none && unseenSD == none {
				least = logLikelihood + leastLogRatio
			} else if logLikelihood > least {
				least, best = logLikelihood, all[len(first):]
			}
		}
	}
	return best
}

// AppendStandardised appends the features of a row as the model's MLPs take them.
func (m *Model) AppendStandardised(dst []float64, row []float32) []float64 {
	padded := make([]float32, paddedWidth(len(row)))
	levels := make([]uint8, len(padded))
	copy(padded, row)
	simd.Quantise(levels, padded, m.Scales)
	simd.Widen(padded, levels, m.Scales)
	for _, x := range padded[:len(row)] {
		dst = append(dst, float64(x))
	}
	return dst
}
