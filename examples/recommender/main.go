// Recommender reads who chose what, as a table of customers and products on
// standard input. It says how well it finds choices that it was not shown, and
// then suggests three products to every customer.
//
//	go run ./examples/recommender < purchases.csv
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
)

const listLength = 3

func main() {
	if err := recommend(context.Background(), os.Stdin, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
}

func fit(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	return ensemble.Fit(ctx, g)
}

func recommend(ctx context.Context, in io.Reader, out, notes io.Writer) error {
	g, _, err := graphio.Read(in, graphio.Options{Sides: "two"})
	if err != nil {
		return err
	}
	split, err := eval.NewSplit(g, eval.Missing)
	if err != nil {
		return err
	}
	result, err := eval.Measure(ctx, split, fit, eval.PerNode(listLength), eval.OnlyAUC())
	if err != nil {
		return err
	}
	fmt.Fprintf(notes, "recall %.2f, NDCG %.2f\n", result.NodeRecall, result.NodeNDCG)

	model, err := fit(ctx, g)
	if err != nil {
		return err
	}
	rows := graphio.NewWriter(out, graphio.CSV, "customer", "product", "probability")
	for list, err := range gravlink.TopMissingPerNode(ctx, model, listLength) {
		if err != nil {
			return err
		}
		for _, l := range list.Links {
			err := rows.Write(graphio.Name(g.Name(l.U)), graphio.Name(g.Name(l.V)), graphio.Float(l.Score))
			if err != nil {
				return err
			}
		}
	}
	return rows.Close()
}
