package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/methods"
)

// probe does one job in a fresh process, as the baseline does, and reports in
// the same form. A job is "METHOD K", "break K" for LPCA's spurious links, or "lists K".
func probe(path, job string) error {
	name, count, _ := strings.Cut(job, " ")
	k, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	if name == "lists" {
		return probeLists(path, k)
	}
	rank := gravlink.TopMissing
	if name == "break" {
		name, rank = "lpca", gravlink.TopSpurious
	}
	method, err := methods.Lookup(name)
	if err != nil {
		return err
	}

	began := time.Now()
	g, _, err := graphio.ReadFile(path, graphio.Options{})
	if err != nil {
		return err
	}
	load, loadPeak := time.Since(began), peakMemory()

	began = time.Now()
	scorer, err := method.Fit(context.Background(), g, methods.Config{})
	if err != nil {
		return err
	}
	links, err := rank(context.Background(), scorer, k)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "load", load.Seconds(), "rank", time.Since(began).Seconds(),
		"loadpeak", loadPeak, "peak", peakMemory(), "links", g.NumLinks())
	return graphio.WriteLinks(os.Stdout, graphio.CSV, g, links)
}

// peakMemory returns the most resident bytes so far. getrusage would count the parent's too.
func peakMemory() (bytes int64) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	fmt.Sscan(rest, &bytes)
	return bytes * 1024
}
