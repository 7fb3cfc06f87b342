package doubt

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/task"
)

// Ends with fewer links than smallEnd are hardly ever bad, so they show how often real
// ones look it. Those with fewer than tinyEnd show too little.
const tinyEnd, smallEnd = 6, 16

// LearnBadNodes learns from a sample of the network's nodes, at a bounded cost.
func LearnBadNodes(ctx context.Context, job par.Job, s *evidence.Source, logOdds LogOdds) (BadNodes, error) {
	ends, chance := sampleEnds(s)
	blind, err := task.FitBlind(ctx, job, s, ends)
	b := BadNodes{Blind: blind}
	if err != nil || !b.findsAny() {
		return b, err
	}
	links := csr.Map(ends, s.LinksOf)
	x, examined := examiner{BadNodes: &b, source: s, logOdds: logOdds}, make([][]ratios, len(ends))
	if err := job.Each(ctx, len(ends), 1, func(_, i, _ int) (err error) {
		examined[i], err = x.examine(ctx, ends[i], links[i] >= smallEnd)
		return err
	}); err != nil {
		return b, err
	}
	b.estimateFalsePositives(links, examined)
	b.Share = b.estimatePrior(links, examined) / chance / float64(s.Space().Links())
	return b, nil
}

// sampleEnds returns the ends to learn from, and the chance of being one.
func sampleEnds(s *evidence.Source) (ends []evidence.End, chance float64) {
	const mostEnds, mostLinks = 2500, 60_000
	ends, links, hash := endsWith(s, tinyEnd), 0, keyed.New(s.Seed, "census")
	for _, e := range ends {
		links += min(s.LinksOf(e), task.MostPartners)
	}
	chance = min(1, mostEnds/float64(len(ends)), mostLinks/float64(links))
	hashOf := func(e evidence.End) keyed.Hash { return task.HashOfEnd(s, hash, e) }
	ends = slices.DeleteFunc(ends, func(e evidence.End) bool { return hashOf(e).Share() >= chance })
	slices.SortFunc(ends, func(a, b evidence.End) int { return cmp.Compare(hashOf(a), hashOf(b)) })
	return ends, chance
}

func (b *BadNodes) estimateFalsePositives(links []int, examined [][]ratios) {
	const unseen = 50 // ends taken to be sound, which matters where there are few
	var nodes []byComponent
	small := 0.0
	for i, list := range examined {
		if links[i] >= smallEnd {
			continue
		}
		if small++; list != nil {
			times := likelihoods(list)
			for h, log := range times {
				times[h] = bounded(log)
			}
			nodes = append(nodes, times)
		}
	}
	b.FalsePositives = estimate(nodes, byComponent(slices.Repeat([]float64{small + unseen}, components)), 0)
}

// estimatePrior also returns how many false links the bad ends brought.
func (b *BadNodes) estimatePrior(links []int, examined [][]ratios) (brought float64) {
	const unseen, unseenBad = 10, 0.1
	open, nodes := byComponent(slices.Repeat([]float64{unseen}, components)), make([]byComponent, len(links))
	for i, list := range examined {
		for h := range open {
			_, share := component(h)
			open[h] += math.Exp(logTooFew(share * float64(links[i])))
		}
		if list != nil {
			nodes[i] = b.against(discounted(likelihoods(list), links[i]))
		}
	}
	b.Prior = estimate(nodes, open, unseenBad/components)
	for i, list := range examined {
		chances := posterior(b.Prior, nodes[i])
		for _, r := range list {
			brought += chances.responsibility(r) * float64(links[i]) / float64(len(list))
		}
	}
	return brought
}
