package search

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

const (
	// With no more pairs to choose from, all are scored.
	fewPairs = 20_000
	// A shorter list is the start of one this long, whose lowest score is a better test of a stream.
	shortestSearch = 500
)

// TopMissing implements rank.Searcher. Each shard makes the whole search, which
// is steered by the whole list, and returns its part of that.
func (s *Searcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	length := searchLength(k, shortestSearch)
	q := s.newListSearch(rank.NewTop(space, length), times(64, length, 100_000))
	sources, targets := s.binByDegree(0, space.HasList), s.binByDegree(1, space.Suggests)
	from, to := slices.Concat(sources[:]...), slices.Concat(targets[:]...)
	if min(float64(len(from))*float64(len(to)), space.Unlinked()) <= fewPairs {
		q.streams = q.allPairs(from, to)
	} else {
		if err := s.searchNear(ctx, job.Step(0, 0.8), q, sources, length); err != nil {
			return nil, err
		}
		job.Step(0, 1).Report(9, 10)
		mirrored := !space.Ordered() && !space.Filtered()
		for a, from := range sources {
			for b, to := range targets {
				if len(from) > 0 && len(to) > 0 && (a <= b || !mirrored) {
					q.streams = append(q.streams, &block{sides: [2][]int32{from, to}})
				}
			}
		}
	}
	if err := s.run(ctx, job, q); err != nil {
		return nil, err
	}
	job.Step(0, 1).Report(1, 1)
	links, shard := q.top.Sorted(), rank.ShardOf(job, s.source.Network().Skeleton())
	return slices.DeleteFunc(links[:min(k, len(links))], func(l rank.Link) bool { return !shard.Has(l.U) }), nil
}
