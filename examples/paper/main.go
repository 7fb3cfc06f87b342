// Command paper repeats the experiments of the LPCA paper (Tables 4 and 5,
// Figures 2 and 3) and the SI paper's curve over α. It prints Markdown tables
// and writes three plots.
//
//	go run ./examples/paper -data FOLDER -out docs/images
//
// docs/papers.md lists the files that it reads and discusses the results.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
)

func main() {
	log.SetFlags(0)
	data := flag.String("data", os.Getenv("GRAVLINK_DATA"),
		"the `folder` that holds networks/paper (default $GRAVLINK_DATA)")
	out := flag.String("out", ".", "the `folder` for the plots")
	first := flag.Int("networks", len(networks), "use only the first `n` networks; the first three take seconds")
	seed := flag.Uint64("seed", 1, "the seed of the splits")
	flag.Parse()
	if flag.NArg() > 0 || *first < 1 || *first > len(networks) {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), networks[:*first], *data, *out, *seed, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, chosen []network, data, out string, seed uint64, w io.Writer) error {
	if data == "" {
		return errors.New("name the folder that holds networks/paper, with -data or GRAVLINK_DATA")
	}
	// Files come first, so that a bad path does not show only after minutes of work.
	graphs := make([]*gravlink.Graph, len(chosen))
	for i, n := range chosen {
		var err error
		path := filepath.Join(data, "networks", "paper", n.file)
		if graphs[i], _, err = graphio.ReadFile(path, graphio.Options{}); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	all := make([]findings, len(chosen))
	for i, n := range chosen {
		start := time.Now()
		var err error
		if all[i], err = experiment(ctx, n, graphs[i], seed); err != nil {
			return fmt.Errorf("%s: %w", n.name, err)
		}
		log.Printf("%s: %d nodes, %d links, %.0f s",
			n.name, graphs[i].NumNodes(), graphs[i].NumLinks(), time.Since(start).Seconds())
	}
	if _, err := io.WriteString(w, tables(all)); err != nil {
		return err
	}
	return writePlots(out, all)
}
