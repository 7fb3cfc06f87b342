package gravlink

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/lpca"
	"github.com/gravlink/gravlink/internal/rank"
)

// ConnectionProbability returns LPCA's probability that two unlinked nodes
// should be linked. Two hops apart in one community it is
//
//	min(1, (f(u,v) + S(u,v)) / (F(u) + F(v))),
//
// with the quantities of [Terms] (equation 3 of the LPCA paper). Farther apart
// it is the largest product of that formula over the two-hop pieces of a
// shortest path, cut from either end. It is 0 between communities and where
// there is no path. A link gives [ErrLinked].
//
// It costs O(d(u) + d(v)) at two hops, and a search from both ends beyond.
func ConnectionProbability(c *Communities, u, v int64) (float64, error) {
	p, err := c.ends(u, v)
	if err != nil {
		return 0, err
	}
	if c.g.skeleton().Linked(p.U, p.V) {
		return 0, c.g.net().PairError(p, ErrLinked)
	}
	return c.scorer().Score(u, v)
}

// LPCA returns the Scorer that gives an unlinked pair its
// [ConnectionProbability] and a link one minus its [BreakProbability].
// Its lists are exact over all pairs, at every distance. A link that cannot
// break is never listed as spurious. It is a [CandidateScorer]. With nil or zero
// communities, every use of it gives [ErrArgument].
func LPCA(c *Communities) Scorer {
	if c.check() != nil {
		return &lpcaScorer{}
	}
	return c.scorer()
}

type lpcaScorer struct {
	rank.Handle
	c      *Communities
	kernel *lpca.Kernel
}

func newLPCAScorer(c *Communities) *lpcaScorer {
	s := &lpcaScorer{c: c, kernel: lpca.New(c.g.skeleton(), c.partition.Of)}
	ranker := rank.NewRanker(c.g.net(), rank.Exact(c.g.net(), s.kernel))
	ranker.On = func(grown *csr.Network) *rank.Ranker { return rank.Of(LPCA(DetectCommunities((*Graph)(grown)))) }
	s.Handle = rank.NewHandle(s, ranker)
	return s
}

func (s *lpcaScorer) Graph() *Graph { return s.c.Graph() }

// Communities is for package explain.
func (s *lpcaScorer) Communities() *Communities { return s.c }

func (s *lpcaScorer) Candidates(u int64) (ids []int64) {
	links, _ := TopMissingFor(context.Background(), s, u, math.MaxInt) // Score reports what can fail
	for _, link := range links {
		ids = append(ids, link.V)
	}
	slices.Sort(ids)
	return ids
}

func (s *lpcaScorer) Score(u, v int64) (float64, error) { return rank.Score(&s.Handle, u, v) }
