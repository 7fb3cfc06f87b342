package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
)

// drift sets a moved model's assessment beside what fitting again really gains.
func drift() error {
	type change struct {
		name           string
		grown, rewired float64
	}
	changes := []change{
		{"Grew from 99% of its links", 0.01, 0}, {"Grew from 90%", 0.1, 0}, {"Grew from 70%", 0.3, 0},
		{"1% of its links moved at random", 0, 0.01}, {"10% moved", 0, 0.1}, {"30% moved", 0, 0.3},
	}
	files := []string{"benchmark/usair.mtx", "benchmark/power.mtx", "benchmark/yeast.mtx", "benchmark/celegans.mtx"}
	means, stale := make([][3]float64, len(changes)), make([]int, len(changes))
	err := eachNetwork(files, func(_ string, g *gravlink.Graph) error {
		whole, err := ensemble.Fit(ctx, g)
		for i := 0; i < len(changes) && err == nil; i++ {
			var moved, refitted ensemble.Assessment
			moved, refitted, err = assessChange(whole, changes[i].grown, changes[i].rewired)
			for j, x := range []float64{moved.Now.AUC - moved.AtFit.AUC, moved.Headroom,
				refitted.Now.Skill - moved.Now.Skill} {
				means[i][j] += x / float64(len(files))
			}
			if moved.Stale {
				stale[i]++
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	report.Header("Since the fit, the network", "Change in AUC", "Headroom", "Skill that a new fit gains", "Stale")
	for i, c := range changes {
		report.Row(c.name, fmt.Sprintf("%+.3f", means[i][0]), fmt.Sprintf("%.3f", means[i][1]),
			fmt.Sprintf("%.3f", means[i][2]), fmt.Sprint(stale[i], " of ", len(files)))
	}
	return nil
}

// assessChange lets a network grow into that of whole, or else rewires that one.
func assessChange(whole *ensemble.Model, grown, rewired float64) (moved, refitted ensemble.Assessment, err error) {
	g, random := whole.Graph(), rand.New(rand.NewPCG(1, 1))
	ids := slices.Collect(g.NodeIDs())
	anyNode := func() string { return g.Name(ids[random.IntN(len(ids))]) }
	var c gravlink.Changes
	for u, v := range g.Links() {
		if random.Float64() < grown+rewired {
			if c.RemoveLinks = append(c.RemoveLinks, gravlink.NamedLink{U: g.Name(u), V: g.Name(v)}); rewired > 0 {
				c.AddLinks = append(c.AddLinks, gravlink.NamedLink{U: anyNode(), V: anyNode()})
			}
		}
	}
	other, err := g.Apply(c)
	if err != nil {
		return moved, refitted, err
	}
	old := whole
	fresh, err := ensemble.Fit(ctx, other)
	if grown > 0 {
		old, fresh = fresh, old
	}
	if err == nil {
		old, err = old.On(fresh.Graph())
	}
	if err != nil {
		return moved, refitted, err
	}
	moved, movedErr := old.Assess(ctx)
	refitted, err = fresh.Assess(ctx)
	return moved, refitted, errors.Join(movedErr, err)
}
