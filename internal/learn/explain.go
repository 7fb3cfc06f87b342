package learn

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/evidence"
)

// Effects returns how far each column moves log o of the first pair of t, against
// a pair chosen at random: by the splits on it on the way through the trees, and
// by its part in each of a trend's terms.
func (m *Model) Effects(t Table) []float64 {
	in, judges, effects := m.newInputs(1), m.judges(t, 0), make([]float64, t.Width)
	m.prepare(in, 0, t.Row(0), true)
	for i, member := range m.Members {
		if judges>>i&1 == 1 {
			if member.Forest != nil {
				member.Forest.Attribute(in.bins, effects)
			}
			member.Trend.attribute(in.scaled.Values, m.Usual, effects)
		}
	}
	floats.Scale(m.blendFor(t, 0).Verdict/float64(m.Members[0].voices()*bits.OnesCount(judges)), effects)
	return effects
}

// attribute divides each term's change between usual and x among the columns, in
// proportion to how far they move its sum.
func (t *Trend) attribute(x, usual []float32, effects []float64) {
	from, to := make([]float32, len(t.Out)), make([]float32, len(t.Out))
	t.apply(usual, from)
	t.apply(x, to)
	for j := range t.Out {
		gain := float32(1)
		if j > 0 {
			before, slope := bend(from[j])
			if after, _ := bend(to[j]); math.Abs(float64(to[j]-from[j])) > 1e-3 {
				slope = (after - before) / (to[j] - from[j])
			}
			gain = t.Out[j] * slope
		}
		for column := range effects {
			effects[column] += float64(gain * t.Weights[j*len(x)+column] * (x[column] - usual[column]))
		}
	}
}

// Guess stands in for log o, against that of any pair, where nothing was learned. It
// orders pairs by how often they would be drawn, and stays within a factor of two.
func (d *Sampling) Guess(c evidence.Clues) float64 {
	const usual = 5 // times the uniform draws
	support := math.Exp(d.logDraws(c)) / d.Rates[uniformly]
	return math.Ln2 * (support - usual) / (support + usual)
}

// Credit divides an effect among the degrees, common neighbours and three-hop paths
// that draw a pair. Above a random pair, the credit goes to what the pair has;
// below, to what it lacks.
func (d *Sampling) Credit(c evidence.Clues, effect float64) map[string]float64 {
	counts, total := d.expected(c), 0.0
	parts := map[string]float64{"degrees": counts[byDegrees] + counts[byOneDegree], "three-hop paths": counts[byThreeHops]}
	if d.Rates[byTwoHops] > 0 {
		parts["common neighbours"] = counts[byTwoHops]
	}
	if d.Rates[byHeat] > 0 {
		parts["activity"] = counts[byHeat]
	}
	for _, family := range []string{"degrees", "three-hop paths", "common neighbours", "activity"} {
		if count, ok := parts[family]; ok {
			parts[family] = max(math.Copysign(1, effect)*(count-counts[uniformly]), 1e-9*counts[uniformly])
			total += parts[family]
		}
	}
	for family := range parts {
		parts[family] *= effect / total
	}
	return parts
}
