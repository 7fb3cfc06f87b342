package derived

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// isPartition reports whether the values name communities or components that were found from the links.
func (s *sample) isPartition(class values) bool {
	return s.isCommunities(class) || s.isComponents(class)
}

// isCommunities rests on what every method of community detection does: it puts a node where
// it has a neighbour. In a real grouping, a node of few links often has none in its own group.
func (s *sample) isCommunities(class values) bool {
	const leastExpected, mostShare = 3, 0.1
	type tally struct{ members, inside, links float64 }
	g, classes := s.net.Skeleton(), map[float64]tally{}
	inside, links := make([]float64, len(s.nodes)), make([]float64, len(s.nodes))
	for i, u := range s.nodes {
		own := class(u)
		if math.IsNaN(own) {
			continue
		}
		for _, v := range g.Neighbours(u) {
			other := class(v)
			inside[i] += float64(csr.One(other == own))
			links[i] += float64(csr.One(!math.IsNaN(other)))
		}
		t := classes[own]
		classes[own] = tally{t.members + 1, t.inside + inside[i], t.links + links[i]}
	}
	// The nodes without a neighbour of their class, and how many would be so if links were independent.
	var seen, expected float64
	for i, u := range s.nodes {
		if t := classes[class(u)]; t.members > 1 && t.links > 0 && (links[i] > 0 || g.Degree(u) == 0) {
			seen += float64(csr.One(inside[i] == 0))
			expected += math.Pow(1-t.inside/t.links, links[i])
		}
	}
	return expected >= leastExpected && seen <= mostShare*expected
}

// isComponents reports whether each component has one value, which no other has.
func (s *sample) isComponents(class values) bool {
	taken := map[float64]bool{}
	for _, nodes := range s.components() {
		own := class(nodes[0])
		if math.IsNaN(own) && len(nodes) == 1 {
			continue
		}
		for _, u := range nodes {
			if class(u) != own || taken[own] {
				return false
			}
		}
		taken[own] = true
	}
	return len(taken) > 1
}
