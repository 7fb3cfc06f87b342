package eval

// Pairs are drawn by number and then looked up, not drawn and rejected. The cost
// is then the same on a nearly complete graph as on a sparse one, and an empty
// population is known before the first draw.

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// A weighting gives a node its weights as the start and as the end of a pair.
type weighting func(net *csr.Network, u int32) (start, end int)

func equalWeights(*csr.Network, int32) (start, end int) { return 1, 1 }

func degreeWeights(net *csr.Network, u int32) (out, in int) {
	if !net.Directed() {
		return net.Skeleton().Degree(u), net.Skeleton().Degree(u)
	}
	for _, way := range net.Ways(u) {
		out, in = out+csr.One(way&csr.Out != 0), in+csr.One(way&csr.In != 0)
	}
	return out, in
}

// A lottery numbers tickets for the unlinked pairs of a space, in pair order.
// A pair holds the product of its ends' weights.
type lottery struct {
	space pairs.Space
	start []int64           // each node's weight as a start
	below []int64           // below[v] is the total weight, as ends, of the nodes smaller than v
	taken map[int32][]int32 // the partners of a node that hold no tickets any more
}

func newLottery(space pairs.Space, weights weighting) *lottery {
	n := space.Network().Skeleton().Nodes()
	l := &lottery{space, make([]int64, n), make([]int64, n+1), map[int32][]int32{}}
	for u := range int32(n) {
		start, end := weights(space.Network(), u)
		l.start[u] = int64(start * csr.One(space.IsSource(u)))
		l.below[u+1] = l.below[u] + int64(end*csr.One(space.IsTarget(u)))
	}
	return l
}

// take withdraws the tickets of some pairs.
func (l *lottery) take(drawn []csr.Pair) {
	for _, p := range drawn {
		if l.taken[p.U] = append(l.taken[p.U], p.V); !l.space.Ordered() {
			l.taken[p.V] = append(l.taken[p.V], p.U)
		}
	}
}

// A row is the nodes that one node can still be paired with. Each holds as many
// of the row's tickets as it weighs.
type row struct {
	below   []int64
	first   int32   // the smallest node in the row
	barred  []int32 // the nodes from first on that are not, ascending
	tickets int64
}

func (l *lottery) row(u, first int32) row {
	net := l.space.Network()
	barred, ways := net.Skeleton().Neighbours(u), net.Ways(u)
	if ways != nil || first <= u || len(l.taken[u]) > 0 {
		neighbours := barred
		barred = append([]int32{u}, l.taken[u]...)
		for i, v := range neighbours {
			if ways == nil || ways[i]&csr.Out != 0 {
				barred = append(barred, v)
			}
		}
		slices.Sort(barred)
	}
	skip, _ := slices.BinarySearch(barred, first)
	r := row{l.below, first, barred[skip:], l.below[len(l.start)] - l.below[first]}
	for _, v := range r.barred {
		r.tickets -= l.below[v+1] - l.below[v]
	}
	return r
}

// canonicalRow has each pair of the space in one row only.
func (l *lottery) canonicalRow(u int32) row {
	if l.space.Ordered() {
		return l.row(u, 0)
	}
	return l.row(u, u+1)
}

// holders returns the node that holds each of some ascending tickets.
func (r row) holders(tickets []int64) []int32 {
	nodes, skipped := make([]int32, len(tickets)), r.below[r.first]
	for i, ticket := range tickets {
		for ; len(r.barred) > 0 && r.below[r.barred[0]] <= skipped+ticket; r.barred = r.barred[1:] {
			skipped += r.below[r.barred[0]+1] - r.below[r.barred[0]]
		}
		nodes[i] = int32(sort.Search(len(r.below)-1, func(v int) bool { return r.below[v+1] > skipped+ticket }))
	}
	return nodes
}

// tickets counts those of all pairs, in O(n + m).
func (l *lottery) tickets() (total int64) {
	for u, weight := range l.start {
		total += weight * l.canonicalRow(int32(u)).tickets
	}
	return total
}

// holders returns the pair that holds each of some ascending tickets.
func (l *lottery) holders(tickets []int64) []csr.Pair {
	held := make([]csr.Pair, 0, len(tickets))
	var inRow []int64
	for u, first := int32(0), int64(0); len(tickets) > 0; u++ {
		r := l.canonicalRow(u)
		end := first + l.start[u]*r.tickets
		for inRow = inRow[:0]; len(tickets) > 0 && tickets[0] < end; tickets = tickets[1:] {
			inRow = append(inRow, (tickets[0]-first)/l.start[u])
		}
		for _, v := range r.holders(inRow) {
			held = append(held, csr.Pair{U: u, V: v})
		}
		first = end
	}
	return held
}

// drawTickets returns k independent draws below n, ascending.
func drawTickets(random *rand.Rand, n int64, k int) []int64 {
	tickets := make([]int64, k)
	for i := range tickets {
		tickets[i] = random.Int64N(n)
	}
	slices.Sort(tickets)
	return tickets
}
