package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Effects returns how far each feature moves the log-odds of an example from the baseline's:
// by the splits on it along the paths through the trees, and by its part in each unit of the MLPs.
func (m *Model) Effects(row []float32, e Example) []float64 {
	in, effects := m.newInputs(1), make([]float64, len(row))
	m.prepare(in, 0, row, true, true)
	scorers := m.scorers(&e)
	for i, member := range m.Members {
		if scorers>>i&1 == 1 && member.Forest != nil {
			member.Forest.Attribute(in.bins, effects)
		}
		if scorers>>i&1 == 1 && member.MLP != nil {
			member.MLP.attribute(in.scaled.Values, m.Baseline, effects)
		}
	}
	floats.Scale(m.calibration(&e).Logit/float64(m.Members[0].learners()*scorers.count()), effects)
	return effects
}

// attribute divides each unit's change between baseline and x among the features, in proportion
// to how far they move its input. This is DeepLIFT's rescale rule.
func (n *MLP) attribute(x, baseline []float32, effects []float64) {
	from, to := make([]float32, len(n.Out)), make([]float32, len(n.Out))
	n.apply(baseline, from)
	n.apply(x, to)
	for j := range n.Out {
		gain := float32(1)
		if j > 0 {
			before, slope := activate(from[j])
			if after, _ := activate(to[j]); math.Abs(float64(to[j]-from[j])) > 1e-3 {
				slope = (after - before) / (to[j] - from[j])
			}
			gain = n.Out[j] * slope
		}
		for column := range effects {
			effects[column] += float64(gain * n.Weights[j*len(x)+column] * (x[column] - baseline[column]))
		}
	}
}
