package gravlink

import (
	"github.com/gravlink/gravlink/internal/bridge"
	"github.com/gravlink/gravlink/internal/kernel"
	"github.com/gravlink/gravlink/internal/lpca"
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
	if c.g.HasEdgeBetween(u, v) {
		return 0, c.g.pairError(u, v, ErrLinked)
	}
	return c.scorer().Score(u, v)
}

// LPCA returns the Scorer that gives an unlinked pair its
// [ConnectionProbability] and a link one minus its [BreakProbability].
// Its lists are exact over all pairs, at every distance. A link that cannot
// break is never listed as spurious.
func LPCA(c *Communities) Scorer { return c.scorer() }

type lpcaScorer struct {
	bridge.Handle
	g      *Graph
	method *lpca.Method
}

func newLPCAScorer(c *Communities) *lpcaScorer {
	s := &lpcaScorer{g: c.g, method: lpca.New(&c.g.arrays, c.partition.Of)}
	s.Handle = bridge.NewHandle(s, kernel.NewRanker(&c.g.arrays, s.method))
	return s
}

func (s *lpcaScorer) Graph() *Graph { return s.g }

func (s *lpcaScorer) Score(u, v int64) (float64, error) { return bridge.Score(&s.Handle, s.g, u, v) }
