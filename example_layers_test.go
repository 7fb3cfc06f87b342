package gravlink_test

import (
	"context"
	"fmt"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
)

// Customer 1 and product 1 are two nodes, and only products are suggested.
func ExampleBuilder_twoSided() {
	b := gravlink.Builder{Layers: gravlink.TwoSided}
	for _, purchase := range [][2]int64{{1, 1}, {2, 1}, {2, 2}, {2, 3}, {3, 1}, {3, 3}} {
		b.AddLink(purchase[0], purchase[1])
	}
	g, _ := b.Graph()
	customer, _ := g.IDOn(gravlink.FirstSide, "1")
	inStock, _ := g.IDOn(gravlink.SecondSide, "2")

	for _, filter := range []gravlink.Option{{}, gravlink.Among(inStock)} {
		links, _ := gravlink.TopMissingFor(context.Background(), baselines.Cosine(g), customer, 1, filter)
		fmt.Printf("product %s: %.2f\n", g.Name(links[0].V), links[0].Score)
	}
	// Output:
	// product 3: 0.82
	// product 2: 0.58
}

func ExampleGraph_Apply() {
	var b gravlink.Builder
	b.AddNamedLink("bo", "cy")
	g, _ := b.Graph()

	g, _ = g.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{{U: "ann", V: "bo"}}})
	for id := range g.NodeIDs() {
		fmt.Println(id, g.Name(id))
	}
	// Output:
	// 0 bo
	// 1 cy
	// 2 ann
}
