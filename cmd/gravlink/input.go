package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/samples"
	"github.com/gravlink/gravlink/internal/spark"
)

const stdinName = "standard input"

// loadGraph reads the network that files names, and prints its report. With no
// file that is standard input, or the embedded network if nothing is piped in.
// With --model, no file means the model's own network.
func (a *app) loadGraph(files []string) (g *gravlink.Graph, err error) {
	if a.labels.path == "-" {
		if err := refuseSharedStdin(a.networkPaths(files), append([]string{"-"}, a.input.nodePaths...)...); err != nil {
			return nil, err
		}
	}
	if a.model.path != "" {
		g, err = a.loadWithModel(files)
	} else {
		g, err = a.readNetwork(files)
	}
	if err == nil && a.labels.path != "" {
		g, err = a.withLabels(g)
	}
	if err == nil && (a.labels.path != "" || (*csr.Network)(g).Flat().Verdicts() != nil) {
		a.input.report = withCounts(a.input.report, g)
	}
	if err == nil && a.outputFormat() == parquet {
		a.input.idTypes = idTypes(g, a.input.report)
	}
	return g, err
}

// loadScorer is loadGraph and then fit, for a command with nothing to check in between.
func (a *app) loadScorer(ctx context.Context, files []string) (scorer, error) {
	g, err := a.loadGraph(files)
	if err != nil {
		return nil, err
	}
	return a.fit(ctx, g)
}

// readNetwork reads the links and the tables of nodes, and sets a.input.report.
func (a *app) readNetwork(files []string) (g *gravlink.Graph, err error) {
	in := &a.input
	if slices.Contains(in.nodePaths, "-") {
		if err := refuseSharedStdin(files, in.nodePaths...); err != nil {
			return nil, err
		}
	}
	switch {
	case len(files) > 0 && files[0] != "-":
		var local string
		if local, err = a.localInput(files[0]); err == nil {
			options := in.Options
			options.Name = files[0]
			g, in.report, err = graphio.ReadFile(local, options)
			err = orModelAsFile(err, local)
		}
	case len(files) > 0 || a.hasPipedInput():
		if err = a.protectInput("-"); err == nil {
			options := in.Options
			options.Name = stdinName
			g, in.report, err = graphio.Read(a.stdin, options)
		}
	case in.given() != nil:
		return nil, misusef("--%s says how to read a FILE, and there is none", in.given()[0])
	default:
		a.usedSample = true
		a.console.notef("no FILE and nothing piped in, so using the embedded Les Misérables network")
		options := graphio.Options{Name: "Les Misérables", Spell: in.Spell}
		g, in.report, err = graphio.Read(strings.NewReader(samples.LesMiserables), options)
	}
	if err != nil {
		return nil, err
	}
	a.printReport(in.report, in.report.Notices)
	for at := 0; at < len(in.nodePaths) && err == nil; at++ {
		g, err = a.addNodeTable(g, at)
	}
	return g, err
}

// addNodeTable returns g with one table of --nodes, and counts its new nodes in the network's report.
func (a *app) addNodeTable(g *gravlink.Graph, at int) (*gravlink.Graph, error) {
	err := a.withFile(a.input.nodePaths[at], func(r io.Reader, name string) (err error) {
		options, network := a.input.tableOptions(at), &a.input.report
		options.Name = name
		var report graphio.NodeReport
		if g, report, err = graphio.ReadNodeTable(r, g, network.Columns, options); err != nil {
			return err
		}
		a.printReport(report, report.Notices)
		// For gravlink report, which names no folder.
		network.Notices = append(network.Notices, strings.ReplaceAll(report.String(), name, filepath.Base(name)))
		network.Nodes, network.Isolated = network.Nodes+report.Joined, network.Isolated+report.Joined
		return nil
	})
	return g, err
}

func (a *app) printReport(report fmt.Stringer, notices []string) {
	a.console.notef("%s", report)
	for _, notice := range notices {
		a.console.notef("%s", notice)
	}
}

// hasPipedInput waits for the first byte of standard input or for its end. It
// never gives up on an open pipe: the writer may only be slow, and the answer
// would then be about the wrong network.
func (a *app) hasPipedInput() bool {
	if isTerminal(a.stdin) {
		return false
	}
	if info := fileInfo(a.stdin); info != nil && info.Mode().IsRegular() {
		return true // an empty file is a fault to report
	}
	hint := time.AfterFunc(2*time.Second, func() {
		a.console.notef("waiting for a network on standard input; if none is coming, name a FILE or add < %s",
			os.DevNull)
	})
	defer hint.Stop()
	buffered := bufio.NewReader(a.stdin)
	_, err := buffered.Peek(1)
	a.stdin = buffered
	return err == nil
}

// localInput returns the path from which an input is read.
func (a *app) localInput(path string) (string, error) {
	if err := a.protectInput(path); err != nil {
		return "", err
	} else if a.fetch != nil {
		return a.fetch(path)
	} else if _, err := os.Stat(path); err != nil && spark.IsURI(path) {
		return "", fmt.Errorf("%w; only --spark reads a URI, in missing and spurious", err)
	}
	return path, nil
}

// protectInput refuses an -o that would replace the input at path, or become one of its parts.
func (a *app) protectInput(path string) error {
	folder, _ := filepath.Abs(path)
	inside, _ := filepath.Abs(a.outputPath)
	if a.outputPath != "" && strings.HasPrefix(inside, folder+string(filepath.Separator)) {
		return misusef("-o %s would become a part of the input %s; choose another folder", a.outputPath, path)
	}
	output, err := os.Stat(a.outputPath)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	input := fileInfo(a.stdin)
	if path != "-" {
		input, _ = os.Stat(path) // the reader reports a missing file
	}
	if input != nil && os.SameFile(input, output) {
		return misusef("-o %s would replace the input with the result; choose another name", a.outputPath)
	}
	return nil
}

// fileInfo describes a stream that is an open file, and is nil for any other.
func fileInfo(stream io.Reader) os.FileInfo {
	if f, ok := stream.(*os.File); ok {
		if info, err := f.Stat(); err == nil {
			return info
		}
	}
	return nil
}
