package graphio

import (
	"io"
	"strconv"

	"github.com/gravlink/gravlink"
)

func readEdgeList(in *input) (*gravlink.Graph, error) { return readLinks(in, true) }

// readLinks builds the graph of an edge list. Tests turn the fast path off, to
// compare it with the general one.
func readLinks(in *input, fast bool) (*gravlink.Graph, error) {
	list, err := openEdgeList(in)
	if err == errNoRows {
		return nil, errNoLinks
	} else if err != nil {
		return nil, err
	}
	fast = fast && list.suitsFastPath()
	var (
		b        gravlink.Builder
		first    NamedPair
		rows     int
		hasNames bool
	)
	for {
		if fast && rows > 0 {
			rows += list.addIntegerRows(&b)
		}
		ok, err := list.nextEnds()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		if rows++; rows == 1 {
			first = NamedPair{U: string(list.u), V: string(list.v), Line: list.line}
		}
		if len(list.cells[list.ends[0]].text) == 0 || len(list.cells[list.ends[1]].text) == 0 {
			list.noteOnce(&list.noted.oneEnd, "line %d: %s has an empty end, so it adds a node and no link", list.text)
		}
		hasNames = list.addRow(&b) || hasNames
	}
	g, err := b.Graph()
	if err != nil {
		return nil, err
	}
	if list.header == nil && in.header == "" && !list.konect {
		noteDoubtfulFirstRow(&in.report, g, first, rows)
	}
	if list.bipartite {
		in.report.notef("the network is bipartite and numbers each side from 1, so its nodes are named L1, L2… and R1, R2…")
	}
	if rows < list.rows {
		in.report.notef("a comment declares %d links, but the file has %d; it may be truncated", list.rows, rows)
	}
	if !hasNames {
		return g, nil
	}
	if g, err = joinSpellings(g, &in.report, list.quotedSpelling); err == nil {
		noteLookalikes(g, &in.report)
	}
	return g, err
}

// addRow adds the current row, and reports whether it went in by name.
func (e *edgeList) addRow(b *gravlink.Builder) (named bool) {
	if u, ok := parseID(e.u); ok && !e.bipartite {
		if v, ok := parseID(e.v); ok {
			b.AddLink(u, v)
			return false
		}
	}
	switch u, v := e.sidedNames(); {
	case len(e.u) == 0:
		b.AddNamedNode(v)
	case len(e.v) == 0:
		b.AddNamedNode(u)
	default:
		b.AddNamedLink(u, v)
	}
	return true
}

// noteDoubtfulFirstRow speaks up when the whole graph suggests that the first
// row, which was taken as a link, is column names or the counts of nodes and links.
func noteDoubtfulFirstRow(r *Report, g *gravlink.Graph, first NamedPair, rows int) {
	isLeaf := func(name string) bool {
		id, err := g.ID(name)
		return err == nil && g.Degree(id) == 1
	}
	nodes, _ := strconv.Atoi(first.U)
	_, usual := findEndNames([]string{first.U, first.V})
	switch {
	case usual, isWord(first.U) && isWord(first.V) && isLeaf(first.U) && isLeaf(first.V):
		r.notef("line %d: took %s and %s as a link; if they name the columns, use --header yes", first.Line, excerpt(first.U), excerpt(first.V))
	case first.V == strconv.Itoa(rows-1) && rows > 3 && nodes >= g.NumNodes()-2:
		r.notef("line %d: took %s and %s as a link; if they count the nodes and links, use --header yes", first.Line, first.U, first.V)
	}
}
