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
	e.Shared, _ = m.g.CommonNeighbours(u, v)
	e.Linked = m.g.HasLink(u, v)
	if e.Reasons, err = m.reasons(p, net.Mention); err != nil {
		return Explanation{}, err
	}
	return e, nil
}

func (m *Model) reasons(p csr.Pair, name evidence.Namer) ([]Reason, error) {
	const mostReasons = 5
	ctx, job, net := context.Background(), par.Job{Workers: 1}, m.source.Network()
	reasons, err := m.labelReasons(ctx, job, p)
	if err != nil || net.Settled(p.U, p.V) {
		return reasonsFrom(net, reasons...), err
	}
	t, odds, err := m.logOdds(ctx, job, []csr.Pair{p})
	if err == nil && t.Linked[0] {
		var doubts []evidence.Statement
		doubts, err = m.doubtReasons(ctx, t, odds, name)
		reasons = append(reasons, doubts...)
	}
	if err != nil {
		return nil, err
	}
	if against := t.Core[0].Against.Sum(); against <= -leastEffect && !t.Linked[0] {
		odds[0] -= against
		reasons = append(reasons, m.source.NonLinkStatement(p, name, against))
	}
	if shift := m.priorShift(t, 0); shift <= -leastEffect {
		odds[0] -= shift
		reasons = append(reasons, evidence.Statement{
			Family: "prior", Nodes: []int32{p.U, p.V}, Effect: shift,
			Text: "an end has many distant candidates like this, and can lack only a few links",
		})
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
			statements[family].Effect = effect
			reasons = append(reasons, statements[family])
		}
	}
	slices.SortStableFunc(reasons, strongerFirst)
	return reasonsFrom(net, reasons[:min(len(reasons), mostReasons)]...), nil
}

// reasonsFrom gives statements the IDs of their nodes.
func reasonsFrom(net *csr.Network, list ...evidence.Statement) (reasons []Reason) {
	for _, s := range list {
		reasons = append(reasons, Reason{s.Family, csr.Map(s.Nodes, net.ID), s.Values, s.Text, s.Effect})
	}
	return reasons
}

// ledBy keeps a list's first statements, which are of this family, and then the others that matter, strongest first.
func ledBy(family string, list []evidence.Statement) []evidence.Statement {
	others := slices.DeleteFunc(slices.Clone(list), func(s evidence.Statement) bool {
		return s.Family == family || math.Abs(s.Effect) < leastEffect
	})
	slices.SortStableFunc(others, strongerFirst)
	return append(slices.DeleteFunc(list, func(s evidence.Statement) bool { return s.Family != family }), others...)
}

// byLabel is a statement of what the user knows.
func byLabel(p csr.Pair, text string) evidence.Statement {
	return evidence.Statement{Family: "labels", Nodes: []int32{p.U, p.V}, Text: text}
}

func strongerFirst(a, b evidence.Statement) int {
	return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect))
}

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
