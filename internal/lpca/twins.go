package lpca

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// Twins have the same neighbours and community, as the leaves of a hub do, and
// so the same score with any third node. One search through the hub's list then
// serves them all, where one for each would cost n².

const (
	twinsPay      = 32 // two-hop paths for each link wanted, from which a list is worth keeping
	mostTwinLists = 1024
	longestReused = 4 // hops; a longer chain's rounding depends on which end is smaller
)

// twinList is the best links of one node, one more than were wanted.
type twinList struct {
	node   int32
	wanted int
	links  []rank.Link
}

func (w *worker) suggestAsTwin(ctx context.Context, u int32, top *rank.Top) error {
	key := csr.Mix(uint64(w.community[u]))
	for _, z := range w.Neighbours(u) {
		key = csr.Mix(key + uint64(z))
	}
	twin, known := w.twins[key]
	if !known || twin.wanted < top.Limit() || w.community[twin.node] != w.community[u] ||
		!slices.Equal(w.Neighbours(twin.node), w.Neighbours(u)) {
		own := top.Blank(top.Limit() + 1)
		if err := w.suggest(ctx, u, -1, 2, nil, own); err != nil {
			return err
		}
		if w.twins == nil || len(w.twins) == mostTwinLists {
			w.twins = map[uint64]twinList{}
		}
		if twin = (twinList{u, top.Limit(), own.Sorted()}); w.farthest <= longestReused {
			w.twins[key] = twin
		}
	}
	for _, link := range twin.links {
		top.Offer(link.Score, u, link.U^link.V^twin.node) // top refuses u itself
	}
	if twin.node != u {
		top.Offer(Piece(w.ends[u], w.ends[twin.node], w.ends[u].Mass, 2), u, twin.node)
	}
	return nil
}
