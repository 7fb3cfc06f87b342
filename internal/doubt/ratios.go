package doubt

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/task"
)

// LogOdds returns the main model's log o of some links, on one goroutine.
type LogOdds func(ctx context.Context, links []csr.Pair) ([]float64, error)

// examiner looks at the links of single ends of one network.
type examiner struct {
	*BadNodes
	source  *evidence.Source
	logOdds LogOdds
	refuted refutations
}

// refutations are the links that labels have removed.
type refutations struct {
	byEnd map[evidence.End]int
	ratio float64 // of each: a blind link is always false, and another only at the share of the network
}

func refutationsOf(s *evidence.Source) refutations {
	byEnd, total := map[evidence.End]int{}, 0.0
	for _, v := range s.Network().Verdicts() {
		if ends := s.EndsOf(v.Pair); v.Was == csr.Linked && !v.Confirmed {
			byEnd[ends[0]]++
			byEnd[ends[1]]++
			total++
		}
	}
	return refutations{byEnd, 1 / (UsualShare + total/float64(s.Space().Links()+1))}
}

// linksOf counts the refuted links too, or to prove a node bad would clear it.
func (x examiner) linksOf(e evidence.End) int { return x.source.LinksOf(e) + x.refuted.byEnd[e] }

// ratiosOf returns the ratios of some of an end's links, by the forests alone.
func (x examiner) ratiosOf(e evidence.End, partners []int32) []ratios {
	list, scale := x.rawRatios(e, partners), x.normaliser(e)
	for i := range list {
		for choice := range scale {
			list[i][choice] *= scale[choice]
		}
	}
	return list
}

func (x examiner) rawRatios(e evidence.End, partners []int32) []ratios {
	list := make([]ratios, len(partners))
	for choice, logs := range x.Blind.LogRatios(x.source, e, partners) {
		for i, log := range logs {
			if x.source.Network().Skeleton().Degree(partners[i]) == 1 {
				log = min(log, 0) // a follower with no other link could have no support
			}
			list[i][choice] = bounded(log)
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
	for choice := range scale {
		var partners []int32
		var weights []float64
		for v := range int32(s.Network().Skeleton().Nodes()) {
			other, p := evidence.End{Node: v, Second: s.Space().Ordered() && !e.Second}, e.Pair(v)
			expected := draws / peers(s, other)
			if choice == task.ByDegree {
				expected *= popularity(s, other, false)
			}
			isOpen := s.Space().Possible(p.U, p.V) && s.Space().IsSource(p.U) && !s.Space().Linked(p.U, p.V)
			if isOpen && own.With(s.Key(v)).Share() < expected {
				partners, weights = append(partners, v), append(weights, max(expected, 1))
			}
		}
		// Whole numbers add up alike in any order of the nodes.
		const unit = 1 << 16
		var sum, total float64
		for i, r := range x.rawRatios(e, partners) {
			sum, total = sum+math.Round(unit*weights[i]/r[choice]), total+math.Round(unit*weights[i])
		}
		scale[choice] = max(sum/max(total, 1), 1)
	}
	return scale
}

// withMainModel corrects the ratios of a link by the main model, which knows each node's usual partners.
// It foresees the partners of a hub or a broker, however odd, but not blind ones.
// Its correction is limited, since it can come to know a node that is unlike all others.
func (x examiner) withMainModel(r ratios, e evidence.End, partner int32, logOdds float64) ratios {
	const power, leeway, mostCut = 0.3, 6, 10
	other := evidence.End{Node: partner, Second: x.source.Space().Ordered() && !e.Second}
	links := float64(x.source.LinksOf(e))
	blind := links / max(peers(x.source, other)-links, 1) / bounded(logOdds)
	for choice, second := range (ratios{blind, blind * popularity(x.source, other, true)}) {
		if x.Blind[choice] != nil {
			r[choice] = max(min(r[choice]*math.Pow(second, power), leeway*second), r[choice]/mostCut)
		}
	}
	return r
}

// examine returns the ratios of a sample of an end's links, or nil if the cheap features
// show nothing unusual, as they mostly do. A discount can make that likelier.
func (x examiner) examine(ctx context.Context, e evidence.End, discount bool) ([]ratios, error) {
	const unusual = 1.5
	partners := task.SamplePartners(x.source, e)
	list := x.ratiosOf(e, partners)
	for range x.refuted.byEnd[e] * len(partners) / x.source.LinksOf(e) { // as large a share of them
		list = append(list, ratios{x.refuted.ratio, x.refuted.ratio})
	}
	logs := likelihoods(list)
	if discount {
		logs = discounted(logs, x.linksOf(e))
	}
	if slices.Max(logs[:]) < unusual {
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
		if x.source.Network().Settled(links[i].U, links[i].V) {
			list[i] = ratios{} // a confirmed partner was not chosen blindly
		} else {
			list[i] = x.withMainModel(list[i], e, v, logOdds[i])
		}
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
