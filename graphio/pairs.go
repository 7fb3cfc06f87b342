package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/gravlink/gravlink"
	"golang.org/x/text/unicode/norm"
)

// A NamedPair is one row of a file of pairs.
type NamedPair struct {
	U, V string
	Line int // from 1
}

// ReadPairs returns the pairs of names in r, which is laid out like an edge
// list. Every row is kept, whatever its weight, as are order, repeats and a name
// paired with itself. A row with only one name, or a file with no pairs, is an [*Error].
func ReadPairs(r io.Reader, opt Options) ([]NamedPair, Report, error) {
	return readWith(r, opt, linkSheets+"pairs ", readPairs)
}

// ReadPairsFile is [ReadPairs] for the file at path.
func ReadPairsFile(path string, opt Options) ([]NamedPair, Report, error) {
	return readFileWith(path, opt, ReadPairs)
}

func readPairs(in *input) (pairs []NamedPair, err error) {
	if in.format != formatEdgeList && in.format != formatSIF {
		return nil, errors.New("pairs must be a list with two names in each row, not " + formatTitle(in.format))
	} else if err := in.refuseLayers("a list of pairs"); err != nil {
		return nil, err
	}
	list, err := openEdgeList(in)
	for err == nil {
		var ok bool
		if ok, err = list.nextEnds(); !ok {
			continue
		}
		if len(list.u) == 0 || len(list.v) == 0 {
			return nil, errorAt(list.line, "%s has one name, and a pair needs two", excerpt(list.text))
		}
		pairs = append(pairs, NamedPair{U: string(list.u), V: string(list.v), Line: list.line})
		for i := 3; list.fansOut && i < list.width(); i++ {
			pairs = append(pairs, NamedPair{U: string(list.u), V: string(list.nodeIn(i)), Line: list.line})
		}
	}
	if err != io.EOF && err != errNoRows {
		return nil, err
	} else if len(pairs) == 0 {
		return nil, errors.New("the file has no pairs")
	}
	for i, c := range in.report.Roles {
		if c.Role != FirstEnd && c.Role != SecondEnd {
			in.report.Roles[i].Role = Unused
		}
	}
	in.report.Links, in.report.Direction = len(pairs), false
	return pairs, nil
}

// refuseLayers is for a file that is no network.
func (in *input) refuseLayers(what string) error {
	if in.directed || in.sides != "" || in.weight != "" || in.minWeight != nil || in.time != "" {
		return fmt.Errorf("%w: %s has no direction, sides, weights or times", gravlink.ErrArgument, what)
	}
	return nil
}

// FindPairs looks up the names of each pair in g, and returns the pairs that it
// kept with their IDs, in order. With two sides, U is of the first. A name that
// g lacks is an [*Error] that wraps
// [gravlink.ErrUnknownNode]; with skipUnknown its pair is left out.
// A node paired with itself is always an error.
func FindPairs(g *gravlink.Graph, named []NamedPair, skipUnknown bool) (kept []NamedPair, pairs []gravlink.Pair, err error) {
	if g == nil {
		return nil, nil, errNil("graph")
	}
	onFirst := func(name string) (int64, error) { return g.IDOn(gravlink.FirstSide, name) }
	onSecond := func(name string) (int64, error) { return g.IDOn(gravlink.SecondSide, name) }
	for _, p := range named {
		u, errU := findName(onFirst, p.U)
		v, errV := findName(onSecond, p.V)
		switch unknown := cmp.Or(errU, errV); {
		case unknown != nil && !skipUnknown:
			return nil, nil, &Error{Line: p.Line, Err: unknown}
		case unknown != nil:
		case u == v:
			return nil, nil, errorAt(p.Line, "%w, not %s twice", gravlink.ErrSameNode, excerpt(p.U))
		default:
			kept, pairs = append(kept, p), append(pairs, gravlink.Pair{U: u, V: v})
		}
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
