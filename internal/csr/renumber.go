package csr

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Renumbering is a network's nodes after some have left and others have come.
// Those that stay keep their IDs, and so their order.
type Renumbering struct {
	from, to *Network // to has no links yet
	count    int
	moved    []int32 // by old node, its new place or −1; nil if none moves
	Fresh    []int32 // the places of the new nodes, in the order given
}

// Moved returns the new place of an old node, or −1 if it has left.
func (r *Renumbering) Moved(u int32) int32 {
	if r.moved == nil {
		return u
	}
	return r.moved[u]
}

// Renumber takes out the nodes gone and adds fresh, which are distinct and not
// among those that stay. A fresh name is its node's ID if that holds for all
// nodes; otherwise fresh nodes get the IDs after the largest ever used, by side and name.
func (n *Network) Renumber(gone []int32, fresh []Label) (*Renumbering, error) {
	if len(fresh) > MaxNodes-n.skeleton.Nodes() {
		return nil, fmt.Errorf("%w: a graph holds at most %d nodes", ErrArgument, MaxNodes)
	}
	newNodes, named, err := n.assignIDs(fresh, n.removedWith(gone))
	if err != nil {
		return nil, err
	}
	return n.renumberTo(gone, fresh, newNodes, named), nil
}

// renumberTo is Renumber with the IDs of the fresh nodes, ascending.
func (n *Network) renumberTo(gone []int32, fresh []Label, newNodes []newNode, named bool) *Renumbering {
	old := n.skeleton.Nodes()
	r := &Renumbering{from: n, to: n.sameNodes(), count: old}
	if len(gone)+len(fresh) == 0 {
		return r
	}
	r.moved, r.Fresh = make([]int32, old), make([]int32, len(fresh))
	for _, u := range gone {
		r.moved[u] = -1
	}
	nodes := Nodes{IDs: make([]int64, 0, old+len(fresh)), Removed: n.removedWith(gone)}
	if named {
		nodes.Names = make([]string, 0, cap(nodes.IDs))
	}
	if n.TwoSided() {
		nodes.Second = make([]bool, 0, cap(nodes.IDs))
	}
	place := func(id int64, label Label) int32 {
		if nodes.IDs = append(nodes.IDs, id); named {
			nodes.Names = append(nodes.Names, label.Name)
		}
		if n.TwoSided() {
			nodes.Second = append(nodes.Second, label.Second)
		}
		return int32(len(nodes.IDs) - 1)
	}
	shifted := false
	for u, rest := int32(0), newNodes; int(u) <= old; u++ {
		for ; len(rest) > 0 && (int(u) == old || rest[0].id < n.ID(u)); rest = rest[1:] {
			label := fresh[rest[0].index]
			r.Fresh[rest[0].index] = place(rest[0].id, Label{strings.Clone(label.Name), label.Second})
		}
		switch {
		case int(u) == old:
			continue
		case r.moved[u] < 0:
		case named:
			r.moved[u] = place(n.ID(u), n.Label(u))
		default:
			r.moved[u] = place(n.ID(u), Label{Second: n.Second(u)})
		}
		shifted = shifted || r.moved[u] != u
	}
	if r.count = len(nodes.IDs); r.count == 0 || nodes.IDs[0] == 0 && nodes.IDs[r.count-1] == int64(r.count-1) {
		nodes.IDs = nil
	}
	if !shifted {
		r.moved = nil
	}
	r.to.nodes, r.to.table = nodes, n.table.renumbered(r)
	r.to.indexSides()
	if n.Named() {
		r.mergeLabels(newNodes, fresh)
	} else {
		r.to.indexLabels()
	}
	return r
}

// MaxNodes is the most nodes that a Network holds.
const MaxNodes = math.MaxInt32 - 1

type newNode struct {
	id    int64
	index int // among the fresh labels
}

// removedWith returns Nodes.Removed once these nodes have left too.
func (n *Network) removedWith(gone []int32) (removed [2][]int64) {
	for side, ids := range n.nodes.Removed {
		ids = slices.Clone(ids)
		for _, u := range gone {
			if One(n.Second(u)) == side {
				ids = append(ids, n.ID(u))
			}
		}
		slices.Sort(ids)
		if len(ids) > 1 && (n.Named() || !n.TwoSided()) {
			ids = []int64{ids[len(ids)-1]}
		}
		removed[side] = slices.Compact(ids)
	}
	return removed
}

// assignIDs returns the fresh nodes by ID, and whether names must be kept apart from IDs.
func (n *Network) assignIDs(fresh []Label, removed [2][]int64) (newNodes []newNode, named bool, err error) {
	newNodes, named = make([]newNode, len(fresh)), n.Named()
	for i, label := range fresh {
		id, number := ParseID(label.Name)
		u, exists := n.Find(id)
		_, wasOtherSide := slices.BinarySearch(removed[One(!label.Second)], id)
		isOtherSide := exists && n.Second(u) != label.Second
		newNodes[i], named = newNode{id, i}, named || !number || isOtherSide || wasOtherSide
	}
	slices.SortFunc(newNodes, func(a, b newNode) int { return cmp.Compare(a.id, b.id) })
	for i := 1; i < len(newNodes); i++ {
		named = named || newNodes[i-1].id == newNodes[i].id
	}
	if !named {
		return newNodes, false, nil
	}
	last := n.largestID()
	for _, id := range slices.Concat(removed[:]...) {
		last = max(last, id)
	}
	if n.TwoSided() && !n.Named() { // the numbers of later nodes would soon reach the next IDs
		last = max(last, FarID-1)
	}
	if last > math.MaxInt64-int64(len(fresh)) {
		return nil, true, fmt.Errorf("%w: no IDs are left after %d for nodes with names", ErrArgument, last)
	}
	slices.SortFunc(newNodes, func(a, b newNode) int { return compareLabels(fresh[a.index], fresh[b.index]) })
	for i := range newNodes {
		newNodes[i].id = last + 1 + int64(i)
	}
	return newNodes, true, nil
}

// largestID is −1 without nodes.
func (n *Network) largestID() int64 {
	if n.growth != nil {
		return n.growth.largestID
	} else if n.skeleton.Nodes() == 0 {
		return -1
	}
	return n.ID(int32(n.skeleton.Nodes() - 1))
}

// mergeLabels carries byLabel over, so that only the fresh names are compared.
func (r *Renumbering) mergeLabels(newNodes []newNode, fresh []Label) {
	merged, next := make([]int32, 0, r.count), 0
	carryUpTo := func(end int) {
		for ; next < end; next++ {
			if u := r.Moved(r.from.inLabelOrder(next)); u >= 0 {
				merged = append(merged, u)
			}
		}
	}
	slices.SortFunc(newNodes, func(a, b newNode) int { return compareLabels(fresh[a.index], fresh[b.index]) })
	for _, a := range newNodes {
		i, _ := r.from.searchLabel(fresh[a.index])
		carryUpTo(i)
		merged = append(merged, r.Fresh[a.index])
	}
	carryUpTo(r.from.skeleton.Nodes())
	r.to.byLabel = merged
}
