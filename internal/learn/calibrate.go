package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
)

// Blend turns a committee's verdict into log o. How often a pair is drawn is itself
// a fair guess at the odds; a blend knows how far to trust each, from pairs that
// their judges did not see.
type Blend struct {
	Verdict, Draws float64
	Constant       [kinds]float64
}

// The kinds of pair that have a level of their own, since it says little about the others.
const (
	ordinary = iota
	lone     // an end has no other link
	reverse  // the target links to the source
	kinds
)

func kindOf(c evidence.Clues) int {
	switch {
	case c.Reverse:
		return reverse
	case c.Lone():
		return lone
	}
	return ordinary
}

// shifted returns the blend with log o raised for every kind.
func (b Blend) shifted(by float64) Blend {
	floats.AddConst(by, b.Constant[:])
	return b
}

func (b Blend) logOdds(verdict, logDraws float64, c evidence.Clues) float64 {
	return b.Verdict*verdict + b.Draws*logDraws + b.Constant[kindOf(c)]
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
		odds[i] = b.logOdds(verdict, j.logDraws[i], j.Clues[i])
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
		kind := kindOf(j.Clues[i])
		list[k] = observation{
			terms:  [termCount]float64{freeVerdict * j.verdicts[i], freeDraws * j.logDraws[i], 1, float64(csr.One(kind == lone)), float64(csr.One(kind == reverse))},
			offset: b.logOdds(j.verdicts[i], j.logDraws[i], j.Clues[i]) + math.Log(j.LinkShare) - j.logChance(i, j.logDraws[i]),
			target: float64(csr.One(j.Examples[i].Positive)),
		}
	}
	w := regress(list)
	b.Verdict, b.Draws, b.Constant[lone], b.Constant[reverse] = b.Verdict+w[0], b.Draws+w[1], b.Constant[lone]+w[3], b.Constant[reverse]+w[4]
	return b.shifted(w[2])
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
	var links, expected [kinds]float64
	for i, odds := range j.logOdds(b) {
		if kind := kindOf(j.Clues[i]); j.Examples[i].Positive {
			links[kind] += 1 / j.LinkShare
		} else {
			expected[kind] += math.Exp(odds - j.logChance(i, j.logDraws[i]))
		}
	}
	all := math.Log(floats.Sum(links[:]) / floats.Sum(expected[:]))
	for kind := range kinds { // half a link each keeps an empty kind finite
		b.Constant[kind] = all + math.Log((links[kind]+0.5)/(expected[kind]*math.Exp(all)+0.5))
	}
	return b
}

// shrink keeps a share of the differences between pairs. A kind keeps its own level
// only if that is three standard errors from the ordinary one.
func (j judged) shrink(b Blend, share float64) Blend {
	b = j.refine(j.level(share*b.Verdict, share*b.Draws), 0, 0)
	var links, others [kinds]float64
	for i, e := range j.Examples {
		switch kind := kindOf(j.Clues[i]); {
		case e.Positive:
			links[kind]++
		case kind == lone: // counts the isolated nodes, whose pairs rise and fall together
			others[kind] += math.Exp(-j.logChance(i, j.logDraws[i])) / float64(j.Nodes)
		default:
			others[kind]++
		}
	}
	for _, kind := range []int{lone, reverse} {
		variance := 2/(links[kind]+1) + 1/(others[kind]+1) // links come in twos where they are returned
		if gap := b.Constant[kind] - b.Constant[ordinary]; gap*gap < 9*variance {
			b.Constant[kind] = b.Constant[ordinary]
		}
	}
	return b
}

// together returns the blend for the whole committee's verdicts on unlinked pairs,
// given those for some of the examples. Members that saw a pair unlinked think the
// less of it, so these are brought into line with what its own judge said.
func (j judged) together(b Blend, rows []int, verdicts []float64) Blend {
	list := make([]observation, len(rows))
	for k, i := range rows {
		sampling := math.Log(j.LinkShare) - j.logChance(i, j.logDraws[i])
		const tenth = -math.Ln10 // weighs pairs as a list does, by their probability
		whole := b.logOdds(verdicts[k], j.logDraws[i], j.Clues[i]) + sampling + tenth
		list[k] = observation{
			terms:  [termCount]float64{b.Verdict * verdicts[k], 1},
			offset: whole,
			target: boost.Sigmoid(whole + b.Verdict*(j.verdicts[i]-verdicts[k])),
		}
	}
	w := regress(list)
	b.Verdict *= max(1+w[0], 0.5)
	return b.shifted(w[1])
}
