package ensemble

// A node without links may be one that has hardly any, or a newcomer that will link
// like others with its attributes. Its pairs get a mean of two models' probabilities,
// weighted by the chance of each.

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// TableColumns returns the names of the columns of the node table that the model
// uses, in order. The others say little or nothing about the links, or were computed
// from them, as a degree or a community is.
func (m *Model) TableColumns() []string {
	if m.check() != nil || m.learned.lister() == nil {
		return nil
	}
	return m.learned.Evidence.Table.Used()
}

// UsesWeights reports whether the model reads the weights of links. It leaves out those that
// depend on each other, as shares of a node's total do.
func (m *Model) UsesWeights() bool { return m.check() == nil && m.learned.Evidence.WeightUnit > 0 }

// newcomers is what is learned for nodes with attributes and no links.
type newcomers struct {
	Odds  *learn.Model
	Quiet [2]float64 // by side: the share of nodes that lack links without being newcomers
}

// census counts one side's nodes.
type census struct{ nodes, lone, leaves, arcs float64 }

func censusOf(net *csr.Network) (sides [2]census) {
	for u := range int32(net.Skeleton().Nodes()) {
		c, degree := &sides[csr.One(net.Second(u))], net.Skeleton().Degree(u)
		c.nodes, c.arcs = c.nodes+1, c.arcs+float64(degree)
		c.lone, c.leaves = c.lone+float64(csr.One(degree == 0)), c.leaves+float64(csr.One(degree == 1))
	}
	return sides
}

// quiet returns how many lone nodes are no surprise: half as many as have one link.
// If there are far fewer than missing links alone would leave, then the network
// came as a list of links, which holds no such nodes.
func (c census) quiet(missingOdds float64) float64 {
	if c.lone < c.leaves*missingOdds/3 {
		return 0
	}
	return min(c.lone, c.leaves*max(0.5, 2*missingOdds))
}

func (l *learned) missingOdds() float64 { return l.MissingShare / (1 - l.MissingShare) }

func (l *learned) learnNewcomers(ctx context.Context, job par.Job, source *evidence.Source) error {
	stripped := source.ForNewcomers()
	if stripped == nil {
		return nil
	}
	odds, err := learn.TrainForNewcomers(ctx, job.Quiet(), source, stripped)
	if odds != nil {
		l.Newcomers = &newcomers{Odds: odds}
		for side, c := range censusOf(source.Network()) {
			l.Newcomers.Quiet[side] = c.quiet(l.missingOdds()) / max(c.nodes, 1)
		}
	}
	return err
}

func (n *newcomers) validate(source *evidence.Source) error {
	if n == nil {
		return nil
	}
	stripped := source.ForNewcomers()
	if stripped == nil || n.Odds == nil || min(n.Quiet[0], n.Quiet[1]) < 0 {
		return errors.New("what it learned for newcomers is impossible")
	}
	return n.Odds.Validate(stripped.Width())
}

// reception is newcomers on one network.
type reception struct {
	source  *evidence.Source
	chances func() [2]float64 // by side: that a lone node is a newcomer
}

// newReception returns nil if nothing was learned for newcomers.
func (l *learned) newReception(source *evidence.Source) *reception {
	if l.Newcomers == nil {
		return nil
	}
	return &reception{source.ForNewcomers(), sync.OnceValue(func() (chances [2]float64) {
		for side, c := range censusOf(source.Network()) {
			lone := max(c.lone, 1)
			// Newcomers cannot have more links between them than are missing.
			room := l.missingOdds() * (c.nodes - c.lone) / lone
			if !source.Network().TwoSided() {
				room /= 2
			}
			// A small chance remains, worth half a link, which orders a lone node's list.
			least := min(0.1, (c.nodes-c.lone)/max(2*c.arcs, 1))
			chances[side] = min(max(1-l.Newcomers.Quiet[side]*c.nodes/lone, least), room)
		}
		return chances
	})}
}

// newcomerChance returns the chance that the lone ends of a pair are newcomers, or 0 if it has none.
func (m *Model) newcomerChance(p csr.Pair) float64 {
	net := m.source.Network()
	if m.reception == nil || net.Skeleton().Degree(p.U) > 0 && net.Skeleton().Degree(p.V) > 0 {
		return 0
	}
	chance := 1.0
	for _, u := range [2]int32{p.U, p.V} {
		if net.Skeleton().Degree(u) == 0 {
			chance *= m.reception.chances()[csr.One(net.Second(u))]
		}
	}
	return chance
}

// asNewcomers returns the rows of pairs with a lone end, and their probabilities if it is a newcomer.
func (m *Model) asNewcomers(ctx context.Context, job par.Job, pairs []csr.Pair) (learn.Table, []float64, error) {
	table, err := learn.Describe(ctx, job.Quiet(), m.reception.source, pairs)
	if err != nil {
		return table, nil, err
	}
	scores, err := m.learned.Newcomers.Odds.LogOdds(ctx, job, table)
	pace := 1.0
	if m.Forecasts() {
		pace = min(1, m.learned.Forecast.Renewal)
	}
	for i, logOdds := range scores {
		scores[i] = pace * boost.Sigmoid(min(max(logOdds, -40), 20))
	}
	return table, scores, err
}

// welcome corrects the scores of those pairs that may have a newcomer.
func (m *Model) welcome(ctx context.Context, job par.Job, pairs []csr.Pair, scores []float64) error {
	var places []int
	var lone []csr.Pair
	for i, p := range pairs {
		if m.newcomerChance(p) > 0 {
			places, lone = append(places, i), append(lone, p)
		}
	}
	if len(lone) == 0 {
		return nil
	}
	_, ifNew, err := m.asNewcomers(ctx, job, lone)
	if err != nil {
		return err
	}
	for k, i := range places {
		chance := m.newcomerChance(lone[k])
		scores[i] = (1-chance)*scores[i] + chance*ifNew[k]
	}
	return nil
}

// newcomerEffects returns each family's words and effect for a pair that owes most
// of its score to having a newcomer, and otherwise nil.
func (m *Model) newcomerEffects(ctx context.Context, job par.Job, p csr.Pair) (words []evidence.Statement, effects []float64, err error) {
	chance := m.newcomerChance(p)
	if chance == 0 {
		return nil, nil, nil
	}
	score, err := m.scorePairs(ctx, job, []csr.Pair{p})
	if err != nil {
		return nil, nil, err
	}
	table, ifNew, err := m.asNewcomers(ctx, job, []csr.Pair{p})
	if err != nil || chance*ifNew[0] < score[0]/2 {
		return nil, nil, err
	}
	names, familyOf := m.reception.source.Families()
	effects = make([]float64, len(names))
	// What the columns do not account for is that the node is new: the degrees tell of that.
	effects[0] = math.Log(score[0] / m.probability(math.Log(m.density())))
	for column, effect := range m.learned.Newcomers.Odds.Effects(table) {
		effects[familyOf[column]], effects[0] = effects[familyOf[column]]+effect, effects[0]-effect
	}
	return m.reception.source.Statements(p, table.Row(0)), effects, nil
}
