package learn

import (
	"math"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
)

// Blend turns a committee's verdict into log o. How often a pair is drawn is itself
// a fair guess at the odds; a blend knows how far to trust each, from pairs that
// their judges did not see.
type Blend struct {
	Verdict, Draws float64
	Constant       [2]float64 // for other pairs, and for those with a lone end
}

func (b Blend) logOdds(verdict, logDraws float64, lone bool) float64 {
	return b.Verdict*verdict + b.Draws*logDraws + b.Constant[csr.One(lone)]
}

// judged is a lesson's examples with one committee's verdicts.
type judged struct {
	*Lesson
	verdicts, logDraws []float64
}

func (l *Lesson) judged(verdicts []float64) judged {
	j := judged{l, verdicts, make([]float64, len(verdicts))}
	for i, clues := range l.Clues {
		j.logDraws[i] = l.logDraws(clues)
	}
	return j
}

func (j judged) logOdds(b Blend) []float64 {
	odds := make([]float64, len(j.verdicts))
	for i, verdict := range j.verdicts {
		odds[i] = b.logOdds(verdict, j.logDraws[i], j.Clues[i].Lone())
	}
	return odds
}

// refine returns b with its constants fitted, and those of its two weights that are
// free, which is said with 1. The sampling is a known offset.
func (j judged) refine(b Blend, freeVerdict, freeDraws float64) Blend {
	const enough = 30_000
	list := make([]observation, min(len(j.verdicts), enough))
	for k := range list {
		i := k * len(j.verdicts) / len(list)
		lone := j.Clues[i].Lone()
		list[k] = observation{
			terms:  [termCount]float64{freeVerdict * j.verdicts[i], freeDraws * j.logDraws[i], float64(csr.One(lone)), 1},
			offset: b.logOdds(j.verdicts[i], j.logDraws[i], lone) + math.Log(j.LinkShare) - j.logChance(i, j.logDraws[i]),
			target: float64(csr.One(j.Examples[i].Positive)),
		}
	}
	w := regress(list)
	return Blend{b.Verdict + w[0], b.Draws + w[1], [2]float64{b.Constant[0] + w[3], b.Constant[1] + w[3] + w[2]}}
}

// fit keeps a small positive weight on the committee even where it is worse than
// useless, so that pairs stay in some order.
func (j judged) fit() Blend {
	const leastTrust = 0.02
	if b := j.refine(j.level(1, trustInDraws), 1, 1); b.Verdict >= leastTrust {
		return b
	}
	return j.refine(j.level(leastTrust, trustInDraws), 0, 1)
}

// level returns the blend of these weights that expects about as many links as there are.
func (j judged) level(verdict, draws float64) Blend {
	b := Blend{Verdict: verdict, Draws: draws}
	var links, expected [2]float64
	for i, odds := range j.logOdds(b) {
		if lone := csr.One(j.Clues[i].Lone()); j.Examples[i].Positive {
			links[lone] += 1 / j.LinkShare
		} else {
			expected[lone] += math.Exp(odds - j.logChance(i, j.logDraws[i]))
		}
	}
	all := math.Log((links[0] + links[1]) / (expected[0] + expected[1]))
	for lone := range 2 { // half a link each keeps an empty kind finite
		b.Constant[lone] = all + math.Log((links[lone]+0.5)/(expected[lone]*math.Exp(all)+0.5))
	}
	return b
}

// together returns the blend for the whole committee's verdicts on unlinked pairs,
// given those for some of the examples. Members that saw a pair unlinked think the
// less of it, so these are brought into line with what its own judge said.
func (j judged) together(b Blend, rows []int, verdicts []float64) Blend {
	list := make([]observation, len(rows))
	for k, i := range rows {
		lone, sampling := j.Clues[i].Lone(), math.Log(j.LinkShare)-j.logChance(i, j.logDraws[i])
		const tenth = -math.Ln10 // weighs pairs as a list does, by their probability
		whole := b.logOdds(verdicts[k], j.logDraws[i], lone) + sampling + tenth
		list[k] = observation{
			terms:  [termCount]float64{b.Verdict * verdicts[k], 1},
			offset: whole,
			target: boost.Sigmoid(whole + b.Verdict*(j.verdicts[i]-verdicts[k])),
		}
	}
	w := regress(list)
	return Blend{b.Verdict * max(1+w[0], 0.5), b.Draws, [2]float64{b.Constant[0] + w[1], b.Constant[1] + w[1]}}
}
