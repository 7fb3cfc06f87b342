package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/internal/generate"
)

var scaled = []string{"ra", "lpca", "auto"}

// write saves the links that links produces, in place of the last such file.
func (b *bench) write(links func(link func(u, v int64))) (string, error) {
	file, err := os.Create(filepath.Join(b.folder, "generated.txt"))
	if err != nil {
		return "", err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	links(func(u, v int64) {
		line := append(strconv.AppendInt(out.AvailableBuffer(), u, 10), ' ')
		out.Write(append(strconv.AppendInt(line, v, 10), '\n'))
	})
	return file.Name(), errors.Join(out.Flush(), file.Sync(), file.Close())
}

func (b *bench) writeClustered(millions int) (string, error) {
	const perNode = 10
	return b.write(func(link func(u, v int64)) { generate.Clustered(millions*1_000_000/perNode, perNode, 1, link) })
}

func (b *bench) star() error {
	path, err := b.write(func(link func(u, v int64)) {
		for leaf := range int64(1_000_000) {
			link(0, leaf+1)
		}
	})
	if err != nil {
		return err
	}
	report.Header("Method", "Whole process", "Peak memory")
	for _, method := range scaled {
		r, err := measure(1, b.ours(path, method+" 10"))
		if err != nil {
			return err
		}
		report.Row(method, duration(r[0].wall()), mebibytes(r[0].peak()))
	}
	return nil
}

func (b *bench) scale() error {
	report.Header("Links", "Method", "Load", "Bytes a link while loading", "Fit and rank", "growth", "Whole process",
		"growth", "Peak memory")
	smaller := map[string]result{}
	for i, millions := range []int{1, 10, 100} {
		path, err := b.writeClustered(millions)
		if err != nil {
			return err
		}
		for _, method := range scaled {
			rounds := 1
			if method != "auto" && i < 2 {
				rounds = min(b.rounds, 5)
			}
			results, err := measure(rounds, b.ours(path, method+" 1000"))
			if err != nil {
				return err
			}
			r, rankGrowth, wallGrowth := results[0], "", ""
			if last, ok := smaller[method]; ok {
				rankGrowth, wallGrowth = times(r.rank()/last.rank()), times(r.wall()/last.wall())
			}
			smaller[method] = r
			report.Row(fmt.Sprint(millions, " million"), method, duration(r.load()),
				fmt.Sprintf("%.1f", r.figures["loadpeak"]/r.figures["links"]),
				duration(r.rank()), rankGrowth, duration(r.wall()), wallGrowth, mebibytes(r.peak()))
		}
	}
	return nil
}
