package centrality

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
)

// Components returns the nodes of each connected component, whatever the direction of the links.
func Components(g *csr.Graph) (components [][]int32) {
	seen, room := make([]bool, g.Nodes()), make([]int32, g.Nodes())
	for first := range int32(g.Nodes()) {
		if !seen[first] {
			seen[first], room[0] = true, first
			nodes := csr.Flood(g, seen, false, room[:1])
			components, room = append(components, slices.Clip(nodes)), room[len(nodes):]
		}
	}
	return components
}

// shortestPaths returns a node's eccentricity, the mean distance to it, its harmonic closeness and its
// betweenness, from a sample of sources in each component (Brandes and Pich 2007). Paths follow
// lists, which are those of g in some direction.
func shortestPaths(g, lists *csr.Graph, keys []uint64) []Measure {
	const affordableSteps, fewestSources, mostSources = 2e7, 2, 128
	count := min(max(affordableSteps/(g.Nodes()+2*g.Links()), fewestSources), mostSources)
	distance, reached, harmonic := newMeasure(g), newMeasure(g), newMeasure(g)
	betweenness, eccentricity, searched := newMeasure(g), newMeasure(g), make([]bool, g.Nodes())
	s := search{lists: lists, steps: slices.Repeat([]int32{-1}, g.Nodes()),
		paths: newMeasure(g), through: newMeasure(g)}
	for _, nodes := range Components(g) {
		sources := keyed.New(0, "sources").Least(nodes, count, func(u int32) uint64 { return keys[u] })
		weight := float64(len(nodes)) / float64(len(sources))
		for _, source := range sources {
			s.from(source)
			s.countPathsThrough()
			for _, v := range s.order[1:] {
				steps := float64(s.steps[v])
				distance[v], reached[v], harmonic[v] = distance[v]+steps, reached[v]+1, harmonic[v]+weight/steps
				betweenness[v], eccentricity[v] = betweenness[v]+weight*s.through[v], max(eccentricity[v], steps)
			}
			// A few nodes at the rim are the farthest from all others, and a sample would miss them.
			if farthest := s.order[len(s.order)-1]; !searched[farthest] {
				searched[farthest] = true
				s.from(farthest)
				for _, v := range s.order {
					eccentricity[v] = max(eccentricity[v], float64(s.steps[v]))
				}
			}
		}
	}
	for u := range distance {
		distance[u] /= max(reached[u], 1)
	}
	return []Measure{eccentricity, distance, harmonic, betweenness}
}

// search is a breadth-first search that counts shortest paths.
type search struct {
	lists          *csr.Graph
	order          []int32 // the nodes reached, nearest first
	steps          []int32 // −1 where not reached
	paths, through Measure // to a node; the shares of those to others that pass it
}

func (s *search) from(source int32) {
	for _, u := range s.order {
		s.steps[u], s.paths[u], s.through[u] = -1, 0, 0
	}
	s.order, s.steps[source], s.paths[source] = append(s.order[:0], source), 0, 1
	for i := 0; i < len(s.order); i++ {
		u := s.order[i]
		for _, v := range s.lists.Neighbours(u) {
			if s.steps[v] < 0 {
				s.steps[v], s.order = s.steps[u]+1, append(s.order, v)
			}
			if s.steps[v] == s.steps[u]+1 {
				s.paths[v] = min(s.paths[v]+s.paths[u], 1e300) // a large grid has more
			}
		}
	}
}

func (s *search) countPathsThrough() {
	for _, u := range slices.Backward(s.order) {
		for _, v := range s.lists.Neighbours(u) {
			if s.steps[v] == s.steps[u]+1 {
				s.through[u] += s.paths[u] / s.paths[v] * (1 + s.through[v])
			}
		}
	}
}
