package ensemble

import (
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/doubt"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/search"
	"github.com/gravlink/gravlink/internal/stored"
)

// Model gives the probability that two nodes of one graph are truly linked.
// It implements [gravlink.Scorer] and is safe for concurrent use.
type Model struct {
	handle
	g           *gravlink.Graph
	learned     *learned
	source      *evidence.Source
	tasks       [taskCount]boundTask
	prior       func() *prior
	searcher    *search.Searcher
	detector    *doubt.Detector
	updates     [2]*stored.Deferred[*learn.Update] // by kind of label; nil without any
	communities func() *gravlink.Communities
	refitted    bool
	replaced    *learned // what On or Apply had, if that call fitted again
}

type handle = rank.Handle

// Fit learns from a snapshot of g. The same graph and seed give the same model.
// It fails only for an invalid option or when ctx ends: a graph that is too
// small or too complete to learn from gets a fixed ranking and a [Model.Notice].
func Fit(ctx context.Context, g graph.Graph, options ...Option) (*Model, error) {
	s, err := newSettings(ctx, options)
	if err != nil {
		return nil, err
	}
	return fit(ctx, (*csr.Network)(gravlink.NewGraph(g)).Flat(), s)
}

// newModel puts what was learned on the network of source.
func newModel(l *learned, source *evidence.Source) *Model {
	m := &Model{g: (*gravlink.Graph)(source.Network()), learned: l, source: source}
	m.tasks, m.prior = l.bind(source), sync.OnceValue(m.newPrior)
	m.detector = doubt.NewDetector(l.BadNodes, source, oddsOfLinks(l.Missing, source))
	m.deferUpdates()
	m.communities = sync.OnceValue(func() *gravlink.Communities { return gravlink.DetectCommunities(m.g) })
	m.searcher = search.New(source, l.Screens, l.Students, m.scorePairs)
	ranker := rank.NewRanker(source.Network(), reasoner{m.searcher, m})
	ranker.On = func(grown *csr.Network) *rank.Ranker {
		visited := newModel(l, source.WithVisitor(grown.Flat()))
		visited.updates = m.updates
		return rank.Of(visited)
	}
	m.handle = rank.NewHandle(m, ranker)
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
// It is 0 for a known non-link, and 1 for a confirmed link.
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
	if m.check() != nil || m.learned.mainTask() == nil {
		return 0.5
	}
	return m.learned.mainTask().Classifier.Check.AUC
}

// Notice returns a sentence for the user if the model's lists deserve little
// trust, and otherwise the empty string.
func (m *Model) Notice() string {
	const timeless = "the log is too short to look back on, or has too few first links within one horizon; " +
		"times are not used, and a score is the chance that a link is missing"
	switch {
	case m.check() != nil:
		return "the model was not fitted"
	case m.learned.drifted(m.source):
		return "this network is unlike the model's own, and too small to learn from; do not rely on the probabilities"
	case m.learned.mainTask() == nil:
		return fmt.Sprintf("the network is too small or too complete to learn from (links: %d, unlinked pairs: %.0f); "+
			"pairs are ranked by their short paths and degrees, "+
			"and the probabilities are little more than the assumed shares",
			m.g.NumLinks(), m.source.Space().Unlinked())
	}
	const distrust = "so do not rely on the ranking"
	nearChance := m.learned.mainTask().Classifier.Check.Weakness()
	switch isSound := !m.learned.mainTask().Classifier.Check.NearChance(); {
	case m.g.Timed() && !m.Forecasts() && isSound:
		return timeless
	case isSound:
		return ""
	case m.Forecasts():
		return "the forecast's " + nearChance + ": this log's past says little about its next links, " + distrust
	case m.g.Timed():
		return timeless + "; its " + nearChance + ", " + distrust
	}
	return "the model's " + nearChance + ": this network's structure says little about its links, " + distrust
}
