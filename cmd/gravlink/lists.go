package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// addPairsFlags gives cmd the flags that say how to read a file of pairs.
func (a *app) addPairsFlags(cmd *cobra.Command) *graphio.Options {
	layout := readingOptions("pairs-")
	addLayoutFlags(cmd.Flags(), &layout, "pairs-", "the file of pairs")
	cmd.Flags().StringSliceVar(&layout.Columns, "pairs-columns", nil, "--columns for the file of pairs")
	return &layout
}

// A pairList is a file of pairs whose names were not looked up yet.
type pairList struct {
	*app
	*graphio.PairTable
	headerFlag    string
	report        graphio.Report
	chosenColumns bool
	guessedHeader bool
	facts         []gravlink.Fact // of the pairs that find kept
}

// readPairs reads the pairs at path, with a layout from its flags, and the other columns if they are wanted.
// Facts need a relation too.
func (a *app) readPairs(path string, layout *graphio.Options, otherColumns, areFacts bool) (*pairList, error) {
	options := *layout
	options.Encoding = cmp.Or(options.Encoding, a.input.Encoding)
	if err := options.Validate(); err != nil {
		return nil, misuse(err)
	}
	list := &pairList{app: a, PairTable: new(graphio.PairTable), chosenColumns: options.Columns != nil}
	list.headerFlag = options.Spell(graphio.Setting{Option: "Header"})
	return list, a.withFile(path, func(r io.Reader, name string) (err error) {
		if options.Name = name; areFacts {
			if _, err := strconv.Atoi(a.input.Relation); err != nil { // a position is only the network's
				options.Relation = a.input.Relation
			}
			if list.PairTable, list.report, err = graphio.ReadFactTable(r, options); err == nil && !otherColumns {
				list.Columns = nil
			}
		} else if otherColumns {
			list.PairTable, list.report, err = graphio.ReadPairTable(r, options)
			for i := range list.report.Roles { // or the report would call them unused
				list.report.Roles[i] = graphio.Column{}
			}
		} else {
			list.Pairs, list.report, err = graphio.ReadPairs(r, options)
		}
		list.guessedHeader = list.report.Header && options.Header != "yes" && !list.chosenColumns &&
			list.report.Format == "edgelist" &&
			strings.Trim(list.report.Columns[0], "0123456789") != "" // a column without a name has its number
		return err
	})
}

// find prints the list's report, and returns its pairs by name and by ID.
func (l *pairList) find(g *gravlink.Graph, skipUnknown bool) ([]graphio.NamedPair, []gravlink.Pair, error) {
	l.printReport(l.report, l.report.Notices)
	own := l.report.Columns
	_, _, unknown := graphio.FindPairs(g, []graphio.NamedPair{{U: own[0], V: own[1]}}, false)
	if unknown == nil && l.guessedHeader && own[0] != "source" {
		return nil, nil, fmt.Errorf("%s: the header %q, %q is also a pair of nodes; "+
			"use %s yes if it names the columns, or %[4]s no if it is a pair",
			l.report.File, own[0], own[1], l.headerFlag)
	}
	if !l.chosenColumns && l.swapsColumns(g, l.report) {
		l.console.notef("%s: swapped the columns, to match those of the network", l.report.File)
		for i, p := range l.Pairs {
			l.Pairs[i].U, l.Pairs[i].V = p.V, p.U
		}
	}
	named, pairs, err := graphio.FindPairs(g, l.Pairs, skipUnknown)
	if fault := (*graphio.Error)(nil); errors.As(err, &fault) {
		for i, p := range l.Pairs {
			if p.Line != fault.Line {
				continue
			}
			_, withAdvice := l.findPair(g, p.U, p.V)
			fault.Err = cmp.Or(withAdvice, fault.Err)
			if i == 0 && !l.report.Header && errors.Is(err, gravlink.ErrUnknownNode) {
				fault.Err = fmt.Errorf("%w; if this row names the columns, add %s yes", fault.Err, l.headerFlag)
			}
		}
		fault.File, fault.Line = l.report.Locate(fault.Line)
		fault.File = cmp.Or(fault.File, l.report.File)
	}
	if err == nil && l.Relations != nil {
		var rows []int
		l.facts, rows, err = l.Facts(g, skipUnknown)
		named, pairs = csr.Pick(l.Pairs, rows), csr.Map(l.facts,
			func(f gravlink.Fact) gravlink.Pair { return gravlink.Pair{U: f.U, V: f.V} })
	}
	if skipped := len(l.Pairs) - len(named); err == nil && skipped > 0 {
		l.console.notef("%s: skipped %s with a node%s that is not in the network",
			l.report.File, diag.Count(skipped, "pair"), map[bool]string{true: " or a relation"}[g.Typed()])
	}
	return named, pairs, err
}

// swapsColumns reports whether another file has the network's two columns the
// other way round, and their order matters.
func (a *app) swapsColumns(g *gravlink.Graph, other graphio.Report) bool {
	first, second := a.headsEnd(other.Columns[0], 1), a.headsEnd(other.Columns[1], 0)
	// With two sides one heading is enough, if it names a kind of thing.
	namesKind := func(heading string) bool {
		return strings.Trim(headingKey(heading), "0123456789") != "" && headingKey(heading) != "target"
	}
	return other.Header && ((g.TwoSided() || g.Directed()) && first && second ||
		g.TwoSided() && (first && namesKind(other.Columns[0]) || second && namesKind(other.Columns[1])))
}

// headsEnd reports whether a heading is that of the network's first (0) or second
// (1) column alone. Our own output says source and target, whatever the network did.
func (a *app) headsEnd(heading string, end int) bool {
	network := a.input.report.Columns
	key := headingKey(heading)
	return key == headingKey(network[end]) && key != headingKey(network[1-end]) &&
		!strings.EqualFold(network[1], "source")
}

// headingKey is the same for user, user_id and userId.
func headingKey(heading string) string {
	plain := strings.NewReplacer("_", "", "-", "", " ", "", ".", "").Replace(strings.ToLower(heading))
	return cmp.Or(strings.TrimSuffix(plain, "id"), plain)
}

// readNodeList returns the nodes of one side that the file at path names, in its order.
func (a *app) readNodeList(path string, g *gravlink.Graph, side gravlink.Side) (ids []int64, err error) {
	otherEnd := map[gravlink.Side]int{gravlink.FirstSide: 1, gravlink.SecondSide: 0}[side]
	err = a.withFile(path, func(r io.Reader, name string) (err error) {
		options := readingOptions("")
		options.Name, options.Encoding = name, a.input.Encoding
		var report graphio.Report
		ids, report, err = graphio.ReadNodeList(r, finder(g, side), options)
		for _, notice := range report.Notices {
			a.console.notef("%s: %s", name, notice)
		}
		if report.Header && g.TwoSided() && a.headsEnd(report.Columns[0], otherEnd) { // the names can be on both sides
			return fmt.Errorf("%s: its first column is %s, but nodes of the %s (%s) are wanted; "+
				"--columns can swap the sides", name, report.Columns[0], side, a.input.report.Columns[1-otherEnd])
		}
		return err
	})
	return ids, err
}

// withFile opens a file beside the network for read. "-" is standard input.
func (a *app) withFile(path string, read func(r io.Reader, name string) error) error {
	local, err := a.localInput(path)
	if err != nil {
		return err
	}
	if path == "-" {
		defer func() { a.stdin = strings.NewReader("") }() // it cannot hold another file too
		return read(a.stdin, stdinName)
	}
	f, err := os.Open(local)
	if err != nil {
		return err
	}
	defer f.Close()
	return read(f, path)
}
