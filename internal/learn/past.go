package learn

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// past is a log at one moment. It has only the nodes that were linked by then, as
// any other would show that it is about to be.
type past struct {
	*evidence.Source
	moment
	next []csr.Pair // the pairs that first link within the window, ascending
}

func lookBack(job par.Job, s *evidence.Source, m moment) past {
	now := s.Network()
	then := now.Until(now.Events()[m.known-1].Time)
	places, known := make([]int32, then.Skeleton().Nodes()), int32(0)
	for u := range places {
		if places[u] = -1; then.Skeleton().Degree(int32(u)) > 0 {
			places[u], known = known, known+1
		}
	}
	if int(known) < len(places) {
		then = then.Induced(func(u int32) bool { return places[u] >= 0 })
	}
	p := past{Source: evidence.New(job, then, s.Settings), moment: m}
	for _, e := range now.Events()[m.known:m.end] {
		if u, v := places[e.U], places[e.V]; u >= 0 && v >= 0 && !p.Space().Linked(u, v) {
			p.next = append(p.next, csr.Pair{U: u, V: v})
		}
	}
	slices.SortFunc(p.next, csr.ComparePairs)
	p.next = slices.Compact(p.next)
	return p
}

// sampling returns how to draw the examples of some moments like this one. Many of the
// pairs that stay unlinked are drawn among the recently active, as first links are.
func (p past) sampling(moments int) Sampling {
	const drawsPerLink, heatShare = 3, 0.3
	d, mostDraws := NewSampling(p.Source), min(30_000+10_000*float64(moments), 80_000)/float64(moments)
	usual := 5 * d.Rates[uniformly] * p.Space().Size() // about a fifth of the draws are uniform
	d.LinkShare = min(1, mostDraws/drawsPerLink/float64(max(len(p.next), 1)))
	d.scale((1 - heatShare) * min(1, mostDraws/usual))
	var from, to float64
	for u := range int32(p.Network().Skeleton().Nodes()) {
		from += (&drawer{Source: p.Source}).starts(u) * float64(p.Heat(u, false))
		to += float64(csr.One(p.Space().IsTarget(u))) * float64(p.Heat(u, true))
	}
	d.Rates[byHeat] = heatShare * min(mostDraws, usual) / max(from*to, 1)
	return d
}

func (d *Sampling) scale(factor float64) {
	for way := range d.Rates {
		d.Rates[way] *= factor
	}
	d.Alike *= factor
}

// examples returns first links and pairs that stayed unlinked. A window of more growth
// than the lesson's gives fewer of the first, and one of less gives fewer of the
// second, so that all moments agree on the odds.
func (p past) examples(d *Sampling, growth float64) (list []Example) {
	hash, exposure := keyed.New(p.Seed, "moment").With(uint64(p.known)), p.growth()/growth
	luck := func(q csr.Pair) float64 { return hash.Pair(p.Key(q.U), p.Key(q.V)).Share() }
	for _, q := range p.next {
		if luck(q) < d.LinkShare/max(exposure, 1) {
			list = append(list, Example{Pair: q, Positive: true})
		}
	}
	return append(list, slices.DeleteFunc(d.unlinked(p.Source, hash.With(0)), func(e Example) bool {
		_, links := slices.BinarySearchFunc(p.next, e.Pair, csr.ComparePairs)
		return links || luck(e.Pair) >= exposure
	})...)
}

// teach adds the moment to a lesson on windows of this growth.
func (p past) teach(ctx context.Context, job par.Job, l *Lesson, growth float64) error {
	examples := p.examples(&l.Sampling, growth)
	l.noteAlike(job, p.Source, examples)
	list := make([]csr.Pair, len(examples))
	for i, e := range examples {
		list[i] = e.Pair
	}
	t, err := Describe(ctx, job, p.Source, list)
	if err != nil {
		return err
	}
	l.Width, l.Values, l.Keys = t.Width, append(l.Values, t.Values...), append(l.Keys, t.Keys...)
	l.Clues, l.Linked, l.Examples = append(l.Clues, t.Clues...), append(l.Linked, t.Linked...), append(l.Examples, examples...)
	links, exposure := float64(len(p.next)), p.growth()/growth
	l.Nodes = max(l.Nodes, p.Network().Skeleton().Nodes())
	l.Positives += links / max(exposure, 1)
	l.Negatives += (p.Space().Unlinked() - links) * min(exposure, 1)
	return nil
}
