package baselines

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/par"
)

// The usual values of the parameters. A value out of range gives [gravlink.ErrArgument].
const (
	DefaultAlpha    = 0.5   // SI
	DefaultEpsilon  = 0.001 // LP
	DefaultKatzBeta = 0.005
	DefaultKDLPBeta = 0.5
	DefaultRP3Beta  = 0.5
	DefaultLength   = 5    // Katz and KDLP
	DefaultRestart  = 0.15 // RWR
	DefaultSteps    = 3    // LRW and SRW
)

// L3 returns Σ 1/√(d(a)·d(b)) over the paths u–a–b–v. It suits networks with
// few triangles, such as those of proteins or of two kinds of node.
func L3(g graph.Graph) *Index {
	return onSkeleton(g, func(g *csr.Graph) splitter {
		return index.NewWalks(g, 3, func(s *index.WalkSums) float64 { return s.By[0][3] }, byDegree(g, formula.L3))
	})
}

// LP returns the local path index, (A²)uv + ε·(A³)uv, for ε from 0 to 1.
func LP(g graph.Graph, epsilon float64) (*Index, error) {
	if err := cmp.Or(within("epsilon", epsilon, 0, 1), crossesSides(g, epsilon > 0)); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter {
		return index.NewWalks(g, 3, func(s *index.WalkSums) float64 { return s.By[0][2] + epsilon*s.By[0][3] },
			counting)
	}), nil
}

// Katz returns Σ βˡ·(Aˡ)uv over l from 1 to length, for β from 10⁻⁹ to 1 and a
// length from 2 to 32.
func Katz(g graph.Graph, beta float64, length int) (*Index, error) {
	if err := checkSeries(g, beta, length); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter {
		return index.NewWalks(g, length, func(s *index.WalkSums) float64 { return series(s, beta, length) }, counting)
	}), nil
}

// LRW returns the local random walk, (d(u)·π(u→v,t) + d(v)·π(v→u,t)) / 2m, for
// t steps from 2 to 32.
func LRW(g graph.Graph, steps int) (*Index, error) { return randomWalk(g, steps, steps) }

// SRW returns the superposed random walk: the sum of [LRW] over 1 to t steps.
func SRW(g graph.Graph, steps int) (*Index, error) { return randomWalk(g, 1, steps) }

func randomWalk(g graph.Graph, first, last int) (*Index, error) {
	oddPaths := last%2 == 1 || first < last && last > 2
	if err := cmp.Or(within("steps", last, 2, index.MaxLength), crossesSides(g, oddPaths)); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter {
		// d(u)·π(u→v,l) is the walk sum itself, from either end.
		return index.NewWalks(g, last, func(s *index.WalkSums) float64 {
			sum := 0.0
			for _, walks := range s.By[0][first : last+1] {
				sum += walks
			}
			return sum / max(less(g.Links(), s.Linked), 1)
		}, byDegree(g, formula.Resource))
	}), nil
}

// SI returns significant influence, for α from −10 to 10:
//
//	(|C| + ((A³)uv)^α) · Σ (π(u→v,l) + π(v→u,l)) over l = 2, 3
//
// With no three-hop path the α term is 0. The formula is a reconstruction from
// the abstract, introduction and section openings of "Link prediction via
// significant influence" (doi:10.1016/j.physa.2017.11.078): the superposed
// random walk, with an end's degree replaced by its paths to the other end.
func SI(g graph.Graph, alpha float64) (*Index, error) {
	if err := within("alpha", alpha, -10, 10); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter {
		return index.NewWalks(g, 3, func(s *index.WalkSums) float64 {
			du, dv := less(g.Degree(s.U), s.Linked), less(g.Degree(s.V), s.Linked)
			return formula.SignificantInfluence(s.By[0][2], s.By[0][3], s.By[1][2]+s.By[1][3], du, dv, alpha)
		}, counting, byDegree(g, formula.Resource))
	}), nil
}

// KDLP returns Σ βˡ·((Wˡ)uv + (Wˡ)vu) over l from 1 to length, with the limits
// of [Katz]. W(a,b) is h(b) as a share of the total h of the neighbours of a,
// and h(a) is the largest h such that a has h neighbours of degree h or more.
// When a link is left out, h keeps its values from the whole graph.
//
// This is a reconstruction: the LPCA paper gives the series and says that its
// weights come from H-indices, but not W, β or the length.
func KDLP(g graph.Graph, beta float64, length int) (*Index, error) {
	if err := checkSeries(g, beta, length); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter {
		h := csr.PerNode(g, par.Job{}, func(u int32) float64 { return hIndex(g, u) })
		around := csr.PerNode(g, par.Job{}, func(u int32) float64 { return csr.Gather(h, g.Neighbours(u)) })
		share := func(a, without int32) float64 {
			if without < 0 {
				return formula.Resource(around[a])
			}
			return formula.Resource(around[a] - h[without])
		}
		return index.NewWalks(g, length, func(s *index.WalkSums) float64 {
			fromU, fromV := share(s.U, -1), share(s.V, -1)
			if s.Linked {
				fromU, fromV = share(s.U, s.V), share(s.V, s.U)
			}
			return series(s, beta, length) * (fromU*h[s.V] + fromV*h[s.U])
		}, func(z, without int32) float64 { return h[z] * share(z, without) })
	}), nil
}

// RWR returns random walk with restart, q(u→v) + q(v→u), where
//
//	q(u→v) = r·Σ (1−r)ˡ·π(u→v,l) over l ≥ 0,
//
// for a restart probability r from 0.001 to 1. Scores have eight decimals and
// an absolute error below 10⁻⁶. A dense graph of up to 1,024 nodes is inverted
// once, at first use; any other costs a few dozen passes for each source.
func RWR(g graph.Graph, restart float64) (*Index, error) {
	if err := within("restart", restart, 0.001, 1); err != nil {
		return nil, err
	}
	return onSkeleton(g, func(g *csr.Graph) splitter { return index.NewRestart(g, restart) }), nil
}

func counting(_, _ int32) float64 { return 1 }

func byDegree(g *csr.Graph, weight func(degree float64) float64) index.Weighting {
	return func(z, without int32) float64 { return weight(less(g.Degree(z), without >= 0)) }
}

// less returns a count without the link that is being scored, if there is one.
func less(count int, linked bool) float64 { return float64(count - csr.One(linked)) }

func checkSeries(g graph.Graph, beta float64, length int) error {
	outOfRange := errors.Join(within("beta", beta, 1e-9, 1), within("length", length, 2, index.MaxLength))
	return cmp.Or(outOfRange, crossesSides(g, length > 2))
}

func series(s *index.WalkSums, beta float64, length int) float64 {
	sum := 0.0
	for l := length; l >= 1; l-- {
		sum = beta * (sum + s.By[0][l])
	}
	return sum
}

func hIndex(g *csr.Graph, u int32) float64 {
	degrees := make([]int, 0, 64)
	for _, z := range g.Neighbours(u) {
		degrees = append(degrees, g.Degree(z))
	}
	slices.Sort(degrees)
	h := 0
	for h < len(degrees) && degrees[len(degrees)-1-h] > h {
		h++
	}
	return float64(h)
}
