package csr

import (
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// MaxBuilders bounds the workers that each read all rows: more stop paying.
const MaxBuilders = 8

// Build returns the graph on n nodes with the links in blocks, and the number
// of repeats that it dropped. Loops are ignored.
//
// Each worker owns a range of nodes and writes only their lists, so there are
// no locks, and nothing is held beside the rows and the result.
func Build(n int, blocks ...[]Pair) (g *Graph, repeats int) {
	rows := 0
	for _, block := range blocks {
		rows += len(block)
	}
	// Shifted by one, so that the cursors end up as the offsets.
	next := Make[int](n + 2)
	count := next[1:]
	for _, block := range blocks {
		for _, p := range block {
			if p.U != p.V {
				count[p.U]++
				count[p.V]++
			}
		}
	}
	adj := Make[int32](Offsets(count))

	var job par.Job
	parts := min(job.Goroutines(), MaxBuilders, 1+rows>>15)
	bounds := make([]int32, parts+1)
	for i := range bounds {
		bounds[i] = (&Graph{next[1:], adj}).Split(i, parts)
	}
	job.Spread(parts, 1, func(part, _ int) {
		for _, block := range blocks {
			scatter(adj, next[1:], block, bounds[part], bounds[part+1])
		}
	})
	g = &Graph{next[:n+1], adj}
	return g, g.normalise(job)
}

// scatter files the ends of block that lie in [lo, hi). It gathers them first
// without branching, since which worker owns an end is unpredictable.
func scatter(adj []int32, next []int, block []Pair, lo, hi int32) {
	const batch = 512
	var mine [2*batch + 1]Pair
	width := uint32(hi - lo)
	for rows := range slices.Chunk(block, batch) {
		count := 0
		for _, p := range rows {
			if p.U == p.V {
				continue
			}
			mine[count] = p
			count += One(uint32(p.U-lo) < width)
			mine[count] = Pair{p.V, p.U}
			count += One(uint32(p.V-lo) < width)
		}
		for _, p := range mine[:count] {
			adj[next[p.U]] = p.V
			next[p.U]++
		}
	}
}

// normalise sorts every list and removes repeats, which it counts.
func (g *Graph) normalise(job par.Job) (repeats int) {
	const removed = -1
	n := g.Nodes()
	repeated := make([]bool, job.Goroutines())
	job.SpreadByWorker(n, 512, func(worker, lo, hi int) {
		var sorter listSorter
		for u := lo; u < hi; u++ {
			list := g.Neighbours(int32(u))
			if ascends(list) {
				continue
			}
			sorter.sort(list, n)
			if kept := len(slices.Compact(list)); kept < len(list) {
				list[kept] = removed
				repeated[worker] = true
			}
		}
	})
	if !slices.Contains(repeated, true) {
		return 0
	}
	size := 0
	for u := range int32(n) {
		list := g.Neighbours(u)
		if end := slices.Index(list, removed); end >= 0 {
			list = list[:end]
		}
		g.start[u] = size
		size += copy(g.adj[size:], list)
	}
	repeats = (len(g.adj) - size) / 2
	g.start[n], g.adj = size, g.adj[:size]
	if repeats > size/2 {
		g.adj = slices.Clone(g.adj) // or the repeats would stay in memory
	}
	return repeats
}

// listSorter sorts long lists by radix, in linear time, and
// short ones by an insertion that has no branch to mispredict.
type listSorter struct{ spare []int32 }

func (s *listSorter) sort(list []int32, n int) {
	if len(list) < 48 {
		for i, v := range list {
			for j := i; j > 0; j-- {
				list[j] = max(list[j-1], min(list[j], v))
			}
			list[0] = min(list[0], v)
		}
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(list))
	from, to := list, s.spare[:len(list)]
	for shift := 0; (n-1)>>shift > 0; shift += 8 {
		var next [256]int
		for _, v := range from {
			next[uint8(v>>shift)]++
		}
		Offsets(next[:])
		for _, v := range from {
			slot := &next[uint8(v>>shift)]
			to[*slot] = v
			*slot++
		}
		from, to = to, from
	}
	copy(list, from)
}

// Filter returns the graph with the same nodes and the links that keep
// accepts. If keep depends on the order of its arguments, the result is one-way
// lists, good only for Neighbours and Degree.
func (g *Graph) Filter(job par.Job, keep func(u, v int32) bool) *Graph {
	n := g.Nodes()
	start := Make[int](n + 1)
	job.Spread(n, 1024, func(lo, hi int) {
		for u := int32(lo); u < int32(hi); u++ {
			for _, v := range g.Neighbours(u) {
				start[u] += One(keep(u, v))
			}
		}
	})
	adj := Make[int32](Offsets(start))
	job.Spread(n, 1024, func(lo, hi int) {
		list := adj[start[lo]:start[lo]]
		for u := int32(lo); u < int32(hi); u++ {
			for _, v := range g.Neighbours(u) {
				if keep(u, v) {
					list = append(list, v)
				}
			}
		}
	})
	return &Graph{start, adj}
}

// Without returns a copy of the graph that lacks the link u–v.
func (g *Graph) Without(u, v int32) *Graph {
	link := Ordered(u, v)
	return g.Filter(par.Job{}, func(a, b int32) bool { return Ordered(a, b) != link })
}
