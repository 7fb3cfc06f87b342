// Package doubt weighs the ways in which a link comes to be false: it strayed in
// alone, or it is one of the many that a bad node brought. What it learns is plain
// data, with nothing of any node. docs/false-links.md has the method.
package doubt

import (
	"errors"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
)

// UsualShare is the share of false links at which the explanations are weighed
// against each other. Another share scales the result, and so keeps its order.
const UsualShare = 0.05

// Strays says where lone false links fall. In the zero value they fall anywhere.
type Strays struct {
	ByDegree, Nearby float64  // the shares that favour hubs, and the ends of a short walk
	Weights          *Weights // nil unless a link's weight tells something
}

// LearnStrays learns from a lesson and the held-out log o of its examples.
func LearnStrays(s *evidence.Source, lesson *learn.Lesson, logOdds []float64, check learn.Check) (strays Strays) {
	if check.NearChance() {
		return strays
	}
	// Strays that fall anywhere get the share that the network has room for. The
	// others cannot be told from true links by their number, and divide the rest.
	const leastByDegree, mostAimed, nearby, ample = 0.1, 0.8, 0.3, 0.8 * UsualShare
	aimed := min(max(1-roomForUniform(lesson, logOdds)/ample, leastByDegree), mostAimed)
	strays.Nearby = nearby * (aimed - leastByDegree)
	strays.ByDegree = aimed - strays.Nearby
	if s.Network().Weighted() {
		var weights, risks []float64
		density := lesson.Positives / lesson.Negatives
		for i, e := range lesson.Examples {
			if e.Positive {
				weights = append(weights, float64(s.Network().Weight(e.U, e.V)))
				risks = append(risks, strays.Favour(s, e.Pair, lesson.Clues[i])*density/bounded(logOdds[i]))
			}
		}
		strays.Weights = learnWeights(weights, risks)
	}
	return strays
}

// roomForUniform returns the largest share of the links that can have fallen
// uniformly: some of those would be among the least likely of all pairs.
func roomForUniform(lesson *learn.Lesson, logOdds []float64) float64 {
	const unlikely = 0.5 // of the pairs
	var uniform []float64
	for i, e := range lesson.Examples {
		if e.Uniform {
			uniform = append(uniform, logOdds[i])
		}
	}
	slices.Sort(uniform)
	limit, links, below := uniform[int(unlikely*float64(len(uniform)))], 0, 0
	for i, e := range lesson.Examples {
		if e.Positive {
			links, below = links+1, below+csr.One(logOdds[i] <= limit)
		}
	}
	return float64(below) / float64(links) / unlikely
}

// Favour returns how many times more often a stray falls on a link's pair than on a random one.
func (strays Strays) Favour(s *evidence.Source, link csr.Pair, c evidence.Clues) float64 {
	byDegree, nearby := strays.Aims(s, link, c)
	return 1 - strays.ByDegree - strays.Nearby + byDegree + nearby
}

// Aims returns the parts of Favour that come from the degrees and from short paths.
func (strays Strays) Aims(s *evidence.Source, link csr.Pair, c evidence.Clues) (byDegree, nearby float64) {
	ends := s.EndsOf(link)
	walks, starts := float64(c.Resource), 1/max(float64(c.Degrees[0]), 1)
	if s.Network().TwoSided() {
		walks = float64(c.Walk3)
	} else if !s.Space().Ordered() {
		starts = (starts + 1/max(float64(c.Degrees[1]), 1)) / 2
	}
	return popularity(s, ends[0]) * popularity(s, ends[1]) * strays.ByDegree, strays.Nearby * walks * starts * peers(s, ends[1])
}

// peers returns how many nodes can take the place of an end.
func peers(s *evidence.Source, e evidence.End) float64 {
	if e.Second {
		return float64(s.Space().Targets())
	}
	return float64(s.Space().Sources())
}

// popularity returns the other links of a link's end, over the mean among its peers.
func popularity(s *evidence.Source, e evidence.End) float64 {
	const lone = 0.1 // stands for no other link, which is unlikely and not impossible
	ends := s.Space().Links() * (2 - csr.One(s.Space().Ordered()))
	return (float64(s.LinksOf(e)-1) + lone) * peers(s, e) / float64(ends)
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
