package evidence

// Known non-links count against the pairs that resemble them, by a nearest-neighbour vote: of the partners
// of v that look like u, how many are links and how many are known to be none? A model is not left to learn
// this from its links, which would teach it that whoever dislikes some films of a kind will watch more.

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Against is, for each end of a pair in the order of its row, the logarithm of the share of the votes
// that links cast. The vote for an end is among the other end's partners. It is 0 without non-links.
type Against [2]float32

// Sum returns the logarithm of the product of both shares.
func (a Against) Sum() float64 { return float64(a[0]) + float64(a[1]) }

// addNonLinks gives the relation a plane of the known non-links.
func (s *Source) addNonLinks(job par.Job) {
	if known := s.net.NonLinks(); known != nil && known.Directed() {
		s.relation.nonLinks = s.newPlane(job, known.Cover(job), s.relation.Shift, "")
	} else if known != nil {
		s.relation.nonLinks = s.newPlane(job, known.Skeleton(), 0, "")
	}
}

// hasNonLinks reports whether a node of the plane has any.
func (p *Plane) hasNonLinks(v int32) bool { return p.nonLinks != nil && p.nonLinks.Graph.Degree(v) > 0 }

// voteAgainst follows scan, and compares the sharp votes of v's known non-links with those of its links.
func (p *profile) voteAgainst(s *pairStats, inFavour float64) {
	const priorVote = 1e-3 // in favour: that of one link with a cosine of 0.18
	partners, stride := p.nonLinks.Sample(s.v)
	scale, voteFrom := p.cosineScale(), p.voteFrom()
	var against, most int64
	for _, b := range partners {
		if n := p.cells.Values[b].Paths(); n >= voteFrom && b != s.u {
			_, vote, _ := votes(float32(int64(n)*int64(n)) * scale * p.nodes[b].inverse)
			if against += vote; vote > most {
				most, s.rejected = vote, b
			}
		}
	}
	s.against = float32(-math.Log1p(float64(against) * float64(stride) * voteUnit / (inFavour + priorVote)))
}

// NonLinkStatement says what the known non-links hold against a pair.
func (s *Source) NonLinkStatement(p csr.Pair, name Namer, effect float64) Statement {
	p = s.Ends(p)
	said := Statement{Family: "known non-links", Nodes: []int32{p.U, p.V}, Effect: effect}
	t := explainer{worker: s.workers.Get(), statement: &said, endpoints: s.endpointsOf(p, 0), nameOf: name}
	defer s.workers.Put(t.worker)
	stats := [2]pairStats{t.from(0, s.relation), t.from(1, s.relation)}
	end := csr.One(stats[1].against < stats[0].against)
	said.Values = map[string]float64{"share of links": math.Exp(float64(stats[end].against))}
	said.Text = fmt.Sprintf("%s resembles %s, which is known not to be linked with %s", t.nameOf(said.Nodes[end]),
		t.mention(s.relation.original(stats[end].rejected)), t.nameOf(said.Nodes[1-end]))
	return said
}
