package doubt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
)

// LogOdds returns the main model's log o of some links, on one goroutine.
type LogOdds func(ctx context.Context, links []csr.Pair) ([]float64, error)

// examiner looks at the links of single ends of one network.
type examiner struct {
	*BadNodes
	source  *evidence.Source
	logOdds LogOdds
}

// mostExamined links stand for all of an end's, which bounds the cost of a hub.
const mostExamined = 96

// sample returns those of an end's partners with the lowest hashes, in that order.
func sample(s *evidence.Source, e evidence.End) []int32 {
	type ticket struct {
		hash keyed.Hash
		node int32
	}
	partners, shift := s.Partners(e)
	own, limit := keyed.New(s.Seed, "examined").With(s.Key(e.Node)), 2*mostExamined/float64(len(partners))
	var tickets []ticket
	for _, v := range partners {
		if hash := own.With(s.Key(v - shift)); hash.Share() < limit {
			tickets = append(tickets, ticket{hash, v - shift})
		}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.hash, b.hash) })
	nodes := make([]int32, min(len(tickets), mostExamined))
	for i := range nodes {
		nodes[i] = tickets[i].node
	}
	return nodes
}

func foldOf(s *evidence.Source, u int32) int {
	return keyed.New(s.Seed, "doubt folds").With(s.Key(u)).Below(folds)
}

func (b *BadNodes) binned(rows evidence.Rows) []uint8 {
	bins := make([]uint8, len(rows.Values))
	for i := range len(bins) / rows.Width {
		b.Bins.Apply(bins[i*rows.Width:], rows.Row(i))
	}
	return bins
}

// glance returns the ratios of some of an end's links, by the forests alone.
func (x examiner) glance(e evidence.End, partners []int32) []ratios {
	list, scale := x.forestRatios(e, partners), x.normaliser(e)
	for i := range list {
		for manner := range scale {
			list[i][manner] *= scale[manner]
		}
	}
	return list
}

func (x examiner) forestRatios(e evidence.End, partners []int32) []ratios {
	bins := x.binned(x.source.Glances(e, partners))
	list, logs := make([]ratios, len(partners)), make([]float64, len(partners))
	for manner, forest := range x.Forests[foldOf(x.source, e.Node)*manners:][:manners] {
		clear(logs)
		forest.Add(bins, logs)
		for i, log := range logs {
			if x.source.Network().Skeleton().Degree(partners[i]) == 1 {
				log = min(log, 0) // a follower with no other link could have no support
			}
			list[i][manner] = bounded(x.Slopes[manner] * log)
		}
	}
	return list
}

// normaliser returns the mean of 1/r over blind partners, which is 1 for a true likelihood ratio.
// It matters for an end that links to much of the network: by chance alone all its partners have
// support, and the forests, which saw few such ends, take them all for real.
func (x examiner) normaliser(e evidence.End) ratios {
	const draws, leastShare = 256, 0.2
	scale := ratios{1, 1}
	if float64(x.source.LinksOf(e)) < leastShare*peers(x.source, e) {
		return scale
	}
	s, own := x.source, keyed.New(x.source.Seed, "normaliser").With(x.source.Key(e.Node))
	for manner := range scale {
		var partners []int32
		var weights []float64
		for v := range int32(s.Network().Skeleton().Nodes()) {
			other, p := evidence.End{Node: v, Second: s.Space().Ordered() && !e.Second}, e.Pair(v)
			expected := draws / peers(s, other)
			if manner == byDegree {
				expected *= popularity(s, other, false)
			}
			if own.With(s.Key(v)).Share() < expected && s.Space().Possible(p.U, p.V) && s.Space().IsSource(p.U) && !s.Space().Linked(p.U, p.V) {
				partners, weights = append(partners, v), append(weights, max(expected, 1))
			}
		}
		// Whole numbers add up alike in any order of the nodes.
		const unit = 1 << 16
		var sum, total float64
		for i, r := range x.forestRatios(e, partners) {
			sum, total = sum+math.Round(unit*weights[i]/r[manner]), total+math.Round(unit*weights[i])
		}
		scale[manner] = max(sum/max(total, 1), 1)
	}
	return scale
}

// reconsider corrects a glance by the main model, which knows each node's habits.
// It foresees the partners of a hub or a broker, however odd, but not blind ones.
// Its veto is limited, since it can come to know a node that is unlike all others.
func (x examiner) reconsider(r ratios, e evidence.End, partner int32, logOdds float64) ratios {
	const say, leeway, mostCut = 0.3, 6, 10
	other, links := evidence.End{Node: partner, Second: x.source.Space().Ordered() && !e.Second}, float64(x.source.LinksOf(e))
	blind := links / max(peers(x.source, other)-links, 1) / bounded(logOdds)
	for manner, second := range (ratios{anyone: blind, byDegree: blind * popularity(x.source, other, true)}) {
		if x.Slopes[manner] > 0 {
			r[manner] = max(min(r[manner]*math.Pow(second, say), leeway*second), r[manner]/mostCut)
		}
	}
	return r
}

// examine returns the ratios of a sample of an end's links, or nil if a glance at
// them shows nothing amiss, as it mostly does. A discount can make that likelier.
func (x examiner) examine(ctx context.Context, e evidence.End, discount bool) ([]ratios, error) {
	const amiss = 1.5
	partners := sample(x.source, e)
	list := x.glance(e, partners)
	logs := likelihoods(list)
	if discount {
		logs = discounted(logs, x.source.LinksOf(e))
	}
	if slices.Max(logs[:]) < amiss {
		return nil, nil
	}
	links := make([]csr.Pair, len(partners))
	for i, v := range partners {
		p := e.Pair(v)
		links[i] = x.source.Space().Canonical(p.U, p.V)
	}
	logOdds, err := x.logOdds(ctx, links)
	if err != nil {
		return nil, err
	}
	for i, v := range partners {
		list[i] = x.reconsider(list[i], e, v, logOdds[i])
	}
	return list, nil
}

// endsWith returns the ends that have at least some number of links.
func endsWith(s *evidence.Source, links int) (ends []evidence.End) {
	for u := range int32(s.Network().Skeleton().Nodes()) {
		for _, second := range []bool{false, true} {
			if e := (evidence.End{Node: u, Second: second}); s.LinksOf(e) >= links {
				ends = append(ends, e)
			}
		}
	}
	return ends
}
