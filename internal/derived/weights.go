package derived

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Weights reports whether a node's weights depend on each other, as shares of its total do.
// The others then show that one is held out.
func Weights(job par.Job, net *csr.Network) bool {
	if !net.Weighted() {
		return false
	}
	roles := []func(u, v int32) float32{net.Weight}
	if net.Directed() {
		roles = append(roles, func(u, v int32) float32 { return net.Weight(v, u) })
	}
	for _, nodes := range newSample(job, net).sides {
		for _, weight := range roles {
			if groups := groupByDegree(net.Skeleton(), nodes, weight); totalsTooEven(groups) || totalsShowLoss(groups) {
				return true
			}
		}
	}
	return false
}

// A degreeGroup is the nodes with one number of links.
type degreeGroup struct {
	weights []float64 // of all of them
	totals  []float64 // ascending
	reduced []float64 // the totals of nodes that have this number once they lose a link
}

func groupByDegree(g *csr.Graph, nodes []int32, weight func(u, v int32) float32) []degreeGroup {
	const mostLinks = 1000
	groups := make([]degreeGroup, mostLinks+1)
	var weights []float64
	for i, u := range nodes {
		if g.Degree(u) > mostLinks {
			continue
		}
		weights = weights[:0]
		for _, v := range g.Neighbours(u) {
			if w := weight(u, v); w > 0 {
				weights = append(weights, float64(w))
			}
		}
		if n := len(weights); n > 0 {
			slices.Sort(weights)
			own, below, total := &groups[n], &groups[n-1], floats.Sum(weights)
			own.weights, own.totals = append(own.weights, weights...), append(own.totals, total)
			below.reduced = append(below.reduced, total-weights[i%n])
		}
	}
	for _, group := range groups {
		slices.Sort(group.totals)
	}
	return groups
}

// totalsTooEven reports whether totals vary clearly less than sums of independent weights would.
func totalsTooEven(groups []degreeGroup) bool {
	const leastGap, errors = 0.2, 3.5
	var ratios, freedom float64
	for links, group := range groups {
		if n := float64(len(group.totals)); links > 1 && n > 1 &&
			floats.Min(group.weights) < floats.Max(group.weights) {
			ratios += (n - 1) * stat.Variance(group.totals, nil) / (float64(links) * stat.Variance(group.weights, nil))
			freedom += n - 1
		}
	}
	return 1-ratios/freedom > max(leastGap, errors*math.Sqrt(2/freedom))
}

// totalsShowLoss reports whether a node that lost a link weighs clearly less, or more, than one
// that never had it, by the Mann–Whitney statistic within each group.
func totalsShowLoss(groups []degreeGroup) bool {
	const errors, rounding = 3, 1e-5
	const leastBelow, leastAbove = 0.05, 0.12 // real weights often rise a little with the degree
	var heavier, count float64
	for _, group := range groups {
		size := float64(min(len(group.totals), len(group.reduced)))
		if size == 0 {
			continue
		}
		for _, total := range group.reduced {
			below, _ := slices.BinarySearch(group.totals, total*(1-rounding))
			upTo, _ := slices.BinarySearch(group.totals, total*(1+rounding))
			heavier += size * float64(below+upTo) / float64(2*len(group.totals)*len(group.reduced))
		}
		count += size
	}
	gap := heavier/count - 0.5
	return (gap < -leastBelow || gap > leastAbove) && math.Abs(gap) > errors/math.Sqrt(6*count)
}
