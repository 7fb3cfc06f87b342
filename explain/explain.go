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
	"github.com/gravlink/gravlink/internal/evidence"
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

// Explainer explains the scores of one method. It is safe for concurrent use.
type Explainer struct {
	method      Method
	name        func(id int64) string
	communities func() []community // LPCA's
}

// Method is a [gravlink.Scorer] or a [gravlink.FactScorer].
type Method interface{ Graph() *gravlink.Graph }

// lpcaScorer is what [gravlink.LPCA] returns.
type lpcaScorer interface {
	Communities() *gravlink.Communities
}

// The searchers of models.
type (
	reasoner interface {
		Reasons(csr.Pair, evidence.Namer) ([]Reason, error)
	}
	factReasoner interface {
		Reasons(csr.Fact, evidence.Namer) []Reason
	}
)

// New returns the Explainer of a method. The Text of its reasons calls each node what name returns. If that is nil,
// it has the node's own name, with control characters spelled out, and its side if both have that name.
func New(m Method, name func(id int64) string) *Explainer {
	if name == nil {
		name = func(id int64) string {
			net := (*csr.Network)(m.Graph())
			u, _ := net.Find(id) // it was scored
			return diag.Escape(net.Mention(u))
		}
	}
	return &Explainer{m, name, sync.OnceValue(func() []community { return describe(m.(lpcaScorer).Communities()) })}
}

// Explain returns the score of two different nodes, with its reasons. A Scorer that
// is not built in, or that comes from [gravlink.Rescore], has none.
func (e *Explainer) Explain(ctx context.Context, u, v int64) (Explanation, error) {
	scorer, _ := e.method.(gravlink.Scorer)
	scores, err := gravlink.ScorePairs(ctx, scorer, []gravlink.Pair{{U: u, V: v}}, gravlink.Workers(1))
	if err != nil {
		return Explanation{}, err
	}
	x := Explanation{Score: scores[0], Linked: scorer.Graph().HasLink(u, v)}
	switch s := scorer.(type) {
	case *ensemble.Model, *ensemble.Next:
		ranker := rank.Within(s.(rank.HasHandle))
		p, _ := ranker.Network().Ends(u, v) // ScorePairs has checked them
		x.Reasons, err = ranker.Searcher.(reasoner).Reasons(p, e.nameOf)
	case *baselines.Index:
		x.Reasons, err = e.ofIndex(ctx, s, u, v, x.Score)
	case lpcaScorer:
		x.Reasons, err = e.ofLPCA(s.Communities(), u, v)
	}
	return x, err
}

// ExplainFact is [Explainer.Explain] for the fact of a [gravlink.FactScorer]. Any other method ignores the relation.
func (e *Explainer) ExplainFact(ctx context.Context, u int64, relation string, v int64) (Explanation, error) {
	scorer, ok := e.method.(gravlink.FactScorer)
	if !ok {
		return e.Explain(ctx, u, v)
	}
	asked := gravlink.Fact{U: u, Relation: relation, V: v}
	scores, err := gravlink.ScoreFacts(ctx, scorer, []gravlink.Fact{asked}, gravlink.Workers(1))
	if err != nil {
		return Explanation{}, err
	}
	net := (*csr.Network)(scorer.Graph())
	p, _ := net.Ends(u, v) // ScoreFacts has checked all three
	r, _ := net.Facts().Relation(relation)
	reasons := rank.FactsOf(scorer).(factReasoner).Reasons(csr.Fact{U: p.U, R: r, V: p.V}, e.nameOf)
	return Explanation{scores[0], scorer.Graph().HasFact(asked), reasons}, nil
}

func (e *Explainer) nameOf(u int32) string { return e.name((*csr.Network)(e.method.Graph()).ID(u)) }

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
