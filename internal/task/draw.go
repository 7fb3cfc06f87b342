package task

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// A draw is a pair that was sampled as an example.
type draw struct {
	csr.Pair
	positive bool
	uniform  bool    // it was drawn uniformly within its stratum, and perhaps in other ways too
	alike    float32 // how often Sampling.Alike is expected to draw it, were it unlinked
}

// linksAndUnlinked samples the links as positives, and unlinked pairs as negatives.
func (d *Sampling) linksAndUnlinked(job par.Job, s *evidence.Source) []draw {
	var drawn [2][]draw
	job.Spread(2, 1, func(i, _ int) {
		if i == 0 {
			drawn[i] = d.links(s)
		} else {
			drawn[i] = d.unlinked(s, keyed.New(s.Seed, "unlinked"))
		}
	})
	draws := append(drawn[0], drawn[1]...)
	d.noteAlike(job, s, draws)
	return draws
}

func (d *Sampling) links(s *evidence.Source) (draws []draw) {
	hash := keyed.New(s.Seed, "links")
	for p := range s.Space().EachLink {
		if d.LinkShare == 1 || hash.Pair(s.Key(p.U), s.Key(p.V)).Share() < d.LinkShare {
			draws = append(draws, draw{Pair: p, positive: true})
		}
	}
	return draws
}

// unlinked returns each drawn pair once. Every node makes its own draws from its key,
// so a change elsewhere leaves them alone.
func (d *Sampling) unlinked(s *evidence.Source, hash keyed.Hash) []draw {
	dr := sampler{Source: s, hash: hash}
	g := s.Network().Skeleton()
	one, degree := func(int32) float64 { return 1 }, func(u int32) float64 { return float64(g.Degree(u)) }
	dr.match(d.Rates[uniformly], one, one)
	uniform := len(dr.draws)
	if rate := d.Rates[amongLinked]; rate > 0 {
		linked := func(u int32) float64 { return min(degree(u), 1) }
		dr.match(rate, linked, linked)
	}
	for i := range dr.draws {
		dr.draws[i].uniform = true
	}
	dr.match(d.Rates[byDegrees], degree, degree)
	dr.match(d.Rates[byOneDegree], degree, one)
	dr.match(d.Rates[byOneDegree], one, degree)
	if rate := d.Rates[byLinkRate]; rate > 0 {
		linkRate := func(second bool) func(int32) float64 {
			return func(u int32) float64 { return float64(s.LinkRate(u, second)) }
		}
		dr.match(rate, linkRate(false), linkRate(true))
	}
	skeleton := s.Planes()[0]
	dr.walk(d.Rates[byTwoHops], skeleton, 2)
	dr.walk(d.Rates[byThreeHops], skeleton, 3)
	for steps := 4; steps <= 6; steps++ {
		dr.walk(d.Rates[byLongWalks], skeleton, steps)
	}
	if s.Network().Directed() {
		dr.walk(d.Rates[alongLinks], s.Planes()[1], 3)
		kept := slices.DeleteFunc(dr.draws[uniform:], func(e draw) bool { return s.Space().Linked(e.V, e.U) })
		dr.draws = dr.draws[:uniform+len(kept)]
		for p := range s.Space().EachLink {
			if dr.hash.With(s.Key(p.U)).With(s.Key(p.V)).Poisson(d.Rates[byReverse]) > 0 {
				dr.add(p.V, p.U)
			}
		}
	}
	dr.alike(d.Alike)
	// Known non-links are no candidates, so the odds are those among the other pairs, unless too few are left.
	if known := s.Network().NonLinks(); known != nil && 2*float64(known.Links()) < s.Space().Unlinked() {
		dr.draws = slices.DeleteFunc(dr.draws, func(e draw) bool { return s.Network().IsNonLink(e.U, e.V) })
	}
	slices.SortFunc(dr.draws, func(a, b draw) int {
		return cmp.Or(csr.ComparePairs(a.Pair, b.Pair), csr.One(b.uniform)-csr.One(a.uniform))
	})
	return slices.CompactFunc(dr.draws, func(a, b draw) bool { return a.Pair == b.Pair })
}

type sampler struct {
	*evidence.Source
	hash  keyed.Hash
	draws []draw
}

func (d *sampler) add(u, v int32) {
	if space := d.Space(); space.Possible(u, v) && !space.Linked(u, v) {
		d.draws = append(d.draws, draw{Pair: space.Canonical(u, v)})
	}
}

// each calls drawOne for every node, a Poisson number of times with its own mean.
func (d *sampler) each(mean func(u int32) float64, drawOne func(u int32, h keyed.Hash)) {
	d.hash = d.hash.With(0)
	for u := range int32(d.Network().Skeleton().Nodes()) {
		if expected := mean(u); expected > 0 {
			own := d.hash.With(d.Key(u))
			for i := range own.Poisson(expected) {
				drawOne(u, own.With(uint64(i+1)))
			}
		}
	}
}

// starts returns how many draws u begins for each unit of a pair's rate. An
// unordered pair can be drawn from either end.
func starts(s *evidence.Source, u int32) float64 {
	if !s.Space().Ordered() {
		return 0.5
	}
	return float64(csr.One(s.Space().IsSource(u)))
}

// match draws each pair at rate·from(u)·to(v). Targets put tickets on a ring, in
// proportion to their weight, and a draw takes the next ticket from a random point.
func (d *sampler) match(rate float64, from, to func(u int32) float64) {
	type ticket struct {
		place keyed.Hash
		node  int32
	}
	target := func(v int32) float64 { return to(v) * float64(csr.One(d.Space().IsTarget(v))) }
	var sources, targets float64
	for u := range int32(d.Network().Skeleton().Nodes()) {
		sources, targets = sources+starts(d.Source, u)*from(u), targets+target(u)
	}
	const ticketsPerDraw, fewestTickets = 4, 1000
	var ring []ticket
	perWeight := ticketsPerDraw*rate*sources + fewestTickets/max(targets, 1)
	d.each(func(v int32) float64 { return perWeight * target(v) }, func(v int32, h keyed.Hash) {
		ring = append(ring, ticket{h, v})
	})
	slices.SortFunc(ring, func(a, b ticket) int { return cmp.Compare(a.place, b.place) })
	mean := func(u int32) float64 { return rate * starts(d.Source, u) * from(u) * targets }
	d.each(mean, func(u int32, h keyed.Hash) {
		next, _ := slices.BinarySearchFunc(ring, h, func(t ticket, h keyed.Hash) int { return cmp.Compare(t.place, h) })
		d.add(u, ring[next%len(ring)].node)
	})
}

// walk draws each pair at rate times d(u)·π(u→v), the chance of a random walk.
func (d *sampler) walk(rate float64, plane *evidence.Plane, steps int) {
	g := plane.Graph
	mean := func(u int32) float64 { return rate * starts(d.Source, u) * float64(g.Degree(u)) }
	d.each(mean, func(u int32, h keyed.Hash) {
		v := u
		for range steps {
			v, h = g.Neighbours(v)[h.Below(g.Degree(v))], h.With(0)
		}
		d.add(u, v-plane.Shift)
	})
}
