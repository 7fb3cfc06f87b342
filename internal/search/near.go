package search

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// searchNear scores the candidates that are generated from the sources. In a very large network, a large bin of
// sources is first tried on a sample, after all other bins, and the rest of it follows only if the sample adds to
// the list. volume is the total degree of the sources of both halves.
func (s *Searcher) searchNear(ctx context.Context, job par.Job, q *listSearch, sources *degreeBins, volume int) error {
	const trialShare = 12
	g, length, effort := s.source.Network().Skeleton(), q.top.Limit(), 4.0
	from := func(job par.Job, parts *degreeBins) error {
		lists, err := s.gather(ctx, job, q, slices.Concat(parts[:]...), effort)
		if err != nil {
			return err
		}
		for _, list := range lists {
			first := min(length, 1000+length/8)
			q.streams = append(q.streams, &shortlistStream{list: list, first: first, enough: 1 + length/200})
		}
		return s.run(ctx, job, q)
	}
	if volume <= s.trialAbove {
		effort = min(max(2e6*math.Sqrt(1.5*float64(length)/shortestSearch)/float64(volume), 6), 1e4)
		return from(job, sources)
	}
	var few, tried, rest degreeBins
	for level, nodes := range sources {
		if g.Volume(nodes) <= s.trialAbove/16 {
			few[level] = nodes
		} else {
			tried[level], rest[level] = nodes[:1+len(nodes)/trialShare], nodes[1+len(nodes)/trialShare:]
		}
	}
	if err := from(job.Step(0, 0.2), &few); err != nil {
		return err
	}
	before := maps.Clone(q.scores)
	if err := from(job.Step(0.2, 0.4), &tried); err != nil {
		return err
	}
	var productive degreeBins
	for p, score := range q.scores {
		if _, old := before[p]; !old && score > q.top.Floor() {
			for _, u := range []int32{p.U, p.V} {
				level := s.levelOf(u, 0)
				if sample := tried[level]; len(sample) > 0 && s.source.Key(u) <= s.source.Key(sample[len(sample)-1]) {
					productive[level] = rest[level]
				}
			}
		}
	}
	return from(job.Step(0.4, 1), &productive)
}

// gather returns shortlists for each kind of candidate, from all sources. In each hop,
// a source may read effort links for each of its own.
func (s *Searcher) gather(
	ctx context.Context, job par.Job, q *listSearch, sources []int32, effort float64,
) ([]*shortlist, error) {
	const grain = 64
	slices.Sort(sources)
	g, length := s.source.Network().Skeleton(), q.top.Limit()
	all, size := make([][]*shortlist, job.Goroutines()), min(times(32, length, fewPairs/2), times(2, length, 200_000))
	job.Workers = len(all)
	err := job.Each(ctx, len(sources), grain, func(worker, lo, hi int) error {
		c := s.pool.Get()
		for len(all[worker]) < kinds*len(c.expanders)+len(c.others) {
			all[worker] = append(all[worker], newShortlist(size, q.wants))
		}
		lists := all[worker]
		for _, u := range sources[lo:hi] {
			budget := int(min(effort*float64(g.Degree(u)+1), 1e5))
			for i, expander := range c.expanders {
				expander.expand(u, false, false, budget, [kinds]*shortlist(lists[kinds*i:]))
			}
			for i, generate := range c.others {
				list := lists[kinds*len(c.expanders)+i]
				generate(u, budget, func(v int32, strength float32) { list.offer(strength, u, v) })
			}
		}
		s.pool.Put(c)
		return nil
	})
	all = slices.DeleteFunc(all, func(lists []*shortlist) bool { return lists == nil })
	if err != nil || len(all) == 0 {
		return nil, err
	}
	for i, merged := range all[0] {
		for _, lists := range all[1:] {
			merged.items, lists[i] = append(merged.items, lists[i].items...), nil
		}
		merged.trim()
	}
	return all[0], nil
}
