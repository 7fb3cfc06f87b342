package main

import (
	"fmt"
	"path"

	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
)

func dense() error {
	split, err := datasets.DenseSplit()
	if err != nil {
		return err
	}
	fits, err := fitsOf("auto", "cn")
	if err != nil {
		return err
	}
	report.Header("Method", "AUC", "Hits@20")
	for _, method := range fits {
		scores, err := split.Score(ctx, method.Fit)
		if err != nil {
			return err
		}
		auc, err := eval.AUC(scores.Hidden, scores.Unlinked)
		if err != nil {
			return err
		}
		report.Row(method.Name, figure(auc), figure(scores.Hits(20)))
	}
	return nil
}

func twoSided() error {
	names := []string{"auto", "cosine", "rp3"}
	report.Header("Recall@20 / NDCG@20", names[0], names[1], names[2])
	for _, name := range []string{"lastfm", "gowalla"} {
		split, err := datasets.ChoicesSplit(name)
		if err != nil {
			return err
		}
		all, err := compare(split.Graph, eval.Missing, names, eval.TestLinks(split.Hidden), eval.PerNode(20),
			eval.OnlyAUC(), eval.Negatives(1000))
		if err != nil {
			return err
		}
		cells := []string{name}
		for _, summary := range all {
			cells = append(cells, fmt.Sprintf("%.4f / %.4f", summary.NodeRecall.Mean, summary.NodeNDCG.Mean))
		}
		report.Row(cells...)
	}
	report.Header("Network", "Splits", "Precision at L: auto", "rp3", "Promised / found")
	for _, file := range []string{"two-sided/pollinators.csv", "two-sided/lastfm-train.csv.gz",
		"timed/uci-forum.csv.gz"} {
		if _, err := precisionRow(file, graphio.Options{}); err != nil {
			return err
		}
	}
	return nil
}

// precisionRow returns auto's precision.
func precisionRow(file string, options graphio.Options) (float64, error) {
	place, err := datasets.Path(file)
	if err != nil {
		return 0, err
	}
	g, _, err := graphio.ReadFile(place, options)
	if err != nil {
		return 0, err
	}
	splits := min(repeats(g), 10)
	all, err := compare(g, eval.Missing, []string{"auto", "rp3"}, eval.Repeats(splits), eval.Negatives(1000))
	if err != nil {
		return 0, err
	}
	report.Row(path.Base(file), fmt.Sprint(splits), figure(all[0].Precision.Mean), figure(all[1].Precision.Mean),
		promisedOverFound(all[0]))
	return all[0].Precision.Mean, nil
}

func directed() error {
	files, mean := []string{"directed/foodweb.csv", "paper/polblogs.gml", "paper/celegansneural.gml"}, 0.0
	report.Header("Network", "Splits", "Precision at L: auto", "rp3", "Promised / found")
	for _, file := range files {
		precision, err := precisionRow(file, graphio.Options{Directed: true})
		if err != nil {
			return err
		}
		mean += precision / float64(len(files))
	}
	report.Row("mean", "", figure(mean), "", "")

	report.Header("DirLinkBench", "Hits@100")
	for _, name := range []string{"cora-ml", "citeseer"} {
		splits, err := datasets.DirectedSplits(name)
		if err != nil {
			return err
		}
		hits := 0.0
		for _, split := range splits {
			scores, err := split.Score(ctx, auto)
			if err != nil {
				return err
			}
			hits += scores.Hits(100) / float64(len(splits))
		}
		report.Row(name, fmt.Sprintf("%.1f", 100*hits))
	}
	return nil
}
