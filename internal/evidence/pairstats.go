package evidence

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// pairStats is the path statistics from u to v, in the graph without their link. Below, b
// is a neighbour of v, c the number of common neighbours of u and b, and r the sum of 1/d
// over those. Sums over a hub's adjacency sample are scaled up to all its neighbours.
type pairStats struct {
	u, v   int32 // in the plane
	linked bool
	du, dv float32
	own    sample // may hold v
	around totals // of u, with v left out

	covered             float32 // the b within two hops of u
	paths, cosines      float32 // Σ c and Σ c/√d(b)
	resource, walk      float32 // Σ r and Σ r/d(b)
	spread, strong      float32 // Σ r/√d(b) and Σ r²/d(b)
	bestShare           float32 // the highest c/(d(b) + 2)
	squaredCosines      float32 // Σ of the squared cosine of u and b
	bestResource        float32
	overlap             float32    // Σ of the Jaccard overlap of u and b
	best, nextBest      float32    // its two highest values
	closest             int32      // the b with the best
	votes               [3]float32 // the share of all the votes around u that the b have
	support, bestCommon float32    // among common neighbours: Σ c/d(b), and the best overlap
	unsupported         float32    // common neighbours with c = 0

	against  float32 // as in Against
	rejected int32   // the known non-link of v that is most like u
}

// measure fills pairStats. often says that v is in many other pairs of the batch.
func (p *profile) measure(u, v int32, linked, often bool) {
	if linked || !often || p.hasNonLinks(v) || !p.focusOn(u, v) {
		p.focus(u, linked)
	}
	s := &p.pairStats
	*s = pairStats{u: u, v: v, linked: linked, du: p.degree, dv: p.nodes[v].degree, own: p.own, around: p.totals}
	if linked {
		s.dv--
	}
	var list []int32 // the paths through the link, which are subtracted during the scan
	var step Cell
	if p.cells.Values[v]&followed != 0 {
		list, step = p.step(v)
		for _, b := range list {
			p.cells.Values[b] -= step
		}
		p.untally(&s.around, list, step)
	}
	// Both ends are left out of the totals for every pair, since their degrees depend on the link.
	p.tally(&s.around, []int32{u, v}, -1)
	p.scan(s)
	for _, b := range list {
		p.cells.Values[b] += step
	}
}

// reachedOf copies to spare those of nodes whose cells are not empty, without branches.
//
//go:noinline
func reachedOf(cells []Cell, nodes, spare []int32) []int32 {
	count := 0
	for _, b := range nodes {
		spare[count] = b
		count += csr.One(cells[b] != 0)
	}
	return spare[:count]
}

// scan has few branches, which would be hard to predict: maxima are taken of the bits of floats.
func (p *profile) scan(s *pairStats) {
	var spread, strong, cosines, walk, overlap, support float64
	var covered, paths, resource, unsupported, mild, sharp, sharpest int64
	var bestShare, bestCommon, nextBest uint32
	var best, bestCell uint64 // the first has the node in its low half
	theirs, stride, scale := p.sample(s.v, s.linked), float32(p.own.stride), p.cosineScale()
	seen, voteFrom, reached := len(theirs.nodes), p.voteFrom(), theirs.nodes
	if s.linked && slices.Contains(reached, s.u) {
		seen--
	}
	if p.marked {
		p.voters = csr.Resize(p.voters, len(reached))
		reached = reachedOf(p.cells.Values, reached, p.voters)
	}
	for _, b := range reached {
		cell, node := p.cells.Values[b], &p.nodes[b]
		n, common := cell.Paths(), cell&adjacent != 0 || !p.marked && p.Graph.Linked(s.u, b)
		if b == s.u || n == 0 && !common {
			continue
		}
		c, r := float32(n)*stride, cell.Resource()*stride
		shared := lesser(c, lesser(s.du, node.degree))
		union := s.du + node.degree - shared
		if common {
			support += float64(c * node.inverse)
			bestCommon = max(bestCommon, math.Float32bits((shared+2)/union))
			unsupported += int64(csr.One(n == 0))
		}
		covered, paths, resource = covered+1, paths+int64(n), resource+int64(cell>>32)
		cosines += float64(c * node.inverseRoot)
		walk += float64(r * node.inverse)
		spread += float64(r * node.inverseRoot)
		strong += float64(r * r * node.inverse)
		bestShare, bestCell = max(bestShare, math.Float32bits(shared/(node.degree+2))), max(bestCell, uint64(cell))
		jaccard := shared / union
		overlap += float64(jaccard)
		entry := uint64(math.Float32bits(jaccard))<<32 | uint64(^uint32(b))
		best, nextBest = max(best, entry), max(nextBest, uint32(min(best, entry)>>32))
		x, y, z := votes(float32(int64(n)*int64(n)*int64(csr.One(n >= voteFrom))) * scale * node.inverse)
		mild, sharp, sharpest = mild+x, sharp+y, sharpest+z
	}
	s.best, s.closest = math.Float32frombits(uint32(best>>32)), int32(^uint32(best))
	s.nextBest, s.bestResource = math.Float32frombits(nextBest), Cell(bestCell).Resource()*stride
	s.bestShare, s.bestCommon = math.Float32frombits(bestShare), math.Float32frombits(bestCommon)
	each := float64(s.dv) / float64(max(seen, 1))
	s.covered, s.paths = float32(float64(covered)*each), float32(float64(paths)*float64(stride)*each)
	s.resource, s.cosines = float32(float64(resource)*resourceUnit*float64(stride)*each), float32(cosines*each)
	s.walk, s.overlap = float32(walk*each), float32(overlap*each)
	s.spread, s.strong = float32(spread*each), float32(strong*each)
	s.support, s.unsupported = float32(support*each), float32(float64(unsupported)*each)
	s.squaredCosines = float32(float64(mild) * voteUnit * each)
	for i, sum := range [...]int64{mild, sharp, sharpest} {
		s.votes[i] = float32(float64(sum) * each / float64(s.around.votes[i]+1))
	}
	if p.hasNonLinks(s.v) {
		p.voteAgainst(s, float64(sharp)*voteUnit*each)
	}
}
