package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/datasets"
)

// labels prints the figures of docs/labels.md.
func labels() error {
	report.Header("Network", "Labels given", "AUC without", "AUC with", "Mean score without", "With", "Confirmed",
		"Largest gap")
	for _, name := range []string{"krogan.csv.gz", "gavin.csv.gz", "celegans-n2u.csv"} {
		g, all, err := datasets.Confirmed("weighted/"+name, "weight")
		if err == nil {
			err = labelsOnLinks(strings.Split(name, ".")[0], g, all, samples)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := eachNetwork([]string{"benchmark/ecoli.mtx", "benchmark/pb.mtx", "benchmark/yeast.mtx"},
		func(name string, g *gravlink.Graph) error {
			g, all, err := datasets.Planted(g, 0.08)
			if err != nil {
				return err
			}
			return labelsOnLinks(name+", planted", g, all, append([]sample{{10, "most doubted"}}, samples[4:]...))
		}); err != nil {
		return err
	}
	fmt.Println()
	report.Header("Network", "Next 300, without", "With", "Next L, without", "With", "Hits in the next 300, without",
		"With")
	files := slices.Concat(datasets.Paper[2:], []string{"benchmark/usair.mtx", "benchmark/yeast.mtx",
		"benchmark/ecoli.mtx", "benchmark/router.mtx", "benchmark/power.mtx", "large/enron.txt"})
	return eachNetwork(files, labelsOnAList)
}

// A sample is how many links get labels, and how they are chosen.
type sample struct {
	n   int
	how string
}

var samples = []sample{{20, "at random"}, {100, "at random"}, {400, "at random"}, {400, "by a coin"},
	{100, "most doubted"}, {400, "most doubted"}}

func labelsOnLinks(name string, g *gravlink.Graph, all []gravlink.Label, samples []sample) error {
	const draws = 10
	m, err := ensemble.Fit(ctx, g)
	if err != nil {
		return err
	}
	doubted, err := datasets.MostDoubtedFirst(ctx, m, all)
	if err != nil {
		return err
	}
	for _, given := range samples {
		var orders [][]gravlink.Label
		for draw := range draws {
			orders = append(orders, datasets.Shuffled(all, draw))
			for i, coin := 0, rand.New(rand.NewPCG(uint64(draw), 2)); i < given.n && given.how == "by a coin"; i++ {
				orders[draw][i].Confirmed = coin.IntN(2) == 0
			}
		}
		if given.how == "most doubted" {
			orders = [][]gravlink.Label{doubted}
		}
		var means [5]float64
		gap := 0.0
		for _, order := range orders {
			without, err := datasets.Agree(ctx, m, order[given.n:])
			if err != nil {
				return err
			}
			with, err := datasets.Given(ctx, m, order, given.n)
			if err != nil {
				return err
			}
			for i, x := range [...]float64{without.AUC, with.AUC, without.MeanScore, with.MeanScore, with.Confirmed} {
				means[i] += x / float64(len(orders))
			}
			gap = max(gap, math.Abs(with.MeanScore-with.Confirmed))
		}
		report.Row(name, fmt.Sprint(given.n, " ", given.how), figure(means[0]), figure(means[1]),
			rough(means[2]), rough(means[3]), rough(means[4]), rough(gap))
	}
	return nil
}

func labelsOnAList(name string, g *gravlink.Graph) error {
	const splits = 3
	var before, after [2]datasets.Tally
	for seed := range uint64(splits) {
		r, err := datasets.Review(ctx, g, seed)
		if err != nil {
			return err
		}
		for i := range before {
			before[i].Promised, before[i].Found = before[i].Promised+r.Before[i].Promised,
				before[i].Found+r.Before[i].Found
			after[i].Promised, after[i].Found = after[i].Promised+r.After[i].Promised, after[i].Found+r.After[i].Found
		}
	}
	report.Row(name, rough(before[0].Ratio()), rough(after[0].Ratio()), rough(before[1].Ratio()),
		rough(after[1].Ratio()),
		fmt.Sprintf("%.0f", before[0].Found/splits), fmt.Sprintf("%.0f", after[0].Found/splits))
	return nil
}

func rough(x float64) string { return fmt.Sprintf("%.2f", x) }
