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

// TopMissing implements rank.Searcher. A search is steered by its own list, so shards could not divide one and
// agree with it. Instead the work is always cut into the same two searches, each from half of the sources, which
// shards take in turn.
func (s *Searcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) ([]rank.Link, error) {
	g, sources, volume := s.source.Network().Skeleton(), 0, 0
	for u := range int32(g.Nodes()) {
		if space.HasList(u) {
			sources, volume = sources+1, volume+1+g.Degree(u)
		}
	}
	targets, parts := s.binByDegree(1, space.Suggests), 2
	if min(float64(sources)*float64(targets.size()), space.Unlinked()) <= fewPairs {
		parts = 1
	}
	length := searchLength(k, shortestSearch)
	if volume <= s.trialAbove { // a trial needs the whole length to judge by
		length -= length / 4 // for the pairs that have no end in a half
	}
	var links []rank.Link
	for i := job.Part; i < parts; i += max(job.Parts, 1) {
		q := s.newListSearch(rank.NewTop(space, length), times(64, length, 100_000))
		if parts == 1 {
			q.streams = q.allPairs(slices.Concat(s.binByDegree(0, space.HasList)[:]...), slices.Concat(targets[:]...))
		} else {
			own := s.binByDegree(0, func(u int32) bool { return space.HasList(u) && s.source.Key(u)%2 == uint64(i) })
			if err := s.searchNear(ctx, job.Step(float64(i)/2, float64(i)/2+0.4), q, own, volume); err != nil {
				return nil, err
			}
			q.streams = blocks(space, own, targets)
		}
		if err := s.run(ctx, job, q); err != nil {
			return nil, err
		}
		top := rank.NewTop(s.space, k)
		for p, score := range q.scores {
			top.Offer(score, p.U, p.V)
		}
		links = append(links, top.Sorted()...)
	}
	slices.SortFunc(links, rank.Compare)
	links = slices.Compact(links)
	job.Step(0, 1).Report(1, 1)
	return s.listed(links, k), nil
}

// blocks returns a stream for each two bins.
func blocks(space pairs.Space, sources, targets *degreeBins) (streams []stream) {
	mirrored := !space.Ordered() && space.For() == nil && space.Among() == nil
	for a, from := range sources {
		for b, to := range targets {
			if len(from) > 0 && len(to) > 0 && (a <= b || !mirrored) {
				streams = append(streams, &block{sides: [2][]int32{from, to}})
			}
		}
	}
	return streams
}
