package eval

import (
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// linksOf returns every link once, ascending.
func linksOf(space pairs.Space) []csr.Pair {
	return slices.AppendSeq(make([]csr.Pair, 0, space.Links()), space.EachLink)
}

// spareLinks returns up to k links, ascending, that the graph can lose with no piece
// coming apart. They are what results from removing links in random order and
// passing over each that is a bridge by then. Run backwards, that is Kruskal's
// algorithm, which needs no search for bridges.
func spareLinks(random *rand.Rand, space pairs.Space, k int) []csr.Pair {
	links := linksOf(space)
	random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	parent := make([]int32, space.Network().Skeleton().Nodes())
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
	slices.SortFunc(spare, csr.ComparePairs)
	return spare
}
