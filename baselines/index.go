// Package baselines provides the classic similarity indices, and significant
// influence (SI), as Scorers for every ranking call of package gravlink.
//
// An index scores an existing link on the graph without that link, so that a
// link never vouches for itself. A zero denominator gives 0, no score is NaN or
// infinite, and all top lists are exact.
//
// [Cosine] and [RP3] know direction and sides. The others see only the skeleton,
// and score both orders of a pair alike. With two sides, every use of an index
// of common neighbours gives [gravlink.ErrInapplicable]. None uses weights.
//
// In the formulas, d is the degree, C the common neighbours of u and v, A the
// adjacency matrix, m the number of links, and π(u→v,l) the chance that a
// uniform random walk from u is at v after l steps.
//
// # Cost
//
// [CN], [AA], [RA] and the overlap ratios look two hops out and skip most of
// those paths, so they suit any graph. [L3], [LP], [SI], [LRW], [SRW], [Cosine]
// and [RP3] look three hops out from every node. [Katz], [KDLP] and [RWR] reach the whole
// graph from every node, so a top list costs O(n·m). None needs more than
// O(n + m) memory for each worker.
//
// Scores from bounded walks are rounded to twelve digits, so that equal scores
// tie and a pair has one score from either end.
package baselines

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// Index is a similarity index on a snapshot of one graph. It implements
// [gravlink.Scorer] and is safe for concurrent use. Every use of a nil
// or zero Index gives [gravlink.ErrArgument].
type Index struct {
	handle
	g      *gravlink.Graph
	kernel splitter
}

type handle = rank.Handle

// splitter is a kernel that can say where a score comes from.
type splitter interface {
	rank.Kernel
	// Parts returns neighbours of u with weights in proportion to their part in the score.
	Parts(ctx context.Context, u, v int32) (nodes []int32, weights []float64, err error)
}

func newIndex(g graph.Graph, build func(*csr.Network) splitter) *Index {
	x := &Index{g: gravlink.NewGraph(g)}
	net := (*csr.Network)(x.g).Flat()
	x.kernel = build(net)
	ranker := rank.NewRanker(net, rank.Exact(net, x.kernel))
	ranker.On = func(grown *csr.Network) *rank.Ranker { return rank.Of(newIndex((*gravlink.Graph)(grown), build)) }
	x.handle = rank.NewHandle(x, ranker)
	return x
}

// onSkeleton returns an index that knows no layers.
func onSkeleton(g graph.Graph, build func(*csr.Graph) splitter) *Index {
	return newIndex(g, func(net *csr.Network) splitter { return build(net.Skeleton()) })
}

// ofCommonNeighbours is onSkeleton for an index that cannot cross two sides.
func ofCommonNeighbours(g graph.Graph, build func(*csr.Graph) splitter) *Index {
	err := crossesSides(g, false)
	if err == nil {
		return onSkeleton(g, build)
	}
	x := &Index{g: gravlink.NewGraph(g)}
	x.handle = rank.NewHandle(x, rank.NewRanker((*csr.Network)(x.g).Flat(), rank.Refusal{Err: err}))
	return x
}

// crossesSides returns an error if g has two sides and an index follows no path
// of odd length, the only kind that leads from one to the other.
func crossesSides(g graph.Graph, oddPaths bool) error {
	if own, _ := g.(*gravlink.Graph); own.TwoSided() && !oddPaths {
		return fmt.Errorf("%w: it follows only paths of even length, which stay within a side",
			gravlink.ErrInapplicable)
	}
	return nil
}

// Graph returns the snapshot that the index scores.
func (x *Index) Graph() *gravlink.Graph {
	if x == nil {
		return nil
	}
	return x.g
}

// Score returns the index for two different nodes.
func (x *Index) Score(u, v int64) (float64, error) {
	if x == nil {
		x = &Index{}
	}
	return rank.Score(&x.handle, u, v)
}

// Share is the part of a score that comes through one neighbour.
type Share struct {
	Node  int64
	Score float64
}

// Shares splits the score of a pair among the neighbours of u, largest first,
// leaving out those that add nothing. For an index of common neighbours they are
// those neighbours; for one of walks, the first steps from u. Splitting the walks
// of a link copies the graph.
func (x *Index) Shares(ctx context.Context, u, v int64) ([]Share, error) {
	score, err := gravlink.ScorePairs(ctx, x, []gravlink.Pair{{U: u, V: v}})
	if err != nil || score[0] == 0 {
		return nil, err
	}
	p, _ := (*csr.Network)(x.g).Flat().Ends(u, v) // ScorePairs has checked them
	nodes, weights, err := x.kernel.Parts(ctx, p.U, p.V)
	if err != nil {
		return nil, err
	}
	var shares []Share
	total := floats.Sum(weights)
	for i, z := range nodes {
		if weights[i] > 0 {
			shares = append(shares, Share{(*csr.Network)(x.g).Flat().ID(z), weights[i] * (score[0] / total)})
		}
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Score, a.Score) })
	return shares, nil
}

// within is written so that NaN fails it.
func within[T int | float64](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%w: %s is %v, and must be from %v to %v", gravlink.ErrArgument, name, value, least, most)
}
