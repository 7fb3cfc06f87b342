package eval

// Pairs are drawn by number and then looked up, not drawn and rejected. The cost
// is then the same on a nearly complete graph as on a sparse one, and an empty
// population is known before the first draw.

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// A weighting gives a node its weights as the start and as the end of a pair.
type weighting func(net *csr.Network, u int32) (start, end int)

func equalWeights(*csr.Network, int32) (start, end int) { return 1, 1 }

func degreeWeights(net *csr.Network, u int32) (out, in int) {
	if !net.Directed() {
		return net.Skeleton().Degree(u), net.Skeleton().Degree(u)
	}
	for _, way := range net.Ways(u) {
		out, in = out+csr.One(way&csr.Out != 0), in+csr.One(way&csr.In != 0)
	}
	return out, in
}

// A sampler draws the unlinked pairs of a space, but for known non-links, by inverse transform sampling:
// an offset into their cumulative weight picks one. A pair weighs the product of its ends' weights.
type sampler struct {
	space    pairs.Space
	start    []int64           // each node's weight as a start
	below    []int64           // below[v] is the total weight, as ends, of the nodes smaller than v
	excluded map[int32][]int32 // the partners of a node that can no longer be drawn
}

func newSampler(space pairs.Space, weights weighting) *sampler {
	n := space.Network().Skeleton().Nodes()
	s := &sampler{space, make([]int64, n), make([]int64, n+1), map[int32][]int32{}}
	for u := range int32(n) {
		start, end := weights(space.Network(), u)
		s.start[u] = int64(start * csr.One(space.IsSource(u)))
		s.below[u+1] = s.below[u] + int64(end*csr.One(space.IsTarget(u)))
	}
	s.exclude(space.Network().NonLinkPairs())
	return s
}

// exclude keeps some pairs from being drawn.
func (s *sampler) exclude(drawn []csr.Pair) {
	for _, p := range drawn {
		if s.excluded[p.U] = append(s.excluded[p.U], p.V); !s.space.Ordered() {
			s.excluded[p.V] = append(s.excluded[p.V], p.U)
		}
	}
}

// A row is the nodes that one node can still be paired with.
type row struct {
	below  []int64
	first  int32   // the smallest node in the row
	gaps   []int32 // the nodes from first on that are not, ascending
	weight int64
}

func (s *sampler) row(u, first int32) row {
	net := s.space.Network()
	gaps, ways := net.Skeleton().Neighbours(u), net.Ways(u)
	if ways != nil || first <= u || len(s.excluded[u]) > 0 {
		neighbours := gaps
		gaps = append([]int32{u}, s.excluded[u]...)
		for i, v := range neighbours {
			if ways == nil || ways[i]&csr.Out != 0 {
				gaps = append(gaps, v)
			}
		}
		slices.Sort(gaps)
	}
	skip, _ := slices.BinarySearch(gaps, first)
	r := row{s.below, first, gaps[skip:], s.below[len(s.start)] - s.below[first]}
	for _, v := range r.gaps {
		r.weight -= s.below[v+1] - s.below[v]
	}
	return r
}

// canonicalRow has each pair of the space in one row only.
func (s *sampler) canonicalRow(u int32) row {
	if s.space.Ordered() {
		return s.row(u, 0)
	}
	return s.row(u, u+1)
}

// at returns the node at each of some ascending offsets.
func (r row) at(offsets []int64) []int32 {
	nodes, skipped := make([]int32, len(offsets)), r.below[r.first]
	for i, offset := range offsets {
		for ; len(r.gaps) > 0 && r.below[r.gaps[0]] <= skipped+offset; r.gaps = r.gaps[1:] {
			skipped += r.below[r.gaps[0]+1] - r.below[r.gaps[0]]
		}
		nodes[i] = int32(sort.Search(len(r.below)-1, func(v int) bool { return r.below[v+1] > skipped+offset }))
	}
	return nodes
}

// totalWeight is that of all pairs, in O(n + m).
func (s *sampler) totalWeight() (total int64) {
	for u, weight := range s.start {
		total += weight * s.canonicalRow(int32(u)).weight
	}
	return total
}

// at returns the pair at each of some ascending offsets.
func (s *sampler) at(offsets []int64) []csr.Pair {
	found := make([]csr.Pair, 0, len(offsets))
	var inRow []int64
	for u, first := int32(0), int64(0); len(offsets) > 0; u++ {
		r := s.canonicalRow(u)
		end := first + s.start[u]*r.weight
		for inRow = inRow[:0]; len(offsets) > 0 && offsets[0] < end; offsets = offsets[1:] {
			inRow = append(inRow, (offsets[0]-first)/s.start[u])
		}
		for _, v := range r.at(inRow) {
			found = append(found, csr.Pair{U: u, V: v})
		}
		first = end
	}
	return found
}

// drawOffsets returns k independent draws below n, ascending.
func drawOffsets(random *rand.Rand, n int64, k int) []int64 {
	offsets := make([]int64, k)
	for i := range offsets {
		offsets[i] = random.Int64N(n)
	}
	slices.Sort(offsets)
	return offsets
}
