package evidence

// A glance is what one node sees of a partner from its own profile: a fraction
// of the cost of a row. It tells of the pair and of the partner, and nothing of the
// node alone, so a node with many false links cannot pass them off as its habit.

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// End is a node as the first or the second end of its pairs. Where pairs are not
// ordered, every node is a first end.
type End struct {
	Node   int32
	Second bool
}

// Pair returns the pair of e and a partner.
func (e End) Pair(partner int32) csr.Pair {
	if e.Second {
		return csr.Pair{U: partner, V: e.Node}
	}
	return csr.Pair{U: e.Node, V: partner}
}

// EndsOf returns the two ends of a pair in canonical form.
func (s *Source) EndsOf(p csr.Pair) [2]End {
	return [2]End{{p.U, false}, {p.V, s.space.Ordered()}}
}

// Partners returns the nodes that an end is linked to, each plus shift.
func (s *Source) Partners(e End) (partners []int32, shift int32) {
	switch {
	case s.cover == nil && e.Second != s.net.Second(e.Node):
		return nil, 0
	case s.cover == nil:
		return s.skeleton.Graph.Neighbours(e.Node), 0
	case e.Second:
		return s.cover.Graph.Neighbours(e.Node + s.cover.Shift), 0
	}
	return s.cover.Graph.Neighbours(e.Node), s.cover.Shift
}

// LinksOf returns the number of an end's links.
func (s *Source) LinksOf(e End) int {
	partners, _ := s.Partners(e)
	return len(partners)
}

const cheapPerPair, cheapPerPlane = 2, 15

// GlanceWidth returns the length of a glance.
func (s *Source) GlanceWidth() int { return cheapPerPair + cheapPerPlane*len(s.planes) }

// IsPartnerDegree reports whether a column of a glance counts the partner's links.
func IsPartnerDegree(column int) bool { return column%cheapPerPlane == cheapPerPair }

// Glances returns a row for each partner of an end. A link is seen as if it were
// absent. It is fastest with the linked partners together.
func (s *Source) Glances(e End, partners []int32) Rows {
	rows, w := Rows{make([]float32, len(partners)*s.GlanceWidth()), s.GlanceWidth()}, s.workers.Get()
	for i, v := range partners {
		p, row, at := e.Pair(v), rows.Row(i), endpoint{u: e.Node, v: v}
		if e.Second {
			at.flags = fromSecond
		}
		if s.skeleton.Graph.Linked(p.U, p.V) {
			if at.flags |= linkedInSkeleton; s.space.Linked(p.U, p.V) {
				at.flags |= linkedInSpace
			}
		}
		w.visit(at)
		put(row[:cheapPerPair], float32(csr.One(e.Second)), float32(csr.One(s.cover != nil && s.space.Linked(p.V, p.U))))
		for j, profile := range w.at.profiles {
			profile.fillCheap(row[cheapPerPair+j*cheapPerPlane:][:cheapPerPlane])
		}
	}
	s.workers.Put(w)
	return rows
}

func (p *profile) fillCheap(out []float32) {
	s := &p.pairStats
	stride, root := float32(s.own.stride), float32(math.Sqrt(float64(s.du*s.dv)))
	common, resource := float32(p.cells[s.v].paths())*stride, p.cells[s.v].resource()*stride
	put(out, s.dv, resource, ratio(common, s.dv), ratio(common, root), ratio(common, s.du*s.dv), s.bestCommon,
		ratio(s.covered, s.dv), ratio(s.paths, s.du*s.dv), ratio(s.walk, s.dv), ratio(s.walk, s.du*s.dv), ratio(s.cosines, root),
		s.best, ratio(s.overlap, s.dv), s.bestResource, s.votes[1])
}
