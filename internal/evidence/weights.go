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

// weightedPlane has the nodeWeights of a plane's nodes, each made when first needed.
type weightedPlane struct {
	*Plane
	made []atomic.Pointer[nodeWeights]
}

func newWeightedPlane(p *Plane) *weightedPlane {
	return &weightedPlane{p, make([]atomic.Pointer[nodeWeights], p.Graph.Nodes())}
}

// weight is that of the i-th link of x. On the skeleton, both directions add up.
func (l *weightedPlane) weight(x int32, i int) float32 {
	net, y := l.source.net, l.Graph.Neighbours(x)[i]
	switch {
	case l.directed():
		return l.source.scaled(float64(net.Weight(min(x, y), max(x, y)-l.Shift)))
	case net.Directed():
		return l.source.scaled(float64(net.Weights(x)[i]) + float64(net.Weight(y, x)))
	}
	return l.source.scaled(float64(net.Weights(x)[i]))
}

func (l *weightedPlane) of(x int32) *nodeWeights {
	if made := l.made[x].Load(); made != nil {
		return made
	}
	made := &nodeWeights{weights: make([]float32, l.Graph.Degree(x))}
	hash := keyed.New(l.source.Seed, "heavy").With(l.key(x))
	heavier := func(a, b weightedLink) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Compare(hash.With(l.key(a.node)), hash.With(l.key(b.node)))
	}
	made.heaviest = make([]weightedLink, 0, min(len(made.weights), heavyLinks+1))
	for i, y := range l.Graph.Neighbours(x) {
		t, list := weightedLink{y, l.weight(x, i)}, made.heaviest
		made.weights[i] = t.weight
		made.strength += float64(t.weight)
		if len(list) <= heavyLinks || heavier(t, list[heavyLinks]) < 0 {
			list = list[:min(len(list), heavyLinks)]
			place, _ := slices.BinarySearchFunc(list, t, heavier)
			made.heaviest = slices.Insert(list, place, t)
		}
	}
	l.made[x].Store(made)
	return made
}

// strength returns the total weight of the links of x, but for one to without.
func (l *weightedPlane) strength(x, without int32) float32 {
	own := l.of(x)
	if i, linked := slices.BinarySearch(l.Graph.Neighbours(x), without); linked {
		return float32(own.strength - float64(own.weights[i]))
	}
	return float32(own.strength)
}

// heaviest appends the links of x that are followed.
func (l *weightedPlane) heaviest(dst []weightedLink, x, without int32) []weightedLink {
	limit := len(dst) + min(heavyLinks, l.source.HubSample)
	for _, t := range l.of(x).heaviest {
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
	along := newWeightedPlane(s.skeleton)
	if !s.net.TwoSided() {
		list = append(list, weightedTwoHops(along))
	}
	if s.relation != s.skeleton {
		along = newWeightedPlane(s.relation)
	}
	return append(list, strengths(along), weightedThreeHops(along))
}

// strengths is the weights of each end's other links, and that of the reverse link.
func strengths(l *weightedPlane) family {
	s := l.source
	f := family{
		name:     "strengths",
		end:      columns(strengthNoise, "strength", "mean weight"),
		fillPair: func(at *visit, out []float32) { put(out, s.scaled(float64(s.net.Weight(at.v, at.u)))) },
		fillEnd: func(at *visit, out []float32) {
			stats := at.on(l.Plane)
			strength := l.strength(stats.u, stats.v)
			put(out, strength, ratio(strength, stats.du))
		},
		explain: func(t explainer) string {
			format := "the %[1]slinks of %[2]s weigh %.3[3]g in all, and those of %[4]s %.3[5]g"
			if l.directed() {
				format = "the %[1]slinks from %[2]s weigh %.3[3]g in all, and those to %[4]s %.3[5]g"
			}
			text := fmt.Sprintf(format, t.other, t.names[0], s.WeightUnit*float64(t.end(0, "strength")),
				t.names[1], s.WeightUnit*float64(t.end(1, "strength")))
			if l.directed() && t.pair("reverse") > 0 {
				text += fmt.Sprintf("; the reverse link weighs %.3g", s.net.Weight(t.endpoints[1].u, t.endpoints[0].u))
			}
			return text
		},
	}
	if l.directed() {
		f.pair = columns(nil, "reverse")
	}
	return f
}

// Trees could identify even a node of low degree by its strength.
func strengthNoise(float32) float32 { return 0.15 }
