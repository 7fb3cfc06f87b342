package eval

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Noise is a way in which false links arise. See [Plant].
type Noise string

const (
	// Uniform links any unlinked pair with the same chance.
	Uniform Noise = "uniform"
	// ByDegree draws both ends in proportion to their degree.
	ByDegree Noise = "degree"
	// BadNodes picks nodes at random among those with a link, and gives each
	// about 30 false links to anyone, as spam accounts have. With direction the
	// links start at the bad node, and with two sides it is of the first.
	BadNodes Noise = "bad-nodes"
	// BadNodesByDegree is BadNodes with partners in proportion to their degree.
	BadNodesByDegree Noise = "bad-nodes-degree"
	// TwoHops links a random node to where a random walk of two steps from it
	// ends. With two sides that is no possible pair, so the walk takes three.
	TwoHops Noise = "two-hops"
)

// Noises returns every kind of Noise.
func Noises() []Noise { return []Noise{Uniform, ByDegree, BadNodes, BadNodesByDegree, TwoHops} }

const linksPerBadNode = 30

// plant returns k false links, or as many as it finds, and the nodes to blame, both ascending.
func plant(random *rand.Rand, space pairs.Space, kind Noise, k int) (links []csr.Pair, bad []int32) {
	switch kind {
	case Uniform:
		links = uniformUnlinked(random, space, k)
	case ByDegree:
		links = plantByDegree(random, space, k)
	case BadNodes:
		links, bad = plantOnBadNodes(random, newSampler(space, equalWeights), k)
	case BadNodesByDegree:
		links, bad = plantOnBadNodes(random, newSampler(space, degreeWeights), k)
	case TwoHops:
		links = plantNearby(random, space, k)
	}
	slices.SortFunc(links, csr.ComparePairs)
	slices.Sort(bad)
	return links, bad
}

// plantByDegree draws each round only among the pairs that are left, so each gains at least one.
func plantByDegree(random *rand.Rand, space pairs.Space, k int) (links []csr.Pair) {
	for s := newSampler(space, degreeWeights); len(links) < k; {
		total := s.totalWeight()
		if total == 0 {
			break
		}
		drawn := slices.Compact(s.at(drawOffsets(random, total, k-len(links))))
		s.exclude(drawn)
		links = append(links, drawn...)
	}
	return links
}

// plantOnBadNodes shares k links evenly. What a node has no room for passes to the next.
func plantOnBadNodes(random *rand.Rand, s *sampler, k int) (links []csr.Pair, bad []int32) {
	nodes := linkedSources(s.space)
	random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	planned := min(max((k+linksPerBadNode/2)/linksPerBadNode, 1), len(nodes))
	for _, u := range nodes {
		before := len(links)
		goal := before + (k-before)/max(planned-len(bad), 1)
		for len(links) < goal {
			partners := s.row(u, 0)
			if partners.weight == 0 {
				break
			}
			for _, v := range slices.Compact(partners.at(drawOffsets(random, partners.weight, goal-len(links)))) {
				links = append(links, s.space.Canonical(u, v))
				s.exclude(links[len(links)-1:])
			}
		}
		if len(links) > before {
			bad = append(bad, u)
		}
	}
	return links, bad
}

// plantNearby gives up after a long run of walks that find nothing new: counting
// the pairs that are left would cost the square of a hub's degree.
func plantNearby(random *rand.Rand, space pairs.Space, k int) []csr.Pair {
	const patience = 100_000
	g, starts := space.Network().Skeleton(), linkedSources(space)
	links := map[csr.Pair]bool{}
	for misses := 0; len(links) < k && misses < patience; misses++ {
		u := starts[random.IntN(len(starts))]
		v := u
		for range 2 + csr.One(space.Network().TwoSided()) {
			v = g.Neighbours(v)[random.IntN(g.Degree(v))]
		}
		if p := space.Canonical(u, v); u != v && !g.Linked(u, v) && !links[p] {
			links[p], misses = true, 0
		}
	}
	return slices.Collect(maps.Keys(links))
}

func linkedSources(space pairs.Space) (nodes []int32) {
	g := space.Network().Skeleton()
	for u := range int32(g.Nodes()) {
		if space.IsSource(u) && g.Degree(u) > 0 {
			nodes = append(nodes, u)
		}
	}
	return nodes
}
