package gravlink

import (
	"fmt"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/rank"
)

// Scorer says how strongly the rest of a network supports a link between two
// nodes. Missing links are the unlinked pairs with the highest scores, and
// spurious links are the links with the lowest.
//
// You can implement it. Ranking calls Score from several goroutines, with the
// ends in the order of [TopMissing], and fails with [ErrNotFinite] on NaN or an
// infinity. A panic goes on in the goroutine that asked for the ranking.
// TopMissing costs a call for every unlinked pair, about n²/2, unless the Scorer
// is also a [CandidateScorer]. That holds too for a struct that embeds a built-in
// Scorer; to adjust a built-in's scores at less cost, use [Rescore].
type Scorer interface {
	// Graph returns the network that is scored.
	Graph() *Graph
	// Score returns the score of two different nodes, linked or not.
	Score(u, v int64) (float64, error)
}

// CandidateScorer is a [Scorer] that knows which pairs are worth scoring.
type CandidateScorer interface {
	Scorer
	// Candidates returns the nodes that u may be missing a link to. Repeats, u
	// and its neighbours are ignored. [TopMissing] considers a pair if either
	// end names the other; with direction or two sides, only if its source does.
	Candidates(u int64) []int64
}

// Rescore returns the Scorer that gives a pair adjust(u, v, score), where score is
// that of base. Its missing links are chosen among the candidates of base:
//
//   - An index, LPCA or a Scorer of your own: every pair that it would suggest to a
//     node. So a pair that base scores 0 is never listed, whatever adjust gives it.
//   - A model: its best 10,000 pairs in the network or 200 for a node, or 4k if that
//     is more. This pool grows fourfold, at most twice, while the list is short or
//     draws on the pool's worse half.
//
// A pair that adjust gives 0 is not listed as missing either.
// Every link is a candidate for [TopSpurious]. adjust is called as [Scorer] says of
// Score, and perhaps more than once for a pair. If base or adjust is nil, every use
// gives [ErrArgument].
func Rescore(base Scorer, adjust func(u, v int64, score float64) (float64, error)) Scorer {
	if diag.IsNil(base) || adjust == nil {
		return &rescored{}
	}
	return &rescored{base.Graph(), base, adjust}
}

type rescored struct {
	g      *Graph
	base   Scorer
	adjust func(u, v int64, score float64) (float64, error)
}

func (s *rescored) Graph() *Graph { return s.g }

func (s *rescored) Score(u, v int64) (float64, error) {
	ranker, err := rankerFor(s)
	if err != nil {
		return 0, err
	}
	return ranker.Score(u, v)
}

func (s *rescored) rankerOver(base *rank.Ranker) *rank.Ranker {
	r := rank.NewRanker(base.Network(), rank.Rescore(base, s.adjust))
	if base.Flat != nil {
		r.Flat = func() *rank.Ranker { return s.rankerOver(base.Flat()) }
	}
	if base.On != nil {
		r.On = func(grown *csr.Network) *rank.Ranker { return s.rankerOver(base.On(grown)) }
	}
	return r
}

func rankerFor(s Scorer) (*rank.Ranker, error) {
	if diag.IsNil(s) || s.Graph() == nil {
		return nil, fmt.Errorf("%w: the Scorer or its Graph is nil", ErrArgument)
	}
	if builtIn := rank.Of(s); builtIn != nil {
		return builtIn, nil
	}
	switch s := s.(type) {
	case *rescored:
		base, err := rankerFor(s.base)
		if err != nil {
			return nil, err
		}
		return s.rankerOver(base), nil
	case CandidateScorer:
		return rank.NewRanker(s.Graph().net(), rank.Custom(s.Graph().net(), s.Score, s.Candidates)), nil
	}
	return rank.NewRanker(s.Graph().net(), rank.Custom(s.Graph().net(), s.Score, nil)), nil
}
