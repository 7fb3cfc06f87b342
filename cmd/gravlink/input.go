package main

import (
	"bufio"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/samples"
)

const stdinName = "standard input"

// addInputFlags gives every command the flags that say how to read FILE.
func (a *app) addInputFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.input.Format, "input-format", "", "read FILE in this `FORMAT`: edgelist, gml, graphml, pajek or mtx")
	flags.StringVar(&a.input.Separator, "separator", "", "`SEPARATOR` of an edge list: tab, semicolon, comma, bar, blanks or one character")
	flags.StringVar(&a.input.Header, "header", "auto", "whether an edge list starts with column names: `yes|no|auto`")
	flags.StringSliceVar(&a.input.Columns, "columns", nil, "the columns `A,B` that hold a link's ends, by name or position from 1")
	flags.StringVar(&a.input.Encoding, "encoding", "", "`ENCODING` of the text, such as windows-1252 (default UTF-8)")
}

func (a *app) checkInputFlags() error { return misuse(a.input.Validate()) }

// loadGraph reads the network that files names, and prints its report. With no
// file that is standard input, or the embedded network if nothing is piped in.
func (a *app) loadGraph(files []string) (*gravlink.Graph, error) {
	g, _, err := a.loadGraphWithReport(files)
	return g, err
}

func (a *app) loadGraphWithReport(files []string) (g *gravlink.Graph, report graphio.Report, err error) {
	switch {
	case len(files) > 0 && files[0] != "-":
		if err = a.protectInput(files[0]); err == nil {
			g, report, err = graphio.ReadFile(files[0], a.input)
		}
	case len(files) > 0 || a.hasPipedInput():
		if err = a.protectInput("-"); err == nil {
			options := a.input
			options.Name = stdinName
			g, report, err = graphio.Read(a.stdin, options)
		}
	default:
		a.usedSample = true
		a.console.notef("no FILE and nothing piped in, so using the embedded Les Misérables network")
		g, report, err = graphio.Read(strings.NewReader(samples.LesMiserables), graphio.Options{Name: "Les Misérables"})
	}
	if err == nil {
		a.printReport(report)
	}
	return g, report, err
}

func (a *app) printReport(report graphio.Report) {
	a.console.notef("%s", report)
	for _, notice := range report.Notices {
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
		a.console.notef("waiting for a network on standard input; if none is coming, name a FILE or add < %s", os.DevNull)
	})
	defer hint.Stop()
	buffered := bufio.NewReader(a.stdin)
	_, err := buffered.Peek(1)
	a.stdin = buffered
	return err == nil
}

// protectInput refuses an -o that would replace the input at path.
func (a *app) protectInput(path string) error {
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
