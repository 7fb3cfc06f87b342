package ensemble

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
)

// Explanation says why a [Model] gives a pair its probability.
type Explanation struct {
	Probability float64 // the pair's score
	Linked      bool
	Reasons     []Reason       // the few that moved it most, strongest first
	Shared      []int64        // the common neighbours, ascending
	LPCA        gravlink.Terms // both communities, and LPCA's probability with its terms
}

// Reason is one family of evidence. A link is described as if it were absent.
type Reason struct {
	Text string // in plain words, with the nodes' names
	// Effect is the change in the log-odds of a link, against a pair chosen at
	// random. Families overlap, so it says what the model used, not what is causal.
	Effect float64
}

// Explain returns the probability of two different nodes and what it rests on.
// The first call detects the graph's communities, in O(n + m).
func (m *Model) Explain(u, v int64) (Explanation, error) {
	const mostReasons = 5
	p, err := (*csr.Network)(m.g).Ends(u, v)
	if err != nil {
		return Explanation{}, err
	}
	var e Explanation
	if e.Probability, err = m.Score(u, v); err != nil {
		return Explanation{}, err
	}
	if e.LPCA, err = m.communities().Terms(u, v); err != nil {
		return Explanation{}, err
	}
	e.Linked = e.LPCA.Linked
	for _, z := range m.design.g.AppendCommon(nil, p.U, p.V) {
		e.Shared = append(e.Shared, (*csr.Network)(m.g).ID(z))
	}

	p = m.source.Ends(p)
	rows, err := m.source.Describe(context.Background(), alone, []csr.Pair{p})
	if err != nil {
		return Explanation{}, err
	}
	words := wording{rowAt(rows, 0), m.g.Name((*csr.Network)(m.g).ID(p.U)), m.g.Name((*csr.Network)(m.g).ID(p.V)), e.Linked}
	for family, effect := range m.effects(p, words.row) {
		if math.Abs(effect) >= 0.005 {
			e.Reasons = append(e.Reasons, Reason{words.of(evidence.Family(family)), effect})
		}
	}
	slices.SortStableFunc(e.Reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	e.Reasons = e.Reasons[:min(len(e.Reasons), mostReasons)]
	return e, nil
}

// effects credits each split on the way through the trees to its family, and the
// chance of being drawn to the ways that would draw the pair.
func (m *Model) effects(p csr.Pair, row *evidence.Row) (effects [evidence.Families]float64) {
	drawn := m.guess(row)
	if l := m.learner; l != nil {
		var columns [evidence.Width]float64
		l.forests[l.judge(p)].Attribute(l.tabulate(alone, []csr.Pair{p}, row[:]).bins, columns[:])
		for column, effect := range columns {
			effects[evidence.FamilyOf(column)] += l.blend.trees * effect
		}
		drawn = l.blend.logOdds(0, l.logChance(row)) - m.logDensity
	}
	// Above a random pair, the credit goes to what the pair has; below, to what it lacks.
	rates, families := m.design.rates(row), [ways]evidence.Family{byDegrees: evidence.Degrees, byTwoHops: evidence.CommonNeighbours, byThreeHops: evidence.ThreeHopPaths}
	var parts [ways]float64
	total := 0.0
	for way := byDegrees; way < ways; way++ {
		usual := rates[uniformly] * float64(m.design.draws[way]) / float64(m.design.draws[uniformly])
		parts[way] = max(math.Copysign(1, drawn)*(rates[way]-usual), 1e-9*usual)
		total += parts[way]
	}
	for way := byDegrees; way < ways; way++ {
		effects[families[way]] += drawn * parts[way] / total
	}
	// Of a node without links, every other family only repeats that it has none.
	if row[evidence.Low+evidence.Degree] == 0 {
		return [evidence.Families]float64{evidence.Degrees: floats.Sum(effects[:])}
	}
	return effects
}
