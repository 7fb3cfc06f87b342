package task

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// About mostMasked links of a masked end are examples, since a node without links is seldom like a hub.
const mostMasked = 5

// ColdStart is Missing with the links of one end, or both, masked: masked is s.ColdStart. So it learns
// from every node what attributes say. Such an end lacks all those links, and not missingOdds for each,
// so its odds are that much higher. If the examples are too few, it returns nil.
func ColdStart(ctx context.Context, job par.Job, s, masked *evidence.Source, missingOdds float64) (
	*TrainingSet, error) {
	const mostLinks = 5000
	space, links := s.Space(), float64(max(s.Space().Links(), 1))
	perWay := min(max(links, 1000), mostLinks)
	g, nodes := s.Network().Skeleton(), 0.0
	for u := range int32(g.Nodes()) {
		nodes += float64(min(g.Degree(u), 1))
	}
	kept := min(links, mostMasked*nodes/2)
	set := &TrainingSet{Sampling: Sampling{LinkShare: min(1, mostLinks/kept), Alike: alikeRate(s, perWay)}}
	set.Rates[uniformly] = min(perWay/2/max(pairsOfLinkedNodes(s), 1), mostRate(uniformly))
	set.Rates[byOneDegree] = set.Rates[uniformly] * nodes / (2 * links)
	set.PositiveShare, set.Positives, set.Negatives = set.LinkShare*missingOdds, kept/missingOdds, space.Unlinked()
	set.Config = learn.Config{
		Seed: s.Seed, Folds: 2,
		MLP: learn.MLPSettings{Units: 8, Steps: 300, Batch: 128, Rate: 0.02, Ridge: 5},
		Forest: boost.Settings{
			Trees: 40, Leaves: 12, Depth: 5, Rate: 0.25, Penalty: 20, MinWeight: 5, RowBudget: 4000,
		},
	}
	return set.ifEnough(set.add(ctx, job, masked, set.maskedDraws(job, s, masked)))
}

// maskedDraws drops pairs until their chance is what it would be without the masked links,
// since a chance that followed those would bias the odds.
func (d *Sampling) maskedDraws(job par.Job, s, masked *evidence.Source) (kept []draw) {
	usable := *d // only pairs of nodes with links become examples
	usable.Rates[uniformly], usable.Rates[amongLinked] = 0, d.Rates[uniformly]
	before := usable.linksAndUnlinked(job, s)
	after, hash := slices.Clone(before), keyed.New(s.Seed, "newcomers")
	d.noteAlike(job, masked, after)
	for i, e := range after {
		all, left := s.DegreesLeft(e.Pair), masked.DegreesLeft(e.Pair)
		if min(all[0], all[1]) == 0 && (!e.positive || max(left[0], left[1]) == 0) {
			continue // nothing is known of a lone node's links
		}
		random, lost := hash.Pair(s.Key(e.U), s.Key(e.V)).Share(), max(all[0]-left[0], all[1]-left[1])+1
		was := chance(d.Rates[byOneDegree]*float64(all[0]+all[1]) + float64(before[i].alike))
		wanted := chance(d.Rates[byOneDegree]*float64(left[0]+left[1]) + float64(e.alike))
		if e.positive && random*float64(lost) <= mostMasked || !e.positive && (e.uniform || random*was < wanted) {
			kept = append(kept, e)
		}
	}
	return kept
}
