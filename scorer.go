package gravlink

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Scorer says how strongly the rest of a network supports a link between two
// nodes. Missing links are the unlinked pairs with the highest scores, and
// spurious links are the links with the lowest.
//
// You can implement it. Ranking calls Score from several goroutines, with the
// smaller ID first, and fails with [ErrNotFinite] on NaN or an infinity.
// [TopMissing] then costs a call for every unlinked pair, about n²/2, unless
// the Scorer is also a [CandidateScorer].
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
	// end names the other.
	Candidates(u int64) []int64
}

func rankerFor(s Scorer) (*Graph, *rank.Ranker, error) {
	if s == nil || s.Graph() == nil {
		return nil, nil, fmt.Errorf("%w: the Scorer or its Graph is nil", ErrArgument)
	}
	g := s.Graph()
	if ranker := rank.Of(s); ranker != nil {
		return g, ranker, nil
	}
	if c, ok := s.(CandidateScorer); ok {
		return g, rank.NewRanker(g.net(), rank.Exact(g.net(), candidateMethod{plainMethod{g: g, scorer: s}, c})), nil
	}
	return g, rank.NewRanker(g.net(), rank.Exact(g.net(), plainMethod{g: g, scorer: s})), nil
}

// plainMethod ranks a user's Scorer by asking it about every pair.
type plainMethod struct {
	rank.FromSmaller
	g      *Graph
	scorer Scorer
}

func (m plainMethod) NewWorker() rank.Worker { return m }

func (m plainMethod) score(ctx context.Context, u, v int32) (float64, error) {
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	default:
	}
	first, second := m.g.net().ID(min(u, v)), m.g.net().ID(max(u, v))
	score, err := m.scorer.Score(first, second)
	if err == nil && (math.IsNaN(score) || math.IsInf(score, 0)) {
		err = fmt.Errorf("%w: %v", ErrNotFinite, score)
	}
	if err != nil {
		return 0, m.g.net().PairError(csr.Ordered(u, v), err)
	}
	return score, nil
}

func (m plainMethod) Score(ctx context.Context, u int32, vs []int32, out []float64) (err error) {
	for i := 0; i < len(vs) && err == nil; i++ {
		out[i], err = m.score(ctx, u, vs[i])
	}
	return err
}

func (m plainMethod) offer(ctx context.Context, u, v int32, top *rank.Top) error {
	if u == v || m.g.skeleton().Linked(u, v) {
		return nil
	}
	score, err := m.score(ctx, u, v)
	if score != 0 {
		top.Offer(score, u, v)
	}
	return err
}

func (m plainMethod) Suggest(ctx context.Context, u, after int32, top *rank.Top) (err error) {
	for v := after + 1; int(v) < m.g.NumNodes() && err == nil; v++ {
		err = m.offer(ctx, u, v, top)
	}
	return err
}

// candidateMethod asks only about the pairs that the Scorer names.
type candidateMethod struct {
	plainMethod
	source CandidateScorer
}

func (m candidateMethod) NewWorker() rank.Worker { return m }

// Suggest ignores after, since a smaller node need not name u in turn.
func (m candidateMethod) Suggest(ctx context.Context, u, _ int32, top *rank.Top) error {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(m.source.Candidates(m.g.net().ID(u))))) {
		v, err := m.g.net().Locate(id)
		if err != nil {
			return fmt.Errorf("candidates of %q: %w", m.g.Name(m.g.net().ID(u)), err)
		}
		if err := m.offer(ctx, u, v, top); err != nil {
			return err
		}
	}
	return nil
}

// TopMissing keeps 2k pairs, since each may be offered from both ends.
func (m candidateMethod) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	bySource := struct{ rank.Kernel }{m}
	links, err := rank.Exact(m.g.net(), bySource).TopMissing(ctx, job, space, 2*min(k, math.MaxInt/2))
	links = slices.CompactFunc(links, func(a, b rank.Link) bool { return a.Pair == b.Pair })
	return links[:min(k, len(links))], err
}
