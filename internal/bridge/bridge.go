// Package bridge lets gravlink's own packages reach the arrays behind a
// gravlink.Graph, and gives their Scorers the fast ranking paths.
package bridge

import (
	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/kernel"
)

// The root package sets these. Every graph.Graph here is a *gravlink.Graph.
var (
	// Arrays returns the adjacency of g.
	Arrays func(g graph.Graph) *kernel.Graph
	// ID returns the ID of a node of the arrays.
	ID func(g graph.Graph, node int32) int64
	// Ends returns the nodes with two IDs, or the error that users should see.
	Ends func(g graph.Graph, u, v int64) (kernel.Pair, error)
	// Relink returns a graph with the IDs and names of g and the links of arrays.
	Relink func(g graph.Graph, arrays *kernel.Graph) graph.Graph
)

// Handle is embedded in a built-in Scorer to connect it to its Ranker.
type Handle struct {
	owner  any
	ranker *kernel.Ranker
}

// NewHandle returns the handle for owner, a pointer to the embedding Scorer.
func NewHandle(owner any, ranker *kernel.Ranker) Handle { return Handle{owner, ranker} }

func (h *Handle) handle() *Handle { return h }

// Ranker returns the Ranker of a built-in Scorer, or nil. A user's type that
// embeds one gets nil too, since it may override Score.
func Ranker(scorer any) *kernel.Ranker {
	if s, ok := scorer.(interface{ handle() *Handle }); ok && s.handle().owner == scorer {
		return s.handle().ranker
	}
	return nil
}

// Score implements the Score method of a built-in Scorer on g.
func Score(h *Handle, g graph.Graph, u, v int64) (float64, error) {
	p, err := Ends(g, u, v)
	if err != nil {
		return 0, err
	}
	return h.ranker.Score(p.U, p.V)
}
