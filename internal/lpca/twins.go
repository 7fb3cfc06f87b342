package lpca

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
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

// twinList is the best links of one node among some targets, whatever the other filters.
type twinList struct {
	node   int32
	wanted int
	among  *pairs.Set
	links  []rank.Link
}

// suggestAsTwin takes ever longer lists of a twin, until the filters leave enough.
func (w *worker) suggestAsTwin(ctx context.Context, u int32, top *rank.Top) error {
	for wanted := top.Limit() + 1; ; wanted *= 4 { // u itself may be in the list
		twin, err := w.twinOf(ctx, u, wanted, top)
		if err != nil {
			return err
		}
		own := top.Blank(top.Limit())
		for _, link := range twin.links[:min(wanted, len(twin.links))] {
			own.Offer(link.Score, u, link.U^link.V^twin.node) // own refuses u itself
		}
		if list := own.Sorted(); len(list) == top.Limit() || len(twin.links) < wanted {
			for _, link := range list {
				top.Offer(link.Score, link.U, link.V)
			}
			if twin.node != u {
				top.Offer(Piece(w.ends[u], w.ends[twin.node], w.ends[u].Mass, 2), u, twin.node)
			}
			return nil
		}
	}
}

// twinOf returns a list of a twin of u, or of u itself, with the first links that are wanted.
func (w *worker) twinOf(ctx context.Context, u int32, wanted int, like *rank.Top) (twinList, error) {
	key := csr.Mix(uint64(w.community[u]))
	for _, z := range w.Neighbours(u) {
		key = csr.Mix(key + uint64(z))
	}
	twin, known := w.twins[key]
	own, among := like.OnlyAmong(wanted)
	if known && twin.among == among && twin.wanted >= wanted && w.community[twin.node] == w.community[u] &&
		slices.Equal(w.Neighbours(twin.node), w.Neighbours(u)) {
		return twin, nil
	}
	err := w.suggest(ctx, u, -1, 2, nil, own)
	if w.twins == nil || len(w.twins) == mostTwinLists {
		w.twins = map[uint64]twinList{}
	}
	if twin = (twinList{u, wanted, among, own.Sorted()}); err == nil && w.farthest <= longestReused {
		w.twins[key] = twin
	}
	return twin, err
}
