package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/chart"
	"github.com/gravlink/gravlink/methods"
)

const tableShare = 0.05

var (
	tasks        = []eval.Task{eval.Missing, eval.Spurious}
	tableMethods = slices.Concat(paperMethods, []string{"si"})
	curveShares  = []float64{0.10, 0.15, 0.20, 0.25, 0.30}
	alphas       = []float64{-2, -1.5, -1, -0.5, 0, 0.25, 0.5, 0.75, 1, 1.5, 2}
)

// findings is everything measured on one network.
type findings struct {
	network
	table   map[eval.Task][]eval.Summary // one for each of tableMethods
	byShare map[eval.Task][]chart.Line   // one for each of paperMethods
	byAlpha []float64
}

func experiment(ctx context.Context, n network, g *gravlink.Graph, seed uint64) (findings, error) {
	compare := func(task eval.Task, list []eval.Method, options ...eval.Option) ([]eval.Summary, error) {
		return eval.Compare(ctx, g, task, list, append(options, eval.Seed(seed), eval.OnlyAUC())...)
	}
	f := findings{network: n, table: map[eval.Task][]eval.Summary{}, byShare: map[eval.Task][]chart.Line{}}
	list, err := named(tableMethods)
	if err != nil {
		return f, err
	}
	for _, task := range tasks {
		if f.table[task], err = compare(task, list, eval.Share(tableShare), eval.Repeats(n.tableRepeats)); err != nil {
			return f, err
		}
		lines := make([]chart.Line, len(paperMethods))
		for _, share := range curveShares {
			summaries, err := compare(task, list[:len(lines)], eval.Share(share), eval.Repeats(n.curveRepeats))
			if err != nil {
				return f, err
			}
			for i, s := range summaries {
				lines[i] = chart.Line{Name: s.Method, Y: append(lines[i].Y, s.AUC.Mean)}
			}
		}
		f.byShare[task] = lines
	}

	// The SI paper keeps the training graph connected.
	summaries, err := compare(eval.Missing, siByAlpha(), eval.Share(0.1), eval.Connected(),
		eval.Repeats(n.tableRepeats))
	for _, s := range summaries {
		f.byAlpha = append(f.byAlpha, s.AUC.Mean)
	}
	return f, err
}

func named(names []string) ([]eval.Method, error) {
	list := make([]methods.Method, len(names))
	for i, name := range names {
		var err error
		if list[i], err = methods.Lookup(name); err != nil {
			return nil, err
		}
	}
	return methods.ForEval(methods.Config{}, list...)
}

func siByAlpha() []eval.Method {
	list := make([]eval.Method, len(alphas))
	for i, alpha := range alphas {
		list[i].Name = fmt.Sprint("si, α = ", alpha)
		list[i].Fit = func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
			return baselines.SI(g, alpha)
		}
	}
	return list
}
