package evidence

// Paths over exponentially decayed weights. Each node follows only its latest links,
// which bounds the cost and loses little, since older ones weigh almost nothing.

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

// The ways to weight a link.
const (
	byLastEvent  = iota // half-life 1/16
	byEvents            // the root of their sum, with half-life 1/4
	byFirstEvent        // half-life 1/16
	weightings
)

// recentLink is the decayed weights of a node's events with one partner, in either direction.
type recentLink struct {
	node   int32
	weight [weightings]float32
}

const mostFollowed = 64

// recentLinks has each node's latest links, newest first: those that it follows,
// and a spare to replace the pair's own link.
type recentLinks struct {
	follow  int
	latest  [][]recentLink
	inverse [][weightings]float32 // of a node's total weight
}

func newRecentLinks(job par.Job, g *csr.Graph, follow int) recentLinks {
	r := recentLinks{follow: follow, inverse: csr.Make[[weightings]float32](g.Nodes())}
	_, r.latest = newLists[recentLink](csr.PerNode(g, job, func(u int32) int { return r.kept(g, u) }))
	return r
}

// kept returns the number of the latest links of u.
func (r *recentLinks) kept(g *csr.Graph, u int32) int { return min(g.Degree(u), r.follow+1) }

// keepLatest keeps the latest of all the links of u. Ties are broken by a hash of both ends.
func (r *recentLinks) keepLatest(u int32, all []recentLink, keys []uint64) {
	own := keyed.Hash(keys[u])
	slices.SortFunc(all, func(a, b recentLink) int {
		if x, y := a.weight[byLastEvent], b.weight[byLastEvent]; x != y {
			return csr.One(x < y) - csr.One(x > y)
		}
		return cmp.Compare(own.With(keys[a.node]), own.With(keys[b.node]))
	})
	copy(r.latest[u], all)
	r.inverse[u] = inverseTotals(r.latest[u])
}

func inverseTotals(links []recentLink) (inverse [weightings]float32) {
	const rest = 0.5 // so that a node with only old links passes little on
	for k := range inverse {
		total := float32(rest)
		for _, t := range links {
			total += t.weight[k]
		}
		inverse[k] = 1 / total
	}
	return inverse
}

// followed appends the links that u would follow without its link to v.
func (r *recentLinks) followed(dst []recentLink, u, v int32) []recentLink {
	for _, t := range r.latest[u] {
		if t.node != v && len(dst) < r.follow {
			dst = append(dst, t)
		}
	}
	return dst
}

// recentPaths is the paths of two and three hops, each hop weighed by its events.
// A node in between divides what it passes on by its total weight.
func recentPaths(h *history) family {
	byWeighting := func(kinds ...string) (list []column) {
		for _, kind := range kinds {
			list = append(list, columns(nil, kind+" by last event", kind+" by events", kind+" by first event")...)
		}
		return list
	}
	f := family{
		name: "recent paths",
		pair: byWeighting("three hops", "three hops for their weight"),
		start: func() (fill, fill) {
			h.read()
			cells := csr.Make[recentCell](h.skeleton.Graph.Nodes())
			return (&recentProfile{recentLinks: &h.recentLinks, u: -1, cells: cells}).fill, nil
		},
		explain: explainRecentPaths,
		newGenerator: func() Generator {
			h.read()
			return h.recentLinks.newGenerator(2 + csr.One(h.net.TwoSided()))
		},
	}
	if !h.net.TwoSided() {
		f.pair = slices.Concat(f.pair, byWeighting("two hops", "two hops undivided", "two hops for their weight"),
			columns(nil, "met at once", "first met at once", "met about the same time", "best bridge", "likeness"))
	}
	return f
}

func explainRecentPaths(t explainer) string {
	if !t.net.TwoSided() && t.pair("two hops by last event") > 0 {
		if t.pair("two hops undivided by last event") >= 0.1 {
			return "both have lately dealt with the same partners"
		}
		return "they share partners, but have not both dealt with any of them lately"
	} else if t.pair("three hops by last event") >= 0.01 {
		return "chains of three recent events join them"
	}
	return "hardly any chain of recent events joins them"
}

// recentCell is the two-hop paths to a node, in fixed point so that a link can be subtracted exactly.
type recentCell struct {
	paths [weightings]int64
	place int // among the latest links of u, plus one
}

const recentUnit = 1.0 / (1 << 36)

// recentProfile is the nodes within two recent hops of u.
type recentProfile struct {
	*recentLinks
	u            int32
	cells        []recentCell
	mine, theirs []recentLink
}

func (p *recentProfile) focus(u int32) {
	if p.u >= 0 {
		for _, a := range p.latest[p.u] {
			p.cells[a.node] = recentCell{}
			for _, b := range p.latest[a.node] {
				p.cells[b.node] = recentCell{}
			}
		}
	}
	p.u = u
	for i, a := range p.latest[u] {
		p.cells[a.node].place = i + 1
		if i < p.follow {
			p.pass(a, 1)
		}
	}
}

// pass adds the paths through a, or with sign −1 takes them out.
func (p *recentProfile) pass(a recentLink, sign float32) {
	var share [weightings]float32
	for k, inverse := range p.inverse[a.node] {
		share[k] = sign * a.weight[k] * inverse / recentUnit
	}
	for _, b := range p.latest[a.node] {
		paths := &p.cells[b.node].paths
		paths[0] += int64(share[0] * b.weight[0])
		paths[1] += int64(share[1] * b.weight[1])
		paths[2] += int64(share[2] * b.weight[2])
	}
}

// replace has u follow its spare link in place of the one to v, or with sign −1 undoes that.
func (p *recentProfile) replace(v int32, sign float32) {
	own, place := p.latest[p.u], p.cells[v].place
	if place > 0 && place <= p.follow {
		p.pass(own[place-1], -sign)
		if len(own) > p.follow {
			p.pass(own[p.follow], sign)
		}
	}
}

func (p *recentProfile) fill(at *visit, out []float32) {
	if at.u != p.u {
		p.focus(at.u)
	}
	p.mine, p.theirs = p.followed(p.mine[:0], at.u, at.v), p.followed(p.theirs[:0], at.v, at.u)
	var three [weightings]float32
	var two twoHopSums
	p.replace(at.v, 1)
	for _, b := range p.theirs {
		cell, inverse := &p.cells[b.node], &p.inverse[b.node]
		for k := range three {
			three[k] += float32(float32(cell.paths[k]) * recentUnit * inverse[k] * b.weight[k])
		}
		if cell.place > 0 && (cell.place <= p.follow || p.mine[p.follow-1].node == b.node) {
			two.add(p.latest[at.u][cell.place-1], b, inverse)
		}
	}
	p.replace(at.v, -1)
	mine, theirs := inverseTotals(p.mine), inverseTotals(p.theirs)
	hasTwoHops := len(out) > 2*weightings
	for k := range weightings {
		ends := mine[k] * theirs[k]
		out[k], out[weightings+k] = three[k], three[k]*ends
		if hasTwoHops {
			out[2*weightings+k] = two.divided[k]
			out[3*weightings+k], out[4*weightings+k] = two.undivided[k], two.undivided[k]*ends
		}
	}
	if hasTwoHops {
		overlap := two.shared / (1/mine[byEvents] + 1/theirs[byEvents])
		put(out[5*weightings:], two.atOnce, two.firstAtOnce, two.near, two.best, overlap)
	}
}

// twoHopSums sums up the paths of two hops.
type twoHopSums struct {
	divided, undivided [weightings]float32
	// Two links whose weights agree had their events together, as when one message goes to both.
	atOnce, firstAtOnce, near float32
	best, shared              float32 // the maximum and the sum of each path's lesser weight
}

func (s *twoHopSums) add(a, b recentLink, inverse *[weightings]float32) {
	for k := range weightings {
		both := float32(a.weight[k] * b.weight[k])
		s.divided[k] += float32(both * inverse[k])
		s.undivided[k] += both
	}
	agreeing := func(k int, share float32) float32 {
		if x, y := a.weight[k], b.weight[k]; lesser(x, y) > share*greater(x, y) {
			return root(x)
		}
		return 0
	}
	s.atOnce += agreeing(byLastEvent, 0.999)
	s.firstAtOnce += agreeing(byFirstEvent, 0.999)
	s.near += agreeing(byLastEvent, 0.9)
	weaker := lesser(a.weight[byEvents], b.weight[byEvents])
	s.best = greater(s.best, weaker)
	s.shared += weaker
}

// effort cuts a generator's budget by how long u has been idle, as a forecast seldom lists such nodes.
func (r *recentLinks) effort(u int32, budget int) int {
	const leastShare = 1.0 / 16
	share := float32(leastShare)
	if links := r.latest[u]; len(links) > 0 {
		share = greater(share, links[0].weight[byLastEvent])
	}
	return int(share * float32(budget))
}

// newGenerator returns a Generator that follows the latest links for some hops.
func (r *recentLinks) newGenerator(hops int) Generator {
	masses := sparse.New[float32](len(r.inverse))
	var front []weightedLink
	return func(u int32, budget int, offer func(v int32, strength float32)) {
		front = append(front[:0], weightedLink{u, 1 / r.inverse[u][byLastEvent]})
		budget = min(r.effort(u, budget), 2000)
		for range hops {
			width := max(1, budget/max(len(front), 1))
			for _, a := range front {
				links, share := r.latest[a.node], a.weight*r.inverse[a.node][byLastEvent]
				for _, b := range links[:min(len(links), width)] {
					masses.Add(b.node, float32(share*b.weight[byLastEvent])+recentUnit)
				}
			}
			front = front[:0]
			masses.Drain(func(b int32, mass float32) {
				if b != u {
					front = append(front, weightedLink{b, mass})
				}
			})
		}
		for _, v := range front {
			offer(v.node, v.weight)
		}
	}
}
