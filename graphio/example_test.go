package graphio_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func ExampleReadFile() {
	g, _, err := graphio.ReadFile("testdata/karate.csv", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NumNodes(), g.NumLinks())
	// Output: 34 78
}

func ExampleRead() {
	const file = `Friendships
From;To;Weight
ann;bob;0,5
bob;ann;2
bob;cat;1
`
	_, report, err := graphio.Read(strings.NewReader(file), graphio.Options{Name: "friends.csv"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	for _, notice := range report.Notices {
		fmt.Println(notice)
	}
	// Output:
	// friends.csv: 3 nodes, 2 links; edge list, separator semicolon, header, columns From and To, weight in column Weight; dropped 1 repeat, weights (Options.Weight = Weight); skipped 1 row
	// line 1: skipped 1 row above the table, from "Friendships"
}

func ExampleReadPairs() {
	pairs, _, err := graphio.ReadPairs(strings.NewReader("source,target\ncat,ann\nann,bob\n"), graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs)
	// Output: [{cat ann 2} {ann bob 3}]
}

func ExampleWriteLinks() {
	g, _, err := graphio.Read(strings.NewReader("1 2\n2 3\n"), graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	links := []gravlink.Link{{U: 1, V: 3, Score: 0.5}}
	if err := graphio.WriteLinks(os.Stdout, graphio.JSONLines, g, links); err != nil {
		log.Fatal(err)
	}
	// Output: {"source":"1","target":"3","score":0.5}
}

func ExampleWriteEdgeList() {
	g, _, err := graphio.Read(strings.NewReader("*Vertices 3\n1 \"Doe, J\"\n2 Lee\n3 Wu\n*Edges\n1 2\n"),
		graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := graphio.WriteEdgeList(os.Stdout, g); err != nil {
		log.Fatal(err)
	}
	// Output:
	// source,target
	// "Doe, J",Lee
	// Wu,
}

func ExampleWriter() {
	w := graphio.NewWriter(os.Stdout, graphio.Table, "node", "community", "core")
	w.Write(graphio.Name("Valjean"), graphio.Int(0), graphio.Bool(true))
	w.Write(graphio.Name("Javert"), graphio.Int(12), graphio.Bool(false))
	if err := w.Flush(); err != nil { // also reports a failed Write
		log.Fatal(err)
	}
	// Output:
	// node     community  core
	// Valjean          0  true
	// Javert          12  false
}
