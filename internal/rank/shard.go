package rank

import (
	"container/heap"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Shard says which source nodes a part of a job ranks. Nil means all of them.
type Shard []bool

// Has reports whether u belongs to the shard.
func (s Shard) Has(u int32) bool { return s == nil || s[u] }

// ShardOf returns the job's part of the nodes of g. Each node in turn goes to
// the part with the least work so far, counted in two-hop paths. Parts then
// differ by at most one node's cost, and each spans the whole range of nodes,
// which evens out scans that look only at larger nodes.
func ShardOf(job par.Job, g *csr.Graph) Shard {
	if job.Parts <= 1 {
		return nil
	}
	const visit = 16 // what a node with no paths costs
	cost := csr.PerNode(g, job, func(u int32) int { return visit + g.Volume(g.Neighbours(u)) })
	parts := make(loads, min(job.Parts, len(cost)))
	for i := range parts {
		parts[i].part = i
	}
	shard := make(Shard, len(cost))
	for u, c := range cost {
		shard[u] = parts[0].part == job.Part
		parts[0].work += int64(c)
		heap.Fix(parts, 0)
	}
	return shard
}

// loads is a heap of fixed size with the least loaded part first.
type loads []struct {
	work int64
	part int
}

func (l loads) Len() int      { return len(l) }
func (l loads) Swap(i, j int) { l[i], l[j] = l[j], l[i] }
func (l loads) Push(any)      { panic("loads has a fixed size") }
func (l loads) Pop() any      { panic("loads has a fixed size") }
func (l loads) Less(i, j int) bool {
	return l[i].work < l[j].work || l[i].work == l[j].work && l[i].part < l[j].part
}
