// Command accuracy measures the self-trained model, with its defaults, against
// the indices and a graph neural network, and prints Markdown tables. Arguments
// name the sections to run; the default is all. See docs/auto.md.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/methods"
)

var ctx = context.Background()

func main() {
	log.SetFlags(0)
	err := report.Run([]report.Section{
		{Name: "seal", Run: seal}, {Name: "auc", Run: auc}, {Name: "precision", Run: precision},
		{Name: "random", Run: random}, {Name: "lists", Run: lists},
		{Name: "dense", Run: dense}, {Name: "two-sided", Run: twoSided}, {Name: "directed", Run: directed},
		{Name: "tables", Run: tables}, {Name: "drift", Run: drift}, {Name: "time", Run: future},
		{Name: "false", Run: falseLinks}, {Name: "false-large", Run: falseLinksAtScale},
		{Name: "labels", Run: labels}, {Name: "next", Run: nextEvents}, {Name: "stream", Run: stream},
		{Name: "typed", Run: typedLinks}, {Name: "false-facts", Run: falseFacts},
	}, os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
}

func auto(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	return ensemble.Fit(ctx, g)
}

func fitsOf(names ...string) ([]eval.Method, error) {
	list := make([]methods.Method, len(names))
	for i, name := range names {
		var err error
		if list[i], err = methods.Lookup(name); err != nil {
			return nil, err
		}
	}
	return methods.ForEval(methods.Config{}, list...)
}

func compare(g *gravlink.Graph, task eval.Task, names []string, options ...eval.Option) ([]eval.Summary, error) {
	fits, err := fitsOf(names...)
	if err != nil {
		return nil, err
	}
	return eval.Compare(ctx, g, task, fits, options...)
}

func promisedOverFound(s eval.Summary) string {
	var promised, found float64
	for _, r := range s.Results {
		promised, found = promised+r.ScoreTotal, found+float64(r.Hits)
	}
	return fmt.Sprintf("%.2f", promised/found)
}

// repeats gives small networks more splits, since each hides so few links.
func repeats(g *gravlink.Graph) int { return min(max(30_000/g.NumLinks(), 3), 100) }

func eachNetwork(files []string, do func(name string, g *gravlink.Graph) error) error {
	for _, file := range files {
		g, err := datasets.Open(file)
		if err == nil {
			err = do(strings.TrimSuffix(path.Base(file), path.Ext(file)), g)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

func figure(x float64) string { return fmt.Sprintf("%.3f", x) }
