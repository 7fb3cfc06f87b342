package ensemble

// In a connected network, a pair that no other path joins is always a link, and a model
// learns that. A new node without links, or a few that link only to each other, would
// then seem to lack a link to everyone, and fill every list. So the odds of such islands are
// lowered together, until one is expected to lack only a few links at the default missing
// share. The order of its suggestions stays.

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// mostIslandLinks is twice what an island lacks if chance took its last link to the rest.
const mostIslandLinks = 2

// The kinds of island.
const (
	loneNode = iota
	fewNodes
	islandKinds
)

// islands are the small components of a graph, by kind.
type islands struct {
	counts [islandKinds]int
	nodes  [islandKinds][]int32
}

// findIslands takes about one step for each node, since a search ends at the first
// node that is known to be of a large component.
func findIslands(g *csr.Graph) (found islands) {
	const mostNodes, unseen, small, large = 64, 0, 1, 2
	states := make([]uint8, g.Nodes())
	var piece []int32
	isSmall := func() bool {
		for i := 0; i < len(piece); i++ {
			for _, v := range g.Neighbours(piece[i]) {
				if states[v] == large || states[v] == unseen && len(piece) == mostNodes {
					return false
				} else if states[v] == unseen {
					states[v], piece = small, append(piece, v)
				}
			}
		}
		return true
	}
	for u := range int32(g.Nodes()) {
		if states[u] != unseen {
			continue
		}
		if states[u], piece = small, append(piece[:0], u); isSmall() {
			kind := min(len(piece)-1, fewNodes)
			found.counts[kind], found.nodes[kind] = found.counts[kind]+1, append(found.nodes[kind], piece...)
			continue
		}
		for _, v := range piece {
			states[v] = large
		}
	}
	return found
}

// islandShifts is what to add to log o, by the kind of island and the end of the pair that is on it.
type islandShifts [islandKinds][2]float64

// restrainIslands lowers log o of the unlinked pairs of t that no path joins.
func (m *Model) restrainIslands(t learn.Table, logOdds []float64) {
	for i, c := range t.Clues {
		switch {
		case t.Linked[i] || c.Reverse:
		case c.Lone():
			shifts := m.islandShifts()[loneNode]
			logOdds[i] += min(shifts[0]*float64(csr.One(c.Degrees[0] == 0)), shifts[1]*float64(csr.One(c.Degrees[1] == 0)))
		case c.Distance == evidence.NoPath:
			shifts := m.islandShifts()[fewNodes]
			logOdds[i] += min(shifts[0], shifts[1])
		}
	}
}

func (m *Model) findIslandShifts() (shifts islandShifts) {
	if m.learned.lister() == nil {
		return shifts
	}
	found := findIslands(m.source.Network().Skeleton())
	for kind, count := range found.counts {
		pastless := m.Forecasts() && kind == loneNode
		if count == 0 {
			continue
		}
		most := mostIslandLinks * float64(count) / float64(len(found.nodes[kind])) // for each node
		if pastless {
			most = min(most, m.meanGain())
		}
		for end := range 2 {
			if shifts[kind][end] = shifts[kind][0]; end == 0 || m.source.Space().Ordered() {
				shifts[kind][end] = min(0, math.Log(most/m.expectedLinks(m.someOf(found.nodes[kind], end), end)))
			}
		}
	}
	return shifts
}

// someOf returns a few of the nodes that can be this end of a pair, chosen by their keys.
func (m *Model) someOf(nodes []int32, end int) []int32 {
	const most = 16
	space := m.source.Space()
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(u int32) bool { return end == 0 && !space.IsSource(u) || end == 1 && !space.IsTarget(u) })
	m.source.SortByKey(nodes)
	return nodes[:min(len(nodes), most)]
}

// expectedLinks estimates how many links to other components one of the nodes lacks,
// as this end of a pair. Partners are drawn half by degree, since hubs hold much of the total.
func (m *Model) expectedLinks(nodes []int32, end int) (expected float64) {
	if len(nodes) == 0 {
		return 0
	}
	const partners = 128
	s, g, hash := m.source, m.source.Network().Skeleton(), keyed.New(m.source.Seed, "islands")
	perLink, perNode := partners/float64(4*max(g.Links(), 1)), partners/float64(2*g.Nodes())
	chance := func(v int32) float64 { return min(1, perLink*float64(g.Degree(v))+perNode) }
	var drawn []int32
	for v := range int32(g.Nodes()) {
		if g.Degree(v) > 0 && hash.With(s.Key(v)).Share() < chance(v) {
			drawn = append(drawn, v)
		}
	}
	s.SortByKey(drawn) // so that the sum is free of positions
	var list []csr.Pair
	var chances []float64
	for i, v := range drawn {
		ends := [2]int32{v, v}
		ends[end] = nodes[i%len(nodes)]
		if s.Space().IsSource(ends[0]) && s.Space().IsTarget(ends[1]) && ends[0] != ends[1] && !g.Linked(ends[0], ends[1]) {
			list, chances = append(list, csr.Pair{U: ends[0], V: ends[1]}), append(chances, chance(v))
		}
	}
	ctx, job := context.Background(), par.Job{}
	table, _ := learn.Describe(ctx, job, s, list) // only a context can make these fail
	logOdds, _ := m.learnedOdds(ctx, job, table)
	for i, c := range table.Clues {
		if c.Lone() || c.Distance == evidence.NoPath {
			expected += math.Exp(min(logOdds[i], 100)) / chances[i]
		}
	}
	if m.Forecasts() {
		return expected
	}
	return expected * DefaultMissingShare / (1 - DefaultMissingShare)
}
