package main

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/methods"
)

// AUC ×100 as published by Zhang and Chen (NeurIPS 2018), in the order of datasets.SEAL.
var publishedSEAL = []float64{96.62, 98.85, 94.72, 97.91, 90.30, 87.61, 96.38, 97.64}

func seal() error {
	report.Header("Network", "SEAL, as published", "auto", "spread over splits")
	var means []float64
	for i, name := range datasets.SEAL {
		splits, err := datasets.FixedSplits(name)
		if err != nil {
			return err
		}
		aucs := make([]float64, len(splits))
		for j, split := range splits {
			if aucs[j], err = split.AUC(ctx, auto); err != nil {
				return err
			}
		}
		mean, sd := stat.MeanStdDev(aucs, nil)
		means = append(means, 100*mean)
		report.Row(name, fmt.Sprintf("%.2f", publishedSEAL[i]), fmt.Sprintf("%.2f", 100*mean),
			fmt.Sprintf("%.2f", 100*sd))
	}
	report.Row("mean", fmt.Sprintf("%.2f", stat.Mean(publishedSEAL, nil)), fmt.Sprintf("%.2f", stat.Mean(means, nil)),
		"")
	return nil
}

var tasks = []eval.Task{eval.Missing, eval.Spurious}

func auc() error {
	names := append([]string{"auto"}, slices.DeleteFunc(methods.Names(), func(name string) bool {
		return name == "auto"
	})...)
	report.Header("Network", "Splits", "Missing: auto", "best of the rest", "Spurious: auto", "best of the rest")
	return eachNetwork(datasets.Paper, func(name string, g *gravlink.Graph) error {
		cells := []string{name, fmt.Sprint(repeats(g))}
		for _, task := range tasks {
			all, err := compare(g, task, names, eval.Share(0.05), eval.Repeats(repeats(g)), eval.Negatives(5000),
				eval.OnlyAUC())
			if err != nil {
				return err
			}
			best := slices.MaxFunc(all[1:], func(a, b eval.Summary) int { return cmp.Compare(a.AUC.Mean, b.AUC.Mean) })
			cells = append(cells, figure(all[0].AUC.Mean), fmt.Sprintf("%s (%s)", figure(best.AUC.Mean), best.Method))
		}
		report.Row(cells...)
		return nil
	})
}

func random() error {
	report.Header("Nodes", "Links", "AUC: missing", "spurious", "the model's own", "Highest probability", "Chance")
	for _, size := range [][2]int{{300, 2000}, {2000, 10_000}, {1000, 346_000}, {30_000, 100_000},
		{14_000, 2_400_000}} {
		var b gravlink.Builder
		generate.Uniform(size[0], size[1], 1, b.AddLink)
		g, err := b.Graph()
		if err != nil {
			return err
		}
		cells := []string{fmt.Sprint(g.NumNodes()), fmt.Sprint(g.NumLinks())}
		for _, task := range tasks {
			all, err := compare(g, task, []string{"auto"}, eval.Repeats(max(1, min(5, 50_000/g.NumLinks()))),
				eval.Share(min(0.1, 5000/float64(g.NumLinks()))), eval.Negatives(5000), eval.OnlyAUC())
			if err != nil {
				return err
			}
			cells = append(cells, figure(all[0].AUC.Mean))
		}
		model, err := ensemble.Fit(ctx, g)
		if err != nil {
			return err
		}
		best, err := gravlink.TopMissing(ctx, model, 1)
		if err != nil {
			return err
		}
		hidden := float64(g.NumLinks()) * ensemble.DefaultMissingShare / (1 - ensemble.DefaultMissingShare)
		unlinked := float64(g.NumNodes()*(g.NumNodes()-1)/2 - g.NumLinks())
		report.Row(append(cells, figure(model.AUC()), fmt.Sprintf("%.2g", best[0].Score),
			fmt.Sprintf("%.2g", hidden/unlinked))...)
	}
	return nil
}
