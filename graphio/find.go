package graphio

import (
	"errors"
	"fmt"

	"github.com/gravlink/gravlink"
	"golang.org/x/text/unicode/norm"
)

// FindPairs looks up the names of each pair in g, and returns the pairs that it
// kept with their IDs, in order. A name that g lacks is an [*Error] that wraps
// [gravlink.ErrUnknownNode]; with skipUnknown its pair is left out, unless no
// pair would remain. A node paired with itself is always an error.
func FindPairs(g *gravlink.Graph, named []NamedPair, skipUnknown bool) (kept []NamedPair, pairs []gravlink.Pair, err error) {
	if g == nil {
		return nil, nil, errNil("graph")
	}
	var unknown error
	for _, p := range named {
		u, errU := findName(g.ID, p.U)
		v, errV := findName(g.ID, p.V)
		switch {
		case errU == nil && errV == nil && u == v:
			return nil, nil, errorAt(p.Line, "%w, not %s twice", gravlink.ErrSameNode, excerpt(p.U))
		case errU == nil && errV == nil:
			kept, pairs = append(kept, p), append(pairs, gravlink.Pair{U: u, V: v})
		case unknown == nil:
			if errU == nil {
				errU = errV
			}
			unknown = &Error{Line: p.Line, Err: errU}
		}
		if unknown != nil && !skipUnknown {
			return nil, nil, unknown
		}
	}
	if len(kept) == 0 {
		return nil, nil, unknown
	}
	return kept, pairs, nil
}

// findName also tries the other ways in which programs write the name.
func findName(find func(string) (int64, error), name string) (int64, error) {
	id, err := find(name)
	if err == nil {
		return id, nil
	}
	for _, other := range [...]string{usualSpelling(name, true), norm.NFD.String(name)} {
		if other == name {
			continue
		}
		if id, err := find(other); err == nil {
			return id, nil
		}
	}
	return 0, err
}

var errNoNodes = errors.New("the file names no nodes")

func readNodeList(in *input, find func(string) (int64, error)) (ids []int64, err error) {
	if in.format != formatEdgeList {
		return nil, fmt.Errorf("nodes must be a list with a name in each row, not %s", formatTitle(in.format))
	}
	text, _ := peekSample(in.source)
	sep, _ := chooseSeparator(text, in.line)
	if sep == blanks {
		sep = '\t' // names have spaces
	}
	rows := rowReader{src: in.source, sep: sep}
	for first := true; ; first = false {
		if err := rows.next(); err != nil {
			if _, located := err.(*Error); located {
				return nil, err
			}
			break
		}
		name := string(removeApostrophe(rows.cells[0].text))
		id, err := findName(find, name)
		if err != nil && len(rows.cells) > 1 {
			if whole, wholeErr := findName(find, string(rows.text)); wholeErr == nil {
				id, err = whole, nil
			}
		}
		switch key := columnKey(name); {
		case err == nil:
			ids = append(ids, id)
		case first && (namesIndex(key) || startsWithAny(key, "node", "name", "user", "item", "source", "target")):
		default:
			return nil, &Error{Line: rows.line, Err: err}
		}
	}
	if len(ids) == 0 {
		return nil, errNoNodes
	}
	return ids, nil
}
