// Package graphtest holds what the tests of several packages share: small
// graphs in a naive form, reference values, and a check of every ranking call.
package graphtest

import (
	"iter"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/samples"
)

// T is what testing.T and rapid.T have in common.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Matrix is a graph as its adjacency matrix, on the nodes 0…n−1.
type Matrix [][]bool

// NewMatrix returns the graph on n nodes with these links, less any loops.
func NewMatrix(n int, links ...[2]int) Matrix {
	m := make(Matrix, n)
	for u := range m {
		m[u] = make([]bool, n)
	}
	for _, link := range links {
		m.Set(link[0], link[1], link[0] != link[1])
	}
	return m
}

// Set adds or removes a link.
func (m Matrix) Set(u, v int, linked bool) { m[u][v], m[v][u] = linked, linked }

// Neighbours returns the neighbours of u, ascending.
func (m Matrix) Neighbours(u int) (list []int) {
	for v, linked := range m[u] {
		if linked {
			list = append(list, v)
		}
	}
	return list
}

// Common returns the common neighbours of u and v, ascending.
func (m Matrix) Common(u, v int) (list []int) {
	for z := range m {
		if m[u][z] && m[v][z] {
			list = append(list, z)
		}
	}
	return list
}

// Degree returns the number of neighbours of u.
func (m Matrix) Degree(u int) (degree float64) {
	for _, linked := range m[u] {
		if linked {
			degree++
		}
	}
	return degree
}

// Pairs yields every pair, the smaller node first.
func (m Matrix) Pairs() iter.Seq2[int, int] {
	return func(yield func(u, v int) bool) {
		for u := range m {
			for v := u + 1; v < len(m); v++ {
				if !yield(u, v) {
					return
				}
			}
		}
	}
}

// Graph returns the same graph in the library's form.
func (m Matrix) Graph() *gravlink.Graph {
	var b gravlink.Builder
	for u := range m {
		b.AddNode(int64(u))
		for _, v := range m.Neighbours(u) {
			if v < u {
				b.AddLink(int64(u), int64(v))
			}
		}
	}
	return Must(b.Graph())
}

// Must returns value, for calls that cannot fail.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// All yields every labelled graph of up to most nodes.
func All(most int) iter.Seq[Matrix] {
	return func(yield func(Matrix) bool) {
		for n := range most + 1 {
			for links := range 1 << (n * (n - 1) / 2) {
				m, bit := NewMatrix(n), 0
				for u, v := range m.Pairs() {
					m.Set(u, v, links>>bit&1 == 1)
					bit++
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// Draw returns a graph of up to most nodes. Besides loose links it has stars,
// paths and cliques, which bring hubs, long distances and mass ties.
func Draw(t *rapid.T, most int) Matrix {
	n := rapid.IntRange(2, most).Draw(t, "nodes")
	node := rapid.IntRange(0, n-1)
	var links [][2]int
	for _, ends := range rapid.SliceOfN(rapid.SliceOfN(node, 2, 2), 0, 3*n).Draw(t, "links") {
		links = append(links, [2]int(ends))
	}
	for range rapid.IntRange(0, 4).Draw(t, "shapes") {
		shape := rapid.SampledFrom([]string{"star", "path", "clique"}).Draw(t, "shape")
		centre, first, last := node.Draw(t, "centre"), node.Draw(t, "first"), node.Draw(t, "last")
		for u := min(first, last); u < max(first, last); u++ {
			switch shape {
			case "star":
				links = append(links, [2]int{centre, u})
			case "path":
				links = append(links, [2]int{u, u + 1})
			default:
				for v := u; v < min(u+6, max(first, last)); v++ {
					links = append(links, [2]int{u, v})
				}
			}
		}
	}
	return NewMatrix(n, links...)
}

// Random returns an Erdős–Rényi graph with about this many links.
func Random(n, links int, seed uint64) *gravlink.Graph {
	var b gravlink.Builder
	generate.Uniform(n, links, seed, b.AddLink)
	return Must(b.Graph())
}

// Star returns node 0 with this many leaves.
func Star(leaves int) *gravlink.Graph {
	var b gravlink.Builder
	for leaf := range int64(leaves) {
		b.AddLink(0, leaf+1)
	}
	return Must(b.Graph())
}

// Karate returns Zachary's karate club, with the IDs 1 to 34.
func Karate() *gravlink.Graph { return sample(samples.Karate) }

// LesMiserables returns Knuth's network of the novel's characters.
func LesMiserables() *gravlink.Graph { return sample(samples.LesMiserables) }

func sample(text string) *gravlink.Graph {
	var b gravlink.Builder
	for _, row := range strings.Fields(text)[1:] {
		u, v, _ := strings.Cut(row, ",")
		b.AddNamedLink(u, v)
	}
	return Must(b.Graph())
}

// Exhaustive returns the size up to which a test tries every graph: most, or
// one less in a short run.
func Exhaustive(most int) int {
	if testing.Short() {
		return most - 1
	}
	return most
}

// Clustered returns a heavy-tailed graph with many triangles.
func Clustered(n, perNode int, seed uint64) *gravlink.Graph {
	var b gravlink.Builder
	generate.Clustered(n, perNode, seed, b.AddLink)
	return Must(b.Graph())
}
