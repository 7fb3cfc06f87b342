package csr

// starts is the canonical links of a network, by the node at which they start, as they are written.
type starts struct {
	counts, ends []int32
	weights      []float32
}

func (s starts) network(nodes Nodes, layers Layers) *Network {
	if !layers.Directed {
		return s.mirrored(nodes, layers.Weighted)
	}
	rows := Rows{Pairs: make([]Pair, 0, len(s.ends))}
	rows.Weights = Map(s.weights, func(w float32) float64 { return float64(w) })
	for u, links := range s.counts {
		for _, v := range s.ends[len(rows.Pairs):][:links] {
			rows.Pairs = append(rows.Pairs, Pair{int32(u), v})
		}
	}
	return Assemble(len(s.counts), nodes, layers, rows)
}

// mirrored needs no sorting: a node's list is the earlier nodes that link to it, in
// the order of this pass, and then its own links. With two sides it is only one of these.
func (s starts) mirrored(nodes Nodes, weighted bool) *Network {
	count := len(s.counts)
	next := Make[int](count + 2) // shifted by one, so that the cursors end up as the offsets
	for _, v := range s.ends {
		next[v+2]++
	}
	for u, links := range s.counts {
		next[u+2] += next[u+1] + int(links)
	}
	n := NewNetwork(&Graph{next[:count+1], Make[int32](2 * len(s.ends))}, nodes)
	if weighted {
		n.weights = Make[float32](2 * len(s.ends))
	}
	adj, first := n.skeleton.adj, 0
	for u, links := range s.counts {
		own := s.ends[first:][:links]
		if copy(adj[next[u+1]:], own); weighted {
			copy(n.weights[next[u+1]:], s.weights[first:][:links])
		}
		next[u+1] += len(own)
		for i, v := range own {
			if adj[next[v+1]] = int32(u); weighted {
				n.weights[next[v+1]] = s.weights[first+i]
			}
			next[v+1]++
		}
		first += len(own)
	}
	return n
}
