package evidence

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// Budget limits the work for one pair. A model keeps the one that it learned with.
type Budget struct {
	HubSample  int     // the expected size of a hub's adjacency sample, at most
	PathSearch int     // the links read in the search for a path
	WalkShare  float64 // the least probability that a walk passes on to a neighbour
	WalkBelow  int     // walks are only for pairs with fewer three-hop paths than this
	LongWalks  bool    // walks branch so little that six steps are seldom pruned
}

// BudgetFor returns limits that tighten as a graph grows: there are more pairs to
// describe, and once the graph outgrows the cache each step costs more.
func BudgetFor(net *csr.Network) Budget {
	g := net.Skeleton()
	n, m := float64(g.Nodes()), float64(g.Links())
	b := Budget{HubSample: 256, PathSearch: 2000, WalkShare: 1e-3, WalkBelow: 64}
	switch {
	case m > 2_000_000:
		b = Budget{HubSample: 128, PathSearch: 500, WalkShare: 4e-3, WalkBelow: 4}
	case m > 50_000:
		b = Budget{HubSample: 256, PathSearch: 1000, WalkShare: 2e-3, WalkBelow: 8}
	}
	squares := 0.0
	for u := range int32(g.Nodes()) {
		squares += float64(g.Degree(u)) * float64(g.Degree(u))
	}
	b.LongWalks = squares <= 6*2*m
	if b.LongWalks {
		b.WalkBelow, b.WalkShare = math.MaxInt32, b.WalkShare/2
	}
	// A bipartite network has no common neighbours, so it depends on larger samples.
	if net.TwoSided() && squares <= 5e8 {
		b.HubSample = 2048
	}
	// Where most nodes are hubs, small samples would miss the most similar nodes.
	const affordableSteps, mostProfiles = 2e10, 1e5
	profiles := min(n, mostProfiles)
	for size := float64(2 * b.HubSample); size <= 8*(2*m/n) && size*size*profiles <= affordableSteps; size *= 2 {
		b.HubSample = int(size)
	}
	return b
}
