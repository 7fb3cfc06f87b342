package csr

import "math/bits"

// A search is a binary search for one row's link in adj.
type search struct {
	at, size int // of the stretch that holds it
	v, row   int32
}

// locate finds the rows whose first end lies in [lo, hi), but for loops, and
// returns them in found's memory. Their searches advance together and without
// branches, so that the cache misses of a batch overlap.
func (n *Network) locate(found []search, rows []Pair, lo, hi int32) []search {
	g, count, sizes := &n.skeleton, 0, 0
	found = found[:len(rows)]
	for row, p := range rows {
		p = n.Canonical(p.U, p.V)
		found[count] = search{at: int(p.U), v: p.V, row: int32(row)}
		count += One(uint32(p.U-lo) < uint32(hi-lo)) & One(p.U != p.V)
	}
	found = found[:count]
	for i := range found {
		s := &found[i]
		s.at, s.size = g.start[s.at], g.start[s.at+1]-g.start[s.at]
		sizes |= s.size - 1
	}
	for range bits.Len(uint(sizes)) {
		for i := range found {
			s := &found[i]
			half := s.size >> 1
			s.at, s.size = s.at+half&-One(g.adj[s.at+half] <= s.v), s.size-half
		}
	}
	return found
}
