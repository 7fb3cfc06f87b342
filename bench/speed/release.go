package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/internal/datasets"
)

// The commit that auto's speed is measured against.
const release = "193239f"

// buildRelease puts the release's command, speed probe and package released in one
// folder, and today's package released beside them.
func (b *bench) buildRelease() (folder string, err error) {
	folder = filepath.Join(b.folder, "release")
	const script = `[ -d "$1" ] && exit; mkdir "$1"; go build -o "$1/today" ./bench/speed/released
		git archive "$2" | tar -x -C "$1"; cp -r bench/speed/released "$1/bench/speed"
		cd "$1"; go build -o . ./cmd/gravlink ./bench/speed ./bench/speed/released`
	if output, err := exec.Command("sh", "-ec", script, "sh", folder, release).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", release, err, output)
	}
	return folder, nil
}

func againstRelease(then, now float64) string {
	return fmt.Sprintf("%s (%s)", duration(now), times(then/now))
}

// lists times each node's top 10. The release shares no work between nodes, so a tenth of them stands for all.
func (b *bench) lists() error {
	folder, err := b.buildRelease()
	if err != nil {
		return err
	}
	report.Header("Network", "All nodes", "One node: median", "99th percentile", "Hits", "the release's")
	return eachNetwork(datasets.Large, func(name, path string) error {
		r, err := measure(1, []string{folder + "/released", path, "10"}, []string{folder + "/today", path, "1"})
		if err == nil {
			then, now := r[0].figures, r[1].figures
			report.Row(name, againstRelease(then["lists"], now["lists"]), againstRelease(then["median"], now["median"]),
				againstRelease(then["slow"], now["slow"]), fmt.Sprint(now["hits"]), fmt.Sprint(then["hits"]))
		}
		return err
	})
}

func (b *bench) fitRow(folder, name, path string, rounds int) error {
	r, err := measure(rounds, []string{folder + "/speed", "probe", path, "auto 1000"}, b.ours(path, "auto 1000"))
	if err == nil {
		report.Row(name, againstRelease(r[0].rank(), r[1].rank()), mebibytes(r[1].peak()), mebibytes(r[0].peak()))
	}
	return err
}

func (b *bench) auto() error {
	folder, err := b.buildRelease()
	if err != nil {
		return err
	}
	report.Header("Network", "Fit and top 1000", "Peak memory", "the release's")
	return eachNetwork(datasets.Large, func(name, path string) error { return b.fitRow(folder, name, path, min(b.rounds, 3)) })
}

// recommend times the command's top 20 for each of Gowalla's users, against the release's l3.
func (b *bench) recommend() error {
	folder, err := b.buildRelease()
	if err != nil {
		return err
	}
	rows, err := datasets.Rows("two-sided/gowalla-train.csv.gz")
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, row := range rows { // the release knows no sides
		fmt.Fprintf(&text, "u%s,i%s\n", row[0], row[1])
	}
	path := filepath.Join(b.folder, "gowalla.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		return err
	}
	job := []string{"missing", path, "--per-node", "-k", "20", "-o", filepath.Join(b.folder, "lists.csv")}
	r, err := measure(1, slices.Concat([]string{folder + "/gravlink"}, job, []string{"--method", "l3"}), append([]string{b.command}, job...))
	if err == nil {
		report.Header("The release's l3", "auto, fit included")
		report.Row(duration(r[0].wall()), againstRelease(r[0].wall(), r[1].wall()))
	}
	return err
}

// autoAtScale is the section "auto" on 100 million generated links.
func (b *bench) autoAtScale() error {
	folder, err := b.buildRelease()
	if err != nil {
		return err
	}
	path, err := b.writeClustered(100)
	if err != nil {
		return err
	}
	report.Header("Network", "Fit and top 1000", "Peak memory", "the release's")
	return b.fitRow(folder, "generated, 100 million links", path, 1)
}
