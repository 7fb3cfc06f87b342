package main

import (
	"context"
	"math"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

const defaultK = 20

var linkColumns = []string{"source", "target", "score"}

// A ranking is the question that missing or spurious asks. Spark's workers get
// it as JSON.
type ranking struct {
	K        int
	Spurious bool
	PerNode  bool
}

func (r ranking) check() error {
	if r.K < 0 {
		return misusef("-k is %d, and must not be negative", r.K)
	}
	return nil
}

// asked is one more than K, which reveals a tie across the cut-off.
func (r ranking) asked() int {
	if r.K == 0 || r.K == math.MaxInt {
		return r.K
	}
	return r.K + 1
}

// top returns the asked links of the whole network.
func (r ranking) top(ctx context.Context, scorer gravlink.Scorer, options ...gravlink.Option) ([]gravlink.Link, error) {
	if r.Spurious {
		return gravlink.TopSpurious(ctx, scorer, r.asked(), options...)
	}
	return gravlink.TopMissing(ctx, scorer, r.asked(), options...)
}

// cut returns the first K links, and whether the next one ties with the last.
func (r ranking) cut(links []gravlink.Link) (kept []gravlink.Link, tied bool) {
	if len(links) <= r.K {
		return links, false
	}
	return links[:r.K], links[r.K].Score == links[r.K-1].Score
}

// topList ranks the whole network.
func (a *app) topList(ctx context.Context, scorer gravlink.Scorer, r ranking) ([]gravlink.Link, error) {
	progress, finish := a.console.progress("ranking")
	defer finish()
	return r.top(ctx, scorer, a.rankOptions(progress)...)
}

// printTop prints the answer to r for the network in files.
func (a *app) printTop(ctx context.Context, files []string, r ranking) error {
	return a.writeRows(ctx, linkColumns, func(rows *graphio.Writer) error {
		scorer, err := a.loadScorer(ctx, files)
		if err != nil {
			return err
		}
		links, err := a.topList(ctx, scorer, r)
		if err != nil {
			return err
		}
		return a.writeList(rows, scorer.Graph(), links, r)
	})
}

// writeList writes the first K of the asked links. Notices follow the rows, so
// that a long table does not push them off the screen.
func (a *app) writeList(rows *graphio.Writer, g *gravlink.Graph, links []gravlink.Link, r ranking) error {
	kept, _ := r.cut(links)
	if err := writeLinks(rows, g, kept); err != nil {
		return err
	}
	if err := rows.Flush(); err != nil {
		return err
	}
	a.noteCutOff(g, links, r)
	return nil
}

// noteCutOff mentions a tie across the cut-off, or a list that is shorter than K.
func (a *app) noteCutOff(g *gravlink.Graph, links []gravlink.Link, r ranking) {
	kept, tied := r.cut(links)
	listed, why := "missing link", a.method.Name+" proposes no more"
	if r.Spurious && len(kept) == g.NumLinks() {
		listed, why = "link", "the network has no more"
	} else if r.Spurious {
		listed, why = "spurious link", a.method.Name+" doubts no more"
	}
	if tied {
		a.console.notef("tie at the cut-off: the next %s also scores %.6g, and the order of names decided", listed, links[r.K].Score)
	} else if len(kept) < r.K {
		a.console.notef("%s, fewer than the %d asked for: %s", count(len(kept), listed), r.K, why)
	}
}

func writeLinks(rows *graphio.Writer, g *gravlink.Graph, links []gravlink.Link) error {
	for _, l := range links {
		if err := rows.Write(graphio.Name(g.Name(l.U)), graphio.Name(g.Name(l.V)), graphio.Float(l.Score)); err != nil {
			return err
		}
	}
	return nil
}
