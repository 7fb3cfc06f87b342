package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/methods"
)

func (b *bench) ours(path, job string) []string { return []string{b.self, "probe", path, job} }
func (b *bench) theirs(path string) []string    { return []string{b.baseline, path, "1000"} }

func eachNetwork(names []string, do func(name, path string) error) error {
	for _, name := range names {
		path, err := datasets.Path(name)
		if err == nil {
			err = do(strings.TrimSuffix(filepath.Base(name), ".txt"), path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) ranking() error {
	others := []string{"cn", "aa", "jaccard", "lpca"}
	var ranking, whole []float64
	var rest [][]string
	report.Header("Network", "Load: baseline", "ours", "Rank: baseline", "ours", "speed-up", "Process: baseline",
		"ours", "speed-up")
	err := eachNetwork(datasets.Large, func(name, path string) error {
		programs := [][]string{b.theirs(path), b.ours(path, "ra 1000"),
			{b.command, "missing", path, "-k", "1000", "--method", "ra"}, b.ours(path, "break 1000")}
		for _, method := range others {
			programs = append(programs, b.ours(path, method+" 1000"))
		}
		r, err := measure(b.rounds, programs...)
		if err != nil {
			return err
		}
		base, ra, command, breaks := r[0], r[1], r[2], r[3]
		ranking, whole = append(ranking, base.rank()/ra.rank()), append(whole, base.wall()/command.wall())
		report.Row(name, duration(base.load()), duration(ra.load()), duration(base.rank()), duration(ra.rank()),
			times(base.rank()/ra.rank()),
			duration(base.wall()), duration(command.wall()), times(base.wall()/command.wall()))
		cells := []string{name}
		for _, other := range r[4:] {
			cells = append(cells, times(other.rank()/base.rank()))
		}
		rest = append(rest, append(cells, mebibytes(r[len(r)-1].peak()), times(breaks.rank()/breaks.load())))
		return errors.Join(agree("the library", ra.links, base.links), agree("the command", command.links, base.links))
	})
	if err != nil {
		return err
	}
	report.Row("geometric mean", "", "", "", "", times(stat.GeometricMean(ranking, nil)), "", "",
		times(stat.GeometricMean(whole, nil)))
	fmt.Print("\nTime as a multiple of the baseline's ranking; the last column as a multiple of our load.\n\n")
	report.Header(slices.Concat([]string{"Network"}, others,
		[]string{"lpca, peak memory", "Communities and all break probabilities"})...)
	for _, cells := range rest {
		report.Row(cells...)
	}
	return nil
}

func (b *bench) peers() error {
	report.Header("Program", "Ranking", "Against ours", "Peak memory")
	return eachNetwork(datasets.Large[:1], func(_, path string) error {
		quick, err := measure(b.rounds, b.ours(path, "ra 1000"), b.theirs(path))
		if err != nil {
			return err
		}
		slow, err := measure(1, []string{b.python, "bench/peers.py", "scipy", path, "1000"},
			[]string{b.python, "bench/peers.py", "networkit", path, "1000"})
		if err != nil {
			return err
		}
		for i, r := range slices.Concat(quick, slow) {
			name, peak := []string{"gravlink", "C++ baseline", "SciPy", "NetworKit"}[i], ""
			if r.peak() > 0 {
				peak = mebibytes(r.peak())
			}
			report.Row(name, duration(r.rank()), times(r.rank()/quick[0].rank()), peak)
			err = errors.Join(err, agree(name, r.links, quick[1].links))
		}
		return err
	})
}

// workers gives the gain from a second core, and the time with two.
func (b *bench) workers() error {
	jobs := []string{"ra", "jaccard", "lpca", "auto"}
	report.Header(append([]string{"Network", "C++ baseline"}, jobs...)...)
	gain := func(rounds int, program []string) (string, error) {
		on := func(cores string) []string {
			return append([]string{"env", "GOMAXPROCS=" + cores, "OMP_NUM_THREADS=" + cores}, program...)
		}
		r, err := measure(rounds, on("1"), on("2"))
		if err != nil {
			return "", err
		}
		if !slices.Equal(r[0].links, r[1].links) {
			return "", fmt.Errorf("%v depends on the number of workers", program)
		}
		return fmt.Sprintf("%s (%s)", times(r[0].rank()/r[1].rank()), duration(r[1].rank())), nil
	}
	network := func(name, path string, rounds int) (err error) {
		cells := []string{name, ""}
		cells[1], err = gain(rounds, b.theirs(path))
		for _, method := range jobs {
			if method == "auto" {
				rounds = 1
			}
			cell, failure := gain(rounds, b.ours(path, method+" 1000"))
			cells, err = append(cells, cell), errors.Join(err, failure)
		}
		report.Row(cells...)
		return err
	}
	repeated := func(name, path string) error { return network(name, path, b.rounds) }
	if err := eachNetwork(datasets.Large, repeated); err != nil {
		return err
	}
	path, err := b.writeClustered(1)
	if err != nil {
		return err
	}
	return network("generated, 1 million links", path, 1)
}

func (b *bench) walks() error {
	jobs, cells := []string{"cra", "l3", "si", "katz", "kdlp", "rwr"}, []string{"Gnutella 08"}
	report.Header(append([]string{"Network"}, jobs...)...)
	return eachNetwork(datasets.Paper[6:], func(_, path string) error {
		for _, method := range jobs {
			r, err := measure(1, b.ours(path, method+" 1000"))
			if err != nil {
				return err
			}
			cells = append(cells, duration(r[0].rank()))
		}
		report.Row(cells...)
		return nil
	})
}

// node times the top 10 of single nodes, spread evenly over the IDs.
func (b *bench) node() error {
	const calls = 500
	ctx := context.Background()
	g, err := datasets.Open(datasets.Large[0])
	if err != nil {
		return err
	}
	report.Header("Method", "Median", "99th percentile", "Allocated for each call")
	for _, name := range []string{"ra", "jaccard", "lpca"} {
		method, _ := methods.Lookup(name)
		scorer, err := method.Fit(ctx, g, methods.Config{})
		if err != nil {
			return err
		}
		seconds := make([]float64, calls)
		var before, after runtime.MemStats
		for range 2 { // the first round makes the scratch space
			runtime.ReadMemStats(&before)
			for i := range seconds {
				began := time.Now()
				if _, err := gravlink.TopMissingFor(ctx, scorer, int64(i*g.NumNodes()/calls), 10); err != nil {
					return err
				}
				seconds[i] = time.Since(began).Seconds()
			}
			runtime.ReadMemStats(&after)
		}
		slices.Sort(seconds)
		report.Row(name, duration(seconds[calls/2]), duration(seconds[calls*99/100]),
			fmt.Sprintf("%.1f KiB", float64(after.TotalAlloc-before.TotalAlloc)/calls/1024))
	}
	return nil
}
