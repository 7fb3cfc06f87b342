package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

// probeLists times auto's list of k for all nodes and for single ones, with a tenth of the links hidden.
func probeLists(path string, k int) error {
	ctx := context.Background()
	whole, _, err := graphio.ReadFile(path, graphio.Options{})
	if err != nil {
		return err
	}
	g, err := hideATenth(whole)
	if err != nil {
		return err
	}
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		return err
	}

	began := time.Now()
	for _, err := range gravlink.TopMissingPerNode(ctx, model, k) {
		if err != nil {
			return err
		}
	}
	lists := time.Since(began).Seconds()

	ids, seconds, hits := slices.Collect(g.NodeIDs()), make([]float64, 2000), 0
	for i := range seconds {
		began := time.Now()
		links, err := gravlink.TopMissingFor(ctx, model, ids[i*len(ids)/len(seconds)], k)
		if err != nil {
			return err
		}
		seconds[i] = time.Since(began).Seconds()
		for _, l := range links {
			if whole.HasEdgeBetween(l.U, l.V) {
				hits++
			}
		}
	}
	slices.Sort(seconds)
	median, slow := seconds[len(seconds)/2], seconds[len(seconds)*99/100]
	fmt.Fprintln(os.Stderr, "lists", lists, "hits", hits, "median", median, "slow", slow)
	return nil
}

func hideATenth(g *gravlink.Graph) (*gravlink.Graph, error) {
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
	return b.Graph()
}
