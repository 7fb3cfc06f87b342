package eval

// Pairs are drawn by number and then looked up, not drawn and rejected. The cost
// is then the same on a nearly complete graph as on a sparse one, and an empty
// population is known before the first draw.

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
)

// newRandom returns a stream unrelated to any that a method makes from the same seed.
func newRandom(seed uint64, repeat int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(repeat))
	copy(key[16:], "gravlink/eval")
	return rand.New(rand.NewChaCha8(key))
}

// distinct returns k different numbers below n, or all n, ascending (Floyd's algorithm).
func distinct(random *rand.Rand, n int64, k int) []int64 {
	if int64(k) >= n {
		all := make([]int64, n)
		for i := range all {
			all[i] = int64(i)
		}
		return all
	}
	chosen := make(map[int64]struct{}, k)
	for limit := n - int64(k); limit < n; limit++ {
		x := random.Int64N(limit + 1)
		if _, taken := chosen[x]; taken {
			x = limit
		}
		chosen[x] = struct{}{}
	}
	return slices.Sorted(maps.Keys(chosen))
}

// choose returns k different pairs of from, or all, in their order.
func choose(random *rand.Rand, from []csr.Pair, k int) []csr.Pair {
	var chosen []csr.Pair
	for _, i := range distinct(random, int64(len(from)), k) {
		chosen = append(chosen, from[i])
	}
	return chosen
}

// lottery numbers tickets for the unlinked pairs of a graph, in pair order.
// A pair holds the product of its ends' weights.
type lottery struct {
	g       *csr.Graph
	below   []int64 // below[u] is the total weight of the nodes smaller than u
	tickets int64
}

func equalWeight(int32) int { return 1 }

func newLottery(g *csr.Graph, weight func(u int32) int) *lottery {
	l := &lottery{g: g, below: make([]int64, g.Nodes()+1)}
	for u := range int32(g.Nodes()) {
		l.below[u+1] = l.below[u] + int64(weight(u))
	}
	for u := range int32(g.Nodes()) {
		l.tickets += l.row(u)
	}
	return l
}

func (l *lottery) weight(u int32) int64 { return l.below[u+1] - l.below[u] }

// row returns the number of tickets of the pairs whose smaller node is u.
func (l *lottery) row(u int32) int64 {
	free := l.below[l.g.Nodes()] - l.below[u+1]
	for _, v := range l.g.Above(u, u) {
		free -= l.weight(v)
	}
	return l.weight(u) * free
}

// holders returns the pair that holds each of some ascending tickets.
func (l *lottery) holders(tickets []int64) []csr.Pair {
	pairs := make([]csr.Pair, 0, len(tickets))
	for u, first := int32(0), int64(0); len(tickets) > 0; u++ {
		end := first + l.row(u)
		linked, skipped := l.g.Above(u, u), l.below[u+1]
		for ; len(tickets) > 0 && tickets[0] < end; tickets = tickets[1:] {
			offset := (tickets[0] - first) / l.weight(u)
			for ; len(linked) > 0 && l.below[linked[0]] <= skipped+offset; linked = linked[1:] {
				skipped += l.weight(linked[0])
			}
			v := sort.Search(l.g.Nodes(), func(v int) bool { return l.below[v+1] > skipped+offset })
			pairs = append(pairs, csr.Pair{U: u, V: int32(v)})
		}
		first = end
	}
	return pairs
}

// draw returns k independent draws, ascending. There must be a ticket.
func (l *lottery) draw(random *rand.Rand, k int) []csr.Pair {
	tickets := make([]int64, k)
	for i := range tickets {
		tickets[i] = random.Int64N(l.tickets)
	}
	slices.Sort(tickets)
	return l.holders(tickets)
}

// uniformUnlinked returns k different unlinked pairs, or all, ascending.
func uniformUnlinked(random *rand.Rand, g *csr.Graph, k int) []csr.Pair {
	l := newLottery(g, equalWeight)
	return l.holders(distinct(random, l.tickets, k))
}

// matchedUnlinked returns k different unlinked pairs, or all that have no
// isolated end, drawn by degree and ascending. Each round draws only among the
// pairs that are left, so each gains at least one.
func matchedUnlinked(random *rand.Rand, g *csr.Graph, k int) []csr.Pair {
	var chosen []csr.Pair
	for len(chosen) < k {
		l := newLottery(withLinks(g, chosen), g.Degree)
		if l.tickets == 0 {
			break
		}
		chosen = append(chosen, slices.Compact(l.draw(random, k-len(chosen)))...)
	}
	slices.SortFunc(chosen, comparePairs)
	return chosen
}

func comparePairs(a, b csr.Pair) int {
	return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V))
}
