package search

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// A lane is one kind of candidate, in order of promise.
type lane interface {
	// advance has the quest ask about some more pairs, and reports whether there were any.
	advance(q *quest) bool
	// pays says, from their scores, whether to go on once the list is full.
	pays(scores []float64, floor float64) bool
}

// quest is the search for one list.
type quest struct {
	*Searcher
	top    *rank.Top
	scores map[csr.Pair]float64 // of every pair asked about
	lanes  []lane
	asked  []csr.Pair // in this round
	ends   []int      // of each lane's part of asked
	budget int        // the pairs to score at most, if the list is full by then
}

func (s *Searcher) newQuest(top *rank.Top, budget int) *quest {
	return &quest{Searcher: s, top: top, scores: map[csr.Pair]float64{}, budget: budget}
}

func (q *quest) wants(u, v int32) bool {
	return u != v && q.top.Wants(u, v) && !q.space.Linked(u, v)
}

// ask has a wanted pair scored in this round, and reports whether it is new.
func (q *quest) ask(u, v int32) bool {
	p := q.space.Canonical(u, v)
	_, known := q.scores[p]
	if !known {
		q.scores[p], q.asked = 0, append(q.asked, p)
	}
	return !known
}

func (q *quest) full() bool { return q.top.Floor() > math.SmallestNonzeroFloat64 }

// pursue widens the lanes of all quests, round by round, while they pay. A round's
// pairs are scored together, so that quests share the work on their common nodes.
func (s *Searcher) pursue(ctx context.Context, job par.Job, quests []*quest) error {
	for len(quests) > 0 {
		job.Spread(len(quests), 16, func(lo, hi int) {
			for _, q := range quests[lo:hi] {
				q.advance()
			}
		})
		var batch []csr.Pair
		starts := make([]int, len(quests))
		for i, q := range quests {
			starts[i], batch = len(batch), append(batch, q.asked...)
		}
		scores, err := s.score(ctx, job.Quiet(), batch)
		if err != nil {
			return err
		}
		job.Spread(len(quests), 16, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				quests[i].settle(scores[starts[i]:])
			}
		})
		var open []*quest
		for _, q := range quests {
			if len(q.lanes) > 0 {
				open = append(open, q)
			}
		}
		quests = open
	}
	return nil
}

func (q *quest) advance() {
	open := q.lanes[:0]
	q.asked, q.ends = q.asked[:0], q.ends[:0]
	for _, l := range q.lanes {
		if l.advance(q) {
			open, q.ends = append(open, l), append(q.ends, len(q.asked))
		}
	}
	q.lanes = open
}

func (q *quest) settle(scores []float64) {
	for i, p := range q.asked {
		q.scores[p] = scores[i]
		q.top.Offer(scores[i], p.U, p.V)
	}
	open, start := q.lanes[:0], 0
	for i, l := range q.lanes {
		if !q.full() || len(q.scores) < q.budget && l.pays(scores[start:q.ends[i]], q.top.Floor()) {
			open = append(open, l)
		}
		start = q.ends[i]
	}
	q.lanes = open
}

func above(scores []float64, floor float64) (count int) {
	for _, score := range scores {
		count += csr.One(score > floor)
	}
	return count
}

// ranked is the lane of a shortlist. It pays while the last third of what it has
// given holds enough of the list.
type ranked struct {
	list          *shortlist
	first, enough int
	given         int
}

func (l *ranked) advance(q *quest) bool {
	before := l.given
	for goal := max(l.first, l.given+l.given/2); l.given < goal && len(l.list.items) > 0; {
		for _, c := range l.list.take(goal - l.given) {
			l.given += csr.One(q.ask(c.U, c.V))
		}
	}
	return l.given > before
}

func (l *ranked) pays(scores []float64, floor float64) bool {
	return above(scores[max(0, len(scores)-l.given/3-1):], floor) >= l.enough
}
