package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/kernel"
)

// linksOf returns every link once, ascending.
func linksOf(g *kernel.Graph) []kernel.Pair {
	links := make([]kernel.Pair, 0, g.Links())
	for u := range int32(g.Nodes()) {
		for _, v := range g.Above(u, u) {
			links = append(links, kernel.Pair{U: u, V: v})
		}
	}
	return links
}

func withLinks(g *kernel.Graph, added []kernel.Pair) *kernel.Graph {
	if len(added) == 0 {
		return g
	}
	larger, _ := kernel.Build(g.Nodes(), linksOf(g), added)
	return larger
}

func withoutLinks(g *kernel.Graph, removed []kernel.Pair, job kernel.Job) *kernel.Graph {
	gone, _ := kernel.Build(g.Nodes(), removed)
	return g.Filter(job, func(u, v int32) bool { return !gone.Linked(u, v) })
}

// spareLinks returns up to k links, ascending, that g can lose with no piece
// coming apart. They are what results from removing links in random order and
// passing over each that is a bridge by then. Run backwards, that is Kruskal's
// algorithm, which needs no search for bridges.
func spareLinks(random *rand.Rand, g *kernel.Graph, k int) []kernel.Pair {
	links := linksOf(g)
	random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	parent := make([]int32, g.Nodes())
	for u := range parent {
		parent[u] = int32(u)
	}
	root := func(u int32) int32 {
		for ; parent[u] != u; u = parent[u] {
			parent[u] = parent[parent[u]]
		}
		return u
	}
	var spare []kernel.Pair
	for _, link := range links {
		if a, b := root(link.U), root(link.V); a != b {
			parent[a] = b
		} else {
			spare = append(spare, link)
		}
	}
	spare = spare[max(0, len(spare)-k):]
	slices.SortFunc(spare, comparePairs)
	return spare
}
