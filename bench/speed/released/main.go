// Command released does one job with auto, through nothing but the released API,
// so that the same source can be built against an earlier commit. It prints named
// figures to standard error, as the other programs of the speed benchmark do.
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// Its arguments are a network, and the number of parts of which one gets its lists timed.
func main() {
	ctx, parts := context.Background(), must(strconv.Atoi(os.Args[2]))
	whole, _, err := graphio.ReadFile(os.Args[1], graphio.Options{})
	g, count := hideATenth(must(whole, err)), whole.NumNodes()
	model := must(ensemble.Fit(ctx, g))

	began := time.Now()
	for _, err := range gravlink.TopMissingPerNode(ctx, model, 10, gravlink.Shard(0, parts)) {
		must(0, err)
	}
	lists := time.Since(began).Seconds() * float64(parts)

	ids, seconds, hits := slices.Collect(g.NodeIDs()), make([]float64, 2000), 0
	for i := range seconds {
		began := time.Now()
		links := must(gravlink.TopMissingFor(ctx, model, ids[i*count/len(seconds)], 10))
		seconds[i] = time.Since(began).Seconds()
		for _, l := range links {
			if whole.HasEdgeBetween(l.U, l.V) {
				hits++
			}
		}
	}
	slices.Sort(seconds)
	fmt.Fprintln(os.Stderr, "lists", lists, "hits", hits, "median", seconds[len(seconds)/2], "slow", seconds[len(seconds)*99/100])
}

func hideATenth(g *gravlink.Graph) *gravlink.Graph {
	var b gravlink.Builder
	for u := range g.NodeIDs() {
		b.AddNode(u)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for u, v := range g.Links() {
		if random.IntN(10) > 0 {
			b.AddLink(u, v)
		}
	}
	return must(b.Graph())
}
