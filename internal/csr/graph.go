// Package csr holds a network: its adjacency arrays, the names of its nodes and
// its layers. Nodes are numbered from 0 in the order of their IDs.
package csr

import (
	"cmp"
	"math/bits"
	"sort"

	"github.com/gravlink/gravlink/internal/par"
)

// Graph is a simple undirected graph in compressed sparse rows.
// It is never changed once built.
type Graph struct {
	start []int   // the neighbours of u are adj[start[u]:start[u+1]]
	adj   []int32 // ascending for each node
}

// Pair is two nodes.
type Pair struct{ U, V int32 }

// Ordered returns u and v with the smaller first.
func Ordered(u, v int32) Pair { return Pair{min(u, v), max(u, v)} }

// ComparePairs orders pairs by U, then V.
func ComparePairs(a, b Pair) int {
	return cmp.Compare(int64(a.U)<<32+int64(a.V), int64(b.U)<<32+int64(b.V))
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return max(len(g.start)-1, 0) }

// Links returns the number of links.
func (g *Graph) Links() int { return len(g.adj) / 2 }

// Degree returns the number of neighbours of u.
func (g *Graph) Degree(u int32) int { return g.start[u+1] - g.start[u] }

// Neighbours returns the graph's own ascending list of the neighbours of u.
func (g *Graph) Neighbours(u int32) []int32 { return g.adj[g.start[u]:g.start[u+1]] }

// Above returns the neighbours of u that are greater than after.
func (g *Graph) Above(u, after int32) []int32 {
	list := g.Neighbours(u)
	if after < 0 {
		return list
	}
	i, _ := Search(list, after+1)
	return list[i:]
}

// Search is slices.BinarySearch without branches, which would be mispredicted half the time.
func Search(list []int32, x int32) (i int, found bool) {
	for n := len(list); n > 0; n /= 2 {
		below := int((int64(list[i+n/2]) - int64(x)) >> 63) // all ones or 0
		i += (n - n/2) & below
	}
	return i, i < len(list) && list[i] == x
}

// Place returns that of v among all the lists, if it is a neighbour of u, and otherwise −1.
func (g *Graph) Place(u, v int32) int {
	if i, found := Search(g.Neighbours(u), v); found {
		return g.start[u] + i
	}
	return -1
}

// Arc returns the i-th of the 2·Links directed links.
func (g *Graph) Arc(i int) Pair {
	return Pair{int32(sort.SearchInts(g.start, i+1) - 1), g.adj[i]}
}

// Linked reports whether u and v share a link.
func (g *Graph) Linked(u, v int32) bool {
	if g.Degree(u) > g.Degree(v) {
		u, v = v, u
	}
	_, found := Search(g.Neighbours(u), v)
	return found
}

// Heavier orders nodes by falling degree, then by number.
func (g *Graph) Heavier(u, v int32) bool {
	du, dv := g.Degree(u), g.Degree(v)
	return du > dv || du == dv && u < v
}

// ByDegree returns all nodes in the order of Heavier, by a counting sort.
func (g *Graph) ByDegree() []int32 {
	n := g.Nodes()
	next := make([]int32, n+1)
	for u := range int32(n) {
		next[n-g.Degree(u)]++
	}
	Offsets(next)
	order := make([]int32, n)
	for u := range int32(n) {
		slot := &next[n-g.Degree(u)]
		order[*slot] = u
		*slot++
	}
	return order
}

// Volume returns the total degree of nodes.
func (g *Graph) Volume(nodes []int32) int {
	total := 0
	for _, z := range nodes {
		total += g.Degree(z)
	}
	return total
}

// AppendCommon appends the common neighbours of u and v to dst, ascending.
func (g *Graph) AppendCommon(dst []int32, u, v int32) []int32 {
	return AppendShared(dst, g.Neighbours(u), g.Neighbours(v))
}

// AppendShared appends what two ascending lists have in common to dst. Its
// cost follows the shorter list, so a hub on one side is cheap.
func AppendShared(dst, a, b []int32) []int32 {
	if len(a) > len(b) {
		a, b = b, a
	}
	if SearchPays(len(a), len(b)) {
		for _, z := range a {
			i, found := Search(b, z)
			if b = b[i:]; found {
				dst = append(dst, z)
			}
		}
		return dst
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i], b[j]
		if x == y {
			dst = append(dst, x)
		}
		i += One(x <= y)
		j += One(y <= x)
	}
	return dst
}

// SearchPays reports whether some binary searches beat one scan of a list.
func SearchPays(searches, length int) bool {
	return 4*searches*bits.Len(uint(length)) < length
}

// One returns 1 for true. It compiles to a flag move, which keeps unpredictable tests out of branches.
func One(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Split returns the first node of the i-th of n ranges of equal volume.
func (g *Graph) Split(i, n int) int32 {
	if i == n {
		return int32(g.Nodes())
	}
	return int32(sort.SearchInts(g.start, len(g.adj)/n*i))
}

// PerNode returns f of every node, computed in parallel.
func PerNode[T any](g *Graph, job par.Job, f func(u int32) T) []T {
	values := Make[T](g.Nodes())
	job.Spread(len(values), 2048, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			values[u] = f(int32(u))
		}
	})
	return values
}
