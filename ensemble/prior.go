package ensemble

// A prior on the links that a node can lack. Pairs are scored one by one, so nothing stops those that
// exclude each other from all being likely: a connected network teaches that any two nodes which no path
// joins are linked, and the loose ends of a broken ring all fit each other. So the odds of distant pairs
// are lowered, for a whole class of nodes at once, until such a node is expected to lack only a few links.
// The order of its distant partners stays.

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

const (
	fewLinks     = 2   // the highest degree to which the prior applies, outside small components
	leastLacking = 0.1 // the floor of the Good-Turing estimate, for a node without links
)

// A nodeClass is the nodes of about one degree and of one kind, as one end of a pair.
type nodeClass struct {
	degree uint8 // exact up to 3, and then by doublings
	kind   uint8
}

// The bits of a kind.
const (
	inSmallComponent = 1 << iota
	otherWayOnly     // it has links, but none as this end
	nodeKinds
)

// nodeSample is some nodes of a class that can be one end of a pair.
type nodeSample struct {
	nodes []int32
	size  float64 // of the class
	shift func() float64
}

// prior is the classes of one network.
type prior struct {
	classOf [2][]nodeClass               // by end
	samples [2][nodeKinds][33]nodeSample // by end, kind and degree
}

func (p *prior) sample(end int, c nodeClass) *nodeSample { return &p.samples[end][c.kind][c.degree] }

// isDistant reports whether no short path joins an unlinked pair, which the prior then bears on.
func (m *Model) isDistant(t task.Table, i int) bool {
	c := &t.Core[i]
	return !t.Linked[i] && !c.Reverse && c.Common == 0 && c.Walk3 == 0 && m.route(t, i) != firstLinks
}

// priorShift returns what the prior adds to the log-odds of pair i.
func (m *Model) priorShift(t task.Table, i int) float64 {
	c := &t.Core[i]
	mayApply := min(c.Degrees[0], c.Degrees[1]) <= fewLinks || c.Distance == evidence.NoPath
	if !mayApply || m.learned.Missing == nil || !m.isDistant(t, i) {
		return 0
	}
	p, ends := m.prior(), m.source.Space().Canonical(t.Pairs[i].U, t.Pairs[i].V)
	return min(p.sample(0, p.classOf[0][ends.U]).shift(), p.sample(1, p.classOf[1][ends.V]).shift())
}

// orByPopularity replaces the log-odds of a node of the first side that has no links, if too few have one
// link to learn from. It gets the Good-Turing estimate, spread over the targets by their degrees.
func (m *Model) orByPopularity(t task.Table, i int, logOdds float64) float64 {
	const enough, ofNoLinks = 30, 0.1
	if t.Core[i].Degrees[0] > 0 || !m.g.TwoSided() || t.Linked[i] || m.route(t, i) != missing {
		return logOdds
	}
	var withNone, withOne float64
	for _, byDegree := range &m.prior().samples[0] {
		withNone, withOne = withNone+byDegree[0].size, withOne+byDegree[1].size
	}
	if withOne >= enough || m.learned.Missing == nil {
		return logOdds
	}
	share := (float64(t.Core[i].Degrees[1]) + ofNoLinks) / float64(m.g.NumLinks()+1)
	return math.Log((withOne + 0.5) / withNone * share)
}

func (m *Model) newPrior() *prior {
	const sampled = 33
	g, space := m.source.Network().Skeleton(), m.source.Space()
	p, small := new(prior), inSmallComponents(g)
	for end := range 1 + csr.One(space.Ordered()) {
		p.classOf[end] = make([]nodeClass, g.Nodes())
		for u := range int32(g.Nodes()) {
			degree, asEnd := g.Degree(u), m.source.LinksOf(evidence.End{Node: u, Second: end == 1})
			kind := inSmallComponent*csr.One(small[u]) + otherWayOnly*csr.One(degree > 0 && asEnd == 0)
			p.classOf[end][u] = nodeClass{uint8(min(degree, bits.Len(uint(degree))+1)), uint8(kind)}
			if s := p.sample(end, p.classOf[end][u]); [2]bool{space.IsSource(u), space.IsTarget(u)}[end] {
				s.nodes = append(s.nodes, u)
			}
		}
		for kind := range p.samples[end] {
			for degree := range p.samples[end][kind] {
				s, c := &p.samples[end][kind][degree], nodeClass{uint8(degree), uint8(kind)}
				s.size = float64(len(s.nodes))
				s.nodes = keyed.New(m.source.Seed, "prior").Least(s.nodes, sampled, m.source.Key)
				s.shift = sync.OnceValue(func() float64 { return m.shiftOf(p, end, c) })
			}
		}
	}
	if !space.Ordered() {
		p.classOf[1], p.samples[1] = p.classOf[0], p.samples[0]
	}
	return p
}

// shiftOf returns what to add to the log-odds of the distant pairs of a class, as one end.
// It is set at the default missing share, so that another share changes no order.
func (m *Model) shiftOf(p *prior, end int, c nodeClass) float64 {
	if c.degree > fewLinks && c.kind&inSmallComponent == 0 {
		return 0
	}
	// Chance may take a node's last link to the rest, and a few more if it has others.
	own := p.sample(end, c)
	limit := 1.25 + 2*defaultMissingOdds*float64(m.source.Network().Skeleton().Degree(own.nodes[0]))
	if c.degree == 0 {
		// By the Good-Turing estimate, such nodes together lack this many. Any beyond that may never link.
		byChance := 0.0
		for kind := range nodeKinds {
			byChance += defaultMissingOdds * p.samples[end][kind][1].size
		}
		limit = min(limit, max(byChance/own.size, leastLacking))
	}
	// Nor can a class lack more links than are missing in all.
	limit = min(limit, defaultMissingOdds*float64(max(m.g.NumLinks(), 1))/own.size)
	return min(0, math.Log(limit/m.distantLinks(p, end, c)))
}

// distantLinks estimates how many of them a node of a class lacks, by stratified sampling:
// a few pairs with every class and, for nodes without links, those with the most similar nodes.
func (m *Model) distantLinks(p *prior, end int, c nodeClass) (expected float64) {
	own, perClass := p.sample(end, c).nodes, 8
	var pairs []csr.Pair
	var weights []float64
	add := func(u, v int32, weight float64) {
		if end == 1 {
			u, v = v, u
		}
		if m.source.Space().Possible(u, v) && m.source.Space().IsSource(u) {
			pairs, weights = append(pairs, csr.Pair{U: u, V: v}), append(weights, weight)
		}
	}
	similar := make([][]int32, len(own))
	if c.degree == 0 { // a few similar nodes may hold nearly all the odds
		perClass, similar = 32, m.source.MostSimilar(own)
	}
	for i, partners := range similar {
		for _, v := range partners {
			add(own[i], v, 1/float64(len(own)))
		}
	}
	for kind := range nodeKinds {
		for _, other := range p.samples[1-end][kind] {
			for i := 0; i < perClass && other.size > 0; i++ {
				at, v := i%len(own), other.nodes[(i+1+i/len(own))%len(other.nodes)]
				if !slices.Contains(similar[at], v) {
					add(own[at], v, other.size/float64(perClass))
				}
			}
		}
	}
	ctx, job := context.Background(), par.Job{Workers: 1}
	t, _ := task.Describe(ctx, job, m.source, pairs) // only a context can make these fail
	logOdds, _ := m.taskOdds(ctx, job, t)
	for i, weight := range weights {
		if m.isDistant(t, i) {
			expected += weight * math.Exp(min(logOdds[i], 100)) * defaultMissingOdds
		}
	}
	return expected
}

// inSmallComponents says for each node whether its component has at most 64. It takes about one
// step for each node, since a search ends at the first that is known to be in a large one.
func inSmallComponents(g *csr.Graph) []bool {
	const mostNodes = 64
	seen, small := make([]bool, g.Nodes()), make([]bool, g.Nodes())
	var piece []int32
	isSmall := func() bool {
		for i := 0; i < len(piece); i++ {
			for _, v := range g.Neighbours(piece[i]) {
				if seen[v] && !small[v] || !seen[v] && len(piece) == mostNodes {
					return false
				} else if !seen[v] {
					seen[v], small[v], piece = true, true, append(piece, v)
				}
			}
		}
		return true
	}
	for u := range int32(g.Nodes()) {
		if seen[u] {
			continue
		}
		seen[u], small[u], piece = true, true, append(piece[:0], u)
		if !isSmall() {
			for _, v := range piece {
				small[v] = false
			}
		}
	}
	return small
}
