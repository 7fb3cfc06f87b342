// Package formula holds the terms of the indices in package baselines.
package formula

import "math"

// Resource is what a node of this degree passes to each neighbour.
func Resource(degree float64) float64 {
	if degree == 0 {
		return 0
	}
	return 1 / degree
}

// AdamicAdar is the weight of a common neighbour of this degree, above 1.
func AdamicAdar(degree float64) float64 { return 1 / math.Log(degree) }

// L3 is the weight of a node of this degree inside a three-hop path.
func L3(degree float64) float64 { return math.Sqrt(Resource(degree)) }

// Jaccard is the overlap of two neighbourhoods that are not both empty.
func Jaccard(common, du, dv float64) float64 { return common / (du + dv - common) }

// SignificantInfluence is SI, given the numbers of two- and three-hop paths and
// the sum over all of them of the product of Resource at their inner nodes.
func SignificantInfluence(twoHop, threeHop, transfer, du, dv, alpha float64) float64 {
	influence := twoHop
	if threeHop > 0 {
		influence += math.Pow(threeHop, alpha)
	}
	return influence * transfer * (Resource(du) + Resource(dv))
}
