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
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/search"
	"github.com/gravlink/gravlink/internal/task"
)

// Explanation says why a [Model] gives a pair its probability.
type Explanation struct {
	Probability float64 // the pair's score
	Linked      bool
	Reasons     []Reason       // the few that moved it most, strongest first
	Shared      []int64        // the common neighbours, ascending
	LPCA        gravlink.Terms // both communities, and LPCA's probability with its terms
}

// Reason is one family of features. A link is described as if it were absent.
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
	// It is 0 for the one reason of a known non-link or a confirmed link.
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
	if e.Reasons, err = m.reasons(p, net.Mention); err != nil {
		return Explanation{}, err
	}
	return e, nil
}

// reasoner gives package explain a model's reasons.
type reasoner struct {
	*search.Searcher
	m *Model
}

func (r reasoner) Reasons(p csr.Pair, name evidence.Namer) ([]Reason, error) {
	return r.m.reasons(p, name)
}

func (m *Model) reasons(p csr.Pair, name evidence.Namer) (reasons []Reason, err error) {
	const mostReasons = 5
	ctx, job := context.Background(), par.Job{Workers: 1}
	if reasons, err = m.labelReasons(ctx, job, p); err != nil || m.source.Network().Settled(p.U, p.V) {
		return reasons, err
	}
	t, odds, err := m.logOdds(ctx, job, []csr.Pair{p})
	if err == nil && t.Linked[0] {
		var doubts []Reason
		doubts, err = m.doubtReasons(ctx, t, odds, name)
		reasons = append(reasons, doubts...)
	}
	if err != nil {
		return nil, err
	}
	if against := t.Core[0].Against.Sum(); against <= -leastEffect && !t.Linked[0] {
		odds[0] -= against
		reasons = append(reasons, m.newReason(m.source.NonLinkStatement(p, name), against))
	}
	if shift := m.priorShift(t, 0); shift <= -leastEffect {
		odds[0] -= shift
		reasons = append(reasons, m.newReason(evidence.Statement{
			Family: "prior", Nodes: []int32{p.U, p.V},
			Text: "an end has many distant candidates like this, and can lack only a few links",
		}, shift))
	}
	bound, usual := m.tasks[m.route(t, 0)], m.density()
	if m.route(t, 0) == firstLinks {
		usual = bound.model.Density
	}
	if t, err = t.Subset(ctx, job, bound.source, []int{0}); err != nil {
		return nil, err
	}
	statements := bound.source.Statements(p, t.Row(0), name)
	for family, effect := range m.effects(bound, t, odds[0]-math.Log(usual)) {
		if math.Abs(effect) >= leastEffect {
			reasons = append(reasons, m.newReason(statements[family], effect))
		}
	}
	slices.SortStableFunc(reasons, strongerFirst)
	return reasons[:min(len(reasons), mostReasons)], nil
}

func (m *Model) newReason(s evidence.Statement, effect float64) Reason {
	return newReason(m.source.Network(), s, effect)
}

func newReason(net *csr.Network, s evidence.Statement, effect float64) Reason {
	return Reason{Family: s.Family, Nodes: csr.Map(s.Nodes, net.ID), Values: s.Values, Text: s.Text, Effect: effect}
}

func strongerFirst(a, b Reason) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) }

const (
	leastEffect = 0.005
	isNonLink   = "the pair is known not to be a link"
)

// effects divides a pair's whole effect among the families. What the learners do not
// account for comes from its base margin, which is how often the pair would be drawn.
func (m *Model) effects(bound boundTask, t task.Table, whole float64) []float64 {
	names, familyOf := bound.source.Families()
	effects, sampling := make([]float64, len(names)), &m.learned.Sampling
	if bound.model != nil {
		sampling = &bound.model.Sampling
		for column, effect := range bound.model.Effects(t) {
			effects[familyOf[column]] += effect
		}
	}
	if t.Core[0].Lone() { // every family of paths only repeats what the degrees say
		clear(effects[:bound.source.PathFamilies()])
		effects[0] = whole - floats.Sum(effects)
		return effects
	}
	credit := sampling.Credit(t.Core[0], whole-floats.Sum(effects))
	for family, name := range names {
		effects[family] += credit[name]
	}
	return effects
}
