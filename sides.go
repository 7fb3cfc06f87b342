package gravlink

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// EndCounts says how the names in a [Builder]'s links fall between their two
// ends, from which a caller can judge whether they are of two sides.
type EndCounts struct {
	First, Second int // the names that occur as a first end, and as a second
	Both          int // those that occur as both
	Links         int // the distinct links if Both is 0, and otherwise an upper bound
}

// Ends counts the ends of the links so far, in a pass over them.
func (b *Builder) Ends() (counts EndCounts) {
	const first, second = 1, 2
	b.addWaiting()
	blocks, small := b.links.blocks(), b.smallIDs()
	roles := make([]uint8, small.count+b.interned())
	for _, block := range blocks {
		for _, p := range block.Pairs {
			roles[small.place(p.U)] |= first
			roles[small.place(p.V)] |= second
		}
		counts.Links += len(block.Pairs)
	}
	for _, role := range roles {
		counts.First += csr.One(role&first != 0)
		counts.Second += csr.One(role&second != 0)
		counts.Both += csr.One(role == first|second)
	}
	if counts.Both > 0 {
		return counts
	}
	placed := make([]csr.Pair, 0, counts.Links)
	for _, block := range blocks {
		for _, p := range block.Pairs {
			placed = append(placed, csr.Pair{U: small.place(p.U), V: small.place(p.V)})
		}
	}
	g, _ := csr.Build(len(roles), placed)
	counts.Links = g.Links()
	return counts
}

// splitSides follows renumber. It makes a node for each side that a name is on.
func (b *Builder) splitSides(nodes *csr.Nodes, n int) (count int, ok bool) {
	places := [2][]int32{make([]int32, n), make([]int32, n)} // at first, 1 if the name is on the side
	blocks := append(b.links.blocks(), b.nonLinks.blocks()...)
	for _, block := range blocks {
		for _, p := range block.Pairs {
			places[0][p.U], places[1][p.V] = 1, 1
		}
	}
	joint := csr.NewNetwork(&csr.Graph{}, *nodes)
	var origins []int32 // each node's place in joint, through the first side and then the second
	var second []bool
	for side, place := range places {
		for _, block := range b.lone[side].blocks() {
			for _, p := range block.Pairs {
				place[p.U] = 1
			}
		}
		for u := range int32(n) {
			if place[u] == 1 {
				origins, second = append(origins, u), append(second, side == 1)
			}
		}
	}
	if count = len(origins); count > csr.MaxNodes {
		return 0, false
	}
	*nodes = csr.Nodes{Second: make([]bool, count)}
	if joint.Named() || b.consecutive || count > n {
		nodes.Names = make([]string, count)
	}
	var final []int32
	if !joint.Named() && !b.consecutive {
		nodes.IDs = sideIDs(joint, origins, second, count > n)
		final = sortKeys(nodes.IDs)
	}
	for i, u := range origins {
		place := int32(i)
		if final != nil {
			place = final[i]
		}
		places[csr.One(second[i])][u], nodes.Second[place] = place, second[i]
		if nodes.Names != nil {
			nodes.Names[place] = joint.Name(u)
		}
	}
	for _, block := range blocks {
		for i, p := range block.Pairs {
			block.Pairs[i] = csr.Pair{U: places[0][p.U], V: places[1][p.V]}
		}
	}
	return count, true
}

// sideIDs returns the IDs of numbered nodes, so that no node's number is another's ID by
// accident. Each keeps its number, but if the sides share some, the second gets IDs far from all.
func sideIDs(joint *csr.Network, origins []int32, second []bool, shared bool) []int64 {
	ids := csr.Map(origins, joint.ID)
	if !shared {
		return ids
	}
	moved, start := ids[slices.Index(second, true):], int64(csr.FarID)
	for _, number := range slices.Sorted(slices.Values(ids)) {
		if number >= start && number < start+int64(len(moved)) {
			start = number + 1
		}
	}
	for i := range moved {
		moved[i] = start + int64(i)
	}
	return ids
}
