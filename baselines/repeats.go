package baselines

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Repeats is a rule that scores a pair by its own events, and any other pair 0. These rules are the yardsticks
// for forecasts of next events, as package eval tests them. It implements [gravlink.CandidateScorer].
// It has no missing links to list: rank the links of the graph by their Score.
type Repeats struct {
	g      *gravlink.Graph
	scores map[gravlink.Pair]float64
}

// Frequent returns the rule that counts a pair's events. Like the others, it gives
// [gravlink.ErrInapplicable] for a graph without times.
func Frequent(g graph.Graph) (*Repeats, error) {
	return newRepeats(g, func(score, _ float64) float64 { return score + 1 })
}

// Latest returns the rule that prefers the pair with the latest event.
func Latest(g graph.Graph) (*Repeats, error) {
	return newRepeats(g, func(_, age float64) float64 { return 2 - age })
}

// DefaultHalfLife is that of [Decayed].
const DefaultHalfLife = 1.0 / 16

// Decayed returns the rule Σ 2^(−age/halfLife) over a pair's events, where age is the share of the log that came
// later, for a half-life from 0.001 to 1.
func Decayed(g graph.Graph, halfLife float64) (*Repeats, error) {
	if err := within("the half-life", halfLife, 0.001, 1); err != nil {
		return nil, err
	}
	return newRepeats(g, func(score, age float64) float64 { return score + math.Exp2(-age/halfLife) })
}

func newRepeats(g graph.Graph, add func(score, age float64) float64) (*Repeats, error) {
	own, _ := g.(*gravlink.Graph)
	if !own.Timed() {
		return nil, fmt.Errorf("%w: it needs times", gravlink.ErrInapplicable)
	}
	net := (*csr.Network)(own).Flat()
	r, events, earlier := &Repeats{own, map[gravlink.Pair]float64{}}, net.Events(), 0
	for i, e := range events {
		if e.Time > events[earlier].Time {
			earlier = i
		}
		p := gravlink.Pair{U: net.ID(e.U), V: net.ID(e.V)}
		r.scores[p] = add(r.scores[p], 1-float64(earlier)/float64(len(events)))
	}
	return r, nil
}

// Graph returns the log.
func (r *Repeats) Graph() *gravlink.Graph { return r.g }

// Score returns the score of two nodes, in either order unless links have a direction.
func (r *Repeats) Score(u, v int64) (float64, error) {
	if _, err := (*csr.Network)(r.g).Ends(u, v); err != nil || r.g.Directed() {
		return r.scores[gravlink.Pair{U: u, V: v}], err
	}
	return r.scores[gravlink.Pair{U: u, V: v}] + r.scores[gravlink.Pair{U: v, V: u}], nil
}

// Candidates returns none, since a pair without a link scores 0.
func (r *Repeats) Candidates(int64) []int64 { return nil }
