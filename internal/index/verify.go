package index

// Exact scores for the partners that pass the sieve. A few are scored one by
// one. Many are scored together, by adding up the stage's paths once more, in
// the same order and in floating point.

import (
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// offerMember offers top the later members that score at least need with the source.
func (w *twoHopWorker) offerMember(s *stage, source int32, need float64, top *rank.Top) {
	sv, u := &w.sieve, s.members[source]
	sv.sift(s, source, need)
	if len(sv.passed) == 0 {
		return
	}
	const search = 48 // about what a binary search costs, in steps of a scan
	w.candidates = w.candidates[:0]
	oneByOne, together, longest := 0, 0, search*len(sv.passed)
	for _, p := range sv.passed {
		v := s.members[p.member]
		w.candidates, oneByOne = append(w.candidates, v), oneByOne+min(s.Degree(v), search*s.Degree(u))
	}
	for _, span := range sv.spans {
		together += min(int(span.length), longest)
	}
	if oneByOne <= 2*together {
		w.verify(u, top)
		return
	}

	sum := w.sums.sum // by member, until it is cleared below
	for _, span := range sv.spans {
		list := s.lists[span.from:][:span.length]
		if len(list) <= longest {
			addAbove(sum, list, -1, span.weight)
			continue
		}
		for _, p := range sv.passed {
			if _, found := csr.Search(list, p.member); found {
				sum[p.member] += span.weight
			}
		}
	}
	for i, p := range sv.passed {
		top.Offer(w.finish(w.sums.Take(p.member), u, w.candidates[i]), u, w.candidates[i])
	}
	if len(s.members) < together {
		clear(sum[:len(s.members)])
		return
	}
	for _, span := range sv.spans {
		if list := s.lists[span.from:][:span.length]; len(list) <= longest {
			for _, member := range list {
				sum[member] = 0
			}
		}
	}
}
