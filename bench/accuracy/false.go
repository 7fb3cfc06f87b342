package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/methods"
)

// falseLinks prints the figures of docs/false-links.md, but for the large networks.
func falseLinks() error {
	withTriangles := slices.Concat(datasets.Paper[:6],
		[]string{"benchmark/usair.mtx", "benchmark/yeast.mtx", "benchmark/ecoli.mtx"})
	if err := planted(withTriangles); err != nil {
		return err
	}
	fmt.Println()
	return doubtful()
}

func falseLinksAtScale() error { return planted(datasets.Large) }

// planted has in each cell the precision of auto, and in brackets that of the best index.
func planted(files []string) error {
	kinds, header := eval.Noises(), []string{"Network", "Splits"}
	for _, kind := range kinds {
		header = append(header, string(kind))
	}
	report.Header(header...)
	totals := make([]struct{ auto, index, promised float64 }, len(kinds))
	err := eachNetwork(files, func(name string, g *gravlink.Graph) error {
		splits := min(max(4000/g.NumLinks(), 1), 8)
		row := []string{name, fmt.Sprint(splits)}
		for i, kind := range kinds {
			all, err := compare(g, eval.Spurious, contestants(g), eval.Plant(kind), eval.Share(0.05),
				eval.Repeats(splits), eval.Negatives(100))
			if err != nil {
				return err
			}
			best := 0.0
			for _, index := range all[1:] {
				best = max(best, index.Precision.Mean)
			}
			for _, r := range all[0].Results {
				totals[i].promised += (1 - r.ScoreTotal/float64(r.Listed)) / float64(splits)
			}
			totals[i].auto, totals[i].index = totals[i].auto+all[0].Precision.Mean, totals[i].index+best
			row = append(row, fmt.Sprintf("%.2f (%.2f)", all[0].Precision.Mean, best))
		}
		report.Row(row...)
		return nil
	})
	if err != nil {
		return err
	}
	means, promises, n := []string{"mean", ""}, []string{"promised / found", ""}, float64(len(files))
	for _, t := range totals {
		means, promises = append(means, fmt.Sprintf("%.3f (%.3f)", t.auto/n, t.index/n)),
			append(promises, fmt.Sprintf("%.2f", t.promised/t.auto))
	}
	report.Row(means...)
	report.Row(promises...)
	return nil
}

// contestants returns auto, and then the indices that are quick on g.
func contestants(g *gravlink.Graph) []string {
	names := []string{"auto"}
	for _, m := range methods.For(g) {
		if !slices.Contains([]string{"auto", "katz", "rwr"}, m.Name) &&
			(g.NumLinks() < 100_000 || slices.Contains([]string{"ra", "si", "salton"}, m.Name)) {
			names = append(names, m.Name)
		}
	}
	return names
}

// doubtful sets links that another source confirms against those that it does not.
func doubtful() error {
	report.Header("Network", "AUC without weights", "AUC with weights")
	for _, name := range []string{"krogan.csv.gz", "gavin.csv.gz", "celegans-n2u.csv"} {
		row := []string{strings.Split(name, ".")[0]}
		for _, weight := range []string{"none", "weight"} {
			a, err := datasets.Unaided(ctx, "weighted/"+name, weight)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			row = append(row, figure(a.AUC))
		}
		report.Row(row...)
	}
	return nil
}
