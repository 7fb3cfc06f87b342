package index

// A walk from u and a walk from v add the same terms in different orders, and
// so differ in their last bits. Rounding removes that noise, which also makes
// equal scores tie. Only a value near the midpoint of two rounded ones could
// still differ, and it is computed again from the pair's owner.

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// precision returns the power of ten by which a score is scaled to be rounded.
type precision func(score float64) float64

func twelveDigits(score float64) float64 {
	return math.Pow10(min(11-int(math.Floor(math.Log10(score))), 300))
}

func (p precision) round(score float64) float64 {
	if score <= 0 {
		return 0
	}
	scale := p(score)
	return math.Round(score*scale) / scale
}

type rounder struct {
	precision
	oriented bool        // a pair is scored from its source, not from its smaller node
	doubtful []rank.Link // each with the most that it can score
}

// offer takes an unrounded score that is off by less than a twentieth of the last digit.
func (s *rounder) offer(score float64, u, v int32, top *rank.Top) {
	scale := s.precision(score)
	most := math.Round(score*scale+0.05) / scale
	switch {
	case most <= 0 || !top.Admits(most, u, v):
	case most == math.Round(score*scale-0.05)/scale:
		top.Offer(most, u, v)
	case top.Wants(u, v):
		if !s.oriented && v < u {
			u, v = v, u
		}
		s.doubtful = append(s.doubtful, rank.Link{Score: most, Pair: csr.Pair{U: u, V: v}})
	}
}

// resolve scores the doubtful pairs from their owners, best first, for
// as long as they can enter.
func (s *rounder) resolve(ctx context.Context, w rank.Worker, top *rank.Top) error {
	doubtful := s.doubtful
	s.doubtful = s.doubtful[:0]
	slices.SortFunc(doubtful, rank.Compare)
	for _, link := range doubtful {
		if !top.Admits(link.Score, link.U, link.V) {
			break
		}
		var score [1]float64
		if err := w.Score(ctx, link.U, []int32{link.V}, score[:]); err != nil {
			return err
		}
		if score[0] > 0 {
			top.Offer(score[0], link.U, link.V)
		}
	}
	return nil
}
