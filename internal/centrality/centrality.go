// Package centrality computes the measures of a node that graph tools export. They serve to
// recognise such a column in a node table, so the costly ones are estimates, good for ranks only.
package centrality

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/par"
)

// A Measure has a value for each node.
type Measure []float64

// view is a network with only the links of some direction.
type view struct {
	*csr.Network
	way csr.Way
}

func viewsOf(net *csr.Network) []view {
	if net.Directed() {
		return []view{{net, csr.Out | csr.In}, {net, csr.Out}, {net, csr.In}}
	}
	return []view{{net, csr.Out | csr.In}}
}

// neighbours yields the nodes that the view leads to from u.
func (w view) neighbours(u int32, yield func(v int32)) {
	ways := w.Ways(u)
	for i, v := range w.Skeleton().Neighbours(u) {
		if ways == nil || ways[i]&w.way != 0 {
			yield(v)
		}
	}
}

func (w view) newMeasure() Measure { return make(Measure, w.Skeleton().Nodes()) }

// Counts returns the measures that only count a node's links, weights and events.
func Counts(net *csr.Network) []Measure {
	all := view{Network: net}
	out, in, outWeight, inWeight := all.newMeasure(), all.newMeasure(), all.newMeasure(), all.newMeasure()
	degree, both, weight := all.newMeasure(), all.newMeasure(), all.newMeasure()
	for u := range int32(len(out)) {
		for i, v := range net.Skeleton().Neighbours(u) {
			if degree[u]++; net.Directed() && net.Ways(u)[i]&csr.Out == 0 {
				continue
			}
			out[u]++
			in[v]++
			if net.Weighted() {
				outWeight[u] += float64(net.Weights(u)[i])
				inWeight[v] += float64(net.Weights(u)[i])
			}
		}
	}
	list := []Measure{degree}
	if net.Directed() {
		list = append(list, out, in, floats.AddTo(both, out, in))
	}
	if net.Weighted() {
		list = append(list, outWeight, inWeight, floats.AddTo(weight, outWeight, inWeight))
	}
	if net.Timed() {
		for _, w := range viewsOf(net) {
			list = append(list, w.activity()...)
		}
	}
	return list
}

// activity returns the number of a node's events, and the times of the first and the last.
func (w view) activity() []Measure {
	count, first, last := w.newMeasure(), w.newMeasure(), w.newMeasure()
	note := func(u int32, time float64) {
		if count[u]++; count[u] == 1 {
			first[u] = time
		}
		last[u] = time
	}
	for _, e := range w.Events() {
		if w.way&csr.Out != 0 {
			note(e.U, e.Time)
		}
		if w.way&csr.In != 0 {
			note(e.V, e.Time)
		}
	}
	return []Measure{count, first, last}
}

// Structure is the measures of a node's place in the network.
type Structure struct {
	Measures     []Measure
	Eccentricity Measure // one of those: a lower bound, whatever the direction of the links
}

// NewStructure takes about as long as a hundred passes over the network.
func NewStructure(job par.Job, net *csr.Network, keys []uint64) Structure {
	var tasks []func() []Measure
	for _, w := range viewsOf(net) {
		tasks = append(tasks, func() []Measure { return w.shortestPaths(keys) }, w.walks)
	}
	tasks = append(tasks, func() []Measure { return append(clustering(net.Skeleton()), cores(net.Skeleton())) })
	results := make([][]Measure, len(tasks))
	job.Spread(len(tasks), 1, func(i, _ int) { results[i] = tasks[i]() })
	return Structure{slices.Concat(results...), results[0][0]}
}

// clustering returns each node's triangles, and its clustering coefficient.
func clustering(g *csr.Graph) []Measure {
	counts, _ := index.TrianglesPerNode(context.Background(), g, par.Job{Workers: 1}) // only a context can fail it
	triangles, share := make(Measure, len(counts)), make(Measure, len(counts))
	for u, count := range counts {
		degree := float64(g.Degree(int32(u)))
		triangles[u], share[u] = float64(count), 2*float64(count)/max(degree*(degree-1), 1)
	}
	return []Measure{triangles, share}
}

// cores returns the largest k for which a node is in a subgraph whose degrees are all k or more.
func cores(g *csr.Graph) Measure {
	core, left := make(Measure, g.Nodes()), csr.PerNode(g, par.Job{Workers: 1}, g.Degree)
	nodes := g.ByDegree()
	for k := 0; len(nodes) > 0; k++ {
		var peeled []int32
		for _, u := range nodes {
			if left[u] <= k {
				peeled = append(peeled, u)
			}
		}
		for i := 0; i < len(peeled); i++ {
			core[peeled[i]] = float64(k)
			for _, v := range g.Neighbours(peeled[i]) {
				if left[v]--; left[v] == k {
					peeled = append(peeled, v)
				}
			}
		}
		nodes = slices.DeleteFunc(nodes, func(u int32) bool { return left[u] <= k })
	}
	return core
}

// walks returns the mean degree of a node's neighbours, its PageRank and its eigenvector centrality.
func (w view) walks() []Measure {
	const rounds, damping = 20, 0.85
	degree, meanDegree := w.newMeasure(), w.newMeasure()
	for u := range int32(len(degree)) {
		w.neighbours(u, func(v int32) {
			degree[u]++
			meanDegree[u] += float64(w.Skeleton().Degree(v))
		})
		meanDegree[u] /= max(degree[u], 1)
	}
	pageRank, eigenvector := slices.Repeat(Measure{1}, len(degree)), slices.Repeat(Measure{1}, len(degree))
	for range rounds {
		nextRank, nextVector := slices.Repeat(Measure{1 - damping}, len(degree)), slices.Clone(eigenvector)
		for u := range int32(len(degree)) {
			rank, value := damping*pageRank[u]/degree[u], eigenvector[u]
			w.neighbours(u, func(v int32) { nextRank[v], nextVector[v] = nextRank[v]+rank, nextVector[v]+value })
		}
		floats.Scale(1/floats.Norm(nextVector, math.Inf(1)), nextVector)
		pageRank, eigenvector = nextRank, nextVector
	}
	return []Measure{meanDegree, pageRank, eigenvector}
}
