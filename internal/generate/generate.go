// Package generate makes synthetic networks for tests and benchmarks.
package generate

import "math/rand/v2"

// Clustered passes to link the links of a graph on n nodes that grows by
// copying, and so is rich in triangles and has giant hubs. Each new node links to perNode older ones:
// the first in proportion to degree, and each further one, three times in five,
// to a node that the last such pick had itself linked to. IDs are shuffled, so
// that neither age nor locality shows in them.
func Clustered(n, perNode int, seed uint64, link func(u, v int64)) {
	random := rand.New(rand.NewPCG(seed, 0))
	id := random.Perm(n)
	targets := make([]int32, 0, n*perNode) // node u's are at u·perNode
	for u := range perNode + 1 {           // a clique to start from
		for v := range perNode + 1 {
			if v != u {
				targets = append(targets, int32(v))
			}
			if v < u {
				link(int64(id[u]), int64(id[v]))
			}
		}
	}
	for u := perNode + 1; u < n; u++ {
		older, anchor := u*perNode, 0
	pick:
		for len(targets) < older+perNode {
			var v int
			if len(targets) > older && random.IntN(5) < 3 {
				v = int(targets[anchor*perNode+random.IntN(perNode)])
			} else if end := random.IntN(2 * older); end < older {
				v = int(targets[end])
				anchor = v
			} else {
				v = (end - older) / perNode
				anchor = v
			}
			for _, taken := range targets[older:] {
				if int(taken) == v {
					continue pick
				}
			}
			targets = append(targets, int32(v))
			link(int64(id[u]), int64(id[v]))
		}
	}
}

// Uniform passes to link this many pairs of the nodes 0…n−1, drawn independently.
// Less its loops and repeats, that is an Erdős–Rényi graph.
func Uniform(n, links int, seed uint64, link func(u, v int64)) {
	random := rand.New(rand.NewPCG(seed, 0))
	for u := range int64(n) {
		link(u, u) // keeps a node that no link is drawn for
	}
	for range links {
		link(random.Int64N(int64(n)), random.Int64N(int64(n)))
	}
}
