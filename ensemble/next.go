package ensemble

import (
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/next"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Next gives the chance that a pair has an event within the [Horizon], whether it is linked or not: that a
// customer buys a product again, or for the first time. It implements [gravlink.Scorer], and its lists, from
// [gravlink.TopMissing] and the like, hold links too. It is safe for concurrent use.
type Next struct {
	handle
	forecast next.Forecast
	settings *learned // for what the caller chose, and the notes
	flat     func() *Next
}

// FitNext learns from a graph with times, and gives [gravlink.ErrInapplicable] for any other. Of the options,
// the shares play no part. A log that is too short to learn from gets a fixed rule and a [Next.Notice].
func FitNext(ctx context.Context, g graph.Graph, options ...Option) (*Next, error) {
	s, err := newSettings(ctx, options)
	if err != nil {
		return nil, err
	}
	net, l := (*csr.Network)(gravlink.NewGraph(g)).Flat(), s.chosen()
	if !net.Timed() {
		return nil, errNoTimes
	}
	model, history, err := next.Fit(ctx, s.job, net.Unlabelled(), s.seed, l.Horizon)
	if err != nil {
		return nil, err
	} else if net.Verdicts() != nil {
		return nextOn(ctx, l, model, net)
	}
	return newNext(l, next.Forecast{Model: model, History: history}), nil
}

var errNoTimes = fmt.Errorf("%w: next events need a graph with times", gravlink.ErrInapplicable)

func newNext(settings *learned, f next.Forecast) *Next {
	n := &Next{forecast: f, settings: settings}
	n.flat = sync.OnceValue(func() *Next {
		if f.Network().Base() == f.Network() {
			return n
		}
		return n.on(f.Network().Flat())
	})
	// A confirmed link can have events too, and the forecast knows the non-links itself.
	ranker := rank.NewRanker(f.Network().Unsettled(), nextSearcher{f})
	ranker.Flat = func() *rank.Ranker { return rank.Of(n.flat()) }
	ranker.On = func(grown *csr.Network) *rank.Ranker { return rank.Of(n.on(grown)) }
	n.handle = rank.NewHandle(n, ranker)
	return n
}

func nextOn(ctx context.Context, settings *learned, model *next.Model, net *csr.Network) (*Next, error) {
	history, err := next.NewHistory(ctx, par.Job{}, net, model.Settings)
	if err != nil {
		return nil, err
	}
	return newNext(settings, next.Forecast{Model: model, History: history}), nil
}

func (n *Next) check() error {
	if n == nil || n.settings == nil {
		return fmt.Errorf("%w: a Next must come from FitNext, LoadNext or a Model", gravlink.ErrArgument)
	}
	return nil
}

// Graph returns the log whose next events are forecast.
func (n *Next) Graph() *gravlink.Graph {
	if n.check() != nil {
		return nil
	}
	return (*gravlink.Graph)(n.forecast.Network())
}

// Score returns the chance that two different nodes have an event within the horizon; 0 for a known non-link.
func (n *Next) Score(u, v int64) (float64, error) {
	if err := n.check(); err != nil {
		return 0, err
	}
	return rank.Score(&n.handle, u, v)
}

// Apply returns the forecast on its graph with the changes of [gravlink.Graph.Apply], and leaves n as it is.
// Its scores are those of the same forecast on that graph built afresh. It never fits again.
//
// New events, nodes and known non-links cost only what they touch, and so do [Next.Score], [gravlink.ScorePairs]
// and [gravlink.TopMissingFor] afterwards. An event may be late by about a hundred others. A later one, any other
// change, and one call in every 3% of growth replay the log. So does the first list for all nodes.
func (n *Next) Apply(changes gravlink.Changes) (*Next, error) {
	if err := n.check(); err != nil {
		return nil, err
	}
	g, err := (*gravlink.Graph)(n.forecast.Network().Again()).Apply(changes)
	if err != nil {
		return nil, err
	}
	return n.on((*csr.Network)(g)), nil
}

// on returns the forecast on a network that differs from its own.
func (n *Next) on(net *csr.Network) *Next {
	if history := n.forecast.On(net); history != nil {
		return newNext(n.settings, next.Forecast{Model: n.forecast.Model, History: history})
	}
	// Only a context makes it fail.
	replayed, _ := nextOn(context.Background(), n.settings, n.forecast.Model, net.Flat())
	return replayed
}

// Notice returns a sentence for the user if the forecast deserves little trust, or another
// would serve better, and otherwise the empty string.
func (n *Next) Notice() string {
	const fewestRepeats = 0.01
	switch {
	case n.check() != nil:
		return "the forecast was not fitted"
	case n.forecast.Partner == nil:
		return "the log is too short for this horizon, or has too few pairs without events, to learn from; " +
			"pairs are ranked by their decayed counts, and their chances are rough"
	case n.forecast.Partner.Check.NearChance():
		return fmt.Sprintf("the forecast's %s: this log's past says little about who "+
			"meets whom, so do not rely on the ranking", n.forecast.Partner.Check.Weakness())
	case n.forecast.Repeats < fewestRepeats:
		return "the log has hardly any repeats, so its next events are first links, which the model of missing links " +
			"forecasts from more evidence"
	}
	return ""
}

// Explain returns the chance of an event between two different nodes, and what it rests on. The pair's own events
// come first, and then the strongest reasons. Shared and LPCA are left empty. It reads the whole log.
func (n *Next) Explain(u, v int64) (e Explanation, err error) {
	if e.Probability, err = n.Score(u, v); err != nil {
		return Explanation{}, err
	}
	p, _ := n.forecast.Network().Ends(u, v) // Score has checked them
	e.Linked = n.Graph().HasLink(u, v)
	e.Reasons, err = nextSearcher{n.forecast}.Reasons(p, n.forecast.Network().Mention)
	return e, err
}

// nextSearcher is the reasoner of a Next.
type nextSearcher struct{ next.Forecast }

func (s nextSearcher) Reasons(p csr.Pair, name evidence.Namer) ([]Reason, error) {
	net := s.Network()
	if net.TwoSided() {
		p = net.Canonical(p.U, p.V)
	}
	if net.StatusOf(p.U, p.V) == csr.NonLink {
		return reasonsFrom(net, byLabel(p, isNonLink)), nil
	}
	return reasonsFrom(net, ledBy("own events", s.Forecast.Reasons(p, name))...), nil
}
