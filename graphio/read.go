package graphio

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gravlink/gravlink"
)

// Read returns the simple undirected graph in r, and a report of how it was
// understood. It streams, so memory follows the graph and not the text. A fault
// in the input, or a file with no links, gives an [*Error] and no graph.
func Read(r io.Reader, opt Options) (*gravlink.Graph, Report, error) {
	return readWith(r, opt, readGraph)
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, opt Options) (*gravlink.Graph, Report, error) {
	return readFileWith(path, opt, readGraph)
}

// A NamedPair is one row of a file of pairs.
type NamedPair struct {
	U, V string
	Line int // from 1
}

// ReadPairs returns the pairs of names in r, which is laid out like an edge
// list. Order, repeats and a name paired with itself are kept. A row with only
// one name, or a file with no pairs, is an [*Error].
func ReadPairs(r io.Reader, opt Options) ([]NamedPair, Report, error) {
	return readWith(r, opt, readPairs)
}

// ReadPairsFile is [ReadPairs] for the file at path.
func ReadPairsFile(path string, opt Options) ([]NamedPair, Report, error) {
	return readFileWith(path, opt, readPairs)
}

// An input is a file that is being read.
type input struct {
	*source
	settings
	report Report
}

func readFileWith[T any](path string, opt Options, parse func(*input) (T, error)) (T, Report, error) {
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, Report{}, err
	}
	defer f.Close()
	if opt.Name == "" {
		opt.Name = path
	}
	return readWith(f, opt, parse)
}

func readWith[T any](r io.Reader, opt Options, parse func(*input) (T, error)) (T, Report, error) {
	var none T
	s, err := opt.parse()
	if err != nil {
		return none, Report{}, err
	} else if isNil(r) {
		return none, Report{}, errNil("reader")
	}
	fail := func(err error) (T, Report, error) {
		located, ok := err.(*Error)
		if !ok {
			located = &Error{Err: err}
		}
		located.File = opt.Name
		return none, Report{}, located
	}
	in := &input{settings: s, report: Report{File: opt.Name}}
	if err := in.open(r); err != nil {
		return fail(err)
	}
	if in.format == "" {
		if in.format, err = detectFormat(in.peek(formatWindow)); err != nil {
			return fail(err)
		}
	}
	in.report.Format = in.format
	result, err := parse(in)
	// Text that breaks off causes other errors, which would hide the real one.
	if fault := in.fault(); fault != nil {
		return fail(fault)
	}
	if err != nil {
		return fail(err)
	}
	return result, in.report, nil
}

var errNoLinks = errors.New("the file has no links")

func readGraph(in *input) (*gravlink.Graph, error) {
	read := readEdgeList
	switch in.format {
	case formatGML:
		read = readGML
	case formatGraphML:
		read = readGraphML
	case formatPajek:
		read = readPajek
	case formatMatrixMarket:
		read = readMatrixMarket
	}
	if in.format != formatEdgeList && (in.separator != 0 || in.header != "" || in.columns != nil) {
		in.report.notef("--separator, --header and --columns do not apply to %s", formatTitle(in.format))
	}
	g, err := read(in)
	if err != nil {
		return nil, err
	}
	r, dropped := &in.report, g.Dropped()
	r.Nodes, r.Links = g.NumNodes(), g.NumLinks()
	r.SelfLoops += dropped.SelfLoops
	r.Repeats += dropped.Repeats
	switch {
	case r.Links > 0:
	case r.SelfLoops > 0:
		return nil, fmt.Errorf("%w but self-loops", errNoLinks)
	case r.Nodes > 0:
		return nil, fmt.Errorf("%w, only %s with no other end", errNoLinks, count(r.Nodes, "node"))
	default:
		return nil, errNoLinks
	}
	for id := range g.NodeIDs() {
		if g.Degree(id) == 0 {
			r.Isolated++
		}
	}
	if r.Format == formatEdgeList && r.Links > 3 && 2*r.Links == r.Nodes-r.Isolated {
		r.notef("no two links share a node; check that --columns and --separator pick the ends of the links")
	}
	return g, nil
}

// ReadNodeList returns the nodes that r names, one a row or in the first column
// of a table, in order. Find gives the ID of a name, as [gravlink.Graph.ID]
// does. A name that it refuses is an [*Error], unless it heads the column.
func ReadNodeList(r io.Reader, find func(name string) (int64, error), opt Options) ([]int64, Report, error) {
	if find == nil {
		return nil, Report{}, errNil("function that finds names")
	}
	return readWith(r, opt, func(in *input) ([]int64, error) { return readNodeList(in, find) })
}
