// Pipeline is a step that reads a network on standard input and streams three
// suggestions for every node as JSON Lines. It exits with 0 only if the output
// is complete.
//
//	go run ./examples/pipeline < internal/samples/lesmis.csv
package main

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/graphio"
)

func main() {
	if err := suggest(context.Background(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func suggest(ctx context.Context, in io.Reader, out io.Writer) error {
	g, report, err := graphio.Read(in, graphio.Options{})
	if err != nil {
		return err
	}
	log.Print(report)
	rows := graphio.NewWriter(out, graphio.JSONLines, "node", "suggestion", "score")
	for list, err := range gravlink.TopMissingPerNode(ctx, baselines.RA(g), 3) {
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
	return rows.Flush()
}
