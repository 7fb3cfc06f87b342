// Command speed measures gravlink against a C++ baseline, SciPy and NetworKit,
// checks that their answers agree, and prints Markdown tables. It needs Linux
// and g++, and runs from the root of the repository; bench/run starts it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gravlink/gravlink/bench/internal/report"
)

// bench holds the programs under test, in a temporary folder.
type bench struct {
	folder, self, command, baseline, python, against string
	rounds                                           int
}

func main() {
	log.SetFlags(0)
	if len(os.Args) == 4 && os.Args[1] == "probe" {
		if err := probe(os.Args[2], os.Args[3]); err != nil {
			log.Fatal(err)
		}
		return
	}
	if len(os.Args) == 5 && os.Args[1] == "call" {
		if err := probeCall(os.Args[2], os.Args[3], os.Args[4]); err != nil {
			log.Fatal(err)
		}
		return
	}
	var b bench
	flag.StringVar(&b.against, "against", "", "another build of the command, to set beside this one")
	flag.StringVar(&b.python, "python", "python3", "a Python with SciPy and NetworKit")
	flag.IntVar(&b.rounds, "rounds", 21, "runs of each short measurement, of which the median counts")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(wanted []string) (err error) {
	if b.folder, err = os.MkdirTemp("", "gravlink-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	b.command, b.baseline = filepath.Join(b.folder, "gravlink"), filepath.Join(b.folder, "baseline")
	for _, build := range [][]string{
		{"go", "build", "-o", b.command, "./cmd/gravlink"},
		{"g++", "-O3", "-march=native", "-fopenmp", "bench/topk_baseline.cpp", "-o", b.baseline},
	} {
		if output, err := exec.Command(build[0], build[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", build[0], err, output)
		}
	}
	return report.Run([]report.Section{
		{Name: "commands", Run: b.commands},
		{Name: "labels", Run: b.labels},
		{Name: "ranking", Run: b.ranking}, {Name: "peers", Run: b.peers}, {Name: "workers", Run: b.workers},
		{Name: "auto", Run: b.auto}, {Name: "node", Run: b.node}, {Name: "walks", Run: b.walks},
		{Name: "star", Run: b.star}, {Name: "scale", Run: b.scale}, {Name: "lists", Run: b.lists},
		{Name: "models", Run: b.models}, {Name: "next", Run: b.next}, {Name: "stream", Run: stream},
		{Name: "typed", Run: b.typed},
	}, wanted)
}

func duration(seconds float64) string {
	switch {
	case seconds < 1e-3:
		return fmt.Sprintf("%.3g µs", seconds*1e6)
	case seconds < 1:
		return fmt.Sprintf("%.3g ms", seconds*1e3)
	}
	return fmt.Sprintf("%.3g s", seconds)
}

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

func mebibytes(bytes float64) string { return fmt.Sprintf("%.0f MiB", bytes/(1<<20)) }
