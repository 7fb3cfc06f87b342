package eval

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// newStream returns a stream unrelated to any that a method makes from the same seed.
func newStream(seed uint64, repeat int) *rand.ChaCha8 {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(repeat))
	copy(key[16:], "gravlink/eval")
	return rand.NewChaCha8(key)
}

// distinct returns k different numbers below n, or all n, ascending (Floyd's algorithm).
func distinct(random *rand.Rand, n int64, k int) []int64 {
	if int64(k) >= n {
		all := make([]int64, n)
		for i := range all {
			all[i] = int64(i)
		}
		return all
	}
	chosen := make(map[int64]struct{}, k)
	for limit := n - int64(k); limit < n; limit++ {
		x := random.Int64N(limit + 1)
		if _, taken := chosen[x]; taken {
			x = limit
		}
		chosen[x] = struct{}{}
	}
	return slices.Sorted(maps.Keys(chosen))
}

// choose returns k different pairs of from, or all, in their order.
func choose(random *rand.Rand, from []csr.Pair, k int) []csr.Pair {
	return csr.Map(distinct(random, int64(len(from)), k), func(i int64) csr.Pair { return from[i] })
}

// drawNegatives leaves the split's stream as it is, so that it can be called again.
func (s *Split) drawNegatives() error {
	if s.labels != nil {
		s.population, s.comparisonSeed = float64(len(s.uniform)), s.seed
		return nil
	}
	// Pairs that are settled would be too easy for a method that knows them.
	net, what := s.truth.Network(), "unlinked pair"
	var links []csr.Pair
	if s.population = s.truth.Unlinked() - float64((*gravlink.Graph)(net).NumNonLinks()); s.task == Spurious {
		links = slices.DeleteFunc(linksOf(s.truth), func(p csr.Pair) bool { return net.Settled(p.U, p.V) })
		s.population, what = float64(len(links)), "true link"
	}
	if s.population == 0 {
		return tooFew("the graph has no %s to serve as a negative", what)
	}
	wanted := float64(cmp.Or(s.negatives, min(max(DefaultNegatives, len(s.positives)), maxSample)))
	size := min(wanted, s.population)
	if size > maxSample {
		return invalid("a sample of %.0f negatives is above the limit of %d", size, maxSample)
	}
	stream := s.stream
	random := rand.New(&stream)
	if s.task == Spurious {
		s.uniform = choose(random, links, int(size))
	} else {
		s.uniform = uniformUnlinked(random, s.truth, int(size))
	}
	switch {
	case s.reversed && !s.truth.Network().Directed():
		return invalid("reversed links can be negatives only if the graph is directed")
	case s.reversed:
		if s.contrast = absentReverses(s.truth, s.positives); s.contrast == nil {
			return tooFew("every positive is linked both ways, so none has a reverse to serve as a negative")
		}
	case s.degreeMatched && s.task != Spurious:
		byWeight := newSampler(s.truth, degreeWeights)
		total := byWeight.totalWeight()
		if total == 0 {
			return tooFew("every unlinked pair has an isolated end, so none can be matched by degree")
		}
		// Draws must repeat to keep their proportions, so a small graph gets several a pair.
		s.contrast = byWeight.at(drawOffsets(random, total, int(min(wanted, 8*s.population, maxSample))))
	}
	s.comparisonSeed = random.Uint64()
	return nil
}

func absentReverses(truth pairs.Space, links []csr.Pair) (reverses []csr.Pair) {
	for _, p := range links {
		if !truth.Linked(p.V, p.U) {
			reverses = append(reverses, csr.Pair{U: p.V, V: p.U})
		}
	}
	slices.SortFunc(reverses, csr.ComparePairs)
	return reverses
}

// uniformUnlinked returns k different unlinked pairs, or all, ascending.
func uniformUnlinked(random *rand.Rand, space pairs.Space, k int) []csr.Pair {
	byWeight := newSampler(space, equalWeights)
	return byWeight.at(distinct(random, byWeight.totalWeight(), k))
}
