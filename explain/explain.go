// Package explain gives the reasons for a pair's score, in one form for the model
// of package ensemble, for LPCA and for the indices of package baselines.
package explain

import (
	"context"
	"sync"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/rank"
)

// Reason is one thing that a score rests on. Its Effect is above 0 if it raises
// the score. Its Family depends on the method:
//
//	Method    Family        Effect                        Values
//	a model   see ensemble  the change in log-odds        the family's features
//	an index  [Neighbour]   what it adds to the score     links, share
//	LPCA      [Community]   0                             community, nodes
//	          [Rule]        0                             distance, probability
//	          [Force]       the force, with its sign      one of f, S, F1 and F2
type Reason = ensemble.Reason

// The families of the methods that do not learn.
const (
	Neighbour = "neighbour" // the third of Nodes, a neighbour of the first
	Community = "community" // one reason for both ends, or one for each
	Rule      = "rule"      // the case of LPCA that applies
	Force     = "force"     // a term of that rule
)

// Explanation is the score of a pair, and its reasons.
type Explanation struct {
	Score   float64
	Linked  bool
	Reasons []Reason // strongest first; for LPCA, in the order of the families above
}

// Explainer explains the scores of one Scorer. It is safe for concurrent use.
type Explainer struct {
	scorer      gravlink.Scorer
	format      func(name string) string
	communities func() []community // LPCA's
}

// lpcaScorer is what [gravlink.LPCA] returns.
type lpcaScorer interface {
	Communities() *gravlink.Communities
}

// reasoner is the Searcher of a model.
type reasoner interface {
	Reasons(p csr.Pair, format func(name string) string) ([]Reason, error)
}

// New returns the Explainer of s. In the Text of its reasons, each node's name is what
// format makes of it. If that is nil, only control characters are changed: they are spelled out.
func New(s gravlink.Scorer, format func(name string) string) *Explainer {
	if format == nil {
		format = diag.Escape
	}
	return &Explainer{s, format, sync.OnceValue(func() []community { return describe(s.(lpcaScorer).Communities()) })}
}

// Explain returns the score of two different nodes, with its reasons. A Scorer that
// is not built in, or that comes from [gravlink.Rescore], has none.
func (e *Explainer) Explain(ctx context.Context, u, v int64) (Explanation, error) {
	scores, err := gravlink.ScorePairs(ctx, e.scorer, []gravlink.Pair{{U: u, V: v}}, gravlink.Workers(1))
	if err != nil {
		return Explanation{}, err
	}
	x := Explanation{Score: scores[0], Linked: e.scorer.Graph().HasLink(u, v)}
	switch s := e.scorer.(type) {
	case *ensemble.Model:
		x.Reasons, err = e.ofModel(rank.Within(s), u, v)
	case *ensemble.Next:
		x.Reasons, err = e.ofModel(rank.Within(s), u, v)
	case *baselines.Index:
		x.Reasons, err = e.ofIndex(ctx, s, u, v, x.Score)
	case lpcaScorer:
		x.Reasons, err = e.ofLPCA(s.Communities(), u, v)
	}
	return x, err
}

func (e *Explainer) ofModel(ranker *rank.Ranker, u, v int64) ([]Reason, error) {
	p, _ := ranker.Network().Ends(u, v) // ScorePairs has checked them
	return ranker.Searcher.(reasoner).Reasons(p, e.format)
}

func (e *Explainer) name(id int64) string { return e.format(e.scorer.Graph().Name(id)) }

func (e *Explainer) ofIndex(ctx context.Context, index *baselines.Index, u, v int64, score float64) ([]Reason, error) {
	shares, err := index.Shares(ctx, u, v)
	reasons := make([]Reason, len(shares))
	for i, s := range shares {
		reasons[i] = Reason{
			Family: Neighbour, Nodes: []int64{u, v, s.Node}, Effect: s.Score, Text: "through " + e.name(s.Node),
			Values: map[string]float64{"links": float64(index.Graph().Degree(s.Node)), "share": s.Score / score},
		}
	}
	return reasons, err
}
