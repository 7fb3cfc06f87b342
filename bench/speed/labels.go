package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/internal/datasets"
)

// labels times commands without and with 400 labels, half of them on links. They are on the top
// of auto's own lists, as after a review, or on those of ra or pa. Every second one is confirmed.
func (b *bench) labels() error {
	report.Header("Network", "Command", "CPU", "Labels on auto's lists", "On ra's", "On pa's")
	for _, name := range []string{"paper/football.gml", "benchmark/celegans.mtx", "benchmark/yeast.mtx", enron} {
		g, err := datasets.Open(name)
		if err != nil {
			return err
		}
		model, err := ensemble.Fit(context.Background(), g)
		if err != nil {
			return err
		}
		var files []string
		for i, s := range []gravlink.Scorer{model, baselines.RA(g), baselines.PA(g)} {
			files = append(files, filepath.Join(b.folder, fmt.Sprintf("labels%d.csv", i)))
			if err := writeLabels(s, files[i]); err != nil {
				return err
			}
		}
		path, _ := datasets.Path(name) // it was opened
		for _, command := range []string{"missing", "spurious"} {
			lines := [][]string{{b.command, command, path}}
			for _, file := range files {
				lines = append(lines, []string{b.command, command, path, "--labels", file})
			}
			r, err := measure(min(b.rounds, 5), lines...)
			if err != nil {
				return err
			}
			report.Row(filepath.Base(name), "`"+command+"`", duration(r[0].cpu()),
				times(r[1].cpu()/r[0].cpu()), times(r[2].cpu()/r[0].cpu()), times(r[3].cpu()/r[0].cpu()))
		}
	}
	return nil
}

func writeLabels(s gravlink.Scorer, path string) error {
	g := s.Graph()
	text := []byte("source,target,label\n")
	for _, top := range []func(context.Context, gravlink.Scorer, int, ...gravlink.Option) ([]gravlink.Link, error){
		gravlink.TopMissing, gravlink.TopSpurious,
	} {
		list, err := top(context.Background(), s, 200)
		if err != nil {
			return err
		}
		for i, l := range list {
			text = fmt.Appendf(text, "%q,%q,%d\n", g.Name(l.U), g.Name(l.V), i%2)
		}
	}
	return os.WriteFile(path, text, 0o600)
}
