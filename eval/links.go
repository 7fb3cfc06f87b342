package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// linksOf returns every link once, ascending.
func linksOf(g *csr.Graph) []csr.Pair {
	links := make([]csr.Pair, 0, g.Links())
	for u := range int32(g.Nodes()) {
		for _, v := range g.Above(u, u) {
			links = append(links, csr.Pair{U: u, V: v})
		}
	}
	return links
}

func withLinks(g *csr.Graph, added []csr.Pair) *csr.Graph {
	if len(added) == 0 {
		return g
	}
	larger, _ := csr.Build(g.Nodes(), linksOf(g), added)
	return larger
}

func withoutLinks(g *csr.Graph, removed []csr.Pair, job par.Job) *csr.Graph {
	gone, _ := csr.Build(g.Nodes(), removed)
	return g.Filter(job, func(u, v int32) bool { return !gone.Linked(u, v) })
}

// spareLinks returns up to k links, ascending, that g can lose with no piece
// coming apart. They are what results from removing links in random order and
// passing over each that is a bridge by then. Run backwards, that is Kruskal's
// algorithm, which needs no search for bridges.
func spareLinks(random *rand.Rand, g *csr.Graph, k int) []csr.Pair {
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
	var spare []csr.Pair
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
