// Quickstart is the README's program: it prints the five likeliest missing links
// of the network on standard input.
//
//	go run ./examples/quickstart < internal/samples/lesmis.csv
package main

import (
	"context"
	"log"
	"os"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

func main() {
	g, _, err := graphio.Read(os.Stdin, graphio.Options{})
	check(err)
	model, err := ensemble.Fit(context.Background(), g)
	check(err)
	links, err := gravlink.TopMissing(context.Background(), model, 5)
	check(err)
	check(graphio.WriteLinks(os.Stdout, graphio.Table, g, links))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
