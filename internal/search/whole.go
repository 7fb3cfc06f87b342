package search

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

const (
	// With no more pairs to choose from, all are scored.
	fewPairs = 20_000
	// A shorter list is the start of one this long, whose floor says more about what pays.
	shortestSearch = 500
)

// TopMissing implements rank.Searcher. Each shard makes the whole search, which
// is steered by the whole list, and returns its part of that.
func (s *Searcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	length := max(k, shortestSearch)
	q := s.newQuest(rank.NewTop(space, length), times(64, length, 100_000))
	sources, targets := s.classify(0, space.HasList), s.classify(1, space.Suggests)
	enough := 1 + min(length, math.MaxInt32)/200
	if from, to := slices.Concat(sources[:]...), slices.Concat(targets[:]...); min(float64(len(from))*float64(len(to)), space.Unlinked()) <= fewPairs {
		all := newShortlist(math.MaxInt, q.wants)
		for _, u := range from {
			for _, v := range to {
				all.offer(0, u, v)
			}
		}
		q.lanes = []lane{&ranked{list: all, first: math.MaxInt}}
	} else {
		lists, err := s.gather(ctx, job.Step(0, 0.6), q, from, length)
		if err != nil {
			return nil, err
		}
		for _, list := range lists {
			q.lanes = append(q.lanes, &ranked{list: list, first: length, enough: enough})
		}
		if err := s.pursue(ctx, job, []*quest{q}); err != nil {
			return nil, err
		}
		job.Step(0, 1).Report(9, 10)
		mirrored := !space.Ordered() && !space.Filtered()
		for a, from := range sources {
			for b, to := range targets {
				if len(from) > 0 && len(to) > 0 && (a <= b || !mirrored) {
					q.lanes = append(q.lanes, &block{sides: [2][]int32{from, to}})
				}
			}
		}
	}
	if err := s.pursue(ctx, job, []*quest{q}); err != nil {
		return nil, err
	}
	job.Step(0, 1).Report(1, 1)
	links, shard := q.top.Sorted(), rank.ShardOf(job, s.source.Network().Skeleton())
	return slices.DeleteFunc(links[:min(k, len(links))], func(l rank.Link) bool { return !shard.Has(l.U) }), nil
}

// gather returns a shortlist for each kind of candidate, from all sources. The
// links that it may read are shared among them by degree.
func (s *Searcher) gather(ctx context.Context, job par.Job, q *quest, sources []int32, length int) ([]*shortlist, error) {
	const grain = 64
	slices.Sort(sources)
	g := s.source.Network().Skeleton()
	reads := 2e6 * math.Sqrt(float64(length)/shortestSearch)
	effort := min(max(reads/float64(g.Volume(sources)+len(sources)), 6), 1e4)
	all := make([][]*shortlist, job.Goroutines())
	job.Workers = len(all)
	err := job.Each(ctx, len(sources), grain, func(worker, lo, hi int) error {
		c := s.crews.Get()
		for len(all[worker]) < kinds*len(c.scouts)+len(c.proposers) {
			all[worker] = append(all[worker], newShortlist(times(32, length, fewPairs), q.wants))
		}
		lists := all[worker]
		for _, u := range sources[lo:hi] {
			budget := int(min(effort*float64(g.Degree(u)+1), 1e5))
			for i, scout := range c.scouts {
				scout.explore(u, budget, [kinds]*shortlist(lists[kinds*i:]))
			}
			for i, propose := range c.proposers {
				list := lists[kinds*len(c.scouts)+i]
				propose(u, budget, func(v int32, strength float32) { list.offer(strength, u, v) })
			}
		}
		s.crews.Put(c)
		return nil
	})
	var merged []*shortlist
	for _, lists := range all {
		if merged == nil {
			merged = lists
			continue
		}
		for i, list := range lists {
			merged[i].items = append(merged[i].items, list.items...)
		}
	}
	for _, list := range merged {
		list.trim()
	}
	return merged, err
}
