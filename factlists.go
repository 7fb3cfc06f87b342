package gravlink

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// FactScorer is a method for the facts of a [Typed] graph. Package ensemble has them.
type FactScorer interface {
	Graph() *Graph
	rank.HasFacts
}

// Only lists only the facts of these relations. Like [ExceptFacts], it is a filter for the lists of facts, which
// take the other filters too. An unknown one gives [ErrUnknownRelation].
func Only(relations ...string) Option {
	relations = slices.Clone(relations)
	return Option{func(r *request) (err error) {
		only := make([]int32, len(relations))
		for i := 0; i < len(only) && err == nil; i++ {
			only[i], err = (*Graph)(r.net).locateRelation(relations[i])
		}
		slices.Sort(only)
		r.only = append(r.only, slices.Compact(only))
		return err
	}}
}

// ExceptFacts never lists these facts.
func ExceptFacts(excluded ...Fact) Option {
	excluded = slices.Clone(excluded)
	return filter(func(net *csr.Network) ([]csr.Fact, error) {
		list, err := (*Graph)(net).locateFacts(excluded)
		slices.SortFunc(list, csr.CompareFacts)
		return list, err
	}, func(r *request, list []csr.Fact) { r.exceptFacts = append(r.exceptFacts, list) })
}

func (g *Graph) locateFacts(facts []Fact) (list []csr.Fact, err error) {
	list = make([]csr.Fact, len(facts))
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = g.locateFact(facts[i])
	}
	return list, err
}

// factRequest is the checked arguments of a call on facts.
type factRequest struct {
	request
	rank.FactSearcher
	k int
}

func newFactRequest(ctx context.Context, s FactScorer, k int, options []Option, takes accepted) (*factRequest, error) {
	if diag.IsNil(s) || rank.FactsOf(s) == nil {
		return nil, fmt.Errorf("%w: the FactScorer is nil, or was not fitted", ErrArgument)
	}
	r := &factRequest{request{net: s.Graph().net()}, rank.FactsOf(s), k}
	takes.facts = takes.filters
	return r, cmp.Or(rank.CheckLength(k), r.configure(ctx, options, takes))
}

func (r *factRequest) allowsRelation(relation int32) bool {
	return !slices.ContainsFunc(r.only, func(only []int32) bool { return !slices.Contains(only, relation) })
}

func (r *factRequest) allows(f csr.Fact) bool {
	own, other := f.U, f.V
	if r.space().Inward() {
		own, other = other, own
	}
	return (r.filter == nil || r.space().Allows(own, other)) && r.allowsRelation(f.R) &&
		!slices.ContainsFunc(r.exceptFacts, func(list []csr.Fact) bool { return csr.HasFact(list, f) })
}

// best returns the first k, each once.
func (r *factRequest) best(found []rank.Fact) []rank.Fact {
	slices.SortFunc(found, func(a, b rank.Fact) int {
		if r.ascending {
			a.Score, b.Score = b.Score, a.Score
		}
		return rank.CompareFacts(a, b)
	})
	found = slices.Compact(found)
	return found[:min(r.k, len(found))]
}

func (r *factRequest) export(found []rank.Fact) (list []Fact) {
	for _, f := range r.best(found) {
		if x := r.minScore; x == nil || f.Score == *x || f.Score > *x != r.ascending {
			list = append(list, (*Graph)(r.net).exportFact(f.Fact, f.Score))
		}
	}
	return list
}

// answer returns the best answers to some queries, with at least so many candidates for each.
func (r *factRequest) answer(ctx context.Context, queries []rank.Query, each int) ([]Fact, error) {
	found := make([][]rank.Fact, r.job.Goroutines())
	err := r.job.Each(ctx, len(queries), 1, func(worker, i, _ int) error {
		if i%max(r.job.Parts, 1) != r.job.Part {
			return nil
		}
		answers, err := r.Answers(ctx, queries[i], each, r.allows)
		if found[worker] = append(found[worker], answers...); len(found[worker])/2-4096 > r.k {
			found[worker] = r.best(found[worker])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.export(slices.Concat(found...)), nil
}

// TopMissingFacts returns the k likeliest facts that the graph lacks, best first. It asks the most promising
// queries, each a node and a relation, so it can miss a few. Two shards can find the same fact.
func TopMissingFacts(ctx context.Context, s FactScorer, k int, options ...Option) ([]Fact, error) {
	const leastQueries = 5000
	r, err := newFactRequest(ctx, s, k, options, accepted{shards: true, filters: true})
	if err != nil || k == 0 {
		return nil, err
	}
	// A query from the larger of two sets would mostly find answers that are not wanted.
	sources, targets := r.space().Sets()
	ends := [2]bool{targets == nil || sources != nil && len(sources.Nodes()) <= len(targets.Nodes()), sources == nil}
	ends[1] = ends[1] || !ends[0]
	queries, err := r.Queries(ctx, r.job.Quiet(), leastQueries+3*min(k, 1<<28), func(q rank.Query) bool {
		return ends[csr.One(q.Inward)] && r.allowsRelation(q.Relation) &&
			(q.Inward && targets.Has(q.Node) || !q.Inward && sources.Has(q.Node))
	})
	if err != nil {
		return nil, err
	}
	return r.answer(ctx, queries, 1+(k-1)/max(len(queries), 1))
}

// TopMissingFactsFor returns the k likeliest facts that start at a node, or with [Inward] end there. With [Only] it
// asks about those relations, and otherwise about the 20 under which the node most likely lacks a fact.
func TopMissingFactsFor(ctx context.Context, s FactScorer, node int64, k int, options ...Option) ([]Fact, error) {
	r, err := newFactRequest(ctx, s, k, options, accepted{filters: true, inward: true})
	if err != nil {
		return nil, err
	}
	u, err := r.net.Locate(node)
	if err != nil {
		return nil, err
	}
	return r.factsFor(ctx, u, par.Job{Workers: 1, Progress: r.job.Progress})
}

// TopMissingFactsPerNode is [TopMissingPerNode] for [TopMissingFactsFor].
func TopMissingFactsPerNode(ctx context.Context, s FactScorer, k int, options ...Option) iter.Seq2[[]Fact, error] {
	const batch = 256
	return func(yield func([]Fact, error) bool) {
		r, err := newFactRequest(ctx, s, k, options, accepted{shards: true, filters: true, inward: true})
		var nodes []int32
		for u := int32(0); err == nil && u < r.net.Places(); u++ {
			if r.space().HasList(u) && int(u)%max(r.job.Parts, 1) == r.job.Part {
				nodes = append(nodes, u)
			}
		}
		for lo := 0; lo < len(nodes) && err == nil; lo += batch {
			lists := make([][]Fact, min(batch, len(nodes)-lo))
			err = r.job.Quiet().Each(ctx, len(lists), 1, func(_, i, _ int) (err error) {
				lists[i], err = r.factsFor(ctx, nodes[lo+i], par.Job{Workers: 1})
				return err
			})
			for i := 0; i < len(lists) && err == nil; i++ {
				if r.job.Report(lo+i+1, len(nodes)); !yield(lists[i], nil) {
					return
				}
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (r factRequest) factsFor(ctx context.Context, u int32, job par.Job) ([]Fact, error) {
	const mostRelations = 20
	if r.job = job; r.k == 0 {
		return nil, nil
	}
	var relations []int32
	if r.only != nil {
		relations = r.only[0]
	} else {
		relations = r.Relations(u, r.space().Inward(), mostRelations)
	}
	return r.answer(ctx, csr.Map(relations, func(relation int32) rank.Query {
		return rank.Query{Node: u, Relation: relation, Inward: r.space().Inward()}
	}), 1+(r.k-1)/max(len(relations), 1))
}

// TopSpuriousFacts returns the k stated facts that are least likely to be true, lowest score first.
// It scores every fact that the filters allow, but for those that a [Label] confirms.
func TopSpuriousFacts(ctx context.Context, s FactScorer, k int, options ...Option) ([]Fact, error) {
	r, err := newFactRequest(ctx, s, k, options, accepted{shards: true, filters: true})
	if err != nil || k == 0 {
		return nil, err
	}
	var facts []csr.Fact
	for i, f := range r.net.Facts().Stated {
		if i%max(r.job.Parts, 1) == r.job.Part && r.allows(f) && !csr.HasFact(r.net.Facts().Confirmed, f) {
			facts = append(facts, f)
		}
	}
	scores, err := r.ScoreFacts(ctx, r.job, facts)
	if r.ascending = true; err != nil {
		return nil, err
	}
	found := make([]rank.Fact, len(facts))
	for i, f := range facts {
		found[i] = rank.Fact{Fact: f, Score: scores[i]}
	}
	return r.export(found), nil
}

// ScoreFacts returns the probability of each fact, stated or not. It is the same as in any list.
func ScoreFacts(ctx context.Context, s FactScorer, facts []Fact, options ...Option) ([]float64, error) {
	r, err := newFactRequest(ctx, s, 0, options, accepted{})
	if err != nil {
		return nil, err
	}
	list, err := s.Graph().locateFacts(facts)
	if err != nil {
		return nil, err
	}
	return r.ScoreFacts(ctx, r.job, list)
}
