package learn

// Even on blurred evidence, a model partly recognises single nodes. That does
// little harm to a ranking, but it flatters any test on pairs of the same nodes,
// so that a random graph seems to have structure. A second, smaller committee
// is therefore tested on nodes that it never saw. It supplies the model's AUC,
// and limits how much confidence the first may show.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
)

// Check is how the model did on nodes that it never saw.
type Check struct {
	AUC   float64
	Noise float64 // the standard error of the AUC, were it chance
}

// NearChance reports whether the model has found too little to rely on.
func (c Check) NearChance() bool { return c.AUC < max(0.6, 0.5+2.5*c.Noise) }

// confidence returns the share of the differences between pairs that the check bears out.
func (j judged) confidence(c Check, claimed, checked []float64) float64 {
	const (
		allowance = 1.5  // the checking members see a third of the examples, and find fewer links for it
		least     = 0.01 // enough for pairs to stay in order
	)
	share := 1.0
	if lift, most := j.topLift(claimed), allowance*max(j.topLift(checked), 1); lift > most {
		share = math.Log(most) / math.Log(lift)
	}
	// None up to two standard errors above chance, and all from four.
	return max(least, share*min(1, (c.AUC-0.5)/c.Noise/2-1))
}

// check compares links only with uniformly drawn pairs of their own kind, with a
// lone end or not. Otherwise isolated nodes would pass for something learned.
func (l *Lesson) check(odds []float64) Check {
	var scores [3][2][]float64 // for each kind, and for both: negatives, then positives
	for i, e := range l.Examples {
		if e.Positive || e.Uniform {
			for _, kind := range []int{csr.One(l.Clues[i].Lone()), 2} {
				list := &scores[kind][csr.One(e.Positive)]
				*list = append(*list, odds[i])
			}
		}
	}
	var wins, positives, variance float64
	for kind, s := range scores {
		if p := float64(len(s[1])); min(len(s[0]), len(s[1])) >= fewestExamples && (kind < 2 || positives == 0) {
			wins, positives, variance = wins+p*auc(s[1], s[0]), positives+p, variance+p*p*(1/p+1/float64(len(s[0])))
		}
	}
	// The pairs of one node are not independent, so the nodes count as a sample too.
	return Check{wins / positives, math.Sqrt((variance/(positives*positives) + 1/float64(l.Nodes)) / 12)}
}

func auc(positives, negatives []float64) float64 {
	a, _ := eval.AUC(positives, negatives) // neither is empty, and all are finite
	return a
}

// topLift returns how many times more links than chance would put there rank
// among the top unlinked pairs, of which it takes a tenth as many as there are links.
func (j judged) topLift(odds []float64) float64 {
	type ranked struct {
		odds float64
		tie  keyed.Hash
		i    int
	}
	order := make([]ranked, len(odds))
	for i := range order {
		order[i] = ranked{odds[i], keyed.Hash(0).Pair(j.Keys[i][0], j.Keys[i][1]), i}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.odds != b.odds {
			return csr.One(a.odds < b.odds) - csr.One(a.odds > b.odds)
		}
		return cmp.Compare(a.tie, b.tie)
	})
	top := min(max(j.Positives/10, j.leastTop, fewestExamples), j.Negatives/4)
	var links, unlinked float64
	for _, r := range order {
		if j.Examples[r.i].Positive {
			links += 1 / j.LinkShare
		} else if unlinked += math.Exp(-j.logChance(r.i, j.logDraws[r.i])); unlinked >= top {
			break
		}
	}
	return links / top / (j.Positives / j.Negatives)
}
