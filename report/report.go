// Package report writes what was found in a network as one HTML page, for someone
// who will act on it or pass it on.
//
// The page has sortable, searchable lists of missing links, next events, doubtful links
// and suspect nodes, each row with its reasons and a picture of its surroundings; a
// held-out test of each list; and what the network is and how it was read. Its reader
// can download a list, or mark rows and download the marks as labels. It needs
// no connection, and is smaller than 2 MB whatever the network.
package report

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

// DefaultRows is the length of each list unless [Options] gives another.
const DefaultRows = 100

// Options says what a report is of. The zero value gives every default.
type Options struct {
	Title  string          // by default the name of Source's file
	Source *graphio.Report // how the network was read, if from a file
	Rows   int             // the most in each list; one of facts can have as many more, for its other relations

	Method string         // a name in package methods; "auto" by default
	Config methods.Config // its settings; the seed, workers and progress are also the report's

	// Scorer is the method already fitted on the network, such as a saved model. It
	// gives the lists. The tests fit their own, since this one has seen the answers;
	// a model's own seed, shares and horizon replace those of Config.
	Scorer gravlink.Scorer
	// Typed takes the place of Scorer for facts.
	Typed *ensemble.Typed

	// Arguments give the gravlink command the same network and method. Each is a file, or a flag with its value,
	// quoted for a shell. If they are nil, the page suggests no command.
	Arguments []string
}

// Write writes the report on g to w. It returns, a sentence each, what the page
// warns of: a list that should not be relied on, or lists that were cut to fit.
//
// It fits the method for the lists, for each test, and without any likely bad nodes:
// four to seven times, and more on a small network. The same network and options
// give the same bytes. Nothing is written if it fails before the page is complete.
func Write(ctx context.Context, w io.Writer, g graph.Graph, options Options) (warnings []string, err error) {
	if ctx == nil || w == nil {
		return nil, fmt.Errorf("%w: a report needs a context and a writer", gravlink.ErrArgument)
	}
	s, err := newAnalysis(ctx, gravlink.NewGraph(g), options)
	if err != nil {
		return nil, err
	}
	p, err := s.page(ctx)
	if err != nil {
		return nil, err
	}
	html, err := p.render()
	if err != nil {
		return nil, err
	}
	if _, err := w.Write(html); err != nil {
		return nil, err
	}
	s.job.Step(0, 1).Report(1, 1)
	return p.warnings(), nil
}

// An analysis is a network with its fitted method.
type analysis struct {
	Options
	namer
	g      *gravlink.Graph
	method methods.Method
	job    par.Job

	fitted  scorer
	model   model // the same, if it gives probabilities
	ofFacts bool
	cleaned *cleaned // once a test has needed it
}

func newAnalysis(ctx context.Context, g *gravlink.Graph, o Options) (s *analysis, err error) {
	s = &analysis{Options: o, g: g, job: par.Job{Workers: o.Config.Workers, Progress: o.Config.Progress}}
	if s.Rows = cmp.Or(o.Rows, DefaultRows); o.Typed != nil {
		s.fitted = o.Typed
	} else if o.Scorer != nil {
		s.fitted = o.Scorer
	}
	switch {
	case o.Rows < 0:
		return nil, fmt.Errorf("%w: Rows is %d, and must not be negative", gravlink.ErrArgument, o.Rows)
	case s.fitted != nil && s.fitted.Graph() != g:
		return nil, fmt.Errorf("%w: the Scorer is of another graph; report on its own Graph", gravlink.ErrArgument)
	}
	if s.method, err = methods.Lookup(cmp.Or(o.Method, "auto")); err != nil {
		return nil, err
	}
	s.ofFacts = g.Typed() && s.method.Name == "auto" && (o.Typed != nil || o.Scorer == nil)
	if s.fitted == nil {
		s.Config.Progress = s.job.Step(0, 0.2).Progress
		if s.fitted, err = s.contenders()[0].fit(ctx, g, s.Config); err != nil {
			return nil, err
		}
	}
	if s.model, _ = s.fitted.(model); (s.model != nil) != (s.method.Name == "auto") {
		return nil, fmt.Errorf("%w: the Scorer is not of the method %q, which the tests would measure",
			gravlink.ErrArgument, s.method.Name)
	}
	if s.model != nil {
		f := s.model.Fitting()
		s.Config.Seed, s.Config.MissingShare, s.Config.FalseShare = f.Seed, f.MissingShare, f.FalseShare
		s.Config.Horizon = cmp.Or(f.Horizon, s.Config.Horizon)
	}
	s.namer = newNamer((*csr.Network)(g).Flat(), o.Source)
	return s, s.Config.Check(s.method)
}

// questions returns one for each list, in the order of the page.
func (s *analysis) questions(ctx context.Context, summary gravlink.Summary) ([]question, error) {
	list := []question{s.missingLinks()}
	// Without repeats, next events would be the first list again.
	if m, ok := s.model.(*ensemble.Model); ok && len(s.net.Events()) > s.g.NumLinks()+s.g.NumLinks()/100 {
		forecast, err := m.Next(ctx)
		if err != nil {
			return nil, err
		}
		list = append(list, s.nextEvents(forecast))
	}
	if list = append(list, s.doubtfulLinks()); s.model != nil {
		list = append(list, s.suspectNodes(summary))
	}
	return list, nil
}

func (s *analysis) page(ctx context.Context) (p *page, err error) {
	p = &page{Title: s.title(), Method: s.method, Asked: s.Rows, Notice: sentence(noticeOf(s.fitted))}
	if p.Network, err = s.describe(ctx); err != nil {
		return nil, err
	}
	questions, err := s.questions(ctx, p.Network.summary)
	if err != nil {
		return nil, err
	}
	for i, q := range questions {
		job := s.job.Step(0.2, 1).Step(float64(i)/float64(len(questions)), float64(i+1)/float64(len(questions)))
		list := &list{wording: q.wording, Columns: q.columns, Probabilities: s.model != nil}
		if list.Rows, err = q.rows(ctx, job.Step(0, 0.3), min(s.Rows, maxRows+1)); err != nil {
			return nil, err
		}
		t, err := s.test(ctx, job.Step(0.3, 1), q)
		if err != nil {
			return nil, err
		}
		if list.Trust, err = s.judge(t, q); err != nil {
			return nil, err
		}
		if q.ofNode && (t.removed > 0 || s.ofFacts) {
			list.Trust.dependOn(p.Lists[i-1].Trust)
		}
		s.addDownloads(list, q)
		p.Lists = append(p.Lists, list)
	}
	p.Review = s.review()
	return p, nil
}
