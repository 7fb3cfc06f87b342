package main

import (
	"fmt"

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
