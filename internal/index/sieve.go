package index

// The sieve finds the few partners of a source that might reach the k-th score;
// only those are scored exactly. Two tricks make it cheaper than a sum:
//
//   - Weights are rounded up to small integers, and the inner loop only adds.
//     Among the members of a stage most pairs share a neighbour, so one sweep
//     of the counts costs less than listing what was touched.
//   - The longest lists are skipped and their weight granted to every partner,
//     as long as that alone cannot reach the threshold. Hubs have the longest
//     lists and the least weight, so this drops many paths for a little slack.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

type sieve struct {
	counts   []uint32 // by member; zero between sources
	linkedTo []int32  // by node, the last source that it neighboured, plus one
	spans    []span
	classes  [32]class
	passed   []counted
	loaded   int32 // keeps the compiler from dropping the loads of prefetch
}

// span is the later members next to one neighbour of the source.
type span struct {
	from   int
	length int32
	class  int32 // the bits in length
	weight float64
}

// class totals the spans whose lengths have the same number of bits.
type class struct {
	weight float64
	paths  int
}

type counted struct {
	member int32
	sum    uint32
}

// sift leaves in passed the later members that may score need with the source.
func (sv *sieve) sift(s *stage, source int32, need float64) {
	sv.gather(s, source)
	u := s.members[source]
	needSum := s.leastSum(u, need)
	skipped, granted := sv.plan(needSum)
	scale, limit := s.fixedPoint(u, needSum, granted)
	counts, paths := sv.counts[:len(s.members)], 0
	for _, span := range sv.spans {
		if span.class < skipped {
			addTo(counts, s.lists[span.from:][:span.length], uint32(math.Ceil(span.weight*scale)))
			paths += int(span.length)
		}
	}
	if later := counts[source+1:]; len(later) < 12*paths {
		sv.passed = sweep(sv.passed[:0], later, source+1, limit)
	} else {
		sv.passed = sv.passed[:0]
		for _, span := range sv.spans {
			if span.class < skipped {
				sv.passed = retrace(sv.passed, counts, s.lists[span.from:][:span.length], limit)
			}
		}
	}

	done, step := s.bound[u] >= s.lastCut, uint32(math.Ceil(scale)) // of a weight of 1
	sv.passed = slices.DeleteFunc(sv.passed, func(p counted) bool {
		v := s.members[p.member]
		return sv.linkedTo[v] == u+1 || s.bound[v] < need || done && s.bound[v] >= s.lastCut ||
			s.ratio != nil && s.finish(min(float64(p.sum/step)+granted, float64(s.Degree(v))), u, v) < need
	})
}

// fixedPoint returns the scale of weights at which a partner needs a count of
// limit, a power of two. No count overflows: steps total 2²⁸ before rounding up.
func (s *stage) fixedPoint(u int32, needSum, granted float64) (scale float64, limit uint32) {
	const rounding = 1e-6 // more than any sum of 2³¹ terms can be off
	most, threshold := s.bound[u], needSum*(1-rounding)-granted
	if s.whole {
		most, threshold = float64(s.Degree(u)), math.Ceil(needSum-granted)
	}
	if scale = (1 << 28) / most; threshold*scale < 1 {
		return scale, 1
	}
	limit = 1 << (bits.Len32(uint32(threshold*scale)) - 1)
	return float64(limit) / threshold * (1 + rounding), limit
}

// The inner loops are apart, and not inlined, so that their values stay in registers.
//
//go:noinline
func addTo(counts []uint32, list []int32, step uint32) {
	for ; len(list) >= 4; list = list[4:] {
		a, b, c, d := list[0], list[1], list[2], list[3]
		counts[a] += step
		counts[b] += step
		counts[c] += step
		counts[d] += step
	}
	for _, v := range list {
		counts[v] += step
	}
}

// sweep clears the counts of the members from first on, and appends those at limit or more.
//
//go:noinline
func sweep(passed []counted, counts []uint32, first int32, limit uint32) []counted {
	for rest := counts; len(rest) > 0; {
		// limit is a power of two, so one test covers eight counters.
		for len(rest) >= 8 && rest[0]|rest[1]|rest[2]|rest[3]|rest[4]|rest[5]|rest[6]|rest[7] < limit {
			rest = rest[8:]
		}
		at, some := first+int32(len(counts)-len(rest)), rest[:min(8, len(rest))]
		for i, sum := range some {
			if sum >= limit {
				passed = append(passed, counted{at + int32(i), sum})
			}
		}
		rest = rest[len(some):]
	}
	clear(counts)
	return passed
}

// retrace is sweep for the members in list.
//
//go:noinline
func retrace(passed []counted, counts []uint32, list []int32, limit uint32) []counted {
	for _, v := range list {
		if sum := counts[v]; sum >= limit {
			passed = append(passed, counted{v, sum})
		}
		counts[v] = 0
	}
	return passed
}

// gather fills spans and classes.
func (sv *sieve) gather(s *stage, source int32) {
	if sv.linkedTo == nil {
		sv.linkedTo = csr.Make[int32](s.Nodes())
	}
	if len(sv.counts) < len(s.members) {
		sv.counts = csr.Make[uint32](len(s.members))
	}
	u, count := s.members[source], 0
	neighbours, places := s.Neighbours(u), s.places[s.firstPlace[source]:]
	spans := csr.Resize(sv.spans, len(neighbours))
	clear(sv.classes[:])
	for i, z := range neighbours {
		sv.linkedTo[z] = u + 1
		from := s.start[z] + int(places[i]) + 1
		length := s.start[z+1] - from
		class := bits.Len32(uint32(length)) & 31
		spans[count] = span{from, int32(length), int32(class), s.weight[z]}
		count += csr.One(length > 0)
		sv.classes[class].weight += s.weight[z]
		sv.classes[class].paths += length
	}
	sv.spans = spans[:count]
	for _, span := range sv.spans {
		sv.loaded += prefetch(s.lists[span.from:][:span.length])
	}
}

// plan returns the first class to skip, and the total weight from that class on,
// which is less than needSum.
func (sv *sieve) plan(needSum float64) (skipped int32, granted float64) {
	// More slack lets more partners through. Only a class that dwarfs all the
	// rest is worth the whole threshold.
	const slack, dwarfs = 0.45, 16
	rest := len(sv.spans)
	for _, class := range &sv.classes {
		rest += class.paths
	}
	for skipped = int32(len(sv.classes)); skipped > 1; skipped-- {
		class := sv.classes[skipped-1]
		granted, rest = granted+class.weight, rest-class.paths
		if class.paths > 0 && granted > slack*needSum && (granted >= needSum || class.paths < dwarfs*rest) {
			break
		}
	}
	// Summed again in the order of a pair's own sum, so that it bounds it exactly.
	granted = 0
	for _, span := range sv.spans {
		granted += span.weight * float64(csr.One(span.class >= skipped))
	}
	if granted >= needSum {
		return int32(len(sv.classes)), 0
	}
	return skipped, granted
}
