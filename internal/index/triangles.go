package index

import (
	"context"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// TrianglesPerNode counts the triangles at each node.
//
// Every link points at its end of higher degree, so a triangle is found once,
// from its lightest corner, and no node has more than √(2m) links to follow.
// A hub's long list is never scanned.
func TrianglesPerNode(ctx context.Context, g *csr.Graph, job par.Job) ([]int64, error) {
	heavier := heavierNeighbours(g)
	triangles := make([]int64, g.Nodes())
	counters := par.Pool[[]int32]{New: func() []int32 { return make([]int32, g.Nodes()) }}
	err := counters.Each(ctx, job, g.Nodes(), 256, func(counts []int32, lo, hi int) error {
		for u := int32(lo); u < int32(hi); u++ {
			// A heavier neighbour of u holds 1 plus its triangles with u, and any other node 0.
			for _, v := range heavier(u) {
				counts[v] = 1
			}
			var atU int64
			for _, v := range heavier(u) {
				var closed int32
				for _, w := range heavier(v) {
					if counts[w] > 0 {
						counts[w]++
						closed++
					}
				}
				counts[v] += closed
				atU += int64(closed)
			}
			for _, v := range heavier(u) {
				if counts[v] > 1 {
					atomic.AddInt64(&triangles[v], int64(counts[v]-1))
				}
				counts[v] = 0
			}
			atomic.AddInt64(&triangles[u], atU)
		}
		return nil
	})
	return triangles, err
}

// heavierNeighbours returns the lookup of a node's neighbours that outweigh it.
func heavierNeighbours(g *csr.Graph) func(u int32) []int32 {
	start, ends := make([]int, g.Nodes()+1), make([]int32, 0, g.Links())
	for u := range int32(g.Nodes()) {
		for _, v := range g.Neighbours(u) {
			if g.Heavier(v, u) {
				ends = append(ends, v)
			}
		}
		start[u+1] = len(ends)
	}
	return func(u int32) []int32 { return ends[start[u]:start[u+1]] }
}
