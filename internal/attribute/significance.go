package attribute

// A permutation test. An attribute is significant if linked nodes, nodes with a common neighbour,
// or nodes of similar degree are more (or less) similar than after the values are shuffled.

import (
	"cmp"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// The kinds of pair in a pairSample.
const (
	linked = iota
	commonNeighbour
	similarDegree
	pairKinds
)

// pairSample is a sample of a network's nodes, and of related pairs among them.
type pairSample struct {
	rows
	net   *csr.Network
	pairs [pairKinds][]csr.Pair // of rows
}

func newPairSample(net *csr.Network, keys []uint64, centres int) *pairSample {
	const perCentre = 4
	s := &pairSample{rows: rows{table: net.Table()}, net: net}
	g, rowOf := net.Skeleton(), map[int32]int32{}
	row := func(u int32) int32 {
		if _, seen := rowOf[u]; !seen {
			rowOf[u] = int32(len(s.nodes))
			s.nodes = append(s.nodes, u)
		}
		return rowOf[u]
	}
	addPair := func(kind int, u, v int32) {
		s.pairs[kind] = append(s.pairs[kind], csr.Pair{U: row(u), V: row(v)})
	}
	for _, second := range []bool{false, true} {
		nodes := csr.Where(g.Nodes(), func(u int32) bool { return net.Second(u) == second && g.Degree(u) > 0 })
		nodes = keyed.New(0, "survey").Least(nodes, centres, func(u int32) uint64 { return keys[u] })
		for _, u := range nodes {
			some := keyed.Hash(keys[u]).Least(g.Neighbours(u), perCentre, func(v int32) uint64 { return keys[v] })
			slices.SortStableFunc(some, func(a, b int32) int { return cmp.Compare(net.Way(u, a), net.Way(u, b)) })
			for i, v := range some {
				addPair(linked, u, v)
				if i > 0 && net.Way(u, v)&net.Way(u, some[i-1]) != 0 {
					addPair(commonNeighbour, some[i-1], v)
				}
			}
		}
		slices.SortStableFunc(nodes, func(u, v int32) int { return cmp.Compare(g.Degree(u), g.Degree(v)) })
		for i, u := range nodes {
			for _, v := range nodes[max(i-3, 0):i] {
				addPair(similarDegree, u, v)
			}
		}
	}
	s.count = len(s.nodes)
	return s
}

// known returns the pairs of a kind whose ends both have values.
func (s *pairSample) known(values Values, kind int) []csr.Pair {
	unknown := func(p csr.Pair) bool { return !values.Has(p.U) || !values.Has(p.V) }
	return slices.DeleteFunc(slices.Clone(s.pairs[kind]), unknown)
}

// relatedPairs returns the pairs that should be similar: linked ones or, if those cannot be
// compared, ones with a common neighbour.
func (s *pairSample) relatedPairs(values Values) []csr.Pair {
	if pairs := s.known(values, linked); len(pairs) > 0 && !s.net.TwoSided() {
		return pairs
	}
	return s.known(values, commonNeighbour)
}

// scored completes a spec, and finds by how many standard errors it differs from chance.
func (s *pairSample) scored(spec Spec) candidate {
	values := spec.read(par.Job{Workers: 1}, s.rows)
	var sides [2][]int32
	var sizes [2]int
	for row, u := range s.nodes {
		side := csr.One(s.net.Second(u))
		sizes[side]++
		if values.Has(int32(row)) {
			sides[side] = append(sides[side], int32(row))
		}
	}
	for side, rows := range sides {
		spec.Sides[side] = len(rows) > 0 || !s.net.TwoSided()
		spec.Gaps = spec.Gaps || len(rows) > 0 && len(rows) < sizes[side]
	}
	if p, ok := values.(*Points); ok {
		spec.Near = p.medianDistance(s.relatedPairs(values))
		p.near = spec.Near
	}
	comparator, zScore := values.NewComparator(), 0.0
	for _, kind := range []int{similarDegree, linked, commonNeighbour} {
		if pairs := s.known(values, kind); len(pairs) > 0 {
			seen, chance, deviation := s.permutationTest(comparator, pairs, sides)
			zScore = max(zScore, math.Abs(seen-chance)/deviation)
			spec.Chance, spec.Usual = float32(chance/float64(len(pairs))), float32(seen/float64(len(pairs)))
		}
	}
	return candidate{spec, zScore}
}

// permutationTest returns the total similarity of pairs, and its mean and standard deviation
// when the values are shuffled within each side.
func (s *pairSample) permutationTest(c Comparator, pairs []csr.Pair, sides [2][]int32) (seen, chance, sd float64) {
	const permutations = 16
	permuted, one := make([]int32, s.count), make([]float32, 0, 1)
	var squares float64
	for permutation := range 1 + permutations {
		for _, rows := range sides {
			for i, row := range rows {
				j := keyed.Hash(permutation).With(uint64(i)).Below(i + 1)
				permuted[row] = row
				if permutation > 0 {
					permuted[row], permuted[rows[j]] = permuted[rows[j]], row
				}
			}
		}
		total := 0.0
		for _, p := range pairs {
			total += float64(c.Compare(one, permuted[p.U], permuted[p.V:p.V+1])[0])
		}
		if permutation == 0 {
			seen = total
		} else {
			chance, squares = chance+total/permutations, squares+total*total/permutations
		}
	}
	// The 1 keeps a match or two among rare values from counting as proof.
	return seen, chance, math.Sqrt(max(squares-chance*chance, 0)*permutations/(permutations-1) + 1)
}

// medianDistance ignores the pairs with equal values.
func (p *Points) medianDistance(pairs []csr.Pair) float32 {
	var distances []float32
	for _, pair := range pairs {
		if d := p.Distance(pair.U, pair.V); d > 1e-9 {
			distances = append(distances, d)
		}
	}
	if len(distances) == 0 {
		return 1
	}
	slices.Sort(distances)
	return distances[len(distances)/2]
}
