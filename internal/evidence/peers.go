package evidence

// Candidates from the node table. A node's peers are those most like it. They are
// candidates themselves, and so are the nodes that they link to, and the peers of
// the nodes that it links to. The last two also work across two sides.

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
)

// Only this many attributes of a node are searched for peers.
const leadingTraits = 3

type peer struct {
	node  int32
	ratio float32 // how many times more alike than chance
}

// matchmaker finds peers for one goroutine.
type matchmaker struct {
	*table
	finders []attribute.PeerFinder
	gauges  []attribute.Gauge
	peers   []peer
	nodes   []int32
	known   []int32
	own     []int32
	found   []float32
	seen    []bool
	votes   []float32
	voted   []int32
}

func (t *table) newProposers() []Proposer {
	if t == nil {
		return nil
	}
	m := &matchmaker{table: t, seen: make([]bool, len(t.keys)), votes: make([]float32, len(t.keys))}
	for _, tr := range t.traits {
		m.finders, m.gauges = append(m.finders, nil), append(m.gauges, tr.NewGauge())
	}
	return []Proposer{m.proposePeers, m.proposeByVotes}
}

// leading returns the places of the first few attributes that u has.
func (t *table) leading(dst []int, u int32) []int {
	for i, tr := range t.traits {
		if len(dst) < leadingTraits && tr.Has(u) {
			dst = append(dst, i)
		}
	}
	return dst
}

// find returns about count peers of u.
func (m *matchmaker) find(u int32, count int) []peer {
	leading := m.leading(make([]int, 0, 4), u)
	m.nodes, m.peers = m.nodes[:0], m.peers[:0]
	for _, i := range leading {
		if m.finders[i] == nil {
			m.finders[i] = m.traits[i].Peers()
		}
		m.nodes = m.finders[i](m.nodes, u, count/len(leading)+2)
	}
	for _, v := range m.nodes {
		if v != u && !m.seen[v] {
			m.seen[v], m.peers = true, append(m.peers, peer{v, 1})
		}
	}
	for _, p := range m.peers {
		m.seen[p.node] = false
	}
	for _, i := range leading {
		tr := m.traits[i]
		m.known = m.known[:0]
		for _, p := range m.peers {
			if tr.Has(p.node) {
				m.known = append(m.known, p.node)
			}
		}
		m.found = m.gauges[i].Compare(m.found[:0], u, m.known)
		floor := tr.Chance + tr.Usual/8 + 1e-6
		for j, next := 0, 0; next < len(m.known); j++ {
			if m.peers[j].node == m.known[next] {
				ratio := (m.found[next] + floor) / (tr.Chance + floor)
				if tr.Kind != attribute.Category {
					ratio *= ratio
				}
				m.peers[j].ratio *= ratio
				next++
			}
		}
	}
	return m.peers
}

func (m *matchmaker) proposePeers(u int32, budget int, offer func(v int32, strength float32)) {
	const stepsPerPeer, mostPeers, mostNeighbours = 24, 200, 16
	count := min(budget/stepsPerPeer, mostPeers)
	if !m.net.TwoSided() || slices.ContainsFunc(m.traits, func(tr trait) bool { return tr.Shared() }) {
		for _, p := range m.find(u, count) {
			degree := m.skeleton.nodes[p.node].degree // only decides between equals
			offer(p.node, p.ratio*(1+degree/(degree+10)/100))
		}
	}
	if m.net.TwoSided() {
		m.own = m.along.of(m.own[:0], u, false, csr.Pair{U: u, V: u}, min(1+count/8, mostNeighbours))
		for _, a := range m.own {
			for _, p := range m.find(a, count/len(m.own)) {
				m.vote(p.node, p.ratio/float32(len(m.own)))
			}
		}
		m.offerVotes(offer)
	}
}

// proposeByVotes is for nodes with few links. The paths of the others find the same.
func (m *matchmaker) proposeByVotes(u int32, budget int, offer func(v int32, strength float32)) {
	const fewLinks, stepsPerPeer, mostPeers = 3, 32, 250
	if m.along.Graph.Degree(u) > fewLinks {
		return
	}
	peers := m.find(u, min(budget/stepsPerPeer, mostPeers))
	slices.SortStableFunc(peers, func(a, b peer) int { return cmp.Compare(b.ratio, a.ratio) })
	for _, p := range peers {
		if budget > 0 && m.net.Second(p.node) == m.net.Second(u) {
			m.own = m.along.of(m.own[:0], p.node, false, csr.Pair{U: u, V: u}, min(budget, largestHandful))
			for _, v := range m.own {
				m.vote(v, p.ratio)
			}
			budget -= 2 * len(m.own)
		}
	}
	m.offerVotes(offer)
}

func (m *matchmaker) vote(v int32, weight float32) {
	if m.votes[v] == 0 {
		m.voted = append(m.voted, v)
	}
	m.votes[v] += weight
}

func (m *matchmaker) offerVotes(offer func(v int32, votes float32)) {
	for _, v := range m.voted {
		offer(v, m.votes[v])
		m.votes[v] = 0
	}
	m.voted = m.voted[:0]
}
