package attribute

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Order is the nodes that have values, sorted so that similar ones are often close to each other.
type Order struct {
	Nodes []int32
	Ranks []int32 // by node; −1 without a value
}

func newOrders(job par.Job, values Values, keys []uint64) []Order {
	type item struct {
		key  uint64
		tie  uint32
		node int32
	}
	orders := make([]Order, values.orderCount())
	job.Spread(len(orders), 1, func(index, _ int) {
		items := make([]item, 0, len(keys))
		for u := range int32(len(keys)) {
			if values.Has(u) {
				items = append(items, item{values.orderKey(index, u), uint32(keyed.Hash(index).With(keys[u])), u})
			}
		}
		slices.SortFunc(items, func(a, b item) int {
			switch {
			case a.key != b.key:
				return cmp.Compare(a.key, b.key)
			case a.tie != b.tie:
				return cmp.Compare(a.tie, b.tie)
			}
			return cmp.Compare(keys[a.node], keys[b.node])
		})
		o := Order{make([]int32, len(items)), slices.Repeat([]int32{-1}, len(keys))}
		for place, it := range items {
			o.Nodes[place], o.Ranks[it.node] = it.node, int32(place)
		}
		orders[index] = o
	})
	return orders
}

// A Finder appends about count approximate nearest neighbours of u, which has a value.
// They may repeat, and include u. It serves one goroutine.
type Finder func(dst []int32, u int32, count int) []int32

func (a *Attribute) finderFactory(keys []uint64) func() Finder {
	if t, ok := a.Values.(*TermSets); ok {
		postings := sync.OnceValue(func() [][]entry { return t.postings(keys) })
		return func() Finder {
			return (&termFinder{TermSets: t, postings: postings(), sums: sparse.New[int32](len(keys))}).find
		}
	}
	return func() Finder { return a.findInOrders }
}

func (a *Attribute) findInOrders(dst []int32, u int32, count int) []int32 {
	orders := a.Orders()
	reach := int32(count/(2*len(orders)) + 1)
	categories, _ := a.Values.(*Categories)
	for _, o := range orders {
		for _, v := range o.Nodes[max(o.Ranks[u]-reach, 0):min(int(o.Ranks[u]+reach)+1, len(o.Nodes))] {
			if categories == nil || categories.Codes[v] == categories.Codes[u] {
				dst = append(dst, v)
			}
		}
	}
	return dst
}

// postings returns the inverted index: the nodes of each term, in the order of their keys.
func (t *TermSets) postings(keys []uint64) [][]entry {
	nodes, total := csr.UpTo(len(keys)), 0
	sizes := make([]int32, len(t.hashes))
	for _, vector := range t.vectors {
		total += len(vector)
		for _, e := range vector {
			sizes[e.index]++
		}
	}
	slices.SortFunc(nodes, func(u, v int32) int { return cmp.Compare(keys[u], keys[v]) })
	lists, all := make([][]entry, len(sizes)), make([]entry, total)
	for term, size := range sizes {
		lists[term], all = all[:0:size], all[size:]
	}
	for _, u := range nodes {
		for _, e := range t.vectors[u] {
			lists[e.index] = append(lists[e.index], entry{u, e.weight})
		}
	}
	return lists
}

type termFinder struct {
	*TermSets
	postings [][]entry
	sums     sparse.Vector[int32] // dot products, by node
}

// find reads the nodes of u's rarest terms, and keeps those that share the most with it.
func (f *termFinder) find(dst []int32, u int32, count int) []int32 {
	const readsPerNode = 16
	budget := readsPerNode * count
	for _, e := range f.vectors[u] {
		list := f.postings[e.index]
		if len(list) > budget { // each node reads a different part
			list = list[f.hashes[e.index].With(uint64(e.weight)).Below(len(list)-budget):][:budget]
		}
		for _, posting := range list {
			f.sums.Add(posting.index, e.weight*posting.weight)
		}
		budget -= len(list)
		if budget == 0 {
			break
		}
	}
	const classes = 128 // of a histogram that finds the highest without sorting
	var sizes [classes + 1]int
	const classWidth = unitWeight * unitWeight / classes
	for _, v := range f.sums.Touched {
		sizes[f.sums.Values[v]/classWidth]++
	}
	last := classes
	for ; last > 0 && sizes[last] < count; last-- {
		count -= sizes[last]
	}
	f.sums.Drain(func(v, sum int32) {
		if class := int(sum / classWidth); class > last {
			dst = append(dst, v)
		} else if class == last && count > 0 {
			dst = append(dst, v)
			count--
		}
	})
	return dst
}
