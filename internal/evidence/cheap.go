package evidence

// Cheap features need only one end's two-hop profile, so they cost a fraction of a
// row. None depends on that end alone, so a model cannot learn to accept a node's
// many false links as normal for it.

import "github.com/gravlink/gravlink/internal/csr"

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
	if !s.net.Directed() && e.Second != s.net.Second(e.Node) {
		return nil, 0
	}
	r := s.relation
	return r.Graph.Neighbours(r.Node(e.Node, e.Second)), r.Node(0, !e.Second)
}

// LinksOf returns the number of an end's links.
func (s *Source) LinksOf(e End) int {
	partners, _ := s.Partners(e)
	return len(partners)
}

const cheapPerPair, cheapPerPlane = 2, 15

// CheapWidth returns the number of cheap features.
func (s *Source) CheapWidth() int { return cheapPerPair + cheapPerPlane*len(s.planes) }

// IsPartnerDegree reports whether a cheap feature is the partner's degree.
func IsPartnerDegree(column int) bool { return column%cheapPerPlane == cheapPerPair }

// CheapFeatures returns the cheap features of an end with each partner, leaving their own
// link out. It is fastest with the linked partners together.
func (s *Source) CheapFeatures(e End, partners []int32) Rows {
	rows := Rows{make([]float32, len(partners)*s.CheapWidth()), s.CheapWidth()}
	w := s.workers.Get()
	for i, v := range partners {
		p, row := e.Pair(v), rows.Row(i)
		w.visit(s.endpointsOf(p, i)[csr.One(e.Second)])
		reverse := s.net.Directed() && s.space.Linked(p.V, p.U)
		put(row[:cheapPerPair], float32(csr.One(e.Second)), float32(csr.One(reverse)))
		for j, profile := range w.at.profiles {
			profile.fillCheap(row[cheapPerPair+j*cheapPerPlane:][:cheapPerPlane])
		}
	}
	s.workers.Put(w)
	return rows
}

func (p *profile) fillCheap(out []float32) {
	s := &p.pairStats
	stride, product := float32(s.own.stride), s.du*s.dv
	common, resource := float32(p.cells.Values[s.v].Paths())*stride, p.cells.Values[s.v].Resource()*stride
	put(out, s.dv, resource, ratio(common, s.dv), ratio(common, root(product)), ratio(common, product), s.bestCommon,
		ratio(s.covered, s.dv), ratio(s.paths, product), ratio(s.walk, s.dv), ratio(s.walk, product),
		ratio(s.cosines, root(product)), s.best, ratio(s.overlap, s.dv), s.bestResource, s.votes[1])
}
