package ensemble

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/derived"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/typed"
)

// Typed is the model of a knowledge graph. It gives the probability that a fact is true, under the same assumed
// shares as a [Model]. It implements [gravlink.FactScorer], and is safe for concurrent use.
type Typed struct {
	factHandle
	searcher *typed.Searcher
	learned  *learned
}

type factHandle = rank.FactHandle

var errNoTypes = fmt.Errorf("%w: it needs a Typed graph", gravlink.ErrInapplicable)

// FitTyped learns from a [gravlink.Typed] graph, and gives [gravlink.ErrInapplicable] for any other. It uses the
// categories and numbers of a node table. A graph that is too small to learn from gets [Frequency] and a notice.
func FitTyped(ctx context.Context, g *gravlink.Graph, options ...Option) (*Typed, error) {
	s, err := newSettings(ctx, options)
	if err != nil {
		return nil, err
	} else if !g.Typed() {
		return nil, errNoTypes
	} else if s.horizon != nil {
		return nil, fmt.Errorf("%w: a horizon needs a graph with times", gravlink.ErrArgument)
	}
	const mostColumns = 16
	var columns []string
	net, l := (*csr.Network)(g), s.chosen()
	if table := derived.WithoutColumns(s.job.Quiet(), net).Table(); table != nil {
		for _, c := range table.Columns {
			if (c.Kind == csr.Categories || c.Kind == csr.Numbers) && len(columns) < mostColumns {
				columns = append(columns, c.Name)
			}
		}
	}
	if l.Typed, err = typed.Fit(ctx, s.job, net, columns, s.seed); err != nil {
		return nil, err
	}
	return newTyped(l, net), nil
}

// Frequency returns the baseline for a [gravlink.Typed] graph: a fact is as likely as its ends are
// frequent in its relation.
func Frequency(g *gravlink.Graph) (*Typed, error) {
	if !g.Typed() {
		return nil, errNoTypes
	}
	s, _ := newSettings(context.Background(), nil) // only an option makes it fail
	l := s.chosen()
	l.Typed = &typed.Model{Relations: g.Relations()}
	return newTyped(l, (*csr.Network)(g)), nil
}

func newTyped(l *learned, net *csr.Network) *Typed {
	searcher := l.Typed.On(par.Job{}, net, l.MissingShare, l.FalseShare)
	return &Typed{rank.NewFactHandle(factReasoner{searcher}), searcher, l}
}

func (t *Typed) check() error {
	if t == nil || t.learned == nil {
		return fmt.Errorf("%w: a Typed must come from FitTyped or LoadTyped", gravlink.ErrArgument)
	}
	return nil
}

// Graph returns the knowledge graph.
func (t *Typed) Graph() *gravlink.Graph {
	if t.check() != nil {
		return nil
	}
	return (*gravlink.Graph)(t.searcher.Network())
}

// Score returns the probability of a fact between two different nodes.
func (t *Typed) Score(u int64, relation string, v int64) (float64, error) {
	scores, err := gravlink.ScoreFacts(context.Background(), t, []gravlink.Fact{{U: u, Relation: relation, V: v}})
	if err != nil {
		return 0, err
	}
	return scores[0], nil
}

// TableColumns returns the columns of the node table that the model uses.
func (t *Typed) TableColumns() []string {
	if t.check() != nil {
		return nil
	}
	return slices.Clone(t.learned.Typed.Columns)
}

// Notice returns a sentence for the user if the model deserves little trust, and otherwise the empty string.
func (t *Typed) Notice() string {
	switch {
	case t.check() != nil:
		return "the model was not fitted"
	case t.searcher.Odds == nil:
		return "there are too few facts to learn from; they are ranked by frequency, and their probabilities are rough"
	case t.searcher.Odds.Check.NearChance():
		return fmt.Sprintf("the model's %s: these facts say little about each other, "+
			"so do not rely on the ranking", t.searcher.Odds.Check.Weakness())
	}
	return ""
}

// Apply returns the model on its graph with the changes of [gravlink.Graph.Apply], as [Typed.On] would.
func (t *Typed) Apply(changes gravlink.Changes) (*Typed, error) {
	g, err := t.Graph().Apply(changes)
	if err = cmp.Or(t.check(), err); err != nil {
		return nil, err
	}
	return t.On(g)
}

// On returns a model that scores g with the rules that t learned, and leaves t as it is. The graph need share no
// node with that of t, but most of its facts must be of relations that t knows. It never fits again, and costs
// a sort of the facts.
func (t *Typed) On(g *gravlink.Graph) (*Typed, error) {
	if err := t.check(); err != nil {
		return nil, err
	} else if !g.Typed() {
		return nil, &KindError{Want: t.Graph().Layers(), Got: g.Layers()}
	}
	net, known := (*csr.Network)(g), 0
	for f := range g.Facts() {
		_, isKnown := slices.BinarySearch(t.learned.Typed.Relations, f.Relation)
		known += csr.One(isKnown)
	}
	if 2*known < g.NumFacts() {
		return nil, fmt.Errorf("%w: most of these facts are of relations that the model does not know; fit again",
			gravlink.ErrInapplicable)
	}
	for _, name := range t.learned.Typed.Columns {
		if net.Table() == nil || !slices.ContainsFunc(net.Table().Columns,
			func(c csr.Column) bool { return c.Name == name }) {
			return nil, fmt.Errorf("%w: the model uses the attribute %q, which these nodes lack",
				gravlink.ErrInapplicable, name)
		}
	}
	return newTyped(t.learned, net), nil
}

// Save writes the model and its graph, for [LoadTyped].
func (t *Typed) Save(w io.Writer) error {
	if err := t.check(); err != nil {
		return err
	}
	return t.learned.save(w, t.searcher.Network())
}

// Explain returns the probability of a fact and what it rests on: the best rules that lead to it, each with its
// record, and then the other reasons, strongest first. Shared and LPCA are left empty.
func (t *Typed) Explain(u int64, relation string, v int64) (e Explanation, err error) {
	if e.Probability, err = t.Score(u, relation, v); err != nil {
		return Explanation{}, err
	}
	net := t.searcher.Network()
	p, _ := net.Ends(u, v) // Score has checked them
	r, _ := net.Facts().Relation(relation)
	f := csr.Fact{U: p.U, R: r, V: p.V}
	e.Linked, e.Reasons = csr.HasFact(net.Facts().Stated, f), factReasoner{t.searcher}.Reasons(f, net.Name)
	return e, nil
}

// factReasoner gives package explain the reasons of a Typed.
type factReasoner struct{ *typed.Searcher }

func (s factReasoner) Reasons(f csr.Fact, name evidence.Namer) []Reason {
	net := s.Network()
	if csr.HasFact(net.Facts().Confirmed, f) {
		return reasonsFrom(net, byLabel(f.Pair(), "a label confirms it"))
	} else if csr.HasFact(net.Facts().Refuted, f) {
		return reasonsFrom(net, byLabel(f.Pair(), "it is known to be false"))
	}
	return reasonsFrom(net, ledBy("rule", s.Searcher.Reasons(f, name))...)
}

// Suspects is [Model.Suspects] for facts. It scores them all.
func (t *Typed) Suspects(ctx context.Context, k int, options ...Option) ([]Suspect, error) {
	const badNodes, falseIfBad, leastScore = 0.001, 0.7, 0.001 // shares of the nodes, and of a bad one's facts
	job, err := jobOf(ctx, t.check(), "Suspects", options)
	if err = cmp.Or(err, rank.CheckLength(k)); err != nil {
		return nil, err
	}
	net, share := t.searcher.Network(), t.learned.FalseShare
	scores, err := t.searcher.ScoreFacts(ctx, job, net.Facts().Stated)
	if err != nil {
		return nil, err
	}
	list := make([]Suspect, net.Places())
	for i, f := range net.Facts().Stated {
		for _, u := range [2]int32{f.U, f.V} {
			s, p := &list[u], scores[i]
			s.Node, s.Links, s.Doubtful = net.ID(u), s.Links+1, s.Doubtful+csr.One(p < 0.5)
			s.Score += math.Log(p*(1-falseIfBad)/(1-share) + (1-p)*falseIfBad/share)
		}
	}
	for i := range list {
		list[i].Score = boost.Sigmoid(list[i].Score + math.Log(badNodes))
	}
	list = slices.DeleteFunc(list, func(s Suspect) bool { return s.Score < leastScore || s.Doubtful < 2 })
	slices.SortStableFunc(list, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Doubtful-a.Doubtful)
	})
	return list[:min(k, len(list))], nil
}
