package eval

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// The kinds of false fact.
const (
	// WrongEnd gives a fact the source or the target of another of its relation.
	WrongEnd Noise = "wrong-end"
	// WrongType gives a fact the relation of another.
	WrongType Noise = "wrong-type"
)

// FactTest is a test of methods for a [gravlink.Typed] graph. The zero value hides a tenth of its facts.
type FactTest struct {
	Share float64 // of the facts to hide, or of false ones to add; 0 for [DefaultShare]
	Seed  uint64
	Plant Noise // if set, the test is of finding false facts of this kind

	// Test, if not nil, are the missing facts, and none is hidden. One with an unknown node or relation is a miss.
	Test []gravlink.NamedFact
	// Known are further true facts, such as a validation set's, which count neither for nor against a method.
	Known []gravlink.NamedFact
	// Unlinked leaves out the answers that already have any link with the node that asks. Some published
	// tests have none.
	Unlinked bool

	ListLength int // of the list for the whole graph; 0 for the number of facts to find, up to 1000 if they are missing
	Workers    int
}

// Ranks are filtered figures. Each fact is asked from both ends, and other true answers are left out of the list.
// Ties take their mean rank, and an answer that is not among a method's first 200 has a reciprocal rank of 0.
type Ranks struct {
	Facts              int
	MRR, Hits1, Hits10 float64
}

// FactResult is how one method did. Under [FactTest.Plant] it has an AUC in place of ranks.
type FactResult struct {
	Ranks
	ByRelation map[string]Ranks
	AUC        float64

	// These describe the list for the whole graph.
	Listed, Hits int
	ScoreTotal   float64 // near Hits, if the missing facts' scores are probabilities

	Time time.Duration // of the fit
}

// FactFit returns a method on the graph that it is given.
type FactFit func(context.Context, *gravlink.Graph) (gravlink.FactScorer, error)

func (t FactTest) check() error {
	switch {
	case !(t.Share >= 0 && t.Share < 1) || t.ListLength < 0 || t.Workers < 0:
		return invalid("the share must be below 1, and no number negative")
	case t.Plant != "" && (t.Plant != WrongEnd && t.Plant != WrongType || t.Test != nil):
		return invalid("false facts are planted with a %s or a %s, and without test facts", WrongEnd, WrongType)
	}
	return nil
}

// Measure fits a method and tests it. Each method gets the same split of g.
func (t FactTest) Measure(ctx context.Context, g *gravlink.Graph, fit FactFit) (r FactResult, err error) {
	if !g.Typed() || fit == nil || ctx == nil {
		return r, invalid("a test of facts needs a Typed graph, a method and a context")
	} else if err := t.check(); err != nil {
		return r, err
	}
	sought := t.Test
	if sought == nil {
		if g, sought, err = t.Split(g); err != nil {
			return r, err
		}
	}
	// What is left is each fact once, and none that the method can see to be true.
	seen := map[gravlink.NamedFact]bool{}
	sought = slices.DeleteFunc(slices.Clone(sought), func(named gravlink.NamedFact) bool {
		f, ok := findFact(g, named)
		isRepeat := seen[named]
		seen[named] = true
		return isRepeat || ok && t.Plant == "" && g.HasFact(f)
	})
	if len(factSet(g, sought)) == 0 {
		return r, tooFew("there is no fact to find: none is both new and of known nodes and relations")
	}
	began := time.Now()
	scorer, err := fit(ctx, g)
	if r.Time = time.Since(began); err != nil {
		return r, err
	} else if t.Plant != "" {
		return r, t.measureFalse(ctx, scorer, factSet(g, sought), &r)
	}
	return r, t.measureMissing(ctx, scorer, sought, &r)
}

func findFact(g *gravlink.Graph, named gravlink.NamedFact) (gravlink.Fact, bool) {
	u, errU := g.ID(named.U)
	v, errV := g.ID(named.V)
	_, isKnown := (*csr.Network)(g).Facts().Relation(named.Relation)
	return gravlink.Fact{U: u, Relation: named.Relation, V: v}, errU == nil && errV == nil && isKnown && u != v
}

func factSet(g *gravlink.Graph, list []gravlink.NamedFact) map[gravlink.Fact]bool {
	set := map[gravlink.Fact]bool{}
	for _, named := range list {
		if f, ok := findFact(g, named); ok {
			set[f] = true
		}
	}
	return set
}

func unscored(f gravlink.Fact) gravlink.Fact {
	return gravlink.Fact{U: f.U, Relation: f.Relation, V: f.V}
}

// Split hides or plants a share of the facts, as [FactTest.Measure] does without Test. It returns the graph that a
// method is given, and those facts.
func (t FactTest) Split(g *gravlink.Graph) (_ *gravlink.Graph, changed []gravlink.NamedFact, err error) {
	if !g.Typed() {
		return nil, nil, invalid("a split of facts needs a Typed graph")
	} else if err := t.check(); err != nil {
		return nil, nil, err
	}
	facts, random := slices.Collect(g.Facts()), rand.New(rand.NewPCG(t.Seed, 25))
	random.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
	count, seen, ofRelation := int(cmp.Or(t.Share, DefaultShare)*float64(len(facts))),
		factSet(g, t.Known), map[string][]gravlink.Fact{}
	for f := range g.FalseFacts() {
		seen[f] = true
	}
	for _, f := range facts {
		ofRelation[f.Relation] = append(ofRelation[f.Relation], f)
	}
	for i := 0; i < 10*len(facts) && len(changed) < count; i++ {
		f := facts[i%len(facts)]
		switch other := ofRelation[f.Relation][random.IntN(len(ofRelation[f.Relation]))]; {
		case t.Plant == WrongType:
			f.Relation = facts[random.IntN(len(facts))].Relation
		case t.Plant == WrongEnd && i%2 == 0:
			f.U = other.U
		case t.Plant == WrongEnd:
			f.V = other.V
		}
		if t.Plant == "" || f.U != f.V && !g.HasFact(f) && !seen[f] {
			seen[f], changed = true, append(changed,
				gravlink.NamedFact{U: g.Name(f.U), Relation: f.Relation, V: g.Name(f.V)})
		}
	}
	changes := gravlink.Changes{RemoveFacts: changed}
	if t.Plant != "" {
		changes = gravlink.Changes{AddFacts: changed}
	}
	g, err = g.Apply(changes)
	return g, changed, err
}

func (t FactTest) measureFalse(ctx context.Context, s gravlink.FactScorer, planted map[gravlink.Fact]bool,
	r *FactResult) error {
	all, err := gravlink.TopSpuriousFacts(ctx, s, s.Graph().NumFacts(), gravlink.Workers(t.Workers))
	var scores [2][]float64
	r.Facts, r.Listed = len(planted), min(cmp.Or(t.ListLength, len(planted)), len(all))
	for i, f := range all {
		isFalse := csr.One(planted[unscored(f)])
		scores[isFalse], r.Hits = append(scores[isFalse], f.Score), r.Hits+isFalse*csr.One(i < r.Listed)
	}
	if err == nil {
		r.AUC, err = AUC(scores[0], scores[1])
	}
	return err
}

// A question is one end of a fact, and its relation.
type question struct {
	node     int64
	relation string
	inward   bool
}

func (t FactTest) measureMissing(ctx context.Context, s gravlink.FactScorer, sought []gravlink.NamedFact,
	r *FactResult) error {
	const depth, longestList = 200, 1000
	g := s.Graph()
	isSought := factSet(g, sought)
	known := factSet(g, t.Known)
	maps.DeleteFunc(known, func(f gravlink.Fact, _ bool) bool { return isSought[f] })
	filters := []gravlink.Option{gravlink.ExceptFacts(slices.Collect(maps.Keys(known))...)}
	if t.Unlinked {
		filters = append(filters, gravlink.Where(func(u, v int64) bool { return !g.HasEdgeBetween(u, v) }))
	}
	var questions []question
	answers := map[question]int{}
	r.ByRelation = map[string]Ranks{}
	for _, named := range sought {
		r.ByRelation[named.Relation] = Ranks{Facts: r.ByRelation[named.Relation].Facts + 1}
		f, ok := findFact(g, named)
		for _, q := range []question{{f.U, f.Relation, false}, {f.V, f.Relation, true}}[:2*csr.One(ok)] {
			if answers[q]++; answers[q] == 1 {
				questions = append(questions, q)
			}
		}
	}
	sums := make([]Ranks, len(questions))
	err := par.Job{Workers: t.Workers}.Each(ctx, len(questions), 1, func(_, i, _ int) error {
		q := questions[i]
		options := append(slices.Clip(filters), gravlink.Only(q.relation))
		if q.inward {
			options = append(options, gravlink.Inward())
		}
		list, err := gravlink.TopMissingFactsFor(ctx, s, q.node, depth+answers[q], options...)
		sums[i] = sumRanks(list, isSought)
		return err
	})
	if err != nil {
		return err
	}
	r.Facts = len(sought)
	for i, q := range questions {
		own := r.ByRelation[q.relation]
		own.add(sums[i])
		r.add(sums[i])
		r.ByRelation[q.relation] = own
	}
	list, err := gravlink.TopMissingFacts(ctx, s, cmp.Or(t.ListLength, min(r.Facts, longestList)),
		append(filters, gravlink.Workers(t.Workers))...)
	for _, f := range list {
		r.Listed, r.Hits, r.ScoreTotal = r.Listed+1, r.Hits+csr.One(isSought[unscored(f)]), r.ScoreTotal+f.Score
	}
	return err
}

// sumRanks returns the sums of the figures over the true answers in a list.
func sumRanks(list []gravlink.Fact, isTrue map[gravlink.Fact]bool) (sums Ranks) {
	wrong := slices.DeleteFunc(slices.Clone(list), func(f gravlink.Fact) bool { return isTrue[unscored(f)] })
	for _, f := range list {
		if !isTrue[unscored(f)] {
			continue
		}
		rank := 1.0
		for _, other := range wrong {
			rank += float64(1+cmp.Compare(other.Score, f.Score)) / 2
		}
		sums.MRR, sums.Hits1, sums.Hits10 = sums.MRR+1/rank, sums.Hits1+float64(csr.One(rank <= 1)),
			sums.Hits10+float64(csr.One(rank <= 10))
	}
	return sums
}

func (r *Ranks) add(sums Ranks) {
	n := 2 * float64(r.Facts)
	r.MRR, r.Hits1, r.Hits10 = r.MRR+sums.MRR/n, r.Hits1+sums.Hits1/n, r.Hits10+sums.Hits10/n
}
