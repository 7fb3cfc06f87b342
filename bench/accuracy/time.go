package main

import (
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
)

// future measures auto without and with times on the last fifth of each log.
func future() error {
	report.Header("Log", "L", "Without times", "With", "Ratio", "Promised / found, without", "With",
		"Time taken, ratio")
	for _, group := range []struct {
		name string
		logs []string
	}{
		{"one set", []string{"uci", "enron", "email-eu", "bitcoin-alpha"}},
		{"two sides", []string{"uci-forum", "wikipedia"}},
		{"further logs", []string{"manufacturing", "bitcoin-otc", "chess"}},
	} {
		mean := 1.0
		for _, name := range group.logs {
			ratio, err := forecastOf(name)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			mean *= math.Pow(ratio, 1/float64(len(group.logs)))
		}
		report.Row(group.name+", geometric mean", "", "", "", fmt.Sprintf("%.2f", mean), "", "", "")
	}
	return nil
}

func forecastOf(name string) (ratio float64, err error) {
	path, err := datasets.Path("timed/" + name + ".csv.gz")
	if err != nil {
		return 0, err
	}
	log, _, err := graphio.ReadFile(path, graphio.Options{Time: "time"})
	if err != nil {
		return 0, err
	}
	split, err := eval.NewSplit(log, eval.Future)
	if err != nil {
		return 0, err
	}
	known, next := split.Graph(), map[gravlink.Pair]bool{}
	for _, p := range split.Positives() {
		next[p] = true
	}
	var keep gravlink.Keep
	if known.TwoSided() {
		keep.Side = func(n graph.Node) gravlink.Side { return known.Side(n.ID()) }
	}
	timeless, err := gravlink.FromGraph(known, keep)
	if err != nil {
		return 0, err
	}
	var promised, found, seconds [2]float64
	for i, g := range []*gravlink.Graph{timeless, known} {
		start := time.Now()
		model, err := auto(ctx, g)
		if err != nil {
			return 0, err
		}
		top, err := gravlink.TopMissing(ctx, model, len(next))
		if err != nil {
			return 0, err
		}
		seconds[i] = time.Since(start).Seconds()
		for _, l := range top {
			if promised[i] += l.Score; next[gravlink.Pair{U: l.U, V: l.V}] {
				found[i]++
			}
		}
	}
	times := func(a, b float64) string { return fmt.Sprintf("%.2f", a/b) }
	report.Row(name, fmt.Sprint(len(next)), figure(found[0]/float64(len(next))), figure(found[1]/float64(len(next))),
		times(found[1], found[0]),
		times(promised[0], found[0]), times(promised[1], found[1]), times(seconds[1], seconds[0]))
	return found[1] / found[0], nil
}
