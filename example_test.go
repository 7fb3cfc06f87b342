package gravlink_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink"
)

// friends is two circles, joined by one link from Cat to Eve.
func friends() *gravlink.Graph {
	var b gravlink.Builder
	for _, link := range [][2]string{
		{"Ann", "Bob"}, {"Ann", "Cat"}, {"Ann", "Dan"}, {"Ann", "Ivy"}, {"Bob", "Cat"}, {"Bob", "Dan"}, {"Cat", "Eve"},
		{"Eve", "Fay"}, {"Eve", "Gus"}, {"Fay", "Gus"}, {"Fay", "Hal"}, {"Fay", "Joe"}, {"Gus", "Hal"},
	} {
		b.AddNamedLink(link[0], link[1])
	}
	g, err := b.Graph()
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleTopMissing() {
	g := friends()
	links, err := gravlink.TopMissing(context.Background(), gravlink.LPCA(gravlink.DetectCommunities(g)), 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, l := range links {
		fmt.Printf("%s %s %.3f\n", g.Name(l.U), g.Name(l.V), l.Score)
	}
	// Output:
	// Cat Dan 0.830
	// Eve Hal 0.830
}

func ExampleTopSpurious() {
	g := friends()
	links, err := gravlink.TopSpurious(context.Background(), gravlink.LPCA(gravlink.DetectCommunities(g)), 5)
	if err != nil {
		log.Fatal(err)
	}
	for _, l := range links {
		fmt.Printf("%s %s %.3f\n", g.Name(l.U), g.Name(l.V), l.Score)
	}
	// Output: Cat Eve 0.353
}

func ExampleTopMissingPerNode() {
	g := friends()
	for list, err := range gravlink.TopMissingPerNode(context.Background(),
		gravlink.LPCA(gravlink.DetectCommunities(g)), 1) {
		if err != nil {
			log.Fatal(err)
		}
		for _, l := range list.Links {
			fmt.Print(g.Name(l.U), "→", g.Name(l.V), " ")
		}
	}
	// Output: Bob→Ivy Cat→Dan Dan→Cat Eve→Hal Gus→Joe Hal→Eve Ivy→Dan Joe→Hal
}

func ExampleConnectionProbability() {
	path := simple.NewUndirectedGraph()
	path.SetEdge(simple.Edge{F: simple.Node(1), T: simple.Node(2)})
	path.SetEdge(simple.Edge{F: simple.Node(2), T: simple.Node(3)})
	path.SetEdge(simple.Edge{F: simple.Node(3), T: simple.Node(4)})
	c := gravlink.DetectCommunities(path)

	fmt.Println(gravlink.ConnectionProbability(c, 1, 3))
	fmt.Println(gravlink.ConnectionProbability(c, 1, 2))
	// Output:
	// 0.8125 <nil>
	// 0 "1" and "2": the nodes are already linked
}

func ExampleNewCommunities() {
	var b gravlink.Builder
	b.AddLink(1, 2)
	b.AddLink(2, 3)
	b.AddLink(3, 4)
	g, _ := b.Graph()

	c, err := gravlink.NewCommunities(g, [][]graph.Node{{g.Node(1), g.Node(2)}, {g.Node(3), g.Node(4)}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Of(3))
	// Output: 1 <nil>
}

// degreeSum is a method of your own.
type degreeSum struct{ g *gravlink.Graph }

func (s degreeSum) Graph() *gravlink.Graph { return s.g }

func (s degreeSum) Score(u, v int64) (float64, error) {
	return float64(s.g.Degree(u) + s.g.Degree(v)), nil
}

func ExampleScorer() {
	g := friends()
	links, err := gravlink.TopMissing(context.Background(), degreeSum{g}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Name(links[0].U), g.Name(links[0].V), links[0].Score)
	// Output: Ann Fay 8
}

func ExampleShard() {
	g := friends()
	scorer := gravlink.LPCA(gravlink.DetectCommunities(g))
	parts := make([][]gravlink.Link, 3)
	for part := range parts { // each could run on another machine
		var err error
		if parts[part], err = gravlink.TopMissing(context.Background(), scorer, 1,
			gravlink.Shard(part, len(parts))); err != nil {
			log.Fatal(err)
		}
	}
	best := gravlink.MergeMissing(1, parts...)[0]
	fmt.Println(g.Name(best.U), g.Name(best.V))
	// Output: Cat Dan
}
