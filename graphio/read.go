package graphio

import (
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/gravlink/gravlink"
)

// Read returns the graph in r, and a report of how it was understood. It
// streams, so memory follows the graph and not the text. A fault in the input,
// a doubt that would change the graph, or a file with no links gives an
// [*Error] and no graph.
func Read(r io.Reader, opt Options) (*gravlink.Graph, Report, error) {
	return readWith(r, opt, linkSheets, readGraph)
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, opt Options) (*gravlink.Graph, Report, error) {
	return readFileWith(path, opt, Read)
}

// An input is a file that is being read.
type input struct {
	*source
	settings
	report  Report
	weights weightRules
	times   timeRules

	fileName       string // its ending may declare a format
	sheetWords     string // names of the sheet to take, among several
	hasColumnNames bool   // the format declares the first row to be a header
	closers        []io.Closer
}

const (
	linkSheets = " edges links edgelist "
	nodeSheets = " nodes vertices nodelist "
)

func readFileWith[T any](path string, opt Options, read func(io.Reader, Options) (T, Report, error)) (T, Report, error) {
	f, err := os.Open(path)
	if err != nil {
		var none T
		return none, Report{}, err
	}
	defer f.Close()
	opt.Name = cmp.Or(opt.Name, path)
	return read(f, opt)
}

func readWith[T any](r io.Reader, opt Options, sheetWords string, parse func(*input) (T, error)) (T, Report, error) {
	var none, result T
	s, err := opt.parse()
	if err != nil {
		return none, Report{}, err
	} else if isNil(r) {
		return none, Report{}, errNil("reader")
	}
	in := &input{settings: s, fileName: opt.Name, sheetWords: sheetWords, report: Report{File: opt.Name, wording: wording{spelling: opt.Spell}}}
	defer func() {
		for _, c := range slices.Backward(in.closers) {
			c.Close() // nothing was written
		}
	}()
	if err = in.open(r); err == nil {
		result, err = parse(in)
	}
	if in.source != nil {
		err = cmp.Or(in.fault(), err) // text that breaks off causes other errors, which would hide the real one
	}
	if err == nil {
		return result, in.report, nil
	}
	located, ok := err.(*Error)
	if !ok {
		located = &Error{Err: err}
	}
	located.File, located.wording = opt.Name, in.report.wording
	return none, Report{}, located
}

func readGraph(in *input) (*gravlink.Graph, error) {
	read := map[string]func(*input) (*gravlink.Graph, error){
		formatEdgeList: readEdgeList, formatSIF: readEdgeList, formatGML: readGML, formatGraphML: readXML, formatGEXF: readXML,
		formatJSON: readJSON, formatDOT: readDOT, formatPajek: readPajek, formatMatrixMarket: readMatrixMarket,
	}[in.format]
	if in.format != formatEdgeList {
		in.weights = weightRules{column: "weight", declared: !in.usesWeights()}
		if in.usesWeights() {
			in.weights.column = in.weight
		}
		if in.separator != "" && in.format != formatSIF || in.header != "" || in.columns != nil {
			in.notef(0, "%s, %s and %s do not apply to %s", in.report.spell("Separator", ""), in.report.spell("Header", ""),
				in.report.spell("Columns", ""), formatTitle(in.format))
		}
	}
	g, err := read(in)
	if err != nil {
		return nil, err
	}
	return g, in.summarize(g)
}
