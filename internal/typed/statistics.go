package typed

import (
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/sparse"
)

// statistics describe one step over the whole graph.
type statistics struct {
	facts, holders float32
	mirrored       float32   // the facts that also hold the other way round
	atLeast        []float32 // by count: the nodes with that many edges or more
	popular        []int32   // the nodes with the most
	companions     []companion
}

// A companion is another step, and the number of nodes that have both.
type companion struct {
	step step
	both float32
}

const mostPopular = 100

func (s *source) key(u int32) uint64 { return s.keys[u] }

func (g *graph) count() {
	const mostSteps, leastShare = 256, 0.005 // a node with more steps says little of any
	g.steps = make([]statistics, 2*len(g.relations))
	holders, marks := make([][]int32, len(g.steps)), make([]int32, len(g.keys))
	for u := range int32(len(g.keys)) {
		for l := g.first[u]; l < g.first[u+1]; l++ {
			edges, at := g.edgesOf(l), g.lists[l].step
			s := &g.steps[at]
			s.facts, s.holders, holders[at] = s.facts+float32(len(edges)), s.holders+1, append(holders[at], u)
			s.atLeast = append(s.atLeast, make([]float32, max(len(edges)+2-len(s.atLeast), 0))...)
			for i, e := range edges {
				s.atLeast[i+1]++
				if marks[e.node] == l && l > g.first[u] && g.lists[l-1].step == at^1 {
					s.mirrored++
					g.steps[at^1].mirrored++
				}
				marks[e.node] = l + 1
			}
		}
	}
	together := sparse.New[float32](len(g.steps))
	for at, nodes := range holders {
		s := &g.steps[at]
		for _, u := range nodes {
			for _, l := range g.listsOf(u)[:min(len(g.listsOf(u)), mostSteps)] {
				together.Add(l.step, 1)
			}
		}
		together.Drain(func(other step, both float32) {
			if other != step(at) && both >= leastShare*min(s.holders, g.steps[other].holders) {
				s.companions = append(s.companions, companion{other, both})
			}
		})
		s.popular = keyed.Best(nodes, mostPopular, g.key,
			func(u int32) float32 { return float32(len(g.along(u, step(at)))) })
	}
}

// more returns the share of the nodes with so many edges or more that have another. Omitted is 1
// if the node that is asked about is among those only by the fact in question.
func (s *statistics) more(count, omitted int) float32 {
	if count < 1 || count+1 >= len(s.atLeast) {
		return 0.5 * float32(min(count, 1))
	}
	return (s.atLeast[count+1] - float32(omitted) + 0.5*float32(count-1)/float32(count)) / (s.atLeast[count] + 0.5)
}

// given returns the share of the holders of a step that have a companion.
func (s *statistics) given(both float32) float32 { return both / (s.holders + 2) }

// lack is a guess at how many edges a node lacks, in proportion. It has count of them, and fit is the highest
// share of the holders of one of its other steps that have any.
func (s *statistics) lack(count, omitted int, fit float32) float32 {
	if count > 0 {
		return float32(count+1)*s.more(count, omitted) + leastLack
	}
	return fit * (1.1 - s.more(1, 0)) / (1.1 - fit)
}

// A query with less is not plausible.
const leastLack = 0.03

// plausible calls visit for each such query of u. fits is scratch space, by step.
func (g *graph) plausible(u int32, fits *sparse.Vector[float32], visit func(q query, lack float32)) {
	for _, l := range g.listsOf(u) {
		fits.Add(l.step, 1e-9)
		for _, c := range g.steps[l.step].companions {
			if fit := g.steps[l.step].given(c.both); fit > fits.Values[c.step] {
				fits.Add(c.step, fit)
				fits.Values[c.step] = fit
			}
		}
	}
	fits.Drain(func(s step, fit float32) {
		lack := g.steps[s].lack(len(g.along(u, s)), 0, fit)
		if lack >= leastLack && int(s/2) < len(g.net.Facts().Relations) {
			visit(query{u, s}, lack)
		}
	})
}
