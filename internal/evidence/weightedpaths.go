package evidence

import (
	"fmt"
	"slices"

	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/sparse"
)

// weightedTwoHops is the paths u–z–v, with a and b the weights of their links and s a node's strength.
//
//	resource  Σ a·b/s(z)
//	walk      the same over √(s(u)·s(v))
//	overlap   Σ min(a, b) over s(u) + s(v) − Σ min(a, b)
//	mean      of √(a·b)
//	best      the greatest min(a, b)
func weightedTwoHops(p *Plane) family {
	return family{
		name:     "weighted two-hop paths",
		pair:     columns(nil, "resource", "walk", "overlap", "mean", "best"),
		fillPair: func(at *visit, out []float32) { fillWeightedTwoHops(p, at.u, at.v, at.common(), out) },
		explain: func(t explainer) string {
			if t.pair("best") == 0 {
				return "no two-step path carries weight between them"
			}
			return fmt.Sprintf("by weight their links overlap by %.0f%%, "+
				"and both links of their best two-step path weigh %.3g or more",
				100*t.pair("overlap"), t.WeightUnit*float64(t.pair("best")))
		},
	}
}

func fillWeightedTwoHops(p *Plane, u, v int32, common []int32, out []float32) {
	if len(common) == 0 {
		return
	}
	var resource, shared, roots float64
	var best float32
	var i, j int
	ours, theirs := p.weightsOf(u).weights, p.weightsOf(v).weights
	for _, z := range common {
		i, j = seek(p.Graph.Neighbours(u), i, z), seek(p.Graph.Neighbours(v), j, z)
		a, b := ours[i], theirs[j]
		resource += float64(a * b / float32(p.weightsOf(z).strength))
		shared += float64(lesser(a, b))
		roots += float64(root(a * b))
		best = greater(best, lesser(a, b))
	}
	su, sv := p.strength(u, v), p.strength(v, u)
	put(out, float32(resource), float32(resource)/root(su*sv), float32(shared)/(su+sv-float32(shared)),
		float32(roots)/float32(len(common)), best)
}

// seek returns the place of z in an ascending list, at or after from.
func seek(list []int32, from int, z int32) int {
	const stride = 16
	if from+stride < len(list) && list[from+stride] < z {
		i, _ := slices.BinarySearch(list[from:], z)
		return from + i
	}
	for list[from] != z {
		from++
	}
	return from
}

// weightedThreeHops is the paths u–a–b–v that follow the heaviest links of u, of a
// and of v. With r(b) = Σ w(u,a)·w(a,b)/s(a), the weight that reaches b:
//
//	walk  Σ r(b)·w(b,v)/s(b) over √(s(u)·s(v))
//	mean  Σ r(b)·w(b,v) over s(u)·s(v)
//	best  the greatest r(b) over √(s(u)·s(b))
func weightedThreeHops(p *Plane) family {
	return family{
		name: "weighted three-hop paths",
		end:  columns(nil, "walk", "mean", "best"),
		start: func() (fill, fill) {
			return nil, (&threeHopWeights{Plane: p, reached: sparse.New[float32](p.Graph.Nodes())}).fill
		},
		explain: func(t explainer) string {
			if sum := t.end(0, "walk") + t.end(1, "walk"); sum > 0 {
				return diag.Percent(float64(min(sum/2, 1))) +
					" of the weight of their links leads to the other in three steps along heavy links"
			}
			return "no three-step path along heavy links joins them"
		},
	}
}

// threeHopWeights caches r while consecutive pairs start from the same links.
type threeHopWeights struct {
	*Plane
	first, links []weightedLink
	reached      sparse.Vector[float32]
}

func (s *threeHopWeights) fill(at *visit, out []float32) {
	u, v := at.on(s.Plane).u, at.on(s.Plane).v
	s.links = s.heaviest(s.links[:0], u, v)
	if !slices.Equal(s.links, s.first) {
		s.first = append(s.first[:0], s.links...)
		s.spread()
	}
	var walk, mean, best float32
	s.links = s.heaviest(s.links[:0], v, u)
	for _, b := range s.links {
		if r := s.reached.Values[b.node]; r > 0 {
			strength := float32(s.weightsOf(b.node).strength)
			walk += r * b.weight / strength
			mean += float32(r * b.weight)
			best = greater(best, r/root(strength))
		}
	}
	su, sv := s.strength(u, v), s.strength(v, u)
	put(out, ratio(walk, root(su*sv)), ratio(mean, su*sv), ratio(best, root(su)))
}

func (s *threeHopWeights) spread() {
	s.reached.Clear()
	for _, a := range s.first {
		next := s.weightsOf(a.node)
		share := a.weight / float32(next.strength)
		for _, b := range next.heaviest {
			s.reached.Add(b.node, float32(share*b.weight))
		}
	}
}
