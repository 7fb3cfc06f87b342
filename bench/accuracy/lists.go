package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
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
			var promised, found float64
			for _, r := range all[0].Results {
				promised, found = promised+r.ScoreTotal, found+float64(r.Hits)
			}
			report.Row(name, fmt.Sprint(splits(g)), cells[0], cells[1], cells[2], fmt.Sprintf("%.2f", promised/found))
			return nil
		}
	}
	if err := eachNetwork(datasets.Paper, measure([]string{"auto", "ra", "l3"}, repeats)); err != nil {
		return err
	}
	report.Row("mean of the seven", "", fmt.Sprintf("%s (%.2f × ra)", figure(means[0]), means[0]/means[1]), figure(means[1]), figure(means[2]), "")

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

// recall measures the pool of candidates on one split of each network.
func recall() error {
	const mostNodes = 2000 // for which all pairs are scored
	report.Header("Network", "Candidates", "Of the hidden links", "Of the top L over all pairs")
	return eachNetwork(slices.Concat(datasets.Paper[2:], datasets.Large), func(name string, g *gravlink.Graph) error {
		split, err := eval.NewSplit(g, eval.Missing)
		if err != nil {
			return err
		}
		model, err := auto(ctx, split.Graph())
		if err != nil {
			return err
		}
		links, err := gravlink.TopMissing(ctx, model, math.MaxInt)
		if err != nil {
			return err
		}
		pool := map[gravlink.Pair]bool{}
		for _, l := range links {
			pool[gravlink.Pair{U: l.U, V: l.V}] = true
		}
		share := func(pairs []gravlink.Pair) string {
			total := len(pairs)
			missed := slices.DeleteFunc(pairs, func(p gravlink.Pair) bool { return pool[p] })
			return fmt.Sprintf("%.1f%%", 100*float64(total-len(missed))/float64(total))
		}
		ofBest := ""
		if g.NumNodes() <= mostNodes {
			best, err := exhaustiveTop(model, len(split.Positives()))
			if err != nil {
				return err
			}
			ofBest = share(best)
		}
		report.Row(name, fmt.Sprint(len(pool)), share(slices.Clone(split.Positives())), ofBest)
		return nil
	})
}

func exhaustiveTop(s gravlink.Scorer, k int) (pairs []gravlink.Pair, err error) {
	g := s.Graph()
	for u := range g.NodeIDs() {
		for v := range g.NodeIDs() {
			if u < v && !g.HasEdgeBetween(u, v) {
				pairs = append(pairs, gravlink.Pair{U: u, V: v})
			}
		}
	}
	scores, err := gravlink.ScorePairs(ctx, s, pairs)
	links := make([]gravlink.Link, len(scores))
	for i, score := range scores {
		links[i] = gravlink.Link{U: pairs[i].U, V: pairs[i].V, Score: score}
	}
	pairs = pairs[:0]
	for _, l := range gravlink.MergeMissing(k, links) {
		pairs = append(pairs, gravlink.Pair{U: l.U, V: l.V})
	}
	return pairs, err
}
