package learn

import (
	"cmp"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
)

// Example is a pair to learn from.
type Example struct {
	csr.Pair
	Positive bool
	Uniform  bool    // drawn uniformly, so fit to measure an AUC with
	Alike    float32 // how often Sampling.Alike is expected to draw it, were it unlinked
}

// Links returns the links that are examples.
func (d *Sampling) Links(s *evidence.Source) (examples []Example) {
	hash := keyed.New(s.Seed, "links")
	for p := range s.Space().EachLink {
		if d.LinkShare == 1 || hash.Pair(s.Key(p.U), s.Key(p.V)).Share() < d.LinkShare {
			examples = append(examples, Example{Pair: p, Positive: true})
		}
	}
	return examples
}

// Unlinked returns the unlinked pairs that are examples, each once. Every node
// makes its own draws from its key, so a change elsewhere leaves them alone.
func (d *Sampling) Unlinked(s *evidence.Source) []Example {
	return d.unlinked(s, keyed.New(s.Seed, "unlinked"))
}

func (d *Sampling) unlinked(s *evidence.Source, hash keyed.Hash) []Example {
	dr := drawer{Source: s, hash: hash}
	g := s.Network().Skeleton()
	one, degree := func(int32) float64 { return 1 }, func(u int32) float64 { return float64(g.Degree(u)) }
	dr.match(d.Rates[uniformly], one, one)
	for i := range dr.examples {
		dr.examples[i].Uniform = true
	}
	uniform := len(dr.examples)
	dr.match(d.Rates[byDegrees], degree, degree)
	dr.match(d.Rates[byOneDegree], degree, one)
	dr.match(d.Rates[byOneDegree], one, degree)
	if rate := d.Rates[byHeat]; rate > 0 {
		dr.match(rate, func(u int32) float64 { return float64(s.Heat(u, false)) }, func(v int32) float64 { return float64(s.Heat(v, true)) })
	}
	skeleton := s.Planes()[0]
	dr.walk(d.Rates[byTwoHops], skeleton, 2)
	dr.walk(d.Rates[byThreeHops], skeleton, 3)
	for steps := 4; steps <= 6; steps++ {
		dr.walk(d.Rates[byLongWalks], skeleton, steps)
	}
	if s.Network().Directed() {
		dr.walk(d.Rates[alongLinks], s.Planes()[1], 3)
		kept := slices.DeleteFunc(dr.examples[uniform:], func(e Example) bool { return s.Space().Linked(e.V, e.U) })
		dr.examples = dr.examples[:uniform+len(kept)]
		for p := range s.Space().EachLink {
			if dr.hash.With(s.Key(p.U)).With(s.Key(p.V)).Poisson(d.Rates[byReverse]) > 0 {
				dr.add(p.V, p.U)
			}
		}
	}
	dr.alike(d.Alike)
	slices.SortFunc(dr.examples, func(a, b Example) int {
		if a.U != b.U {
			return cmp.Compare(a.U, b.U)
		}
		return cmp.Or(cmp.Compare(a.V, b.V), csr.One(b.Uniform)-csr.One(a.Uniform))
	})
	return slices.CompactFunc(dr.examples, func(a, b Example) bool { return a.Pair == b.Pair })
}

type drawer struct {
	*evidence.Source
	hash     keyed.Hash
	examples []Example
}

func (d *drawer) add(u, v int32) {
	if space := d.Space(); space.Possible(u, v) && !space.Linked(u, v) {
		d.examples = append(d.examples, Example{Pair: space.Canonical(u, v)})
	}
}

// each calls draw for every node, a Poisson number of times with its own mean.
func (d *drawer) each(mean func(u int32) float64, draw func(u int32, h keyed.Hash)) {
	d.hash = d.hash.With(0)
	for u := range int32(d.Network().Skeleton().Nodes()) {
		if expected := mean(u); expected > 0 {
			own := d.hash.With(d.Key(u))
			for i := range own.Poisson(expected) {
				draw(u, own.With(uint64(i+1)))
			}
		}
	}
}

// starts returns how many draws u begins for each unit of a pair's rate. An
// unordered pair can be drawn from either end.
func (d *drawer) starts(u int32) float64 {
	if !d.Space().Ordered() {
		return 0.5
	}
	return float64(csr.One(d.Space().IsSource(u)))
}

// match draws each pair at rate·from(u)·to(v). Targets put tickets on a ring, in
// proportion to their weight, and a draw takes the next ticket from a random point.
func (d *drawer) match(rate float64, from, to func(u int32) float64) {
	type ticket struct {
		place keyed.Hash
		node  int32
	}
	target := func(v int32) float64 { return to(v) * float64(csr.One(d.Space().IsTarget(v))) }
	var sources, targets float64
	for u := range int32(d.Network().Skeleton().Nodes()) {
		sources, targets = sources+d.starts(u)*from(u), targets+target(u)
	}
	const ticketsPerDraw, fewestTickets = 4, 1000
	var ring []ticket
	perWeight := ticketsPerDraw*rate*sources + fewestTickets/max(targets, 1)
	d.each(func(v int32) float64 { return perWeight * target(v) }, func(v int32, h keyed.Hash) { ring = append(ring, ticket{h, v}) })
	slices.SortFunc(ring, func(a, b ticket) int { return cmp.Compare(a.place, b.place) })
	d.each(func(u int32) float64 { return rate * d.starts(u) * from(u) * targets }, func(u int32, h keyed.Hash) {
		next, _ := slices.BinarySearchFunc(ring, h, func(t ticket, h keyed.Hash) int { return cmp.Compare(t.place, h) })
		d.add(u, ring[next%len(ring)].node)
	})
}

// walk draws each pair at rate times d(u)·π(u→v), the chance of a random walk.
func (d *drawer) walk(rate float64, plane *evidence.Plane, steps int) {
	g := plane.Graph
	d.each(func(u int32) float64 { return rate * d.starts(u) * float64(g.Degree(u)) }, func(u int32, h keyed.Hash) {
		v := u
		for range steps {
			v, h = g.Neighbours(v)[h.Below(g.Degree(v))], h.With(0)
		}
		d.add(u, v-plane.Shift)
	})
}
