package evidence

import "github.com/gravlink/gravlink/internal/csr"

// The limits on the work for one pair, in a graph of any size.
const (
	mostHubSample = 384
	commonSample  = 32   // common neighbours among which links are counted
	searchBudget  = 2000 // links read in the search for a path
)

// budget is the limits that tighten as a graph grows: there are more pairs to
// describe, and once the graph outgrows the cache each step costs more.
type budget struct {
	hubSample  int     // neighbours that stand for all of a hub's
	leastShare float32 // that a walk passes on; not a round number, which shares would hit exactly
	viewCount  int
}

func budgetFor(g *csr.Graph) budget {
	switch n, m := g.Nodes(), g.Links(); {
	case m > 2_000_000:
		return budget{128, 2.03e-3, 0}
	case m > 100_000 || n > 100_000: // views would take much of the time and memory, and add little
		return budget{mostHubSample, 1.03e-3, 0}
	case m > 50_000:
		return budget{mostHubSample, 1.03e-3, 4}
	}
	return budget{mostHubSample, 2.1e-4, 8}
}
