package search

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// A stream yields candidates of one kind, the most promising first.
type stream interface {
	// extend requests some more pairs, and reports whether there were any.
	extend(q *listSearch) bool
	// worthExtending says, from their scores, whether to go on once the list is full.
	worthExtending(scores []float64, top *rank.Top) bool
}

// listSearch is the search for one list.
type listSearch struct {
	*Searcher
	top       *rank.Top
	scores    map[csr.Pair]float64 // of every pair requested
	streams   []stream
	requested []csr.Pair // in this round
	ends      []int      // of each stream's part of requested
	budget    int        // the pairs to score at most, if the list is full by then
}

func (s *Searcher) newListSearch(top *rank.Top, budget int) *listSearch {
	return &listSearch{Searcher: s, top: top, scores: map[csr.Pair]float64{}, budget: budget}
}

func (q *listSearch) wants(u, v int32) bool {
	return u != v && q.top.Wants(u, v) && !q.space.Has(q.top.PairOf(u, v))
}

// request has a wanted pair scored in this round, and reports whether it is new.
func (q *listSearch) request(u, v int32) bool {
	p := q.top.PairOf(u, v)
	_, known := q.scores[p]
	if !known {
		q.scores[p] = 0
		q.requested = append(q.requested, p)
	}
	return !known
}

func (q *listSearch) requestIfWanted(u, v int32) bool { return q.wants(u, v) && q.request(u, v) }

func (q *listSearch) full() bool { return q.top.Floor() > math.SmallestNonzeroFloat64 }

// allPairs returns the stream that requests every wanted pair of two sets at once.
func (q *listSearch) allPairs(from, to []int32) []stream {
	all := newShortlist(math.MaxInt, q.wants)
	for _, u := range from {
		for _, v := range to {
			all.offer(0, u, v)
		}
	}
	return []stream{&shortlistStream{list: all, first: math.MaxInt}}
}

// run extends the streams of some searches while they improve their lists.
func (s *Searcher) run(ctx context.Context, job par.Job, searches ...*listSearch) (err error) {
	for len(searches) > 0 && err == nil {
		searches, err = s.round(ctx, job, searches)
	}
	return err
}

// round extends the streams of some searches once, and returns those that go on. Their pairs
// are scored in one batch, so that they share the work on common nodes.
func (s *Searcher) round(ctx context.Context, job par.Job, searches []*listSearch) ([]*listSearch, error) {
	job.Spread(len(searches), 1+len(searches)/256, func(lo, hi int) {
		for _, q := range searches[lo:hi] {
			q.extend()
		}
	})
	starts := csr.Map(searches, func(q *listSearch) int { return len(q.requested) })
	batch := make([]csr.Pair, 0, csr.Offsets(starts))
	for _, q := range searches {
		batch = append(batch, q.requested...)
	}
	scores, err := s.score(ctx, job.Quiet(), batch)
	if err != nil {
		return nil, err
	}
	job.Spread(len(searches), 1+len(searches)/256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			searches[i].record(scores[starts[i]:])
		}
	})
	return slices.DeleteFunc(searches, func(q *listSearch) bool { return len(q.streams) == 0 }), nil
}

func (q *listSearch) extend() {
	open := q.streams[:0]
	q.requested, q.ends = q.requested[:0], q.ends[:0]
	for _, l := range q.streams {
		if l.extend(q) {
			open = append(open, l)
			q.ends = append(q.ends, len(q.requested))
		}
	}
	q.streams = open
}

func (q *listSearch) record(scores []float64) {
	for i, p := range q.requested {
		q.scores[p] = scores[i]
		q.top.Offer(scores[i], p.U, p.V)
	}
	q.top.Trim()
	open, start := q.streams[:0], 0
	for i, l := range q.streams {
		if !q.full() || len(q.scores) < q.budget && l.worthExtending(scores[start:q.ends[i]], q.top) {
			open = append(open, l)
		}
		start = q.ends[i]
	}
	q.streams = open
}

func above(scores []float64, floor float64) (count int) {
	for _, score := range scores {
		count += csr.One(score > floor)
	}
	return count
}

// shortlistStream is the stream of a shortlist. It starts with first pairs, and goes on
// while enough of the last third that it has taken are in the list, and add leastGain of its total.
type shortlistStream struct {
	list          *shortlist
	first, enough int
	leastGain     float64
	taken         int
	next          []rank.Link // in order, and before the rest of list
}

func (l *shortlistStream) extend(q *listSearch) bool {
	before := l.taken
	for goal := max(l.first, l.taken+l.taken/2); l.taken < goal && len(l.next)+len(l.list.items) > 0; {
		if len(l.next) == 0 { // twice as many, since both ends may have offered a pair
			l.next = l.list.take(times(2, goal-before, 0))
		}
		l.taken += csr.One(q.request(l.next[0].U, l.next[0].V))
		l.next = l.next[1:]
	}
	return l.taken > before
}

func (l *shortlistStream) worthExtending(scores []float64, top *rank.Top) bool {
	last, floor := scores[max(0, len(scores)-l.taken/3-1):], top.Floor()
	return above(last, floor) >= l.enough && gainOf(last, floor) >= l.leastGain*top.Total()
}

// gainOf returns what some scores add to a list with this floor.
func gainOf(scores []float64, floor float64) (gain float64) {
	for _, score := range scores {
		gain += max(score-floor, 0)
	}
	return gain
}
