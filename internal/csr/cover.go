package csr

import "github.com/gravlink/gravlink/internal/par"

// Cover returns the graph in which each link u→v of a directed network on n nodes joins u and n + v.
func (n *Network) Cover(job par.Job) *Graph {
	count := n.skeleton.Nodes()
	start := Make[int](2*count + 1)
	job.Spread(count, 2048, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			out, in := 0, 0
			for _, way := range n.Ways(int32(u)) {
				out, in = out+int(way&Out), in+int(way/In)
			}
			start[u], start[count+u] = out, in
		}
	})
	adj := Make[int32](Offsets(start))
	job.Spread(count, 2048, func(lo, hi int) {
		ways, nodes := n.ways[n.skeleton.start[lo]:], n.skeleton.adj[n.skeleton.start[lo]:]
		keep(adj[start[lo]:start[hi]], nodes, ways, Out, int32(count))
		keep(adj[start[count+lo]:start[count+hi]], nodes, ways, In, 0)
	})
	return &Graph{start, adj}
}

// keep fills list with the first nodes that have the way, each plus shift. It does not branch on the way.
func keep(list, nodes []int32, ways []Way, way Way, shift int32) {
	for i, kept := 0, 0; kept < len(list); i++ {
		list[kept] = nodes[i] + shift
		kept += One(ways[i]&way != 0)
	}
}

// Along returns the lists of the neighbours that links lead to, for Out, or come from,
// for In. With direction they are good only for Neighbours and Degree.
func (n *Network) Along(job par.Job, way Way) *Graph {
	if !n.Directed() || way == Out|In {
		return &n.skeleton
	}
	return n.skeleton.Filter(job, func(u, v int32) bool { return n.Way(u, v)&way != 0 })
}
