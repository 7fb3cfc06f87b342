package picture

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/csr"
)

// gonum's Louvain method is slow on large graphs, so it sees no more than this.
const (
	maxLouvainNodes = 3000
	maxLouvainLinks = 30_000
)

// NoCommunity is the community of a node that is in none.
const NoCommunity = -1

// Communities returns the modularity community of each node, numbered from the
// largest, and always the same for one graph. A large graph is divided at its
// best-linked nodes, and every other node goes with the nearest of those.
func Communities(g *csr.Graph) []int {
	return communities(g, maxLouvainNodes, maxLouvainLinks)
}

func communities(g *csr.Graph, maxNodes, maxLinks int) []int {
	of := slices.Repeat([]int{NoCommunity}, g.Nodes())
	core, links := bestLinked(g, maxNodes, maxLinks)
	if links == 0 {
		return of
	}
	var queue []int32
	groups := community.Modularize(core, 1, rand.NewPCG(1, 1)).Communities()
	for _, group := range groups {
		slices.SortFunc(group, byID)
	}
	slices.SortFunc(groups, func(a, b []graph.Node) int {
		return cmp.Or(len(b)-len(a), slices.CompareFunc(a, b, byID))
	})
	for number, group := range groups {
		for _, node := range group {
			of[node.ID()], queue = number, append(queue, int32(node.ID()))
		}
	}
	csr.Flood(g, of, NoCommunity, queue)
	return of
}

func byID(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) }

// bestLinked returns the links among the nodes of highest degree, as far as the bounds allow.
func bestLinked(g *csr.Graph, maxNodes, maxLinks int) (core *simple.UndirectedGraph, links int) {
	core = simple.NewUndirectedGraph()
	taken, nodes := make([]bool, g.Nodes()), 0
	for _, u := range g.ByDegree() {
		if nodes >= maxNodes || links >= maxLinks {
			break
		}
		taken[u] = true
		for _, v := range g.Neighbours(u) {
			if taken[v] && nodes < maxNodes {
				nodes += csr.One(core.Node(int64(u)) == nil) + csr.One(core.Node(int64(v)) == nil)
				core.SetEdge(simple.Edge{F: simple.Node(u), T: simple.Node(v)})
				links++
			}
		}
	}
	return core, links
}
