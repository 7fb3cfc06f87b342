package graphio

import (
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/graphio/internal/layout"
	"github.com/gravlink/gravlink/graphio/internal/network"
	"github.com/gravlink/gravlink/graphio/internal/table"
	"github.com/gravlink/gravlink/internal/csr"
)

// A NamedPair is one row of a file of pairs.
type NamedPair struct {
	U, V string
	Line int // from 1; in a folder, counted through its parts: see [Report.Locate]
}

// ReadPairs returns the pairs of names in r, which is laid out like an edge
// list. Every row is kept, whatever its weight, as are order, repeats and a name
// paired with itself. A row with only one name, or a file with no pairs, is an [*Error].
func ReadPairs(r io.Reader, opt Options) ([]NamedPair, Report, error) {
	return readWith(r, &input{Options: opt}, func(in *input) []NamedPair { return readPairs(in, nil) })
}

// ReadPairsFile is [ReadPairs] for the file or folder at path.
func ReadPairsFile(path string, opt Options) ([]NamedPair, Report, error) {
	return readPath(path, opt, ReadPairs)
}

// readPairs gives the other columns to others, unless that is nil.
func readPairs(in *input, others *PairTable) (pairs []NamedPair) {
	if !in.isTable("a list of pairs", "two names", "Key", "Side") {
		return nil
	}
	for list := openEdgeList(in); list.next(); in.CheckKept(len(pairs)) {
		list.eachPair(func(u, v network.Node) {
			if u == noNode || v == noNode {
				in.Failf(list.row.Line, "%s has one name, and a pair needs two", list.row.Excerpt())
			}
			if others != nil {
				others.keep(list, len(pairs))
			}
			pairs = append(pairs, NamedPair{U: u.String(), V: v.String(), Line: list.row.Line})
		})
	}
	if in.report.Links = len(pairs); pairs == nil {
		in.Failf(0, "the file has no pairs")
	}
	return pairs
}

// FindPairs looks up the names of each pair in g, and returns the pairs that it
// kept with their IDs, in order. With two sides, U is of the first. A name that
// g lacks is an [*Error] that wraps
// [gravlink.ErrUnknownNode]; with skipUnknown its pair is left out.
// A node paired with itself is always an error.
func FindPairs(g *gravlink.Graph, named []NamedPair, skipUnknown bool) ([]NamedPair, []gravlink.Pair, error) {
	facts, rows, err := (&PairTable{Pairs: named}).Facts(g, skipUnknown)
	if rows == nil {
		return nil, nil, err
	}
	pairs := csr.Map(facts, func(f gravlink.Fact) gravlink.Pair { return gravlink.Pair{U: f.U, V: f.V} })
	return csr.Pick(named, rows), pairs, nil
}

// findName also tries the other ways in which programs write the name.
func findName(find func(string) (int64, error), name string) (int64, error) {
	id, err := find(name)
	for _, other := range [...]string{cell.UsualSpelling(name, true), norm.NFD.String(name)} {
		if err == nil || other == name {
			continue
		} else if id, err := find(other); err == nil {
			return id, nil
		}
	}
	return id, err
}

// ReadNodeList returns the nodes that r names, one a row or in the first column
// of a table, in order. Find gives the ID of a name, as [gravlink.Graph.ID]
// does. A name that it refuses is an [*Error], unless it heads the column;
// a heading is the first of [Report.Columns].
func ReadNodeList(r io.Reader, find func(name string) (int64, error), opt Options) ([]int64, Report, error) {
	if find == nil {
		return nil, Report{}, errNil("function that finds names")
	}
	return readWith(r, nodeInput(opt, find), func(in *input) []int64 { return readNodeList(in, find) })
}

func readNodeList(in *input, find func(string) (int64, error)) (ids []int64) {
	if !in.isTable("a list of nodes", "a name", "Relation", "Columns", "Key", "Side") {
		return nil
	}
	opt := in.forLayout()
	opt.List = true
	list := layout.DetectNodes(in.table, opt)
	in.describe(&list.Head)
	in.report.Columns[0] = list.Name(list.Key)
	for row := in.table.Next(); row != nil; row = in.table.Next() {
		name, whole := nameIn(row.At(list.Key)), strings.TrimSpace(row.String())
		if len(row.Cells) > 1 && (in.isNode(whole) || in.table.Separator == table.Blanks && in.Separator == "") {
			name = whole // which holds spaces or a comma
		} else if len(list.Data) == 1 && list.Header == nil && in.isNode(row.Text(list.Key+1)) {
			in.Failf(row.Line, "%s has several names; write one a line", row.Excerpt())
		}
		id, err := findName(find, name)
		in.Fail(row.Line, err)
		ids = append(ids, id)
		in.CheckKept(len(ids))
	}
	if ids == nil {
		in.Fail(0, errNoNodes)
	}
	return ids
}
