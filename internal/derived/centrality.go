package derived

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/centrality"
	"github.com/gravlink/gravlink/internal/csr"
)

// isCentrality reports whether a few of the usual measures explain nearly all of the order of the
// values, on either side. Ranks make that hold under any scaling, and for blends of measures.
func (s *sample) isCentrality(value values) bool {
	const leastExplained, mostMeasures = 0.85, 4
	for side, nodes := range s.sides {
		var known []int
		var own []float64
		for i, u := range nodes {
			if x := value(u); !math.IsNaN(x) && s.net.Skeleton().Degree(u) > 0 {
				known, own = append(known, i), append(own, x)
			}
		}
		if len(known) < fewestNodes {
			continue
		}
		measures := csr.Map(s.ranks()[side], func(all []float64) []float64 { return csr.Pick(all, known) })
		if explained(ranks(own), measures, min(len(known)/fewestNodes, mostMeasures)) >= leastExplained {
			return true
		}
	}
	return false
}

func (s *sample) rankMeasures() (bySide [2][][]float64) {
	for side, nodes := range s.sides {
		for _, measure := range slices.Concat(s.counts(), s.structure().Measures) {
			bySide[side] = append(bySide[side], ranks(csr.Pick(measure, nodes)))
		}
	}
	return bySide
}

// ranks gives tied values their mean rank.
func ranks(list []float64) []float64 {
	sorted := slices.Sorted(slices.Values(list))
	return csr.Map(list, func(x float64) float64 { return csr.MidRank(sorted, x) })
}

// explained returns the R² of a linear regression on up to count predictors, chosen by forward
// selection. It leaves the residuals in y, and overwrites the predictors.
func explained(y []float64, predictors [][]float64, count int) float64 {
	const negligible = 1e-9 // of a predictor's variance, once others are taken out
	variances := make([]float64, len(predictors))
	for i, x := range predictors {
		floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
		variances[i] = floats.Dot(x, x)
	}
	floats.AddConst(-floats.Sum(y)/float64(len(y)), y)
	total := floats.Dot(y, y)
	for range count {
		var best []float64
		var most float64
		for i, x := range predictors {
			product, left := floats.Dot(x, y), floats.Dot(x, x)
			if gain := product * product / left; left > negligible*variances[i] && gain > most {
				best, most = x, gain
			}
		}
		if best == nil {
			break
		}
		unit := floats.ScaleTo(make([]float64, len(y)), 1/floats.Norm(best, 2), best)
		for _, x := range append(slices.Clip(predictors), y) {
			floats.AddScaled(x, -floats.Dot(x, unit), unit)
		}
	}
	if total == 0 {
		return 0
	}
	return 1 - floats.Dot(y, y)/total
}

// isTotal reports whether the values are a sum over each node's links, as a customer's spending is.
// A real cause of links only sets their rate, so nodes with like values still differ in their
// counts as Poisson variables do. Under a sum they differ less.
func (s *sample) isTotal(value values) bool {
	const mostDispersion, mostLeft = 0.9, 0.7
	for _, nodes := range s.sides {
		nodes = slices.DeleteFunc(slices.Clone(nodes), func(u int32) bool { return math.IsNaN(value(u)) })
		sorted := slices.SortedStableFunc(slices.Values(nodes), func(u, v int32) int {
			return cmp.Compare(value(u), value(v))
		})
		for _, count := range s.counts() {
			if alike := dispersion(count, sorted); alike < mostDispersion && alike < mostLeft*dispersion(count, nodes) {
				return true
			}
		}
	}
	return false
}

// dispersion compares the counts above 1 of nodes that follow each other. It is 1 for Poisson
// variables of equal rates, and NaN if there are few or they are not whole numbers.
func dispersion(count centrality.Measure, nodes []int32) float64 {
	const fewestPairs = 100
	var sum, pairs, last float64
	for _, u := range nodes {
		switch n := count[u]; {
		case n != math.Trunc(n):
			return math.NaN()
		case n >= 1:
			if last >= 1 && n+last > 2 {
				sum, pairs = sum+(n-last)*(n-last)/(n+last-2), pairs+1
			}
			last = n
		}
	}
	if pairs < fewestPairs {
		return math.NaN()
	}
	return sum / pairs
}

// isEccentricity is for a network without a rim, where that measure has few values and its estimate
// is often one too low, so that ranks say little.
func (s *sample) isEccentricity(value values) bool {
	bound, equal := s.structure().Eccentricity, 0
	for _, u := range s.nodes {
		gap := value(u) - bound[u]
		if gap != 0 && gap != 1 && gap != 2 && bound[u] > 0 {
			return false
		}
		equal += csr.One(gap == 0)
	}
	return equal >= max(fewestNodes, len(s.nodes)/3)
}

// isBinnedCount reports whether each value stands for one range of a count, as "low", "mid" and "high" do.
func (s *sample) isBinnedCount(value values) bool {
	const leastPerBin = 5 // on average
	for _, count := range s.counts() {
		for _, nodes := range s.sides {
			ranges, known := map[float64][2]float64{}, 0
			for _, u := range nodes {
				if x := value(u); !math.IsNaN(x) && s.net.Skeleton().Degree(u) > 0 {
					r, seen := ranges[x]
					if known++; !seen {
						r = [2]float64{count[u], count[u]}
					}
					ranges[x] = [2]float64{min(r[0], count[u]), max(r[1], count[u])}
				}
			}
			if len(ranges) > 1 && known >= max(fewestNodes, leastPerBin*len(ranges)) && disjoint(ranges) {
				return true
			}
		}
	}
	return false
}

func disjoint(ranges map[float64][2]float64) bool {
	list := slices.SortedFunc(maps.Values(ranges), func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	for i := 1; i < len(list); i++ {
		if list[i][0] <= list[i-1][1] {
			return false
		}
	}
	return true
}
