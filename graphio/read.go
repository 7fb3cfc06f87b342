package graphio

import (
	"cmp"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/formats"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/scan"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// Read returns the graph in r, and a report of how it was understood. It
// streams, so memory follows the graph and not the text. A fault in the input,
// a doubt that would change the graph, or a file with no links gives an
// [*Error] and no graph.
//
// Here and in the other readers, r may be an *os.File of a folder, whose part files are one table.
func Read(r io.Reader, opt Options) (*gravlink.Graph, Report, error) {
	return readWith(r, &input{Options: opt}, readGraph)
}

// ReadFile is [Read] for the file or folder at path.
func ReadFile(path string, opt Options) (*gravlink.Graph, Report, error) {
	return readPath(path, opt, Read)
}

// An input is a file or folder that is being read.
type input struct {
	Options
	*diag.Log
	report   Report
	isNode   func(string) bool // set for a file with a node in each row
	hasFacts bool              // each row must have a relation

	// Once it is open, it is a table or else text that declares a graph.
	table *table.Table
	text  *scan.Source

	book     columnarBook
	needed   []int // the columns that matter, once that is known
	unpacked int64
	closers  []io.Closer
	slowly   bool // tests turn the fast path off, to compare it with the general one
}

type readFunc[T any] = func(io.Reader, Options) (T, Report, error)

func readPath[T any](path string, opt Options, read readFunc[T]) (none T, _ Report, _ error) {
	f, err := os.Open(path)
	if err != nil {
		return none, Report{}, err
	}
	defer f.Close()
	opt.Name = cmp.Or(opt.Name, path)
	return read(f, opt)
}

func readWith[T any](r io.Reader, in *input, parse func(*input) T) (none T, _ Report, _ error) {
	if err := in.normalize(); err != nil {
		return none, Report{}, err
	} else if diag.IsNil(r) {
		return none, Report{}, errNil("reader")
	}
	in.Log, in.report = new(diag.Log), Report{File: in.Name, wording: wording{spelling: in.Spell}}
	defer in.close()
	var result T
	if in.open(r); !in.Failed() {
		result = parse(in)
	}
	if fault := in.Fault; fault != nil {
		err := in.report.fault(fault.Line, fault.Err, fault.Fixes...)
		err.File = cmp.Or(fault.Part, err.File)
		if fault.AboutColumns {
			err.Columns = in.report.Roles
		}
		return none, Report{}, err
	}
	for _, notice := range in.Notices {
		var file string
		if file, notice.Line = in.report.Locate(notice.Line); notice.Fixes != nil {
			in.report.Doubts = append(in.report.Doubts, notice)
		}
		text := in.report.place(notice.Line) + notice.Text + in.report.advice(notice.Fixes)
		in.report.Notices = append(in.report.Notices, inFile(file, text))
	}
	return result, in.report, nil
}

func (in *input) close() {
	for _, c := range slices.Backward(in.closers) {
		c.Close() // nothing was written
	}
	in.closers = nil
}

// refuse fails if any of the options is set, since it does not apply to what is read.
func (in *input) refuse(what string, options ...string) {
	for _, option := range options {
		if !reflect.ValueOf(in.Options).FieldByName(option).IsZero() {
			in.Failf(0, "%w: %s does not apply to %s", gravlink.ErrArgument, in.report.spell(option, ""), what)
		}
	}
}

// isTable fails for a file that declares a graph, for the options of a network's layers, and for the others given.
func (in *input) isTable(what, inEachRow string, refused ...string) bool {
	in.refuse(what, append(refused, "Directed", "Sides", "Weight", "MinWeight", "LinkIf", "Time")...)
	if in.table == nil {
		in.Failf(0, "%s must have %s in each row, and this is %s", what, inEachRow, formats.Title(in.report.Format))
	}
	return !in.Failed()
}

func readGraph(in *input) (g *gravlink.Graph) {
	in.refuse("a network", "Key", "Side")
	n := network.New(in.forLayout().Options, in.Log)
	if in.table != nil {
		g = readLinks(in, n)
	} else {
		in.refuse(formats.Title(in.report.Format), "LinkIf")
		in.report.Format = formats.Read(in.report.Format, in.text, n)
		g = n.Graph()
	}
	if !in.Failed() {
		in.summarize(g, n)
	}
	return g
}

// summarize completes the report of a graph.
func (in *input) summarize(g *gravlink.Graph, n *network.Network) {
	const noLinks = "the file has no links"
	r := &in.report
	r.Nodes, r.Links, r.NonLinks, r.Dates = g.NumNodes(), g.NumLinks(), n.NonLinks, n.Times.Dates
	r.SelfLoops, r.Repeats = n.Dropped.SelfLoops+g.Dropped().SelfLoops, n.Dropped.Repeats+g.Dropped().Repeats
	if r.KnownNonLinks = g.NumNonLinks() + len(slices.Collect(g.FalseFacts())); n.KeepsLowGrades() {
		r.LowestGrade = n.Weights.Lowest
	}
	switch {
	case r.Links > 0:
	case r.NonLinks > 0 && in.MinWeight != nil:
		in.Failf(0, noLinks+" of weight %g or more", *in.MinWeight)
	case r.NonLinks > 0:
		in.Ask(0, noLinks+", only "+diag.Count(r.NonLinks, "row")+" of weight 0", network.EveryRow)
	case r.SelfLoops > 0:
		in.Failf(0, noLinks+" but self-loops")
	case r.Nodes > 0:
		in.Failf(0, noLinks+", only %s with no other end", diag.Count(r.Nodes, "node"))
	default:
		in.Failf(0, noLinks)
	}
	for u, net := int32(0), (*csr.Network)(g).Flat(); int(u) < r.Nodes; u++ { // by position, which needs no search
		r.Isolated += csr.One(net.Skeleton().Degree(u) == 0)
		r.Sides[csr.One(net.Second(u))] += csr.One(g.TwoSided())
	}
	if g.Timed() {
		r.Repeats = 0 // each is an event
	}
	r.Direction, r.Weights = n.HasDirection && !g.Directed() && !g.TwoSided(), n.Weights.Varied && !g.Weighted()
	layer := func(option, value string, used, unused bool) {
		if used {
			r.Used = append(r.Used, Setting{Option: option, Value: value})
		} else if unused {
			r.Unused = append(r.Unused, Setting{Option: option, Value: value})
		}
	}
	r.Facts, r.Relations = g.NumFacts(), len(g.Relations())
	layer("Relation", n.RelationColumn, g.Typed(), n.RelationColumn != "" && in.Relation == "")
	layer("Directed", "true", g.Directed() && !g.Typed(), r.Direction)
	layer("Weight", n.Weights.Column, g.Weighted(), r.Weights && !g.Typed())
	layer("Time", n.Times.Column, g.Timed(), n.Times.Column != "" && !g.Typed())
}

// describe puts the top of the table in the report, and skips to its data.
func (in *input) describe(head *layout.Head) {
	r := &in.report
	r.Separator, r.Header, r.SkippedRows = in.table.Separator.String(), head.Header != nil, len(head.Titles)
	r.Roles = make([]Column, head.Width())
	for i := range r.Roles {
		r.Roles[i].Name = head.Name(i)
		if at := slices.IndexFunc(head.Data, func(r *table.Row) bool { return !r.At(i).IsEmpty() }); at >= 0 {
			r.Roles[i].Example = strings.Clone(head.Data[at].Text(i))
		}
	}
	if top := head.Titles; len(top) > 0 {
		in.Notef(top[0].Line, "skipped %s above the table, from %s", diag.Count(len(top), "row"), top[0].Excerpt())
	}
	in.table.Skip(head.DataLine())
}

// columnName also knows the keys of JSON that first appear below the head.
func (in *input) columnName(head *layout.Head, i int) string {
	if i < len(in.table.Columns) {
		return in.table.Columns[i]
	}
	return head.Name(i)
}
