// Package doubt weighs the ways in which a link comes to be false: it strayed in
// alone, or it is one of the many that a bad node brought. What it learns is plain
// data, with nothing of any node. docs/false-links.md has the method.
package doubt

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/task"
)

// UsualShare is the share of false links at which the explanations are weighed
// against each other. Another share scales the result, and so keeps its order.
const UsualShare = 0.05

// Strays says where lone false links fall. In the zero value they fall anywhere.
type Strays struct {
	ByDegree, Nearby float64  // the shares that favour hubs, and the ends of a short walk
	Weights          *Weights // nil unless a link's weight tells something
}

// LearnStrays learns from the set of task.Missing and the out-of-fold log-odds of its examples.
func LearnStrays(s *evidence.Source, set *task.TrainingSet, logOdds []float64) (strays Strays) {
	// Each kind gets the share that the network has room for, and passes on the rest.
	// Nearby strays come last: they look so like true links that there is always room.
	const ample, leastByDegree, mostAimed, leastNearby, mostNearby = 0.8 * UsualShare, 0.1, 0.8, 0.3, 0.7
	anywhere := largestShare(set, logOdds, 0.5, func(int) float64 { return 1 })
	byDegree := largestShare(set, logOdds, 0.2, func(i int) float64 {
		return bothPopular(s, set.Pairs[i], set.Examples[i].Positive)
	})
	aimed := min(max(1-anywhere/ample, leastByDegree), mostAimed)
	strays.Nearby = (aimed - leastByDegree) * min(max(1-byDegree/ample, leastNearby), mostNearby)
	strays.ByDegree = aimed - strays.Nearby
	if s.WeightUnit > 0 {
		var weights, risks []float64
		density := set.Positives / set.Negatives
		for i, e := range set.Examples {
			if e.Positive {
				weights = append(weights, float64(s.Network().Weight(set.Pairs[i].U, set.Pairs[i].V)))
				risks = append(risks, strays.Exposure(s, set.Pairs[i], set.Core[i])*density/bounded(logOdds[i]))
			}
		}
		strays.Weights = learnWeights(weights, risks)
	}
	return strays
}

// largestShare returns the largest share of the links that can be strays of one kind. It
// takes the least likely pairs, on which some part of those would fall, and counts the links there.
func largestShare(set *task.TrainingSet, logOdds []float64, part float64, exposure func(example int) float64) float64 {
	type pair struct{ odds, strays, links float64 }
	const enough = 20_000
	var list []pair
	var all pair
	for i := 0; i < len(logOdds); i += 1 + len(logOdds)/enough {
		e := set.Examples[i]
		p := pair{odds: bounded(logOdds[i]) / exposure(i)}
		if e.Positive {
			p.links = 1
		} else {
			p.strays = exposure(i) * e.Weight()
		}
		list, all.strays, all.links = append(list, p), all.strays+p.strays, all.links+p.links
	}
	slices.SortFunc(list, func(a, b pair) int { return cmp.Compare(a.odds, b.odds) })
	var sum pair
	for _, p := range list {
		if sum.strays >= part*all.strays && p.odds > sum.odds {
			break
		}
		sum = pair{p.odds, sum.strays + p.strays, sum.links + p.links}
	}
	if sum.strays == 0 || all.links == 0 {
		return 1
	}
	return sum.links / all.links / (sum.strays / all.strays)
}

// Exposure returns how many times more often a stray falls on a link's pair than on a random one.
func (strays Strays) Exposure(s *evidence.Source, link csr.Pair, c evidence.CoreFeatures) float64 {
	byDegree, nearby := strays.ExposureByKind(s, link, c)
	return 1 - strays.ByDegree - strays.Nearby + byDegree + nearby
}

// ExposureByKind returns the parts of Exposure that come from the degrees and from short paths.
func (strays Strays) ExposureByKind(s *evidence.Source, link csr.Pair, c evidence.CoreFeatures) (
	byDegree, nearby float64) {
	walks, starts := float64(c.Resource), 1/max(float64(c.Degrees[0]), 1)
	if s.Network().TwoSided() {
		walks = float64(c.Walk3)
	} else if !s.Space().Ordered() {
		starts = (starts + 1/max(float64(c.Degrees[1]), 1)) / 2
	}
	return strays.ByDegree * bothPopular(s, link, true), strays.Nearby * walks * starts * float64(s.Space().Targets())
}

// peers returns how many nodes can take the place of an end.
func peers(s *evidence.Source, e evidence.End) float64 {
	if e.Second {
		return float64(s.Space().Targets())
	}
	return float64(s.Space().Sources())
}

func bothPopular(s *evidence.Source, p csr.Pair, linked bool) float64 {
	ends := s.EndsOf(p)
	return popularity(s, ends[0], linked) * popularity(s, ends[1], linked)
}

// popularity returns the other links of a pair's end, over the mean among its peers.
func popularity(s *evidence.Source, e evidence.End, linked bool) float64 {
	const lone = 0.1 // stands for no other link, which is unlikely and not impossible
	ends := s.Space().Links() * (2 - csr.One(s.Space().Ordered()))
	return (float64(s.LinksOf(e)-csr.One(linked)) + lone) * peers(s, e) / float64(ends)
}

// bounded returns e^x within limits that keep products finite.
func bounded(x float64) float64 { return math.Exp(min(max(x, -40), 40)) }

// Validate refuses what is unsafe to score with.
func (strays Strays) Validate() error {
	if !(strays.ByDegree >= 0 && strays.Nearby >= 0 && strays.ByDegree+strays.Nearby < 1) {
		return errors.New("its shares of stray links are impossible")
	}
	return strays.Weights.validate()
}
