package ensemble

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// A graph with no more unlinked pairs than this, or a node with no more than
// fewPartners, has all of them scored.
const (
	fewPairs    = 20_000
	fewPartners = 200
)

// candidates finds the pairs worth scoring with three cheap indices, which miss
// different things: resource allocation, three-hop paths, and degrees alone.
type candidates struct {
	g       *csr.Graph
	space   pairs.Space
	indices func() *indices // made on first use: scoring given pairs needs none
}

type indices struct {
	resource, threeHop, degrees proposer
	byDegree                    []int32
}

type proposer interface {
	TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error)
	TopFor(ctx context.Context, space pairs.Space, u int32, k int) ([]rank.Link, error)
}

func newCandidates(net *csr.Network) *candidates {
	g := net.Skeleton()
	return &candidates{g, pairs.Of(net), sync.OnceValue(func() *indices {
		attachment := index.NewDegrees(net)
		return &indices{
			resource: rank.NewRanker(net, rank.Exact(net, index.NewWeightSum(g, formula.Resource))),
			threeHop: newBeam(g, g.ByDegree()),
			degrees:  rank.NewRanker(net, rank.Exact(net, attachment)),
			byDegree: g.ByDegree(),
		}
	})}
}

// pool returns the candidates of the whole graph. Their number follows the
// links at first, and then their cube root.
func (c *candidates) pool(ctx context.Context, job par.Job) (pairs []csr.Pair, err error) {
	if c.g.UnlinkedPairs() <= fewPairs {
		for u := range int32(c.g.Nodes()) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			pairs = c.appendAll(pairs, u, u)
		}
		return pairs, nil
	}
	links := float64(c.g.Links())
	size := max(fewPairs/2, min(4*links, 2200*math.Cbrt(links)))
	return c.draw(func(index proposer, from, to float64) ([]rank.Link, error) {
		return index.TopMissing(ctx, job.Step(from, to), c.space, int(size*(to-from)))
	})
}

// of returns the candidates of one node.
func (c *candidates) of(ctx context.Context, u int32) ([]csr.Pair, error) {
	if c.g.Nodes()-1-c.g.Degree(u) <= fewPartners {
		return c.appendAll(nil, u, -1), nil
	}
	pairs, err := c.draw(func(index proposer, from, to float64) ([]rank.Link, error) {
		return index.TopFor(ctx, c.space, u, int(fewPartners*(to-from)))
	})
	// No index says anything of an isolated node, whose likeliest partners are the hubs.
	if c.g.Degree(u) == 0 {
		for _, v := range c.indices().byDegree[:fewPartners/4] {
			if v != u {
				pairs = append(pairs, csr.Ordered(u, v))
			}
		}
	}
	return pairs, err
}

// draw gives each index its stretch of the total, and returns each pair once.
func (c *candidates) draw(top func(index proposer, from, to float64) ([]rank.Link, error)) (pairs []csr.Pair, err error) {
	all, cuts := c.indices(), []float64{0, 0.55, 0.95, 1}
	for i, index := range []proposer{all.resource, all.threeHop, all.degrees} {
		links, err := top(index, cuts[i], cuts[i+1])
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			pairs = append(pairs, link.Pair)
		}
	}
	slices.SortFunc(pairs, func(a, b csr.Pair) int { return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V)) })
	return slices.Compact(pairs), nil
}

func (c *candidates) appendAll(pairs []csr.Pair, u, after int32) []csr.Pair {
	linked := c.g.Above(u, after)
	for v := after + 1; int(v) < c.g.Nodes(); v++ {
		if len(linked) > 0 && linked[0] == v {
			linked = linked[1:]
		} else if v != u {
			pairs = append(pairs, csr.Ordered(u, v))
		}
	}
	return pairs
}
