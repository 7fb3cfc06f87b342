package main

import (
	"fmt"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/datasets"
)

func precision() error {
	report.Header("Network", "Splits", "auto", "ra", "l3", "Promised / found")
	var means [3]float64
	measure := func(names []string, splits func(*gravlink.Graph) int) func(string, *gravlink.Graph) error {
		return func(name string, g *gravlink.Graph) error {
			all, err := compare(g, eval.Missing, names, eval.Repeats(splits(g)), eval.Negatives(1000))
			if err != nil {
				return err
			}
			var cells [3]string
			for i, summary := range all {
				cells[i] = figure(summary.Precision.Mean)
				means[i] += summary.Precision.Mean / float64(len(datasets.Paper))
			}
			report.Row(name, fmt.Sprint(splits(g)), cells[0], cells[1], cells[2], promisedOverFound(all[0]))
			return nil
		}
	}
	if err := eachNetwork(datasets.Paper, measure([]string{"auto", "ra", "l3"}, repeats)); err != nil {
		return err
	}
	report.Row("mean of the seven", "", fmt.Sprintf("%s (%.2f × ra)", figure(means[0]), means[0]/means[1]),
		figure(means[1]), figure(means[2]), "")

	others := slices.Clone(datasets.Large)
	for _, name := range []string{"usair", "yeast", "power", "router", "ecoli"} { // the rest are among the seven
		others = append(others, "benchmark/"+name+".mtx")
	}
	return eachNetwork(others, func(name string, g *gravlink.Graph) error {
		if g.NumLinks() > 100_000 {
			return measure([]string{"auto", "ra"}, func(*gravlink.Graph) int { return 1 })(name, g)
		}
		return measure([]string{"auto", "ra", "l3"}, repeats)(name, g)
	})
}

// lists measures, on one split of each network, how complete the search is, and how
// far the top of the list depends on the seed.
func lists() error {
	files := slices.Concat(datasets.Paper,
		[]string{"benchmark/yeast.mtx", "benchmark/power.mtx", "benchmark/router.mtx"}, datasets.Large)
	report.Header("Network", "Hidden links above the cut-off", "of which listed", "Top 100 shared by two seeds")
	meanShared := 0.0
	err := eachNetwork(files, func(name string, g *gravlink.Graph) error {
		split, err := eval.NewSplit(g, eval.Missing)
		if err != nil {
			return err
		}
		var models [2]*ensemble.Model
		either := map[gravlink.Pair]bool{}
		for seed := range models {
			if models[seed], err = ensemble.Fit(ctx, split.Graph(), ensemble.Seed(uint64(seed))); err != nil {
				return err
			}
			top, err := gravlink.TopMissing(ctx, models[seed], 100)
			if err != nil {
				return err
			}
			for _, l := range top {
				either[gravlink.Pair{U: l.U, V: l.V}] = true
			}
		}
		above, listed, err := completeness(models[0], split.Positives())
		report.Row(name, fmt.Sprint(above), fmt.Sprint(listed), fmt.Sprint(200-len(either)))
		meanShared += float64(200-len(either)) / float64(len(files))
		return err
	})
	report.Row("mean", "", "", fmt.Sprintf("%.1f", meanShared))
	return err
}

// completeness counts the hidden links that score above the last of a list as long
// as they are many, and those of them that are in it.
func completeness(s gravlink.Scorer, hidden []gravlink.Pair) (above, listed int, err error) {
	list, err := gravlink.TopMissing(ctx, s, len(hidden))
	if err != nil {
		return 0, 0, err
	}
	scores, err := gravlink.ScorePairs(ctx, s, hidden)
	for i, score := range scores {
		if score > list[len(list)-1].Score {
			if above++; slices.Contains(list, gravlink.Link{U: hidden[i].U, V: hidden[i].V, Score: score}) {
				listed++
			}
		}
	}
	return above, listed, err
}
