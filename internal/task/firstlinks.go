package task

import (
	"context"
	"maps"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// FirstLinks returns a backtest of the log of s, which uses times. At each of several earlier moments,
// unlinked pairs are described from the log up to then, and labelled by whether they linked within the
// horizon. A horizon of 0 is until the log has grown by a quarter. If the log is too short, it returns nil.
//
// Renewal is the number of first links within the horizon, for each link so far.
func FirstLinks(ctx context.Context, job par.Job, s *evidence.Source, horizon float64) (
	_ *TrainingSet, renewal float64, err error) {
	wanted := defaultGrowth
	if horizon > 0 {
		wanted = GrowthWithin(s.Network(), horizon)
	}
	if !(wanted > 0) {
		return nil, 0, nil
	}
	set, moments := new(TrainingSet), momentsFor(s.Network(), wanted)
	for i := 0; i < len(moments) && err == nil; i++ {
		p := lookBack(job.Quiet(), s, moments[i])
		if p.Space().Size() == 0 {
			break
		}
		if i == 0 {
			set.Sampling, renewal = p.sampling(len(moments)), float64(len(p.next)+1)/float64(p.Space().Links())
		}
		step := job.Step(float64(i)/float64(len(moments)), float64(i+1)/float64(len(moments)))
		err = p.addTo(ctx, step, set, moments[0].growth())
		if i <= max(len(moments)/2, 2) {
			set.Recent = len(set.Examples)
		}
	}
	if set, err = set.ifEnough(err); set == nil {
		return nil, 0, err
	}
	// A window that is wider than the horizon oversamples its first links.
	const leastShare = 1e-12 // so that a vanishing horizon leaves pairs in order
	share := max(wanted/moments[0].growth(), leastShare)
	set.Top = 3 * set.Positives // first links are rare even at the top, and a short list would measure luck
	set.PositiveShare, set.Positives = set.LinkShare/share, set.Positives*share

	// The fine detail of one moment seldom holds at the next, so members are simple.
	set.Config = set.usualConfig(s)
	forest := &set.Config.Forest
	forest.Trees, forest.Rate, forest.Leaves, forest.Depth, forest.MinWeight = 100, 0.1, 8, 5, 10
	set.Config.MLP.Ridge = 20
	return set, renewal * share, nil
}

// past is a log at one moment. It has only the nodes that were linked by then, as
// any other would show that it is about to be.
type past struct {
	*evidence.Source
	moment
	next map[csr.Pair]bool // the pairs that first link within the window
}

func lookBack(job par.Job, s *evidence.Source, m moment) past {
	now := s.Network()
	then := now.Until(now.Events()[m.known-1].Time)
	places, known := slices.Repeat([]int32{-1}, then.Skeleton().Nodes()), int32(0)
	for u := range places {
		if then.Skeleton().Degree(int32(u)) > 0 {
			places[u] = known
			known++
		}
	}
	if int(known) < len(places) {
		then = then.Induced(func(u int32) bool { return places[u] >= 0 })
	}
	p := past{evidence.New(job, then, s.Settings), m, map[csr.Pair]bool{}}
	for _, e := range now.Events()[m.known:m.end] {
		if u, v := places[e.U], places[e.V]; u >= 0 && v >= 0 && !p.Space().Linked(u, v) {
			p.next[csr.Pair{U: u, V: v}] = true
		}
	}
	return p
}

// sampling returns how to draw the examples of some moments like this one. Many of the
// negatives are drawn among the recently active, as first links are.
func (p past) sampling(moments int) Sampling {
	const drawsPerLink, activeShare = 3, 0.3
	d, mostDraws := NewSampling(p.Source), min(30_000+10_000*float64(moments), 80_000)/float64(moments)
	usual := 5 * d.Rates[uniformly] * p.Space().Size() // about a fifth of the draws are uniform
	d.LinkShare = min(1, mostDraws/drawsPerLink/float64(max(len(p.next), 1)))
	d.scale((1 - activeShare) * min(1, mostDraws/usual))
	var from, to float64
	for u := range int32(p.Network().Skeleton().Nodes()) {
		from += starts(p.Source, u) * float64(p.LinkRate(u, false))
		to += float64(csr.One(p.Space().IsTarget(u))) * float64(p.LinkRate(u, true))
	}
	d.Rates[byLinkRate] = activeShare * min(mostDraws, usual) / max(from*to, 1)
	return d
}

// addTo adds the moment to a set whose windows have this growth. A longer window gives fewer of its
// positives, and a shorter one fewer of its negatives, so that all moments agree on the odds.
func (p past) addTo(ctx context.Context, job par.Job, set *TrainingSet, growth float64) error {
	hash, exposure := keyed.New(p.Seed, "moment").With(uint64(p.known)), p.growth()/growth
	random := func(q csr.Pair) float64 { return hash.Pair(p.Key(q.U), p.Key(q.V)).Share() }
	var draws []draw
	for _, q := range slices.SortedFunc(maps.Keys(p.next), csr.ComparePairs) {
		if random(q) < set.LinkShare/max(exposure, 1) {
			draws = append(draws, draw{Pair: q, positive: true})
		}
	}
	for _, d := range set.unlinked(p.Source, hash.With(0)) {
		if !p.next[d.Pair] && random(d.Pair) < exposure {
			draws = append(draws, d)
		}
	}
	set.noteAlike(job, p.Source, draws)
	links := float64(len(p.next))
	set.Positives += links / max(exposure, 1)
	set.Negatives += (p.Space().Unlinked() - links) * min(exposure, 1)
	return set.add(ctx, job, p.Source, draws)
}
