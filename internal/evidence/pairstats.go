package evidence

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
}

// measure fills pairStats. often says that v is in many other pairs of the batch.
func (p *profile) measure(u, v int32, linked, often bool) {
	if linked || !often || !p.focusOn(u, v) {
		p.focus(u, linked)
	}
	s := &p.pairStats
	*s = pairStats{u: u, v: v, linked: linked, du: p.degree, dv: p.nodes[v].degree, own: p.own, around: p.totals}
	if linked {
		s.dv--
	}
	var list []int32 // the paths through the link, which are subtracted during the scan
	var step cell
	if p.cells.Values[v]&followed != 0 {
		list, step = p.step(v)
		p.tally(&s.around, list, -1)
		for _, b := range list {
			p.cells.Values[b] -= step
		}
		p.tally(&s.around, list, 1)
	}
	// Both ends are left out of the totals for every pair, since their degrees depend on the link.
	p.tally(&s.around, []int32{u, v}, -1)
	p.scan(s)
	for _, b := range list {
		p.cells.Values[b] += step
	}
}

func (p *profile) scan(s *pairStats) {
	var spread, strong, covered, paths, cosines, resource, walk, overlap, support, unsupported float64
	var mild, sharp, sharpest int64
	theirs, stride, scale := p.sample(s.v, s.linked), float32(p.own.stride), p.cosineScale()
	seen, voteFrom := len(theirs.nodes), int64(p.voteFrom())
	for _, b := range theirs.nodes {
		cell := p.cells.Values[b]
		if b == s.u {
			seen--
			continue
		}
		common := cell&adjacent != 0 || !p.marked && p.Graph.Linked(s.u, b)
		if cell.paths() == 0 && !common {
			continue
		}
		node := &p.nodes[b]
		c, r := float32(cell.paths())*stride, cell.resource()*stride
		shared := lesser(c, lesser(s.du, node.degree))
		union := s.du + node.degree - shared
		if common {
			support += float64(c * node.inverse)
			s.bestCommon = greater(s.bestCommon, (shared+2)/union)
			if c == 0 {
				unsupported++
			}
		}
		covered++
		paths += float64(c)
		cosines += float64(c * node.inverseRoot)
		resource += float64(r)
		walk += float64(r * node.inverse)
		spread += float64(r * node.inverseRoot)
		strong += float64(r * r * node.inverse)
		s.bestShare = greater(s.bestShare, shared/(node.degree+2))
		s.bestResource = greater(s.bestResource, r)
		jaccard := shared / union
		overlap += float64(jaccard)
		if jaccard > s.best {
			s.best, s.nextBest = jaccard, s.best
			s.closest = b
		} else if jaccard > s.nextBest {
			s.nextBest = jaccard
		}
		if n := int64(cell.paths()); n >= voteFrom {
			x, y, z := votes(float32(n*n) * scale * node.inverse)
			mild, sharp, sharpest = mild+x, sharp+y, sharpest+z
		}
	}
	each := float64(s.dv) / float64(max(seen, 1))
	s.covered, s.paths, s.cosines = float32(covered*each), float32(paths*each), float32(cosines*each)
	s.resource, s.walk, s.overlap = float32(resource*each), float32(walk*each), float32(overlap*each)
	s.spread, s.strong = float32(spread*each), float32(strong*each)
	s.support, s.unsupported = float32(support*each), float32(unsupported*each)
	s.squaredCosines = float32(float64(mild) * voteUnit * each)
	for i, sum := range [...]int64{mild, sharp, sharpest} {
		s.votes[i] = float32(float64(sum) * each / float64(s.around.votes[i]+1))
	}
}
