package evidence

// Candidate generators for the node table. The nodes with attributes most like u's
// are candidates, and so are their neighbours, and the nodes most like u's neighbours.
// The last two also work in a bipartite network.

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Only this many attributes of a node are searched for similar nodes.
const searchedAttributes = 3

type match struct {
	node  int32
	ratio float32 // how many times more alike than chance
}

// tableGenerator finds similar nodes for one goroutine.
type tableGenerator struct {
	*table
	finders           []attribute.Finder // by attribute, made when first needed
	comparators       []attribute.Comparator
	ratios, votes     sparse.Vector[float32]
	matches           []match
	nodes, neighbours []int32
	similarities      []float32
}

func (t *table) newGenerators() []Generator {
	if t == nil {
		return nil
	}
	m := &tableGenerator{table: t, finders: make([]attribute.Finder, len(t.attrs))}
	m.ratios, m.votes = sparse.New[float32](len(t.keys)), sparse.New[float32](len(t.keys))
	for _, attr := range t.attrs {
		m.comparators = append(m.comparators, attr.NewComparator())
	}
	return []Generator{m.offerSimilar, m.offerLinksOfSimilar}
}

// find returns about count nodes that are similar to u.
func (m *tableGenerator) find(u int32, count int) []match {
	searched := make([]int, 0, searchedAttributes)
	for i, attr := range m.attrs {
		if len(searched) < searchedAttributes && attr.Has(u) {
			searched = append(searched, i)
		}
	}
	m.nodes, m.matches = m.nodes[:0], m.matches[:0]
	for _, i := range searched {
		if m.finders[i] == nil {
			m.finders[i] = m.attrs[i].NewFinder()
		}
		m.nodes = m.finders[i](m.nodes, u, count/len(searched)+2)
	}
	for _, v := range m.nodes {
		if v != u && m.ratios.Values[v] == 0 {
			m.ratios.Add(v, 1)
		}
	}
	for _, i := range searched {
		attr := m.attrs[i]
		m.nodes = slices.DeleteFunc(append(m.nodes[:0], m.ratios.Touched...), attr.lacks)
		m.similarities = m.comparators[i].Compare(m.similarities[:0], u, m.nodes)
		floor := attr.Chance + attr.Usual/8 + 1e-6
		for j, v := range m.nodes {
			ratio := (m.similarities[j] + floor) / (attr.Chance + floor)
			if attr.Kind != attribute.Category {
				ratio *= ratio
			}
			m.ratios.Values[v] *= ratio
		}
	}
	m.ratios.Drain(func(v int32, ratio float32) { m.matches = append(m.matches, match{v, ratio}) })
	return m.matches
}

func (m *tableGenerator) offerSimilar(u int32, budget int, offer func(v int32, strength float32)) {
	const stepsPerMatch, mostMatches, mostNeighbours = 24, 200, 16
	count := min(budget/stepsPerMatch, mostMatches)
	if !m.net.TwoSided() || slices.ContainsFunc(m.attrs, nodeAttribute.Shared) {
		for _, p := range m.find(u, count) {
			degree := m.skeleton.nodes[p.node].degree // only breaks ties
			offer(p.node, p.ratio*(1+degree/(degree+10)/100))
		}
	}
	if m.net.TwoSided() {
		limit := min(1+count/8, mostNeighbours)
		m.neighbours = m.relation.appendSample(m.neighbours[:0], u, false, csr.Pair{U: u, V: u}, limit)
		for _, a := range m.neighbours {
			for _, p := range m.find(a, count/len(m.neighbours)) {
				m.votes.Add(p.node, p.ratio/float32(len(m.neighbours)))
			}
		}
		m.votes.Drain(offer)
	}
}

// offerLinksOfSimilar is for nodes with few links. For the others, short paths find the same candidates.
func (m *tableGenerator) offerLinksOfSimilar(u int32, budget int, offer func(v int32, strength float32)) {
	const fewLinks, stepsPerMatch, mostMatches = 3, 32, 250
	if m.relation.Graph.Degree(u) > fewLinks {
		return
	}
	matches := m.find(u, min(budget/stepsPerMatch, mostMatches))
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.ratio, a.ratio) })
	for _, p := range matches {
		if budget > 0 && m.net.Second(p.node) == m.net.Second(u) {
			limit := min(budget, maxSampleSize)
			m.neighbours = m.relation.appendSample(m.neighbours[:0], p.node, false, csr.Pair{U: u, V: u}, limit)
			m.votes.AddAll(m.neighbours, p.ratio)
			budget -= 2 * len(m.neighbours)
		}
	}
	m.votes.Drain(offer)
}

// MostSimilar returns for each node the few dozen candidates that its attributes favour most, if it has any.
func (s *Source) MostSimilar(nodes []int32) [][]int32 {
	const budget, perGenerator = 1500, 24
	lists := make([][]int32, len(nodes))
	for _, generate := range s.table.newGenerators() {
		for i, u := range nodes {
			var offers []match
			generate(u, budget, func(v int32, strength float32) { offers = append(offers, match{v, strength}) })
			slices.SortFunc(offers, func(a, b match) int {
				return cmp.Or(cmp.Compare(b.ratio, a.ratio), cmp.Compare(s.keys[a.node], s.keys[b.node]))
			})
			for _, offer := range offers[:min(len(offers), perGenerator)] {
				if !slices.Contains(lists[i], offer.node) {
					lists[i] = append(lists[i], offer.node)
				}
			}
		}
	}
	return lists
}
