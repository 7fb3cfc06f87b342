package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/internal/datasets"
)

func (b *bench) auto() error {
	report.Header("Network", "Fit and top 1000", "Peak memory")
	return eachNetwork(datasets.Large, func(name, path string) error {
		r, err := measure(min(b.rounds, 3), b.ours(path, "auto 1000"))
		if err == nil {
			report.Row(name, duration(r[0].rank()), mebibytes(r[0].peak()))
		}
		return err
	})
}

// lists times each node's top 10.
func (b *bench) lists() error {
	report.Header("Network", "All nodes", "One node: median", "99th percentile", "Hits")
	return eachNetwork(datasets.Large, func(name, path string) error {
		r, err := measure(1, b.ours(path, "lists 10"))
		if err == nil {
			f := r[0].figures
			report.Row(name, duration(f["lists"]), duration(f["median"]), duration(f["slow"]), fmt.Sprint(f["hits"]))
		}
		return err
	})
}

// recommend times the command's top 20 for each of Gowalla's users.
func (b *bench) recommend() error {
	rows, err := datasets.Rows("two-sided/gowalla-train.csv.gz")
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "u%s,i%s\n", row[0], row[1])
	}
	path, output := filepath.Join(b.folder, "gowalla.csv"), filepath.Join(b.folder, "lists.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		return err
	}
	r, err := measure(1, []string{b.command, "missing", path, "--per-node", "-k", "20", "-o", output})
	if err == nil {
		report.Header("Network", "auto, fit included")
		report.Row("gowalla", duration(r[0].wall()))
	}
	return err
}
