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
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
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
	// Family is the kind of reason, such as "common neighbours", "suspect node" or "weight".
	Family string
	// Nodes are those that Text speaks of: the pair's ends and then any others, or a suspect alone.
	Nodes []int64
	// Values are the family's figures by name. Those of the "first" and "second" end follow Nodes.
	// Their names can change between releases.
	Values map[string]float64
	Text   string // in plain words, with the nodes' names
	// Effect is the change in the log-odds of a link, against a pair chosen at
	// random. Families overlap, so it says what the model used, not what is causal.
	Effect float64
}

// Explain returns the probability of two different nodes and what it rests on.
// The first call detects the graph's communities, in O(n + m).
func (m *Model) Explain(u, v int64) (e Explanation, err error) {
	if e.Probability, err = m.Score(u, v); err != nil {
		return Explanation{}, err
	}
	if e.LPCA, err = m.communities().Terms(u, v); err != nil {
		return Explanation{}, err
	}
	net := m.source.Network()
	p, _ := net.Ends(u, v) // Score has checked them
	e.Linked = m.source.Space().Linked(p.U, p.V)
	for _, z := range net.Skeleton().AppendCommon(nil, p.U, p.V) {
		e.Shared = append(e.Shared, net.ID(z))
	}
	if e.Reasons, err = m.reasons(p); err != nil {
		return Explanation{}, err
	}
	return e, nil
}

func (m *Model) reasons(p csr.Pair) (reasons []Reason, err error) {
	const mostReasons, leastEffect = 5, 0.005
	ctx, job := context.Background(), par.Job{Workers: 1}
	table, err := learn.Describe(ctx, job, m.source, []csr.Pair{p})
	if err != nil {
		return nil, err
	}
	odds, err := m.logOdds(ctx, job, table)
	if err != nil {
		return nil, err
	}
	if table.Linked[0] {
		if reasons, err = m.doubtReasons(ctx, p, table, odds); err != nil {
			return nil, err
		}
	}
	words, effects, err := m.newcomerEffects(ctx, job, p)
	if err != nil {
		return nil, err
	}
	if judge, usual := m.judgeOf(table); words == nil {
		words, effects = m.source.Statements(p, table.Row(0)), m.effects(judge, table, odds[0]-math.Log(usual))
	}
	for family, effect := range effects {
		if math.Abs(effect) >= leastEffect {
			reasons = append(reasons, m.newReason(words[family], effect))
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return reasons[:min(len(reasons), mostReasons)], nil
}

func (m *Model) newReason(s evidence.Statement, effect float64) Reason {
	r := Reason{Family: s.Family, Values: s.Values, Text: s.Text, Effect: effect}
	for _, u := range s.Nodes {
		r.Nodes = append(r.Nodes, m.source.Network().ID(u))
	}
	return r
}

// effects divides a pair's whole effect among the families. What the trend and the
// trees do not account for comes from how often the pair would be drawn.
func (m *Model) effects(judge *learn.Model, table learn.Table, whole float64) []float64 {
	names, familyOf := m.source.Families()
	effects := make([]float64, len(names))
	sampling := &m.learned.Sampling
	if judge != nil {
		sampling = &judge.Sampling
		for column, effect := range judge.Effects(table) {
			effects[familyOf[column]] += effect
		}
	}
	credit := sampling.Credit(table.Clues[0], whole-floats.Sum(effects))
	for family, name := range names {
		effects[family] += credit[name]
	}
	// Of a node without links, every other family of paths only repeats that it has none.
	if table.Clues[0].Lone() {
		paths := effects[:m.source.PathFamilies()]
		total := floats.Sum(paths)
		clear(paths)
		paths[0] = total
	}
	return effects
}
