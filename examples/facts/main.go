// Command facts completes and checks a small knowledge graph of generated people, and says why.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/graphio"
)

//go:embed people.tsv
var people string

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer) error {
	g, _, err := graphio.Read(strings.NewReader(people), graphio.Options{}) // its header declares the types
	if err != nil {
		return err
	}
	model, err := ensemble.FitTyped(ctx, g)
	if err != nil {
		return err
	}
	missing, err := gravlink.TopMissingFacts(ctx, model, 3, gravlink.Only("citizen_of"))
	if err != nil {
		return err
	}
	doubtful, err := gravlink.TopSpuriousFacts(ctx, model, 1)
	if err != nil {
		return err
	}
	for _, f := range append(missing, doubtful...) {
		e, err := model.Explain(f.U, f.Relation, f.V)
		if err != nil {
			return err
		}
		state := map[bool]string{false: "missing", true: "doubtful"}[e.Linked]
		fmt.Fprintf(w, "%s: %s %s %s (%.2f)\n  %s\n", state, g.Name(f.U), f.Relation, g.Name(f.V), f.Score,
			e.Reasons[0].Text)
	}
	return nil
}
