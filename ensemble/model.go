package ensemble

import (
	"context"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/search"
)

// Model gives the probability that two nodes of one graph are truly linked.
// It implements [gravlink.Scorer] and is safe for concurrent use.
type Model struct {
	handle
	g           *gravlink.Graph
	learned     *learned
	source      *evidence.Source
	reception   *reception
	judge       *doubt.Judge
	communities func() *gravlink.Communities
	refitted    bool
	replaced    *learned // what On or Apply had, if that call fitted again

	islandShifts func() islandShifts
}

type handle = rank.Handle

// Fit learns from a snapshot of g. The same graph and seed give the same model.
// It fails only for an invalid option or when ctx ends: a graph that is too
// small or too complete to learn from gets a fixed ranking and a [Model.Notice].
func Fit(ctx context.Context, g graph.Graph, options ...Option) (*Model, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	if ctx == nil {
		return nil, fmt.Errorf("%w: the context is nil", gravlink.ErrArgument)
	}
	return fit(ctx, (*csr.Network)(gravlink.NewGraph(g)), s)
}

// newModel puts what was learned on the network of source.
func newModel(l *learned, source *evidence.Source) *Model {
	m := &Model{g: (*gravlink.Graph)(source.Network()), learned: l, source: source}
	m.reception = l.newReception(source)
	m.judge = doubt.NewJudge(l.BadNodes, source, oddsOfLinks(l.Odds, source))
	m.communities = sync.OnceValue(func() *gravlink.Communities { return gravlink.DetectCommunities(m.g) })
	m.islandShifts = sync.OnceValue(m.findIslandShifts)
	m.handle = rank.NewHandle(m, rank.NewRanker(source.Network(), search.New(source, l.Screens, m.scorePairs)))
	return m
}

// check refuses a nil or zero Model.
func (m *Model) check() error {
	if m == nil || m.learned == nil {
		return fmt.Errorf("%w: a Model must come from Fit or Load", gravlink.ErrArgument)
	}
	return nil
}

// Graph returns the snapshot that the model scores.
func (m *Model) Graph() *gravlink.Graph {
	if m == nil {
		return nil
	}
	return m.g
}

// Score returns the probability that two different nodes are truly linked: for
// an unlinked pair that the link is missing, and for a link that it is not false.
// For many pairs, [gravlink.ScorePairs] is several times faster.
func (m *Model) Score(u, v int64) (float64, error) {
	if err := m.check(); err != nil {
		return 0, err
	}
	return rank.Score(&m.handle, u, v)
}

// AUC returns the chance that the model ranks a link above a random unlinked
// pair, measured on nodes that it was not fitted on. Pairs with an end that has no
// other link are compared only with each other. 0.5 is chance, and is also what a
// model that could not learn returns.
func (m *Model) AUC() float64 {
	if m.check() != nil || m.learned.lister() == nil {
		return 0.5
	}
	return m.learned.lister().Check.AUC
}

// Notice returns a sentence for the user if the model's lists deserve little
// trust, and otherwise the empty string.
func (m *Model) Notice() string {
	switch {
	case m.check() != nil:
		return "the model was not fitted"
	case m.learned.drifted(m.source):
		return "this network is unlike the model's own, and too small to learn from; do not rely on the probabilities"
	case m.Forecasts() || m.g.Timed() && m.learned.Odds != nil:
		return m.forecastNotice()
	case m.learned.Odds == nil:
		return fmt.Sprintf("the network is too small or too complete to learn from (links: %d, unlinked pairs: %.0f); pairs are ranked by their short paths and degrees, and the probabilities are little more than the assumed shares",
			m.g.NumLinks(), m.source.Space().Unlinked())
	case m.learned.Odds.Check.NearChance():
		return fmt.Sprintf("the model's held-out AUC is %.2f, near chance: this network's structure says little about its links, so do not rely on the ranking", m.AUC())
	}
	return ""
}

// logOdds returns log o of each pair of t.
func (m *Model) logOdds(ctx context.Context, job par.Job, t learn.Table) ([]float64, error) {
	odds, err := m.learnedOdds(ctx, job, t)
	if err == nil {
		m.restrainIslands(t, odds)
	}
	return odds, err
}

func (m *Model) learnedOdds(ctx context.Context, job par.Job, t learn.Table) ([]float64, error) {
	if m.Forecasts() {
		return m.forecastOdds(ctx, job, t)
	}
	return m.linkOdds(ctx, job, t)
}

func (m *Model) linkOdds(ctx context.Context, job par.Job, t learn.Table) ([]float64, error) {
	if m.learned.Odds != nil {
		return m.learned.Odds.LogOdds(ctx, job, t)
	}
	odds := make([]float64, len(t.Clues))
	for i, clues := range t.Clues {
		odds[i] = math.Log(m.density()) + m.learned.Sampling.Guess(clues)
	}
	return odds, nil
}

func (m *Model) scorePairs(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	const batch = 1 << 17 // bounds the evidence held at once
	scores, total := make([]float64, 0, len(pairs)), float64(len(pairs))
	for len(scores) < len(pairs) {
		some := pairs[len(scores):min(len(scores)+batch, len(pairs))]
		table, err := learn.Describe(ctx, job.Step(float64(len(scores))/total, float64(len(scores)+len(some))/total), m.source, some)
		if err != nil {
			return nil, err
		}
		odds, err := m.logOdds(ctx, job, table)
		if err != nil {
			return nil, err
		}
		for _, logOdds := range odds {
			scores = append(scores, m.probability(logOdds))
		}
		if err := m.scoreLinks(ctx, job, some, table, odds, scores[len(scores)-len(some):]); err != nil {
			return nil, err
		}
		if err := m.welcome(ctx, job, some, scores[len(scores)-len(some):]); err != nil {
			return nil, err
		}
	}
	return scores, ctx.Err()
}
