package gravlink

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/lpca"
)

// Force returns the attractive force between two nodes,
//
//	f(u,v) = d(u)·d(v) / R(u,v)²,
//
// where d is the degree and R the distance, or 0 if no path joins them
// (equation 1 of the LPCA paper). Beyond neighbours it costs up to O(n + m).
func Force(g graph.Graph, u, v int64) (float64, error) {
	snapshot := NewGraph(g)
	p, err := snapshot.net().Ends(u, v)
	if err != nil {
		return 0, err
	}
	force, _ := snapshot.force(p)
	return force, nil
}

// force returns f and R, both 0 if there is no path.
func (g *Graph) force(p csr.Pair) (force float64, distance int) {
	if distance = 1; !g.skeleton().Linked(p.U, p.V) {
		found := csr.NewPaths(g.skeleton()).Search(p.U, p.V, math.MaxInt)
		if distance = found.Distance; found.Meeting == 0 {
			return 0, 0
		}
	}
	return lpca.Force(float64(g.skeleton().Degree(p.U)), float64(g.skeleton().Degree(p.V)), float64(distance)), distance
}

// CommunityForce returns the force with which a community pulls u: the sum of
// [Force] between u and its neighbours in that community. It costs O(d(u)).
func CommunityForce(c *Communities, u int64, community int) (float64, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	node, err := c.g.net().Locate(u)
	if err != nil {
		return 0, err
	}
	if community < 0 || community >= c.Len() {
		return 0, fmt.Errorf("%w: there is no community %d among %d", ErrArgument, community, c.Len())
	}
	pull := 0.0
	for _, z := range c.g.skeleton().Neighbours(node) {
		if int(c.partition.Of[z]) == community {
			pull += lpca.Force(float64(c.g.skeleton().Degree(node)), float64(c.g.skeleton().Degree(z)), 1)
		}
	}
	return pull, nil
}

// Terms are the quantities behind LPCA's probability for one pair.
type Terms struct {
	Linked                 bool
	CommunityU, CommunityV int
	Distance               int     // R(u,v); 0 if there is no path
	Force                  float64 // f(u,v)
	Shared                 float64 // S(u,v): the forces between both ends and their common neighbours
	TotalU, TotalV         float64 // F(u) and F(v): the forces between an end and all its neighbours
	Probability            float64 // of breaking if Linked, and otherwise of connecting
}

// Terms returns LPCA's probability for any two nodes, with what goes into it.
// Beyond distance 2 the probability is a product over other pairs' terms.
func (c *Communities) Terms(u, v int64) (Terms, error) {
	p, err := c.ends(u, v)
	if err != nil {
		return Terms{}, err
	}
	kernel := c.scorer().kernel
	from, to := kernel.End(p.U), kernel.End(p.V)
	t := Terms{
		Linked:     c.g.skeleton().Linked(p.U, p.V),
		CommunityU: int(c.partition.Of[p.U]),
		CommunityV: int(c.partition.Of[p.V]),
		Shared:     lpca.Shared(from, to, kernel.Common(p.U, p.V)),
		TotalU:     from.Total(),
		TotalV:     to.Total(),
	}
	t.Force, t.Distance = c.g.force(p)
	if t.Linked {
		t.Probability, err = BreakProbability(c, u, v)
	} else {
		t.Probability, err = ConnectionProbability(c, u, v)
	}
	return t, err
}
