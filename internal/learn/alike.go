package learn

// Pairs that are alike in the node table are drawn as well. How often does not follow
// from a pair's row, so each example carries its own count, and no score depends on it.

import (
	"math"

	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// withAlike gives alike pairs a share of a sampling's draws, if there are attributes.
func (d Sampling) withAlike(s *evidence.Source, draws float64) Sampling {
	const share = 0.2
	if rate := alikeRate(s, share*draws); rate > 0 {
		d.scale(1 - share)
		d.Alike = rate
	}
	return d
}

// alikeRate returns a rate at which about this many pairs are drawn, or 0 without attributes.
func alikeRate(s *evidence.Source, draws float64) float64 {
	alike, starts := s.NewAlike(), 0.0
	if alike == nil {
		return 0
	}
	for u := range int32(s.Network().Skeleton().Nodes()) {
		starts += alike.Starts(u)
	}
	return draws / max(starts, 1)
}

func (d *drawer) alike(rate float64) {
	if rate == 0 {
		return
	}
	if alike := d.NewAlike(); alike != nil {
		d.each(func(u int32) float64 { return rate * alike.Starts(u) }, func(u int32, h keyed.Hash) {
			if v := alike.Draw(u, h); v >= 0 {
				d.add(u, v)
			}
		})
	}
}

// noteAlike sets Alike in each example.
func (d *Sampling) noteAlike(job par.Job, s *evidence.Source, examples []Example) {
	if d.Alike == 0 || s.NewAlike() == nil {
		return
	}
	job.Spread(len(examples), 4096, func(lo, hi int) {
		alike := s.NewAlike()
		for i := lo; i < hi; i++ {
			examples[i].Alike = float32(d.Alike * alike.Weight(examples[i].Pair))
		}
	})
}

// logChance returns the logarithm of the chance that example i would be drawn at least
// once, were it unlinked, given its logDraws.
func (l *Lesson) logChance(i int, logDraws float64) float64 {
	return math.Log(chance(math.Exp(logDraws) + float64(l.Examples[i].Alike)))
}

func chance(draws float64) float64 { return -math.Expm1(-draws) }
