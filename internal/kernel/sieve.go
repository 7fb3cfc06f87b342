package kernel

// The sieve finds the few partners of a source that might reach the k-th score;
// only those are scored exactly. Three tricks make it cheaper than a sum:
//
//   - Weights are rounded up to integers, and each source counts from a higher
//     base than the last, so nothing is ever cleared or listed.
//   - A partner is noted only at the step that takes it over the threshold, so
//     the inner loop has no branch worth the name.
//   - The longest lists are skipped and their weight granted to every partner,
//     as long as that alone cannot reach the threshold. Hubs have the longest
//     lists and the least weight, so this drops most paths for a little slack.

import (
	"math"
	"math/bits"
	"sort"
)

type sieve struct {
	tally   []uint64 // by member; anything below base counts as base
	base    uint64
	crossed []int32
	kept    []int32
}

// pass appends to finalists the later members that may score need with the source.
func (sv *sieve) pass(finalists []int32, s *stage, source int32, need float64) []int32 {
	if len(sv.tally) < len(s.members) {
		sv.tally, sv.crossed = Make[uint64](len(s.members)), make([]int32, len(s.members))
	}
	u := s.members[source]
	needSum := s.leastSum(u, need)
	granted := sv.skipHubs(s, u, needSum)

	scale, threshold := 1.0, math.Ceil(needSum-granted)
	if !s.whole {
		const rounding = 1e-6 // more than any sum of 2³¹ terms can be off
		scale = (1 << 28) / s.bound[u]
		threshold = (needSum*(1-rounding) - granted) * scale
	}
	if sv.base > 1<<62 {
		clear(sv.tally)
		sv.base = 0
	}
	base, count := sv.base, 0
	limit := base + uint64(max(threshold, 1))
	for _, z := range sv.kept {
		step := uint64(math.Ceil(s.weight[z] * scale))
		count = tallyList(sv.tally, sv.crossed, count, s.list(z), source, base, limit, step)
		sv.base += step
	}

	done := s.bound[u] >= s.lastCut
	for _, member := range sv.crossed[:count] {
		v := s.members[member]
		if s.bound[v] < need || done && s.bound[v] >= s.lastCut {
			continue
		}
		if s.ratio != nil && s.finish(min(float64(sv.tally[member]-base)+granted, float64(s.Degree(v))), u, v) < need {
			continue
		}
		if !s.Linked(u, v) {
			finalists = append(finalists, v)
		}
	}
	return finalists
}

// tallyList is apart and not inlined so that its values stay in registers.
//
//go:noinline
func tallyList(tally []uint64, crossed []int32, count int, list []int32, source int32, base, limit, step uint64) int {
	for i := len(list) - 1; i >= 0; i-- {
		v := list[i]
		if v <= source {
			break
		}
		sum := max(tally[v], base) + step
		tally[v] = sum
		if sum-limit < step {
			crossed[count] = v
			count++
		}
	}
	return count
}

// leastSum returns the smallest sum with which a pair of u can score need.
func (s *stage) leastSum(u int32, need float64) float64 {
	if s.ratio == nil {
		return need
	}
	degree := s.Degree(u)
	return float64(1 + sort.Search(degree, func(i int) bool {
		return s.ratio(float64(i+1), float64(degree), float64(i+1)) >= need
	}))
}

// skipHubs leaves in kept the neighbours of u whose lists are worth reading,
// and returns the total weight of the others, which is less than needSum.
func (sv *sieve) skipHubs(s *stage, u int32, needSum float64) (granted float64) {
	// More slack lets more partners through to exact scoring. Only a list that
	// dwarfs all the rest is worth the whole threshold.
	const usualSlack, dwarfs = 0.25, 16
	var classes [33]struct {
		weight float64
		paths  int
	}
	neighbours, paths := s.Neighbours(u), 0
	for _, z := range neighbours {
		length := len(s.list(z))
		class := &classes[bits.Len32(uint32(length))]
		class.weight += s.weight[z]
		class.paths += length
		paths += length
	}
	first := len(classes) // the classes from first on are skipped
	for ; first > 2; first-- {
		class := classes[first-1]
		granted, paths = granted+class.weight, paths-class.paths
		if class.paths > 0 && granted > usualSlack*needSum && (granted >= needSum || class.paths < dwarfs*(paths+len(neighbours))) {
			break
		}
	}
	// Summed again in the order of a pair's own sum, so that it bounds it exactly.
	for ; ; first = len(classes) {
		granted, sv.kept = 0, sv.kept[:0]
		for _, z := range neighbours {
			if length := len(s.list(z)); bits.Len32(uint32(length)) >= first {
				granted += s.weight[z]
			} else if length > 1 {
				sv.kept = append(sv.kept, z)
			}
		}
		if granted < needSum {
			return granted
		}
	}
}
