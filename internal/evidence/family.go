// Package evidence computes the features of pairs of nodes that the ensemble learns from.
//
// No feature leaks the label: a link has the features that its pair would have in the
// graph without it, samples and budgets included. A row depends on the graph, the seed
// and the pair, and not on the positions of nodes.
package evidence

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// families returns the families that the network's layers allow, in the order of their columns.
func (s *Source) families() []family {
	p := s.skeleton
	list := []family{degrees(p), threeHopPaths(p), lookAlikes(p), surroundings(p), distance(p), walks(p)}
	if !s.net.TwoSided() {
		list = append(list, commonNeighbours(p))
	}
	if r := s.relation; r.directed() {
		list = append(list, directedPaths(s), degrees(r), threeHopPaths(r), lookAlikes(r))
	}
	list = append(list, s.weightFamilies()...)
	s.pathFamilies = len(list)
	if s.relation.directed() {
		list = append(list, reverseLink(s))
	}
	return append(list, s.table.families()...)
}

// PathFamilies returns how many of the first families say nothing of a node without other links.
func (s *Source) PathFamilies() int { return s.pathFamilies }

// family is a group of related features, with their explanation.
type family struct {
	name  string
	pair  []column // of both ends together
	end   []column // of one end; a row has them for each
	first int      // its first column in a row, set by newLayout

	// core names the columns that Core copies, such as "count" or "first degree",
	// and plane is the index of the Plane whose CoreFeatures they are.
	core  map[string]coreFeature
	plane int

	// fillPair and fillEnd write the columns in their order. A pair is visited from
	// each end, and fillPair is called for the first. A family that needs scratch space
	// sets start instead, which returns the two for one goroutine.
	fillPair, fillEnd fill
	start             func() (fillPair, fillEnd fill)

	explain func(t explainer) string
	// newGenerator, if not nil, returns one goroutine's generator of the candidates
	// that this family favours and that short paths may not reach.
	newGenerator func() Generator
}

// A Generator offers candidate partners of u, in about budget steps. Strengths are
// comparable between nodes. Linked or impossible pairs, and repeats, do no harm.
type Generator func(u int32, budget int, offer func(v int32, strength float32))

// NewGenerators returns the candidate generators of all families, for one goroutine.
func (s *Source) NewGenerators() (list []Generator) {
	for _, f := range s.placed {
		if f.newGenerator != nil {
			list = append(list, f.newGenerator())
		}
	}
	return append(list, s.table.newGenerators()...)
}

type fill func(at *visit, out []float32)

// column is one feature. Its name is unique within its family.
type column struct {
	name  string
	noise noiseScale // nil for none
}

// noiseScale returns the relative noise that training adds to a feature of an end with
// this degree. A node has one value in all its unlinked pairs, and a slightly lower one
// in its links, which trees would memorise hub by hub. Noise of a few times one link's
// effect hides that difference.
type noiseScale func(degree float32) float32

// Below this degree, many nodes share the same degree and overlaps.
const rareDegree = 8

func nodeNoise(degree float32) float32 { return min(0.2, max(4/(degree+1), 0.04)) }

func degreeNoise(degree float32) float32 { return min(nodeNoise(degree), overlapNoise(degree)) }

func overlapNoise(degree float32) float32 {
	if degree < rareDegree {
		return 0
	}
	return 0.1
}

func columns(noise noiseScale, names ...string) []column {
	return csr.Map(names, func(name string) column { return column{name, noise} })
}

// put writes all the columns of a fill.
func put(out []float32, values ...float32) {
	if len(values) != len(out) {
		panic("evidence: a family fills more or fewer columns than it names")
	}
	for i := range out { // quicker than copy, for so few
		out[i] = values[i]
	}
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// ratio returns a/b, or 0 if b is not positive.
func ratio(a, b float32) float32 {
	if b <= 0 {
		return 0
	}
	return a / b
}

// greater and lesser are max and min without branches, for numbers of which at most one is negative.
func greater(a, b float32) float32 { return math.Float32frombits(uint32(max(bitsOf(a), bitsOf(b)))) }

func lesser(a, b float32) float32 { return math.Float32frombits(uint32(min(bitsOf(a), bitsOf(b)))) }

func bitsOf(x float32) int32 { return int32(math.Float32bits(x)) }

// count puts a number of things into words.
func count(n float32, thing string) string {
	switch {
	case n < 0.5:
		return "no " + thing + "s"
	case n < 1.5:
		return "1 " + thing
	}
	return fmt.Sprintf("%.0f %ss", n, thing)
}
