package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/bench/internal/report"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/datasets"
	"github.com/gravlink/gravlink/methods"
	page "github.com/gravlink/gravlink/report"
)

// A call is a command's work in Go, without its output.
type call func(ctx context.Context, g *gravlink.Graph) error

func fitted[T any](use func(context.Context, *ensemble.Model) (T, error)) call {
	return func(ctx context.Context, g *gravlink.Graph) error {
		model, err := ensemble.Fit(ctx, g)
		if err == nil {
			_, err = use(ctx, model)
		}
		return err
	}
}

func perNode(k int) call {
	return fitted(func(ctx context.Context, m *ensemble.Model) (_ any, err error) {
		for _, err = range gravlink.TopMissingPerNode(ctx, m, k) {
		}
		return nil, err
	})
}

// calls is by command line.
var calls = map[string]call{
	"missing": fitted(func(ctx context.Context, m *ensemble.Model) (any, error) {
		return gravlink.TopMissing(ctx, m, 20)
	}),
	"missing --per-node -k 10": perNode(10),
	"missing --per-node -k 20": perNode(20),
	"spurious": fitted(func(ctx context.Context, m *ensemble.Model) (any, error) {
		return gravlink.TopSpurious(ctx, m, 20)
	}),
	"suspects":    fitted(func(ctx context.Context, m *ensemble.Model) (any, error) { return m.Suspects(ctx, 20) }),
	"fit":         fitted(func(_ context.Context, m *ensemble.Model) (any, error) { return nil, m.Save(io.Discard) }),
	"explain 1 2": fitted(func(_ context.Context, m *ensemble.Model) (any, error) { return m.Explain(1, 2) }),
	"report": func(ctx context.Context, g *gravlink.Graph) error {
		_, err := page.Write(ctx, io.Discard, g, page.Options{})
		return err
	},
	"compare": func(ctx context.Context, g *gravlink.Graph) error {
		quick, _ := methods.Affordable(g)
		list, err := methods.ForEval(methods.Config{}, quick...)
		if err == nil {
			_, err = eval.Compare(ctx, g, eval.Missing, list, eval.Repeats(2)) // as for a large network
		}
		return err
	},
	"info": func(ctx context.Context, g *gravlink.Graph) error {
		_, err := gravlink.Summarize(ctx, g)
		return err
	},
	"communities": func(_ context.Context, g *gravlink.Graph) error {
		gravlink.DetectCommunities(g)
		return nil
	},
}

// probeCall does the work of a command line in Go. Its layer is "directed", "time", "weight", "nodes" or empty.
func probeCall(path, line, layer string) error {
	options := map[string]graphio.Options{
		"directed": {Directed: true}, "time": {Time: "time"}, "weight": {Weight: "weight"},
	}[layer]
	g, read, err := graphio.ReadFile(path, options)
	if err == nil && layer == "nodes" {
		var table *os.File
		if table, err = os.Open(tableOf(path)); err == nil {
			g, _, err = graphio.ReadNodeTable(table, g, read.Columns, graphio.Options{})
			err = errors.Join(err, table.Close())
		}
	}
	if err != nil {
		return err
	}
	return calls[line](context.Background(), g)
}

func tableOf(path string) string { return strings.TrimSuffix(path, ".csv") + "-nodes.csv" }

// A job is a command line on a network: one of the datasets, or else a file's path.
type job struct{ network, line, layer string }

const enron, lesMiserables = "large/enron.txt", "./internal/samples/lesmis.csv"

var jobs = []job{
	{lesMiserables, "missing", ""}, {"paper/dolphins.gml", "missing", ""}, {"paper/football.gml", "missing", ""},
	{"benchmark/usair.mtx", "missing", ""}, {"benchmark/ns.mtx", "missing", ""},
	{"benchmark/celegans.mtx", "missing", ""}, {lesMiserables, "report", ""},
	{"two-sided/pollinators.csv", "missing", ""}, {"two-sided/lastfm-train.csv.gz", "missing", ""},
	{"directed/cora-directed.csv.gz", "missing", "directed"}, {"large/github.txt", "missing", "directed"},
	{"directed/foodweb.csv", "missing", "weight"},
	{"timed/bitcoin-alpha.csv.gz", "missing", "time"}, {"timed/retail.csv.gz", "missing", "time"},
	{"attributes/airports.csv", "missing", "nodes"},
	{enron, "info", ""}, {enron, "communities", ""}, {enron, "missing", ""}, {enron, "explain 1 2", ""},
	{enron, "fit", ""}, {enron, "spurious", ""}, {enron, "suspects", ""}, {enron, "report", ""}, {enron, "compare", ""},
	{enron, "missing --per-node -k 10", ""}, {"large/github.txt", "missing --per-node -k 10", ""},
}

// commands times whole commands and their Go calls, in CPU seconds.
func (b *bench) commands() error {
	report.Header("Network", "Command", "CPU", "Peak memory", "From Go", "Other build", "Speed-up", "Its peak memory")
	for _, j := range jobs {
		if err := b.timeJob(j); err != nil {
			return err
		}
	}
	if err := b.timeRewritten(job{"weighted/krogan.csv.gz", "missing", "weight"}, "source,target,weight\n",
		func(row []string) string { return strings.Join(row[:3], ",") }); err != nil {
		return err
	}
	// Last, since a child's peak memory is at least this process's.
	return b.timeRewritten(job{"two-sided/gowalla-train.csv.gz", "missing --per-node -k 20", ""}, "",
		func(row []string) string { return "u" + row[0] + ",i" + row[1] })
}

// timeRewritten is timeJob on a copy of the network with other rows.
func (b *bench) timeRewritten(j job, header string, rewrite func(row []string) string) error {
	rows, err := datasets.Rows(j.network)
	text := []byte(header)
	for _, row := range rows {
		text = fmt.Appendln(text, rewrite(row))
	}
	j.network = filepath.Join(b.folder, strings.TrimSuffix(filepath.Base(j.network), ".gz"))
	if err := cmp.Or(err, os.WriteFile(j.network, text, 0o600)); err != nil {
		return err
	}
	return b.timeJob(j)
}

func (b *bench) timeJob(j job) error {
	path, rounds := j.network, 1
	if _, err := os.Stat(path); err != nil {
		if path, err = datasets.Path(j.network); err != nil {
			return err
		}
	}
	if info, err := os.Stat(path); err == nil && info.Size() < 100_000 {
		rounds = min(b.rounds, 3)
	}
	words := strings.Fields(j.line)
	flags := map[string][]string{
		"directed": {"--directed"}, "time": {"--time", "time"}, "weight": {"--weight", "weight"},
		"nodes": {"--nodes", tableOf(path)},
	}[j.layer]
	args := slices.Concat(words[:1], []string{path}, words[1:], flags)
	if ending, isFile := map[string]string{"fit": ".model", "report": ".html"}[j.line]; isFile {
		args = append(args, "-o", filepath.Join(b.folder, "output"+ending))
	}
	programs := [][]string{append([]string{b.command}, args...), {b.self, "call", path, j.line, j.layer}}
	if b.against != "" {
		programs = append(programs, append([]string{b.against}, args...))
	}
	r, err := measure(rounds, programs...)
	if err != nil {
		return err
	}
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	if j.layer != "" {
		name += ", " + j.layer
	}
	other := make([]string, 3)
	if b.against != "" {
		other = []string{duration(r[2].cpu()), times(r[2].cpu() / r[0].cpu()), mebibytes(r[2].resident())}
	}
	report.Row(append([]string{name, "`" + j.line + "`", duration(r[0].cpu()), mebibytes(r[0].resident()),
		duration(r[1].cpu())}, other...)...)
	return nil
}
