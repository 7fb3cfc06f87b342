package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/derived"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// WeightUnit returns the geometric mean of a network's weights, or 0 if it has none that
// can be used. Features count weights in that unit, so their scale does not matter.
func WeightUnit(job par.Job, net *csr.Network) float64 {
	if derived.Weights(job, net) {
		return 0
	}
	var weights csr.GeometricMean
	for u := int32(0); net.Weighted() && int(u) < net.Skeleton().Nodes(); u++ {
		weights.Add(net.Weights(u)...)
	}
	return weights.Mean()
}

// scaled returns a weight in the unit, on a grid on which sums are exact.
func (s *Source) scaled(weight float64) float32 {
	const grid = 1 << 12
	if weight == 0 {
		return 0
	}
	return float32(min(max(math.Round(weight/s.WeightUnit*grid), 1), grid*grid) / grid)
}

// Three-hop paths follow only this many links of a node: its heaviest.
const heavyLinks = 20

type weightedLink struct {
	node   int32
	weight float32
}

// nodeWeights is the weights of one node's links.
type nodeWeights struct {
	weights  []float32      // parallel to its neighbours
	heaviest []weightedLink // one more than is followed, in case one is the pair's own link
	strength float64
}

// weight is that of the i-th link of x. On the skeleton, both directions add up.
func (p *Plane) weight(x int32, i int) float32 {
	net, y := p.source.net, p.Graph.Neighbours(x)[i]
	switch {
	case p.directed():
		return p.source.scaled(float64(net.Weight(min(x, y), max(x, y)-p.Shift)))
	case net.Directed():
		return p.source.scaled(float64(net.Weights(x)[i]) + float64(net.Weight(y, x)))
	}
	return p.source.scaled(float64(net.Weights(x)[i]))
}

func (p *Plane) weightsOf(x int32) *nodeWeights {
	if made := p.weights[x].Load(); made != nil {
		return made
	}
	made := &nodeWeights{weights: make([]float32, p.Graph.Degree(x))}
	hash := keyed.New(p.source.Seed, "heavy").With(p.key(x))
	heavier := func(a, b weightedLink) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Compare(hash.With(p.key(a.node)), hash.With(p.key(b.node)))
	}
	made.heaviest = make([]weightedLink, 0, min(len(made.weights), heavyLinks+1))
	for i, y := range p.Graph.Neighbours(x) {
		t, list := weightedLink{y, p.weight(x, i)}, made.heaviest
		made.weights[i] = t.weight
		made.strength += float64(t.weight)
		if len(list) <= heavyLinks || heavier(t, list[heavyLinks]) < 0 {
			list = list[:min(len(list), heavyLinks)]
			place, _ := slices.BinarySearchFunc(list, t, heavier)
			made.heaviest = slices.Insert(list, place, t)
		}
	}
	p.weights[x].Store(made)
	return made
}

// strength returns the total weight of the links of x, but for one to without.
func (p *Plane) strength(x, without int32) float32 {
	own := p.weightsOf(x)
	if i, linked := slices.BinarySearch(p.Graph.Neighbours(x), without); linked {
		return float32(own.strength - float64(own.weights[i]))
	}
	return float32(own.strength)
}

// heaviest appends the links of x that are followed.
func (p *Plane) heaviest(dst []weightedLink, x, without int32) []weightedLink {
	limit := len(dst) + min(heavyLinks, p.source.HubSample)
	for _, t := range p.weightsOf(x).heaviest {
		if t.node != without && len(dst) < limit {
			dst = append(dst, t)
		}
	}
	return dst
}

func (s *Source) weightFamilies() (list []family) {
	if s.WeightUnit == 0 || !s.net.Weighted() {
		return nil
	}
	for _, p := range s.planes {
		p.weights = make([]atomic.Pointer[nodeWeights], p.Graph.Nodes())
	}
	if !s.net.TwoSided() {
		list = append(list, weightedTwoHops(s.skeleton))
	}
	return append(list, strengths(s.relation), weightedThreeHops(s.relation))
}

// strengths is the weights of each end's other links, and that of the reverse link.
func strengths(p *Plane) family {
	s := p.source
	f := family{
		name:     "strengths",
		end:      columns(strengthNoise, "strength", "mean weight"),
		fillPair: func(at *visit, out []float32) { put(out, s.scaled(float64(s.net.Weight(at.v, at.u)))) },
		fillEnd: func(at *visit, out []float32) {
			stats := at.on(p)
			strength := p.strength(stats.u, stats.v)
			put(out, strength, ratio(strength, stats.du))
		},
		explain: func(t explainer) string {
			format := "the %[1]slinks of %[2]s weigh %.3[3]g in all, and those of %[4]s %.3[5]g"
			if p.directed() {
				format = "the %[1]slinks from %[2]s weigh %.3[3]g in all, and those to %[4]s %.3[5]g"
			}
			text := fmt.Sprintf(format, t.other, t.names[0], s.WeightUnit*float64(t.end(0, "strength")),
				t.names[1], s.WeightUnit*float64(t.end(1, "strength")))
			if p.directed() && t.pair("reverse") > 0 {
				text += fmt.Sprintf("; the reverse link weighs %.3g", s.net.Weight(t.endpoints[1].u, t.endpoints[0].u))
			}
			return text
		},
	}
	if p.directed() {
		f.pair = columns(nil, "reverse")
	}
	return f
}

// Trees could identify even a node of low degree by its strength.
func strengthNoise(float32) float32 { return 0.15 }
