package ensemble

// A link is false if it strayed in alone, or if a bad node chose it blindly. If a
// share f of the m links fell at random among U unlinked pairs, a link is one of
// them with probability f·m/(U·o), times what makes its pair a likelier target.

import (
	"context"
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/stored"
	"github.com/gravlink/gravlink/internal/task"
)

// deferBadNodes has l learn of bad nodes on the network of source, when first asked.
func (l *learned) deferBadNodes(source *evidence.Source) {
	odds := oddsOfLinks(l.Missing, source)
	l.BadNodes = stored.Defer(func(ctx context.Context, job par.Job) (doubt.BadNodes, error) {
		return doubt.LearnBadNodes(ctx, job, source, odds)
	})
}

func oddsOfLinks(odds *task.Model, source *evidence.Source) doubt.LogOdds {
	return func(ctx context.Context, links []csr.Pair) ([]float64, error) {
		job := par.Job{Workers: 1}
		table, err := task.Describe(ctx, job, source, links)
		if err != nil {
			return nil, err
		}
		return odds.LogOdds(ctx, job, table)
	}
}

// doubts is all that bears on one link.
type doubts struct {
	stray float64 // the expected count of strays like it, at the usual share
	ends  [2]doubt.Responsibility
}

// doubtsOn returns those of some rows of t, which are links, given the log-odds of all.
func (m *Model) doubtsOn(ctx context.Context, job par.Job, t task.Table, logOdds []float64, rows []int) (
	[]doubts, error) {
	links, odds := make([]csr.Pair, len(rows)), make([]float64, len(rows))
	for k, i := range rows {
		links[k], odds[k] = m.source.Space().Canonical(t.Pairs[i].U, t.Pairs[i].V), logOdds[i]
	}
	ofEnds, fromBadNodes, err := m.detector.Responsibility(ctx, job, links, odds)
	if err != nil {
		return nil, err
	}
	const leastStrays = doubt.UsualShare / 10
	list, strays := make([]doubts, len(links)), max(doubt.UsualShare-fromBadNodes, leastStrays)*m.density()
	for k, link := range links {
		exposure := m.learned.Strays.Exposure(m.source, link, t.Core[rows[k]]) * m.weightFactor(link)
		list[k] = doubts{strays * exposure / oddsOf(odds[k]), ofEnds[k]}
	}
	return list, nil
}

func (m *Model) weightFactor(link csr.Pair) float64 {
	if m.learned.Strays.Weights == nil {
		return 1
	}
	return m.learned.Strays.Weights.Factor(float64(m.source.Network().Weight(link.U, link.V)))
}

// leastDoubt keeps a probability from rounding to certainty.
const leastDoubt = 1e-15

// truth returns the probability that a link is true.
func (m *Model) truth(d doubts) float64 {
	chance := 1 - (1-d.ends[0].Link)*(1-d.ends[1].Link)*(1-learn.Squash(d.stray))
	chance = learn.Squash(learn.Unsquash(min(chance, 1-leastDoubt)) * m.learned.FalseShare / doubt.UsualShare)
	return 1 - min(max(chance, leastDoubt), 1-leastDoubt)
}

// scoreLinks puts the score of each link among the pairs of t in its place.
func (m *Model) scoreLinks(ctx context.Context, job par.Job, t task.Table, logOdds, scores []float64) error {
	places := csr.Where(len(t.Pairs), func(i int) bool { return t.Linked[i] })
	if places == nil {
		return nil
	}
	list, err := m.doubtsOn(ctx, job.Quiet(), t, logOdds, places)
	for k, d := range list {
		scores[places[k]] = m.truth(d)
	}
	return err
}

// doubtReasons returns what moves a link's odds besides the features of its pair.
func (m *Model) doubtReasons(ctx context.Context, t task.Table, logOdds []float64, name evidence.Namer) (
	[]evidence.Statement, error) {
	net, link, strays := m.source.Network(), m.source.Space().Canonical(t.Pairs[0].U, t.Pairs[0].V), m.learned.Strays
	list, err := m.doubtsOn(ctx, par.Job{}, t, logOdds, []int{0})
	if err != nil {
		return nil, err
	}
	var reasons []evidence.Statement
	const notable = 1.2
	nodes := []int32{link.U, link.V}
	for side, e := range m.source.EndsOf(link) {
		without := list[0]
		without.ends[side] = doubt.Responsibility{}
		if effect := logit(m.truth(list[0])) - logit(m.truth(without)); effect < -math.Log(notable) {
			reasons = append(reasons, m.accusation(e, list[0].ends[side].Node, effect, name))
		}
	}
	if exposure := strays.Exposure(m.source, link, t.Core[0]); exposure > notable {
		text := "false links often join nodes that are this close"
		if byDegree, nearby := strays.ExposureByKind(m.source, link, t.Core[0]); byDegree > nearby {
			text = "false links often join nodes with this many links"
		}
		reasons = append(reasons, evidence.Statement{
			Family: "stray links", Text: text, Nodes: nodes, Effect: -math.Log(exposure),
			Values: map[string]float64{"times as often": exposure},
		})
	}
	if w := strays.Weights; w != nil {
		weight, supported := net.Weight(link.U, link.V), "heavier"
		if w.Slope < 0 {
			supported = "lighter"
		}
		text := fmt.Sprintf("its weight, %v, ranks at %.0f out of 100 among the links, "+
			"and here the %s ones have more support",
			weight, 100*w.Rank(float64(weight)), supported)
		reasons = append(reasons, evidence.Statement{
			Family: "weight", Text: text, Nodes: nodes, Effect: -math.Log(m.weightFactor(link)),
			Values: map[string]float64{"weight": float64(weight), "rank": w.Rank(float64(weight))},
		})
	}
	return reasons, nil
}

func (m *Model) accusation(e evidence.End, chance, effect float64, name evidence.Namer) evidence.Statement {
	net, links := m.source.Network(), "links"
	if net.Directed() {
		links = map[bool]string{false: "outgoing links", true: "incoming links"}[e.Second]
	}
	return evidence.Statement{
		Family: "suspect node", Nodes: []int32{e.Node}, Effect: effect,
		Values: map[string]float64{"probability": chance, "links": float64(m.source.LinksOf(e))},
		Text: fmt.Sprintf("%s is a suspect, %s likely to be a bad node: many of its %d %s look blindly chosen",
			name(e.Node), diag.Percent(chance), m.source.LinksOf(e), links),
	}
}
