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

func newMeasure(g *csr.Graph) Measure { return make(Measure, g.Nodes()) }

// waysOf returns the directions in which a tool may have followed the links.
func waysOf(net *csr.Network) []csr.Way {
	if net.Directed() {
		return []csr.Way{csr.Out | csr.In, csr.Out, csr.In}
	}
	return []csr.Way{csr.Out | csr.In}
}

// Counts returns the measures that only count a node's links, weights and events.
func Counts(net *csr.Network) []Measure {
	g := net.Skeleton()
	out, in, outWeight, inWeight := newMeasure(g), newMeasure(g), newMeasure(g), newMeasure(g)
	degree, both, weight := newMeasure(g), newMeasure(g), newMeasure(g)
	for u := range int32(len(out)) {
		for i, v := range g.Neighbours(u) {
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
		for _, way := range waysOf(net) {
			list = append(list, activity(net, way)...)
		}
	}
	return list
}

// activity returns the number of a node's events, and the times of the first and the last.
func activity(net *csr.Network, way csr.Way) []Measure {
	g := net.Skeleton()
	count, first, last := newMeasure(g), newMeasure(g), newMeasure(g)
	note := func(u int32, time float64) {
		if count[u]++; count[u] == 1 {
			first[u] = time
		}
		last[u] = time
	}
	for _, e := range net.Events() {
		if way&csr.Out != 0 {
			note(e.U, e.Time)
		}
		if way&csr.In != 0 {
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
	g := net.Skeleton()
	var tasks []func() []Measure
	for _, way := range waysOf(net) {
		lists := net.Along(job.Quiet(), way)
		tasks = append(tasks, func() []Measure { return shortestPaths(g, lists, keys) },
			func() []Measure { return walks(g, lists) })
	}
	tasks = append(tasks, func() []Measure { return append(clustering(g), cores(g)) })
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
		peeled := slices.DeleteFunc(slices.Clone(nodes), func(u int32) bool { return left[u] > k })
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
// It follows lists, which are those of g in some direction.
func walks(g, lists *csr.Graph) []Measure {
	const rounds, damping = 20, 0.85
	meanDegree := csr.PerNode(g, par.Job{Workers: 1}, func(u int32) float64 {
		return float64(g.Volume(lists.Neighbours(u))) / float64(max(lists.Degree(u), 1))
	})
	pageRank, eigenvector := slices.Repeat(Measure{1}, g.Nodes()), slices.Repeat(Measure{1}, g.Nodes())
	for range rounds {
		nextRank, nextVector := slices.Repeat(Measure{1 - damping}, g.Nodes()), slices.Clone(eigenvector)
		for u := range int32(g.Nodes()) {
			rank, value := damping*pageRank[u]/float64(lists.Degree(u)), eigenvector[u]
			for _, v := range lists.Neighbours(u) {
				nextRank[v], nextVector[v] = nextRank[v]+rank, nextVector[v]+value
			}
		}
		floats.Scale(1/floats.Norm(nextVector, math.Inf(1)), nextVector)
		pageRank, eigenvector = nextRank, nextVector
	}
	return []Measure{meanDegree, pageRank, eigenvector}
}
