package search

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Lists implements rank.Searcher. A node's list does not depend on the other nodes asked for.
func (s *Searcher) Lists(
	ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int,
) ([][]rank.Link, error) {
	const shortest = 10 // as shortestSearch, for one node
	length := searchLength(k, shortest)
	searches := make([]*listSearch, len(nodes))
	err := s.pool.Each(ctx, job.Quiet(), len(nodes), 1, func(c *generators, i, _ int) error {
		searches[i] = s.newListSearch(rank.NewTopFor(space, nodes[i], length), math.MaxInt)
		if space.HasList(nodes[i]) {
			searches[i].streams = s.streamsOf(c, searches[i], space, nodes[i], length)
		}
		return nil
	})
	if err == nil {
		err = s.run(ctx, job, searches)
	}
	if err != nil {
		return nil, err
	}
	lists := make([][]rank.Link, len(nodes))
	for i, q := range searches {
		lists[i] = q.top.Sorted()
		lists[i] = lists[i][:min(k, len(lists[i]))]
	}
	return lists, nil
}

func (s *Searcher) streamsOf(c *generators, q *listSearch, space pairs.Space, u int32, length int) (streams []stream) {
	const fewPartners = 200 // all are scored
	if among := space.Among(); among != nil && len(among) <= fewPartners || space.Targets() <= fewPartners {
		if among == nil {
			among = slices.Concat(s.targets()[:]...)
		}
		return q.allPairs([]int32{u}, among)
	}
	size, first := times(10, length, 100), times(2, length, 4)
	const budget = 8000
	for i, expander := range c.expanders {
		list := newShortlist(size, q.wants)
		expander.expand(u, budget, [kinds]*shortlist{list, list, list})
		list.trim()
		if i == len(c.expanders)-1 {
			s.offerDistant(list, expander, u)
		}
		streams = append(streams, &shortlistStream{list: list, first: first, enough: 1})
	}
	for _, generate := range c.others {
		list := newShortlist(size, q.wants)
		generate(u, budget, func(v int32, strength float32) { list.offer(strength, u, v) })
		list.trim()
		streams = append(streams, &shortlistStream{list: list, first: length, enough: 1})
	}
	return streams
}

// offerDistant offers nodes of every degree as if no path led to them. Priority
// declines within a bin, so that no bin crowds out the others.
func (s *Searcher) offerDistant(list *shortlist, expander *expander, u int32) {
	const decline = 0.25
	distant := &shortlist{size: list.size, wants: list.wants, cutoff: list.cutoff}
	prefixes := s.prefixes()
	for level := range levels {
		g := binFeatures(float32(expander.g.Degree(u)), 0, 0, 0, 0, 0, farthest)
		g.level[partnerDegree] = uint8(level)
		estimate, taken := expander.screen.estimate(&g), 0
		for i := 0; ; i++ {
			v, ok := s.target(prefixes, level, i)
			priority := estimate - decline*float32(math.Log1p(float64(taken)))
			if !ok || priority < distant.cutoff.estimate || taken == list.size {
				break
			}
			if list.wants(u, v) {
				distant.offer(priority, u, v)
				taken++
			}
		}
	}
	distant.trim()
	list.items = append(list.items, distant.items...)
}
