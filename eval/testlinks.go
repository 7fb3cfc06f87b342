package eval

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Match sorts the links of one graph by what another knows of them.
type Match struct {
	New     []gravlink.Pair // both ends are known, and unlinked
	Shared  []gravlink.Pair // linked in both graphs
	Unknown int             // links with an end that is not known
}

// MatchLinks looks up the links of other in g, and returns them with g's IDs.
// Nodes are matched by name, since two files can number the same name
// differently. If other is a later snapshot of g, New is its [TestLinks].
func MatchLinks(g, other graph.Graph) Match {
	known, incoming := gravlink.NewGraph(g), gravlink.NewGraph(other)
	var match Match
	for a, b := range incoming.Links() {
		u, errU := known.ID(incoming.Name(a))
		v, errV := known.ID(incoming.Name(b))
		switch pair := (gravlink.Pair{U: min(u, v), V: max(u, v)}); {
		case errU != nil || errV != nil:
			match.Unknown++
		case known.HasEdgeBetween(u, v):
			match.Shared = append(match.Shared, pair)
		default:
			match.New = append(match.New, pair)
		}
	}
	return match
}

// ownPositives checks the user's test links, and returns each once, ascending.
func ownPositives(space pairs.Space, task Task, links []gravlink.Pair) ([]csr.Pair, error) {
	if len(links) == 0 {
		return nil, tooFew("there are no test links")
	}
	net, positives := space.Network(), make([]csr.Pair, len(links))
	for i, link := range links {
		ends, err := net.Ends(link.U, link.V)
		switch {
		case err != nil:
		case task == Missing && space.Linked(ends.U, ends.V):
			err = net.PairError(ends, gravlink.ErrLinked)
		case task == Spurious && !space.Linked(ends.U, ends.V):
			err = net.PairError(ends, gravlink.ErrNotLinked)
		}
		if err != nil {
			return nil, fmt.Errorf("test link %d: %w", i, err)
		}
		positives[i] = space.Canonical(ends.U, ends.V)
	}
	slices.SortFunc(positives, csr.ComparePairs)
	return slices.Compact(positives), nil
}
