package gravlink

import "github.com/gravlink/gravlink/internal/csr"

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
	blocks, small := b.links.blocks(), b.smallIDs()
	place := func(code int32) int32 {
		if code < 0 {
			return int32(small.count) + ^code
		}
		return small.rank(code)
	}
	roles := make([]uint8, small.count+b.interned())
	for _, block := range blocks {
		for _, p := range block.Pairs {
			roles[place(p.U)] |= first
			roles[place(p.V)] |= second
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
			placed = append(placed, csr.Pair{U: place(p.U), V: place(p.V)})
		}
	}
	g, _ := csr.Build(len(roles), placed)
	counts.Links = g.Links()
	return counts
}

// splitSides follows renumber. It makes a node for each side that a name is on.
func (b *Builder) splitSides(nodes *csr.Nodes, n int) (count int, ok bool) {
	places := [2][]int32{make([]int32, n), make([]int32, n)} // at first, 1 if the name is on the side
	for _, block := range b.links.blocks() {
		for _, p := range block.Pairs {
			places[0][p.U], places[1][p.V] = 1, 1
		}
	}
	joint := csr.NewNetwork(&csr.Graph{}, *nodes)
	*nodes = csr.Nodes{Names: make([]string, 0, n), Second: make([]bool, 0, n)}
	for side, place := range places {
		for _, block := range b.lone[side].blocks() {
			for _, p := range block.Pairs {
				place[p.U] = 1
			}
		}
		for u := range int32(n) {
			if place[u] == 1 {
				place[u] = int32(len(nodes.Names))
				nodes.Names, nodes.Second = append(nodes.Names, joint.Name(u)), append(nodes.Second, side == 1)
			}
		}
	}
	for _, block := range b.links.blocks() {
		for i, p := range block.Pairs {
			block.Pairs[i] = csr.Pair{U: places[0][p.U], V: places[1][p.V]}
		}
	}
	return len(nodes.Names), len(nodes.Names) <= csr.MaxNodes
}
