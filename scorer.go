package gravlink

import (
	"fmt"
	"reflect"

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
// is also a [CandidateScorer].
//
// A struct that embeds a built-in Scorer is ranked by its own Score, over the
// candidates of the one that it embeds: the pairs that an index or LPCA scores
// above 0, or a model's best. It is asked about every pair if the network has up
// to 20,000, or if it scores any of 512 sampled pairs that the index does not.
// To be asked about every pair regardless, hold the built-in in a named field.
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

func rankerFor(s Scorer) (*rank.Ranker, error) {
	inner, own := rank.Of(s)
	if own {
		return inner, nil
	}
	if isNil(s) || s.Graph() == nil {
		return nil, fmt.Errorf("%w: the Scorer or its Graph is nil", ErrArgument)
	}
	net := s.Graph().net()
	if inner != nil && inner.Network() != net {
		inner = nil
	}
	var candidates func(u int64) []int64
	if c, ok := s.(CandidateScorer); ok {
		candidates = c.Candidates
	}
	return rank.NewRanker(net, rank.Custom(net, s.Score, candidates, inner)), nil
}

// isNil reports whether value is nil, or a nil pointer inside an interface.
func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
