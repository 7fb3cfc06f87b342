package eval

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// AUC returns the chance that a positive scores above a negative, with a tie
// counted as half. It is exact over all combinations, at the cost of a sort.
// An empty side gives [ErrTooFew], and NaN or an infinity [gravlink.ErrNotFinite].
func AUC(positives, negatives []float64) (float64, error) {
	if err := checkScores(positives, negatives); err != nil {
		return 0, err
	}
	var above, wins float64
	for _, l := range levels(positives, stratum{negatives, 1}) {
		wins += l.negatives * (above + l.positives/2)
		above += l.positives
	}
	return wins / (float64(len(positives)) * float64(len(negatives))), nil
}

// SampledAUC estimates [AUC] from T random comparisons of a positive with a
// negative, as
//
//	(wins + ties/2) / T
//
// (equation 5 of the LPCA paper). Its standard error is at most 0.5/√T.
func SampledAUC(positives, negatives []float64, comparisons int, seed uint64) (float64, error) {
	if err := checkScores(positives, negatives); err != nil {
		return 0, err
	}
	if comparisons < 1 || comparisons > maxSample {
		return 0, invalid("the number of comparisons is %d, and must be from 1 to %d", comparisons, maxSample)
	}
	random, halves := rand.New(newStream(seed, 0)), 0
	for range comparisons {
		halves += 1 + cmp.Compare(positives[random.IntN(len(positives))], negatives[random.IntN(len(negatives))])
	}
	return float64(halves) / float64(2*comparisons), nil
}

// AveragePrecision returns the mean, over the positives, of the share of
// positives among everything that scores at least as high. That is
// scikit-learn's definition, ties included. It takes the negatives to be all
// that there are; [Measure] corrects for a sample.
func AveragePrecision(positives, negatives []float64) (float64, error) {
	if err := checkScores(positives, negatives); err != nil {
		return 0, err
	}
	return averagePrecision(positives, stratum{negatives, 1}), nil
}

func averagePrecision(positives []float64, negatives ...stratum) float64 {
	var hits, misses, total float64
	for _, l := range levels(positives, negatives...) {
		hits, misses = hits+l.positives, misses+l.negatives
		total += l.positives * hits / (hits + misses)
	}
	return total / hits
}

// stratum is scores of negatives, each of which stands for weight pairs.
type stratum struct {
	scores []float64
	weight float64
}

// level is the number of positives and negatives that have one score.
type level struct{ score, positives, negatives float64 }

// levels returns one level for each different score, highest first.
func levels(positives []float64, negatives ...stratum) []level {
	all := csr.Map(positives, func(score float64) level { return level{score: score, positives: 1} })
	for _, s := range negatives {
		for _, score := range s.scores {
			all = append(all, level{score: score, negatives: s.weight})
		}
	}
	slices.SortFunc(all, func(a, b level) int { return cmp.Compare(b.score, a.score) })
	merged := all[:1]
	for _, l := range all[1:] {
		if last := &merged[len(merged)-1]; last.score == l.score {
			last.positives += l.positives
			last.negatives += l.negatives
		} else {
			merged = append(merged, l)
		}
	}
	return merged
}

func checkScores(positives, negatives []float64) error {
	if len(positives) == 0 || len(negatives) == 0 {
		return tooFew("%d positives and %d negatives", len(positives), len(negatives))
	}
	for _, score := range slices.Concat(positives, negatives) {
		if math.IsNaN(score) || math.IsInf(score, 0) {
			return fmt.Errorf("%w: %v", gravlink.ErrNotFinite, score)
		}
	}
	return nil
}
