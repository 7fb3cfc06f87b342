package rank

import (
	"cmp"
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Fact is a typed link with its score.
type Fact struct {
	csr.Fact
	Score float64
}

// CompareFacts puts the highest score first.
func CompareFacts(a, b Fact) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), csr.CompareFacts(a.Fact, b.Fact))
}

// Query asks for the targets of a node under one relation, or for its sources.
type Query struct {
	Node, Relation int32
	Inward         bool
}

// FactSearcher is a method for typed links. It is safe for concurrent use.
type FactSearcher interface {
	// ScoreFacts scores any facts, a stated one as if it were not.
	ScoreFacts(ctx context.Context, job par.Job, facts []csr.Fact) ([]float64, error)
	// Answers returns, in no order, the likeliest unknown facts of a query that are wanted: k or more, if
	// there are as many.
	Answers(ctx context.Context, q Query, k int, wants func(csr.Fact) bool) ([]Fact, error)
	// Relations returns up to so many under which a node is likely to lack a fact.
	Relations(node int32, inward bool, count int) []int32
	// Queries returns the wanted ones that are likeliest to have a good answer.
	Queries(ctx context.Context, job par.Job, count int, wants func(Query) bool) ([]Query, error)
}

// FactHandle is embedded in a public type to give it a FactSearcher that its users cannot see.
type FactHandle struct{ searcher FactSearcher }

// NewFactHandle returns that of a FactSearcher.
func NewFactHandle(s FactSearcher) FactHandle { return FactHandle{s} }

func (h FactHandle) factSearcher() FactSearcher { return h.searcher }

// HasFacts is a type that embeds a FactHandle.
type HasFacts interface{ factSearcher() FactSearcher }

// FactsOf returns its FactSearcher.
func FactsOf(h HasFacts) FactSearcher { return h.factSearcher() }
