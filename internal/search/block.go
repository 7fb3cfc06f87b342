package search

// Pairs that no short path joins can still rank high: a hub and a node without links,
// or the ends of two components of a forest. Their scores depend mostly on each node
// alone. So each block of pairs between two degree bins is first sampled at random. If
// the sample scores near the list, each node is scored with one pivot on the other
// side, and pairs are taken in order of the product of those scores.

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

type member struct {
	node  int32
	score float64 // with the other side's pivot
}

// block is the stream of all pairs between two sets of nodes, each in random order.
type block struct {
	sides   [2][]int32
	step    int // sets how many pairs a round requests; it doubles every round
	tried   []csr.Pair
	pivots  [2]int32
	members [2][]member // those that were scored with a pivot
}

func (b *block) extend(q *listSearch) bool {
	const trials = 6
	if b.step == 0 {
		b.step = trials
		from, to := b.sides[0], b.sides[1]
		for i := 0; i < 8*trials && len(b.tried) < trials; i++ {
			u, v := from[i%len(from)], to[(i+1+i/len(from))%len(to)]
			if q.requestIfWanted(u, v) {
				b.tried = append(b.tried, csr.Pair{U: u, V: v})
			}
		}
		return true
	}
	if b.step == trials {
		b.pivots = [2]int32{b.sides[0][0], b.sides[1][0]}
		if len(b.tried) > 0 {
			byScore := func(x, y csr.Pair) int { return cmp.Compare(q.scoreOf(x.U, x.V), q.scoreOf(y.U, y.V)) }
			best := slices.MaxFunc(b.tried, byScore)
			b.pivots = [2]int32{best.U, best.V}
		}
	}
	b.step = min(2*b.step, 1<<30)
	more := b.requestProducts(q)
	for side, nodes := range b.sides {
		for _, node := range nodes[len(b.members[side]):min(len(nodes), 2*b.step)] {
			q.requestIfWanted(b.withPivot(side, node))
			b.members[side] = append(b.members[side], member{node: node})
			more = true
		}
	}
	return more
}

func (q *listSearch) scoreOf(u, v int32) float64 { return q.scores[q.space.Canonical(u, v)] }

func (b *block) withPivot(side int, node int32) (u, v int32) {
	ends := b.pivots
	ends[side] = node
	return ends[0], ends[1]
}

// requestProducts reports whether it found a new pair.
func (b *block) requestProducts(q *listSearch) bool {
	for side, members := range b.members {
		best := 0.0
		for i, m := range members {
			members[i].score = q.scoreOf(b.withPivot(side, m.node))
			best = max(best, members[i].score)
		}
		for i := range members {
			members[i].score = cmp.Or(members[i].score, best) // be optimistic about one that could not be scored
		}
		slices.SortStableFunc(members, func(x, y member) int { return cmp.Compare(y.score, x.score) })
	}
	if len(b.members[0]) == 0 {
		return false
	}
	requested, next := 0, &products{members: b.members, places: [][2]int{{0, 0}}}
	for looked := 0; requested < b.step && next.Len() > 0; looked++ {
		if looked > 64*b.step { // nearly all are linked or filtered out; let the round end
			return true
		}
		at := next.places[0]
		u, v := b.members[0][at[0]].node, b.members[1][at[1]].node
		requested += csr.One(q.requestIfWanted(u, v))
		if at[1]+1 < len(b.members[1]) {
			next.places[0][1]++
			heap.Fix(next, 0)
		} else {
			heap.Pop(next)
		}
		if at[1] == 0 && at[0]+1 < len(b.members[0]) {
			heap.Push(next, [2]int{at[0] + 1, 0})
		}
	}
	return requested > 0
}

// worthExtending is lenient with a block that is barely explored: it only has to score near the list.
func (b *block) worthExtending(scores []float64, top *rank.Top) bool {
	const explored = 200
	floor := top.Floor()
	if b.step < explored {
		return len(scores) == 0 || above(scores, floor*(0.25+0.75*float64(b.step)/explored)) > 0
	}
	return above(scores, floor) > len(scores)/1000
}

// products is a heap of places in two sorted lists, by the product of their scores.
type products struct {
	members [2][]member
	places  [][2]int
}

func (p *products) at(i int) float64 {
	return p.members[0][p.places[i][0]].score * p.members[1][p.places[i][1]].score
}

func (p *products) Len() int           { return len(p.places) }
func (p *products) Less(i, j int) bool { return p.at(i) > p.at(j) }
func (p *products) Swap(i, j int)      { p.places[i], p.places[j] = p.places[j], p.places[i] }
func (p *products) Push(x any)         { p.places = append(p.places, x.([2]int)) }
func (p *products) Pop() any           { p.places = p.places[:len(p.places)-1]; return nil }
