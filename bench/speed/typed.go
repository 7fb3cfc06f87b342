package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/generate"
)

// typed times the fit of knowledge graphs by the command, and one query in Go.
func (b *bench) typed() error {
	report.Header("Graph", "Facts", "`fit`, CPU", "Memory", "`missing --model`, CPU", "A query, median")
	for _, people := range []int{20_000, 200_000} {
		path, text := filepath.Join(b.folder, "facts.csv"), []byte("head,relation,tail\n")
		generate.Facts(people, 1, func(u, relation,
			v string) {
			text = fmt.Appendf(text, "%s,%s,%s\n", u, relation, v)
		})
		if err := cmp.Or(os.WriteFile(path, text, 0o600), b.typedRow("generated", path)); err != nil {
			return err
		}
	}
	for _, name := range []string{"umls", "codex-s", "wn18rr", "fb15k237"} {
		path, err := datasets.Path("typed/" + name + "-train.tsv.gz")
		if err = cmp.Or(err, b.typedRow(name, path)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) typedRow(name, path string) error {
	const asked = 301
	saved := filepath.Join(b.folder, "facts.model")
	r, err := measure(1, []string{b.command, "fit", path, "-o", saved},
		[]string{b.command, "missing", "--model", saved})
	if err != nil {
		return err
	}
	file, err := os.Open(saved)
	if err != nil {
		return err
	}
	defer file.Close()
	model, err := ensemble.LoadTyped(file)
	facts, samples := slices.Collect(model.Graph().Facts()), make([]float64, asked)
	for i := 0; i < asked && err == nil; i++ {
		f, began := facts[i*len(facts)/asked], time.Now()
		if i%2 == 0 {
			_, err = gravlink.TopMissingFactsFor(context.Background(), model, f.U, 10, gravlink.Only(f.Relation))
		} else {
			_, err = gravlink.TopMissingFactsFor(context.Background(), model, f.V, 10, gravlink.Only(f.Relation),
				gravlink.Inward())
		}
		samples[i] = time.Since(began).Seconds()
	}
	report.Row(name, fmt.Sprint(len(facts)), duration(r[0].cpu()), mebibytes(r[0].resident()), duration(r[1].cpu()),
		duration(median(samples)))
	return err
}
