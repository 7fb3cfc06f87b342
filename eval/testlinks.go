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
	Unknown int             // links with an end that is not known, or with both on one side
}

// MatchLinks looks up the links of other in g, and returns them with g's IDs.
// Nodes are matched by name, since two files can number the same name
// differently, and by side if both graphs have two. If other is a later snapshot
// of g, New is its [TestLinks]. Where only g has direction, a link of other runs both ways.
func MatchLinks(g, other graph.Graph) Match {
	known, incoming := gravlink.NewGraph(g), gravlink.NewGraph(other)
	if directed, ok := other.(graph.Directed); ok && known.Directed() {
		if kept, err := gravlink.FromGraph(directed, gravlink.Keep{Direction: true}); err == nil {
			incoming = kept
		}
	}
	net := (*csr.Network)(known).Flat()
	var match Match
	add := func(a, b int64) {
		u, errU := known.IDOn(incoming.Side(a), incoming.Name(a))
		v, errV := known.IDOn(incoming.Side(b), incoming.Name(b))
		ends, err := net.Ends(u, v)
		if errU != nil || errV != nil || err != nil {
			match.Unknown++
			return
		}
		ends = net.Canonical(ends.U, ends.V)
		if pair := (gravlink.Pair{U: net.ID(ends.U), V: net.ID(ends.V)}); known.HasLink(u, v) {
			match.Shared = append(match.Shared, pair)
		} else {
			match.New = append(match.New, pair)
		}
	}
	for a, b := range incoming.Links() {
		if add(a, b); known.Directed() && !incoming.Directed() {
			add(b, a)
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
