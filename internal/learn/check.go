package learn

// Even with augmentation, a model partly recognises single groups. That does little harm to a
// ranking, but it flatters any test on the same groups, so that noise seems to have structure.
// The check is therefore made on groups that the members never saw.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
)

// Check is the test against chance.
type Check struct {
	AUC   float64
	Noise float64 // the standard error of the AUC, were it chance
}

const usefulAUC = 0.6

// NearChance reports whether the model has found too little to rely on.
func (c Check) NearChance() bool { return c.AUC < max(usefulAUC, 0.5+2.5*c.Noise) }

// Weakness says why it is NearChance.
func (c Check) Weakness() string {
	text := fmt.Sprintf("held-out AUC is %.2f, near chance", c.AUC)
	if c.AUC >= usefulAUC {
		text += " for so few examples"
	}
	return text
}

// significance is at most 0 up to two standard errors above chance, and 1 from four.
func (c Check) significance() float64 { return min(1, (c.AUC-0.5)/c.Noise/2-1) }

// check compares the positives with the uniform negatives, within each Nuisance stratum and outside them.
// If no part has enough of both, it takes all together.
func (d *Dataset) check(logOdds []float64) Check {
	const together = Strata
	var scores [Strata + 1][2][]float64 // by part, and then by label
	for i, e := range d.Examples {
		if e.Positive || e.Uniform {
			for _, part := range []int{int(e.Stratum) * one(e.Stratum >= Nuisance), together} {
				list := &scores[part][one(e.Positive)]
				*list = append(*list, logOdds[i])
			}
		}
	}
	var wins, positives, variance float64
	for part, s := range scores {
		if min(len(s[0]), len(s[1])) >= fewestExamples && (part != together || positives == 0) {
			p := float64(len(s[1]))
			wins += p * auc(s[1], s[0])
			positives += p
			variance += p * p * (1/p + 1/float64(len(s[0])))
		}
	}
	// The examples of one group are not independent, so the groups count as a sample too.
	return Check{wins / positives, math.Sqrt((variance/(positives*positives) + 1/float64(d.Groups)) / 12)}
}

// auc counts a tie as half. It sorts the negatives.
func auc(positives, negatives []float64) (wins float64) {
	slices.Sort(negatives)
	for _, x := range positives {
		wins += csr.MidRank(negatives, x)
	}
	return wins / float64(len(positives)) / float64(len(negatives))
}

// confirmedShare returns the share of the claimed log-odds that the checked ones bear out at the top.
func (d *Dataset) confirmedShare(claimed, checked []float64) float64 {
	const allowance = 1.5 // the checking members see a third of the examples, and find fewer positives for it
	if lift, most := d.topLift(claimed), allowance*max(d.topLift(checked), 1); lift > most {
		return math.Log(most) / math.Log(lift)
	}
	return 1
}

// topLift returns how many times more positives than chance would put there rank among the Top negatives.
func (d *Dataset) topLift(logOdds []float64) float64 {
	type ranked struct {
		logOdds float64
		tie     keyed.Hash
		*Example
	}
	order := make([]ranked, len(logOdds))
	for i := range order {
		e := &d.Examples[i]
		order[i] = ranked{logOdds[i], keyed.Hash(0).Pair(e.Key[0], e.Key[1]), e}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.logOdds != b.logOdds {
			return one(a.logOdds < b.logOdds) - one(a.logOdds > b.logOdds)
		}
		return cmp.Compare(a.tie, b.tie)
	})
	top := min(max(d.Top, fewestExamples), d.Negatives/4)
	var positives, negatives float64
	for i := 0; i < len(order) && negatives < top; i++ {
		if order[i].Positive {
			positives += 1 / d.PositiveShare
		} else {
			negatives += order[i].Weight()
		}
	}
	return positives / top / (d.Positives / d.Negatives)
}
