package evidence

// Communities of high modularity, by the Louvain method on flat arrays. gonum's
// Modularize takes seconds where this must take milliseconds.

import (
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/csr"
)

// modules returns a community for each node. A higher resolution gives smaller ones.
// Each level moves whole groups of nodes, reading the original links, so no
// coarser graph is built.
func modules(g *csr.Graph, resolution float64, random *rand.Rand) []int32 {
	const levels, sweeps = 4, 4
	n := g.Nodes()
	of, volume, links := make([]int32, n), make([]int, n), make([]int, n)
	for u := range int32(n) {
		of[u], volume[u] = u, g.Degree(u)
	}
	cost := resolution / float64(max(2*g.Links(), 1))
	var near []int32
	move := func(group []int32) bool {
		home, own := of[group[0]], g.Volume(group)
		for _, u := range group {
			of[u] = -1
		}
		near = append(near[:0], home)
		for _, u := range group {
			for _, z := range g.Neighbours(u) {
				if c := of[z]; c >= 0 {
					if links[c]++; links[c] == 1 && c != home {
						near = append(near, c)
					}
				}
			}
		}
		volume[home] -= own
		best, bestGain := home, 0.0
		for i, c := range near {
			if gain := float64(links[c]) - cost*float64(own)*float64(volume[c]); i == 0 || gain > bestGain {
				best, bestGain = c, gain
			}
			links[c] = 0
		}
		volume[best] += own
		for _, u := range group {
			of[u] = best
		}
		return best != home
	}
	for range levels {
		groups := make([][]int32, n)
		for u, c := range of {
			groups[c] = append(groups[c], int32(u))
		}
		random.Shuffle(n, func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		for sweep, moved := 0, true; sweep < sweeps && moved; sweep++ {
			moved = false
			for _, group := range groups {
				moved = len(group) > 0 && move(group) || moved
			}
		}
	}
	return of
}
