package kernel

import "container/heap"

// Owned says which source nodes a shard ranks. Nil means all of them.
type Owned []bool

// Has reports whether u belongs to the shard.
func (o Owned) Has(u int32) bool { return o == nil || o[u] }

// Owned returns the job's share of the nodes of g. Each node in turn goes to
// the part with the least work so far, counted in two-hop paths. Parts then
// differ by at most one node's cost, and each spans the whole range of nodes,
// which evens out scans that look only at larger nodes.
func (j Job) Owned(g *Graph) Owned {
	if j.Parts <= 1 {
		return nil
	}
	const visit = 16 // what a node with no paths costs
	cost := PerNode(g, j, func(u int32) int { return visit + g.Volume(g.Neighbours(u)) })
	parts := make(loads, min(j.Parts, len(cost)))
	for i := range parts {
		parts[i].part = i
	}
	owned := make(Owned, len(cost))
	for u, c := range cost {
		owned[u] = parts[0].part == j.Part
		parts[0].work += int64(c)
		heap.Fix(parts, 0)
	}
	return owned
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
