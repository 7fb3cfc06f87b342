// Gonum damages a gonum graph and asks gravlink what is wrong with it: with the
// self-trained model, and with LPCA on communities from gonum's own package.
//
//	go run ./examples/gonum
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/graphs/gen"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	teams := simple.NewUndirectedGraph()
	for first := int64(0); first < 100; first += 10 {
		gen.Complete(teams, gen.IDRange{First: first, Last: first + 9})
	}
	teams.RemoveEdge(3, 7)
	teams.SetEdge(teams.NewEdge(simple.Node(15), simple.Node(42)))

	g := gravlink.NewGraph(teams) // a snapshot, which is itself a gonum graph
	model, err := ensemble.Fit(ctx, g)
	if err != nil {
		return err
	}
	communities, err := gravlink.NewCommunities(g, community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities())
	if err != nil {
		return err
	}
	for _, method := range []struct {
		name   string
		scorer gravlink.Scorer
	}{{"auto", model}, {"lpca", gravlink.LPCA(communities)}} {
		missing, err := gravlink.TopMissing(ctx, method.scorer, 1)
		if err != nil {
			return err
		}
		spurious, err := gravlink.TopSpurious(ctx, method.scorer, 1)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %d–%d is missing, %d–%d is spurious\n",
			method.name, missing[0].U, missing[0].V, spurious[0].U, spurious[0].V)
	}
	return nil
}
