package evidence

// Negative sampling by attributes. Walks never draw two similar nodes that no path
// joins, and uniform draws seldom do, so a model would not learn how many such pairs
// are unlinked. These draws step along an attribute's Order by a log-uniform distance.
// A node steps from itself and, in a bipartite network, from a few of its neighbours.

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
)

// Alike draws pairs with similar attributes, with a known probability. It serves one goroutine.
type Alike struct {
	*table
	orders   []attribute.Order
	logReach float64
	fromSelf bool
	origins  []int32
}

// NewAlike returns nil without attributes.
func (s *Source) NewAlike() *Alike {
	const farthest = 4096
	if s.table == nil {
		return nil
	}
	a := &Alike{table: s.table, logReach: math.Log(min(2+float64(len(s.keys))/4, farthest))}
	for _, attr := range s.table.attrs[:min(len(s.table.attrs), searchedAttributes)] {
		a.orders = append(a.orders, attr.Orders()...)
		a.fromSelf = a.fromSelf || attr.Shared()
	}
	return a
}

// originsOf returns the nodes from which u steps, were it not linked to v.
func (a *Alike) originsOf(u, v int32) []int32 {
	const mostNeighbours = 6
	a.origins = a.origins[:0]
	if a.net.TwoSided() && !a.isCold(u, v) {
		a.origins = a.skeleton.appendSample(a.origins, u, false, csr.Pair{U: u, V: v}, mostNeighbours)
	}
	if a.fromSelf {
		a.origins = append(a.origins, u)
	}
	return slices.DeleteFunc(a.origins, func(x int32) bool {
		return !slices.ContainsFunc(a.attrs, func(attr nodeAttribute) bool { return attr.Has(x) })
	})
}

// Starts returns how many draws u begins for each unit of a pair's weight.
func (a *Alike) Starts(u int32) float64 { return float64(len(a.originsOf(u, u))) }

// Draw returns a partner for u, or −1. Starts(u) must be positive.
func (a *Alike) Draw(u int32, h keyed.Hash) int32 {
	origins, o := a.originsOf(u, u), a.orders[h.With(1).Below(len(a.orders))]
	step := int(math.Exp(h.With(2).Share()*a.logReach)) * (2*h.With(3).Below(2) - 1)
	// Choosing the origin by its hash keeps the draw independent of the nodes' positions.
	from := int(o.Ranks[h.Least(origins, 1, a.Key)[0]])
	if from < 0 || from+step < 0 || from+step >= len(o.Nodes) {
		return -1
	}
	return o.Nodes[from+step]
}

// Weight returns how often a pair would be drawn, were it unlinked, if each node
// began as many draws as it Starts. With direction, u draws only u→v.
func (a *Alike) Weight(p csr.Pair) float64 {
	if a.net.Directed() {
		return a.weightFrom(p.U, p.V)
	}
	return a.weightFrom(p.U, p.V) + a.weightFrom(p.V, p.U)
}

func (a *Alike) weightFrom(u, v int32) (weight float64) {
	origins := a.originsOf(u, v)
	for _, o := range a.orders {
		for _, x := range origins {
			from, to := o.Ranks[x], o.Ranks[v]
			step := math.Abs(float64(to - from))
			if from >= 0 && to >= 0 && step > 0 && step < math.Exp(a.logReach) {
				weight += float64(float32(min(math.Log(step+1), a.logReach) - math.Log(step)))
			}
		}
	}
	return weight / (2 * a.logReach * float64(len(a.orders)))
}
