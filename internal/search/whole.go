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
	// A shorter list is the start of one this long, whose lowest score is a better test of a stream.
	shortestSearch = 500
)

// TopMissing implements rank.Searcher. A search is steered by its own list, so shards could not divide one and
// agree with it. Instead the work is always cut into the same two searches, which shards take in turn. Where
// scoring is most of it, each has half of the pairs. Where generating them is, each has half of the sources.
func (s *Searcher) TopMissing(ctx context.Context, job par.Job, space pairs.Space, k int) (_ []rank.Link, err error) {
	length := searchLength(k, shortestSearch)
	g, count, volume := s.source.Network().Skeleton(), 0, 0
	for u := range int32(g.Nodes()) {
		if space.HasList(u) {
			count, volume = count+1, volume+1+g.Degree(u)
		}
	}
	targets := s.binByDegree(1, space.Suggests)
	var searches []*listSearch
	// take returns one of the searches, or nil if it is another shard's.
	take := func(i, length int) *listSearch {
		if i%max(job.Parts, 1) != job.Part {
			return nil
		}
		searches = append(searches, s.newListSearch(rank.NewTop(space, length), times(64, length, 100_000)))
		return searches[len(searches)-1]
	}
	switch {
	case min(float64(count)*float64(targets.size()), space.Unlinked()) <= fewPairs:
		if q := take(0, length); q != nil {
			q.streams = q.allPairs(slices.Concat(s.binByDegree(0, space.HasList)[:]...), slices.Concat(targets[:]...))
			err = s.run(ctx, job, q)
		}
	case volume <= s.trialAbove:
		length = length/2 + int(2*math.Sqrt(float64(length))) // four standard deviations more
		own := halves{take(0, length), take(1, length)}
		err = s.searchAll(ctx, job, own, space, s.binByDegree(0, space.HasList), targets)
	default:
		for i := 0; i < 2 && err == nil; i++ {
			q, step := take(i, length), job.Step(float64(i)/2, float64(i+1)/2) // most pairs have an end in each half
			own := s.binByDegree(0, func(u int32) bool {
				return q != nil && space.HasList(u) && s.source.Key(u)%2 == uint64(i)
			})
			err = s.searchAll(ctx, step, halves{q, q}, space, own, targets)
		}
	}
	var links []rank.Link
	for _, q := range searches {
		top := rank.NewTop(s.space, k)
		for p, score := range q.scores {
			top.Offer(score, p.U, p.V)
		}
		links = append(links, top.Sorted()...)
	}
	slices.SortFunc(links, rank.Compare)
	links = slices.Compact(links)
	job.Step(0, 1).Report(1, 1)
	return links[:min(k, len(links))], err
}

// halves has the search for each half of the pairs. They may be one, and nil is another shard's.
type halves [2]*listSearch

func halfOf(u, v int32) int { return int(uint32(u+v) * 0x9e3779b1 >> 31) }

// areOne is true for a search of half of the sources, which takes any pair.
func (h halves) areOne() bool { return h[0] == h[1] }

func (h halves) distinct() []*listSearch {
	return slices.DeleteFunc(slices.Compact(h[:]), func(q *listSearch) bool { return q == nil })
}

func (s *Searcher) searchAll(ctx context.Context, job par.Job, h halves, space pairs.Space,
	sources, targets *degreeBins) error {
	if h == (halves{}) {
		return nil
	}
	if err := s.searchNear(ctx, job.Step(0, 0.8), h, sources); err != nil {
		return err
	}
	mirrored := !space.Ordered() && space.For() == nil && space.Among() == nil
	for _, q := range h.distinct() {
		owns := func(u, v int32) bool { return h[halfOf(u, v)] == q }
		for a, from := range sources {
			for b, to := range targets {
				if len(from) > 0 && len(to) > 0 && (a <= b || !mirrored) {
					q.streams = append(q.streams, &block{sides: [2][]int32{from, to}, owns: owns})
				}
			}
		}
	}
	return s.run(ctx, job, h.distinct()...)
}
