package task

// Pairs that are alike in the node table are drawn as well. How often does not follow
// from a pair's row, so each example carries its own count, and no score depends on it.

import (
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

func (d *sampler) alike(rate float64) {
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

// noteAlike sets alike in each draw.
func (d *Sampling) noteAlike(job par.Job, s *evidence.Source, draws []draw) {
	if d.Alike == 0 || s.NewAlike() == nil {
		return
	}
	job.Spread(len(draws), 4096, func(lo, hi int) {
		alike := s.NewAlike()
		for i := lo; i < hi; i++ {
			draws[i].alike = float32(d.Alike * alike.Weight(draws[i].Pair))
		}
	})
}
