package task

import (
	"math"

	"github.com/gravlink/gravlink/internal/evidence"
)

// Guess stands in for the log-odds, against that of any pair, where nothing was learned. It
// orders pairs by how often they would be drawn, and stays within a factor of two.
func (d *Sampling) Guess(c evidence.CoreFeatures) float64 {
	const usual = 5 // times the uniform draws
	support := math.Exp(d.logDraws(c)) / d.Rates[uniformly]
	return math.Ln2 * (support - usual) / (support + usual)
}

// Credit divides an effect among the degrees, common neighbours and three-hop paths
// that draw a pair. Above a random pair, the credit goes to what the pair has;
// below, to what it lacks.
func (d *Sampling) Credit(c evidence.CoreFeatures, effect float64) map[string]float64 {
	counts, total := d.expected(c), 0.0
	parts := map[string]float64{"degrees": counts[byDegrees] + counts[byOneDegree]}
	parts["three-hop paths"] = counts[byThreeHops]
	if d.Rates[byTwoHops] > 0 {
		parts["common neighbours"] = counts[byTwoHops]
	}
	if d.Rates[byLinkRate] > 0 {
		parts["activity"] = counts[byLinkRate]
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
