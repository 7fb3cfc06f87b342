package learn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Effects returns how far each feature moves the log-odds of an example from the baseline's:
// by the splits on it along the paths through the trees, and by its part in each unit of the MLPs.
func (m *Model) Effects(row []float32, e Example) []float64 {
	b, effects, scorers := m.newBlock(len(row), 2), make([]float64, len(row)), m.scorers(&e)
	b.set(0, row, m.Scales, &m.Members[0])
	copy(b.inputs.Row(1), m.Baseline)
	for i, member := range m.Members {
		if scorers>>i&1 == 1 && member.Forest != nil {
			member.Forest.Attribute(b.levels, effects)
		}
		if scorers>>i&1 == 1 && member.MLP != nil {
			b.attribute(member.MLP, effects)
		}
	}
	floats.Scale(m.calibration(&e).Logit/float64(m.Members[0].learners()*scorers.count()), effects)
	return effects
}

// attribute divides each unit's change from the second input to the first among the features,
// in proportion to how far they move it. This is DeepLIFT's rescale rule.
func (p *pass) attribute(n *MLP, effects []float64) {
	p.forward(n, make([]float32, 2))
	for j, out := range n.Out {
		moves := slices.Clone(effects)
		for column := range moves {
			change := p.inputs.Row(0)[column] - p.inputs.Row(1)[column]
			moves[column] = float64(n.Weights[column*len(n.Out)+j] * change)
		}
		gain := float64(out * p.slopes.Row(1)[j])
		if total := floats.Sum(moves); j == 0 {
			gain = 1
		} else if math.Abs(total) > 1e-3 {
			gain = float64(out*(p.hidden.Row(0)[j]-p.hidden.Row(1)[j])) / total
		}
		floats.AddScaled(effects, gain, moves)
	}
}
