package index

// Two-hop sums: Σ weight(z) over the common neighbours z of a pair. A dense
// accumulator gives them for all partners of one source in a step a path, and
// pays whenever a source has more than a few partners. Every route adds in
// ascending z, so a pair has one sum, bit for bit, from either end.

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// Sums is one worker's scratch space for two-hop sums.
type Sums struct {
	g       *csr.Graph
	weight  []float64
	sum     []float64 // zero, except for touched
	touched []int32
	common  []int32
	loaded  int32 // keeps the compiler from dropping the loads of prefetch
}

// NewSums returns scratch space for sums of weight, which is never negative.
func NewSums(g *csr.Graph, weight []float64) *Sums {
	return &Sums{g: g, weight: weight, sum: csr.Make[float64](g.Nodes())}
}

// room returns space for all nodes and one more, which a top list never needs.
func (s *Sums) room() []int32 {
	if s.touched == nil {
		s.touched = make([]int32, len(s.sum)+1)
	}
	return s.touched
}

// Spread adds the weight of each node of via, ascending, to its neighbours
// greater than after, and returns the nodes reached. Take each before the next call.
func (s *Sums) Spread(via []int32, after int32) []int32 {
	count, touched, paths := 0, s.room(), 0
	for _, z := range via {
		paths += s.g.Degree(z) * csr.One(s.weight[z] != 0)
		s.loaded += prefetch(s.g.Neighbours(z))
	}
	if paths < s.g.Nodes()/2 {
		for _, z := range via {
			if w := s.weight[z]; w != 0 {
				count = spread(s.sum, touched, count, s.g.Neighbours(z), after, w)
			}
		}
		return touched[:count]
	}
	// With this many paths, finding the nodes afterwards is cheaper than listing them.
	for _, z := range via {
		if w := s.weight[z]; w != 0 {
			addAbove(s.sum, s.g.Neighbours(z), after, w)
		}
	}
	for i, sum := range s.sum[after+1:] {
		touched[count] = after + 1 + int32(i)
		count += csr.One(math.Float64bits(sum) != 0)
	}
	return touched[:count]
}

// prefetch reads both ends of a list. In a loop before the lists are walked, the cache misses overlap.
func prefetch(list []int32) int32 {
	if len(list) == 0 {
		return 0
	}
	return list[0] + list[len(list)-1]
}

// SpreadTo is Spread to the part of each node's neighbours that some returns.
func (s *Sums) SpreadTo(via []int32, some func(z int32) []int32) []int32 {
	count, touched := 0, s.room()
	for _, z := range via {
		if w := s.weight[z]; w != 0 {
			count = spread(s.sum, touched, count, some(z), -1, w)
		}
	}
	return touched[:count]
}

//go:noinline
func addAbove(sum []float64, list []int32, after int32, w float64) {
	i := len(list)
	for ; i >= 4 && list[i-4] > after; i -= 4 {
		four := list[i-4 : i]
		a, b, c, d := four[0], four[1], four[2], four[3]
		sum[a] += w
		sum[b] += w
		sum[c] += w
		sum[d] += w
	}
	for ; i > 0 && list[i-1] > after; i-- {
		sum[list[i-1]] += w
	}
}

// spread is apart and not inlined so that its few values stay in registers.
//
//go:noinline
func spread(sum []float64, touched []int32, count int, list []int32, after int32, w float64) int {
	for i := len(list) - 1; i >= 0; i-- {
		v := list[i]
		if v <= after {
			break
		}
		old := sum[v]
		touched[count] = v
		count += csr.One(math.Float64bits(old) == 0)
		sum[v] = old + w
	}
	return count
}

// Take returns the sum that Spread left at v, and clears it.
func (s *Sums) Take(v int32) float64 {
	sum := s.sum[v]
	s.sum[v] = 0
	return sum
}

// dropBelow takes the first of nodes for as long as their sums are below least,
// and returns the others.
//
//go:noinline
func (s *Sums) dropBelow(nodes []int32, least float64) []int32 {
	sum := s.sum
	for i, v := range nodes {
		if sum[v] >= least {
			return nodes[i:]
		}
		sum[v] = 0
	}
	return nil
}

// Unlinked is Spread from u, with u and its neighbours already taken.
func (s *Sums) Unlinked(u, after int32) []int32 {
	neighbours := s.g.Neighbours(u)
	reached := s.Spread(neighbours, after)
	s.sum[u] = 0
	for _, v := range neighbours {
		s.sum[v] = 0
	}
	return reached
}

// Between sets out[i] to the sum for u and vs[i], by the cheapest of three routes.
func (s *Sums) Between(u int32, vs []int32, out []float64) {
	neighbours, scans := s.g.Neighbours(u), s.g.Volume(vs)
	switch {
	case csr.SearchPays(scans, len(neighbours)):
		for i, v := range vs {
			out[i] = s.intersect(u, v)
		}
	case scans > 8*len(neighbours) && scans > 3*s.g.Volume(neighbours):
		reached := s.Spread(neighbours, -1)
		for i, v := range vs {
			out[i] = s.sum[v]
		}
		for _, v := range reached {
			s.sum[v] = 0
		}
	default:
		for _, z := range neighbours {
			s.sum[z] = s.weight[z]
		}
		for i, v := range vs {
			if list := s.g.Neighbours(v); csr.SearchPays(len(neighbours), len(list)) {
				out[i] = s.intersect(u, v)
			} else {
				out[i] = csr.Gather(s.sum, list)
			}
		}
		for _, z := range neighbours {
			s.sum[z] = 0
		}
	}
}

func (s *Sums) intersect(u, v int32) float64 {
	s.common = s.g.AppendCommon(s.common[:0], u, v)
	return csr.Gather(s.weight, s.common)
}
