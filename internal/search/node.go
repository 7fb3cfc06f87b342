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
func (s *Searcher) Lists(ctx context.Context, job par.Job, space pairs.Space, nodes []int32, k int) ([][]rank.Link, error) {
	const shortest = 10 // as shortestSearch, for one node
	length, quests := searchLength(k, shortest), make([]*quest, len(nodes))
	err := s.crews.Each(ctx, job.Quiet(), len(nodes), 1, func(c *crew, i, _ int) error {
		quests[i] = s.newQuest(rank.NewTopFor(space, nodes[i], length), math.MaxInt)
		if space.HasList(nodes[i]) {
			quests[i].lanes = s.lanesOf(c, quests[i], space, nodes[i], length)
		}
		return nil
	})
	if err == nil {
		err = s.pursue(ctx, job, quests)
	}
	if err != nil {
		return nil, err
	}
	lists := make([][]rank.Link, len(nodes))
	for i, q := range quests {
		lists[i] = q.top.Sorted()
		lists[i] = lists[i][:min(k, len(lists[i]))]
	}
	return lists, nil
}

func (s *Searcher) lanesOf(c *crew, q *quest, space pairs.Space, u int32, length int) (lanes []lane) {
	const fewPartners = 200 // all are scored
	if among := space.Among(); among != nil && len(among) <= fewPartners || space.Targets() <= fewPartners {
		if among == nil {
			among = slices.Concat(s.targets()[:]...)
		}
		all := newShortlist(math.MaxInt, q.wants)
		for _, v := range among {
			all.offer(0, u, v)
		}
		return []lane{&ranked{list: all, first: math.MaxInt}}
	}
	size, first := times(10, length, 100), times(2, length, 4)
	budget := 8000
	for i, scout := range c.scouts {
		list := newShortlist(size, q.wants)
		scout.explore(u, budget, [kinds]*shortlist{list, list, list})
		if list.trim(); i == len(c.scouts)-1 {
			s.offerStrangers(list, scout, u)
		}
		lanes = append(lanes, &ranked{list: list, first: first, enough: 1})
	}
	for _, propose := range c.proposers {
		list := newShortlist(size, q.wants)
		propose(u, budget, func(v int32, strength float32) { list.offer(strength, u, v) })
		list.trim()
		lanes = append(lanes, &ranked{list: list, first: length, enough: 1})
	}
	return lanes
}

// offerStrangers offers nodes of every degree as if no path led to them. Each
// further one of a class promises less, so that no class holds up the others.
func (s *Searcher) offerStrangers(list *shortlist, scout *scout, u int32) {
	const decline = 0.25
	near := len(list.items)
	strangers := &shortlist{size: list.size, wants: list.wants, bar: list.bar}
	heads := s.heads()
	for level := range levels {
		g := newGlimpse(float32(scout.g.Degree(u)), 0, 0, 0, 0, 0, farthest)
		g.level[partnerDegree] = uint8(level)
		estimate, taken := scout.screen.estimate(&g), 0
		for i := 0; ; i++ {
			v, ok := s.target(heads, level, i)
			promise := estimate - decline*float32(math.Log1p(float64(taken)))
			if !ok || promise < strangers.bar.estimate || taken == list.size {
				break
			}
			if list.wants(u, v) {
				strangers.offer(promise, u, v)
				taken++
			}
		}
	}
	strangers.trim()
	list.items = append(list.items[:near], strangers.items...)
}
