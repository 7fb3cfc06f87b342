package baselines

import (
	"math"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
)

// Cosine returns the item-based recommender: the cosine between those who link
// to v and those who link to j, summed over the j that u links to,
//
//	Σ 1/√(in(j)·in(v)) over the paths u→j←w→v,
//
// where in counts a node's links in. With two sides, links run from the first
// to the second. With neither sides nor direction they run both ways, and a
// score is the mean of the pair's two orders.
func Cosine(g graph.Graph) *Index {
	one := func(float64) float64 { return 1 }
	return choices(g, index.PathWeights{U: one, J: formula.L3, W: one, V: formula.L3})
}

// RP3 returns RP3β, for β from 0 to 1: the chance that a random walk along the
// paths of [Cosine] goes from u to v, held against the popularity of v,
//
//	Σ 1/(out(u)·in(j)·out(w)) over the paths u→j←w→v, divided by in(v)^β.
func RP3(g graph.Graph, beta float64) (*Index, error) {
	if err := within("beta", beta, 0, 1); err != nil {
		return nil, err
	}
	step, popularity := formula.Resource, func(degree float64) float64 { return math.Pow(degree, -beta) }
	return choices(g, index.PathWeights{U: step, J: step, W: step, V: popularity}), nil
}

func choices(g graph.Graph, weights index.PathWeights) *Index {
	return newIndex(g, func(net *csr.Network) splitter { return index.NewChoices(net, weights) })
}
