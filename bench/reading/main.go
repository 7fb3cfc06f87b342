//go:build unix

// Reading compares the CPU time from a million rows to a graph with DuckDB's. Run it with bench/run reading.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/parquet"
)

const script = "bench/reading/duck.py"

var cases = []struct{ title, file, column string }{
	{"CSV with names", "names.csv", ""},
	{"CSV with integers", "integers.csv", ""},
	{"CSV with weights", "weights.csv", "weight"},
	{"CSV with dates", "dates.csv", "time"},
	{"Parquet with names", "names.parquet", ""},
	{"Parquet with integers", "integers.parquet", ""},
	{"Parquet with weights", "weights.parquet", "weight"},
	{"Parquet with dates", "dates.parquet", "time"},
	{"JSON Lines with names", "names.jsonl", ""},
	{"JSON Lines with integers", "integers.jsonl", ""},
}

func main() {
	python := flag.String("python", "python3", "a Python that has DuckDB")
	rounds := flag.Int("rounds", 7, "runs of each program, of which the median counts")
	flag.Parse()
	var err error
	if flag.NArg() == 2 { // a fresh process for one measurement, as DuckDB has
		err = read(flag.Arg(0), flag.Arg(1))
	} else {
		err = compare(*python, *rounds)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// read prints what duck.py does.
func read(path, column string) error {
	opt := graphio.Options{Extensions: []graphio.Extension{parquet.Extension()}}
	if column == "time" {
		opt.Time = column
	} else {
		opt.Weight = column
	}
	start := cpuTime()
	g, _, err := graphio.ReadFile(path, opt)
	fmt.Println((cpuTime() - start).Seconds(), g.NumLinks())
	return err
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func compare(python string, rounds int) error {
	folder, err := os.MkdirTemp("", "gravlink-reading-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if out, err := exec.Command(python, script, "write", folder).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot write the files: %w: %s", err, out)
	}
	report.Header("A million rows, CPU seconds", "DuckDB", "ours", "ratio")
	for _, c := range cases {
		var seconds [2][]float64
		var links [2]int
		for range rounds {
			for i, program := range [][]string{{python, script}, {os.Args[0]}} {
				args := append(program[1:], filepath.Join(folder, c.file), c.column)
				out, err := exec.Command(program[0], args...).Output()
				var spent float64
				if _, scanErr := fmt.Sscan(string(out), &spent, &links[i]); err != nil || scanErr != nil {
					return fmt.Errorf("%s on %s: %v, after %q", program[0], c.file, err, out)
				}
				seconds[i] = append(seconds[i], spent)
			}
		}
		if links[0] != links[1] {
			return fmt.Errorf("%s: DuckDB finds %d links, and we %d", c.file, links[0], links[1])
		}
		theirs, ours := median(seconds[0]), median(seconds[1])
		report.Row(c.title, fmt.Sprintf("%.2f", theirs), fmt.Sprintf("%.2f", ours), fmt.Sprintf("%.2f", ours/theirs))
	}
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
