package baselines

import (
	"math"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
)

// CN returns the number of common neighbours, |C|.
func CN(g graph.Graph) *Index { return overlap(g, nil) }

// AA returns the Adamic–Adar index, Σ 1/ln d(z) over z in C.
func AA(g graph.Graph) *Index { return weighted(g, formula.AdamicAdar) }

// RA returns the resource allocation index, Σ 1/d(z) over z in C.
func RA(g graph.Graph) *Index { return weighted(g, formula.Resource) }

// Jaccard returns |C| / (d(u) + d(v) − |C|).
func Jaccard(g graph.Graph) *Index { return overlap(g, formula.Jaccard) }

// Salton returns the cosine index, |C| / √(d(u)·d(v)).
func Salton(g graph.Graph) *Index {
	// One division under the root, so that equal ratios get equal bits.
	return overlap(g, func(common, du, dv float64) float64 { return math.Sqrt(common * common / (du * dv)) })
}

// Sorensen returns 2·|C| / (d(u) + d(v)).
func Sorensen(g graph.Graph) *Index {
	return overlap(g, func(common, du, dv float64) float64 { return 2 * common / (du + dv) })
}

// HPI returns the hub promoted index, |C| / min(d(u), d(v)).
func HPI(g graph.Graph) *Index {
	return overlap(g, func(common, du, dv float64) float64 { return common / min(du, dv) })
}

// LHN returns the Leicht–Holme–Newman index, |C| / (d(u)·d(v)).
func LHN(g graph.Graph) *Index {
	return overlap(g, func(common, du, dv float64) float64 { return common / (du * dv) })
}

// PA returns preferential attachment, d(u)·d(v). It knows nothing but degrees,
// which makes it the yardstick for the other indices.
func PA(g graph.Graph) *Index {
	return newIndex(g, func(net *csr.Network) splitter { return index.NewDegrees(net) })
}

func weighted(g graph.Graph, weight func(degree float64) float64) *Index {
	return ofCommonNeighbours(g, func(g *csr.Graph) splitter { return index.NewWeightSum(g, weight) })
}

func overlap(g graph.Graph, ratio index.Ratio) *Index {
	return ofCommonNeighbours(g, func(g *csr.Graph) splitter { return index.NewCount(g, ratio) })
}
