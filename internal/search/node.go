package search

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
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
	deferred, inward := s.students, space.Inward() && space.Ordered()
	var few func() *degreeBins // the partners that a narrow filter allows, so that no list reads through the others
	if among := space.Among(); among != nil && 2*len(among) < space.Targets() {
		few = sync.OnceValue(func() *degreeBins { return s.binsOf(int32(csr.One(!inward)), slices.Values(among)) })
	}
	if inward || few != nil {
		deferred = nil // the nearest look-alikes would miss too many of those allowed, and students know only targets
	}
	students, err := deferred.Get(ctx, job)
	if err != nil {
		return nil, err
	}
	// Each round takes on new nodes, since a small batch would pay as much as a full one for the hubs' profiles.
	const batch = 1 << 17
	perRound := max(batch/times(2, length, 0), 4*job.Goroutines())
	tops, searches := make([]*rank.Top, 0, len(nodes)), []*listSearch{}
	for len(tops) < len(nodes) || len(searches) > 0 {
		fresh := make([]*listSearch, min(perRound-len(searches)/2, len(nodes)-len(tops)))
		err := s.pool.Each(ctx, job.Quiet(), len(fresh), 1+len(fresh)/256, func(c *generators, lo, hi int) error {
			for i, u := range nodes[len(tops):][lo:hi] {
				q := s.newListSearch(rank.NewTopFor(space, u, length), math.MaxInt)
				if fresh[lo+i] = q; space.HasList(u) {
					q.streams = s.streamsOf(c, students, few, q, space, u, length)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		tops = append(tops, csr.Map(fresh, func(q *listSearch) *rank.Top { return q.top })...)
		if searches, err = s.round(ctx, job, append(searches, fresh...)); err != nil {
			return nil, err
		}
	}
	return csr.Map(tops, func(top *rank.Top) []rank.Link { return s.listed(top.Sorted(), k) }), nil
}

// A stream goes on only while it adds this share to the scores of a node's list. Where many
// candidates are nearly tied, finding the very best of them would gain nothing.
const leastGain = 0.015

func (s *Searcher) streamsOf(
	c *generators, students Students, few func() *degreeBins, q *listSearch, space pairs.Space, u int32, length int,
) (streams []stream) {
	const fewPartners = 200 // all are scored
	partners, count, inward := s.targets, space.Targets(), space.Inward() && space.Ordered()
	if inward {
		partners, count = s.sources, space.Sources()
	}
	if among := space.Among(); among != nil && len(among) <= fewPartners || count <= fewPartners {
		if among == nil {
			among = slices.Concat(partners()[:]...)
		}
		return q.allPairs([]int32{u}, among)
	}
	if few != nil {
		partners = few
	}
	distant := s.prefixes // of all targets
	if inward || few != nil {
		distant = func() *binPrefixes { return &binPrefixes{degreeBins: partners()} }
	}
	const budget = 8000
	size := times(4, length, 20)
	add := func(list *shortlist) {
		streams = append(streams, &shortlistStream{list: list, first: length, enough: 1, leastGain: leastGain})
	}
	for i, expander := range c.expanders {
		list := newShortlist(size, q.top.Wants) // a collaborator leaves out the links itself
		if len(students) > 0 {
			c.collaborators()[i].generate(u, s.popular())
			c.collaborators()[i].offer(u, &students[i], list)
		}
		stream := &shortlistStream{list: list, first: times(3, length, 0) / 2, enough: 1, leastGain: leastGain}
		streams = append(streams, stream)
		if len(list.items) >= size {
			continue
		}
		// The neighbourhood is small, or the filters allow little of it.
		list = newShortlist(times(10, length, 100), q.wants)
		expander.expand(u, inward, false, budget, list.forAll())
		list.trim()
		stream.list, stream.first = list, times(2, length, 0)
		if i == 0 && !expander.longWalks && len(list.items) < stream.first { // three hops leave little choice
			far, none := newShortlist(size, q.wants), newShortlist(1, func(_, _ int32) bool { return false })
			expander.expand(u, inward, true, budget, [kinds]*shortlist{none, none, far})
			far.trim()
			add(far)
		}
		if i == len(c.expanders)-1 {
			streams = appendDistant(streams, distant(), u, times(1, length, 0))
		}
	}
	if inward {
		add(s.byDegree(q, u, partners(), times(10, length, 100)))
		add(s.returning(q, u))
	}
	for _, generate := range c.others {
		list := newShortlist(times(10, length, 100), q.wants)
		generate(u, budget, func(v int32, strength float32) { list.offer(strength, u, v) })
		list.trim()
		add(list)
	}
	return streams
}

// byDegree returns the wanted partners of u that have the most links.
func (s *Searcher) byDegree(q *listSearch, u int32, partners *degreeBins, size int) *shortlist {
	list := newShortlist(size, q.wants)
	for _, bin := range slices.Backward(partners[:]) {
		for i := 0; i < len(bin) && len(list.items) < size; i++ {
			list.offer(float32(s.source.Network().Skeleton().Degree(bin[i])), u, bin[i])
		}
	}
	return list
}

// returning returns the nodes that v links to and that may link back, those with the fewest links first.
func (s *Searcher) returning(q *listSearch, v int32) *shortlist {
	g, list := s.source.Network().Skeleton(), newShortlist(math.MaxInt, q.wants)
	for _, u := range g.Neighbours(v) {
		list.offer(-float32(g.Degree(u)), v, u)
	}
	return list
}

// appendDistant appends a stream for each bin of partners.
func appendDistant(streams []stream, bins *binPrefixes, u int32, step int) []stream {
	for level, bin := range bins.degreeBins {
		if len(bin)+bins.sizes[level] > 0 {
			streams = append(streams, &distantStream{bins: bins, u: u, level: level, step: step})
		}
	}
	return streams
}

// distantStream is one bin of degree, as partners of u that no path may lead to. A screen can
// only guess at those, so the model scores one, and more only while they add to the list.
type distantStream struct {
	bins               *binPrefixes
	u                  int32
	level, read, taken int
	step               int // the pairs to take after the first
}

func (l *distantStream) extend(q *listSearch) bool {
	before, goal := l.taken, 1
	if before > 0 { // in long steps, since a bin can mix kinds of node
		goal += max(l.step, 3*before)
	}
	for ; l.taken < goal; l.read++ {
		v, ok := q.target(l.bins, l.level, l.read)
		if !ok {
			break
		}
		l.taken += csr.One(q.requestIfWanted(l.u, v))
	}
	return l.taken > before
}

func (l *distantStream) worthExtending(scores []float64, top *rank.Top) bool {
	gain := gainOf(scores, top.Floor())
	return gain > 0 && l.taken == 1 || gain > leastGain*top.Total()
}
