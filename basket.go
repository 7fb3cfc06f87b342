package gravlink

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// Inward turns the lists of [TopMissingFor] and [TopMissingPerNode] round: each holds the pairs that end at
// its node, such as the users for an item. That node is then V in each link, and with two sides is of the second.
// [For] still says whose lists to give, and [Among] whom to suggest.
func Inward() Option {
	return Option{func(r *request) error {
		r.filtering().Inward = true
		return nil
	}}
}

// TopMissingForBasket returns the list for a visitor who is not in the graph, and is linked to the nodes of the
// basket. With one node, those are the nodes most like it. The list is that of [TopMissingFor] on the graph with
// the visitor, less the basket. U is an ID that no node has. With two sides, the basket is of the second.
//
// Each of the visitor's links has the typical weight of that node's links, and the time of the last event. The
// Scorer must be a model, an index or LPCA, or from [Rescore] of one.
// Nothing is fitted again, but LPCA detects its communities afresh.
// Under a forecast, the visitor's events age no others, so scores differ a little from those of a real new node.
// It costs a copy of the graph's arrays, but for a Next of package ensemble, where it costs about one list.
func TopMissingForBasket(ctx context.Context, s Scorer, basket []int64, k int, options ...Option) ([]Link, error) {
	r, err := newRequest(ctx, s, k, options, accepted{filters: true})
	if err != nil {
		return nil, err
	} else if len(basket) == 0 {
		return nil, fmt.Errorf("%w: the basket has no node", ErrArgument)
	} else if r.ranker.On == nil {
		return nil, fmt.Errorf("%w: this Scorer cannot score a visitor who is not in its graph", ErrArgument)
	}
	g := (*Graph)((*csr.Network)(s.Graph()).Again())
	name := g.unusedName()
	var c Changes
	for _, id := range slices.Compact(slices.Sorted(slices.Values(basket))) {
		v, err := g.view().Locate(id)
		if err != nil {
			return nil, err
		} else if !pairs.Of(g.view()).IsTarget(v) {
			return nil, fmt.Errorf("%w: %q cannot be in a basket, since it is of the first side", ErrArgument,
				g.Name(id))
		}
		weight, time := g.view().UsualValues(v)
		c.AddLinks = append(c.AddLinks, NamedLink{name, g.Name(id), Values{weight, time}})
	}
	if g, err = g.Apply(c); err != nil {
		return nil, err
	}
	visitor, _ := g.IDOn(FirstSide, name)
	own := csr.Map(basket, func(id int64) Pair { return Pair{visitor, id} })
	if r, err = rankerRequest(ctx, r.ranker.On(g.view()), append(slices.Clip(options), Except(own...)),
		accepted{filters: true}); err != nil {
		return nil, err
	}
	return r.listFor(ctx, visitor, k)
}

// unusedName returns one for a new node that leaves the others' IDs and names in their form.
func (g *Graph) unusedName() string {
	net := g.view()
	for id := net.UnusedID(); ; id-- {
		name := strconv.FormatInt(id, 10)
		if net.Named() {
			name = "visitor " + name
		}
		if _, err := g.locateName(NoSide, name); errors.Is(err, ErrUnknownNode) {
			return name
		}
	}
}
