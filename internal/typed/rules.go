package typed

import (
	"slices"
)

const longestRule = 5

// A path is the steps of a rule's body, from a fact's first end to its second, each plus one. Zeros follow them.
type path [longestRule]step

func (p path) length() int {
	if n := slices.Index(p[:], 0); n >= 0 {
		return n
	}
	return longestRule
}

func (p path) reversed() (back path) {
	for i, n := 0, p.length(); i < n; i++ {
		back[n-1-i] = ((p[i] - 1) ^ 1) + 1
	}
	return back
}

// A rule is judged apart on three classes of pair, since a walk that doubles back only repeats a shorter one.
const (
	reachedFirst = iota
	reachedByShorter
	alreadyLinked
	classes
)

// confidence is the share of the ends that a rule reaches which are missing answers, by class and by the end that asks.
type confidence [classes][2]float32

// A rule says that its relation holds where its path does.
type rule struct {
	path
	confidence
	chosenWithout uint16 // while learning: a bit for each fold, and a last one for none
}

// A trie holds the rules of one step, by the length of their prefixes. The first branch is the root.
type trie []branch

type branch struct {
	step   step
	parent int32
	rule   int32 // that ends here, or −1
	length uint8
	isLeaf bool
}

// newTrie takes a relation's rules from one end.
func newTrie(rules []rule, end int32) trie {
	t, places := trie{{rule: -1}}, map[path]int32{}
	for length := 1; length <= longestRule; length++ {
		for i, r := range rules {
			var prefix, parent path
			if end == 1 {
				r.path = r.reversed()
			}
			if r.length() < length {
				continue
			}
			copy(prefix[:], r.path[:length])
			copy(parent[:], r.path[:length-1])
			if places[prefix] == 0 {
				places[prefix], t[places[parent]].isLeaf = int32(len(t)), false
				t = append(t, branch{prefix[length-1] - 1, places[parent], -1, uint8(length), true})
			}
			if r.length() == length {
				t[places[prefix]].rule = int32(i)
			}
		}
	}
	return t
}

// An arrival is the walks that reach one node by one path. Mass is the chance that a random walk along
// that path gets there from the query's node, and that one along the reverse gets back.
type arrival struct {
	node int32
	mass [2]float64
}

// follower follows rules, on one goroutine.
type follower struct {
	*graph
	omitted  int32 // the fact that is taken to be absent, or −1
	target   int32 // the only answer of interest, or −1
	arrivals []arrival
	spans    [][2]int32 // of arrivals, by branch
	places   []int32    // by node: in arrivals, if that entry is of the node
}

// follow calls visit with the ends that each rule reaches from a node, the shorter rules first.
func (f *follower) follow(t trie, from int32, visit func(b *branch, ends []arrival)) {
	f.arrivals, f.spans = append(f.arrivals[:0], arrival{from, [2]float64{1, 1}}), append(f.spans[:0], [2]int32{0, 1})
	for i := 1; i < len(t); i++ {
		b, start := &t[i], int32(len(f.arrivals))
		if span := f.spans[b.parent]; b.isLeaf && f.target >= 0 && span[1] > span[0] {
			f.arrive(f.arrivals[span[0]:span[1]], b.step)
		} else {
			f.advance(f.arrivals[span[0]:span[1]], b.step)
		}
		if b.rule >= 0 && len(f.arrivals) > int(start) {
			visit(b, f.arrivals[start:])
		}
		if b.isLeaf {
			f.arrivals = f.arrivals[:start]
		}
		f.spans = append(f.spans, [2]int32{start, int32(len(f.arrivals))})
	}
}

// advance appends the arrivals after one more step.
func (f *follower) advance(frontier []arrival, s step) {
	arrivals, start := f.arrivals, int32(len(f.arrivals))
	for _, a := range frontier {
		edges := f.along(a.node, s)
		out := a.mass[0] * float64(1/float32(len(edges)))
		for i := range edges {
			e := &edges[i]
			if e.fact == f.omitted {
				continue
			}
			back := a.mass[1] * float64(e.backShare)
			if at := f.places[e.node]; at >= start && int(at) < len(arrivals) && arrivals[at].node == e.node {
				arrivals[at].mass[0] += out
				arrivals[at].mass[1] += back
			} else {
				f.places[e.node], arrivals = int32(len(arrivals)),
					append(arrivals, arrival{e.node, [2]float64{out, back}})
			}
		}
	}
	f.arrivals = arrivals
}

// arrive is advance for the target alone.
func (f *follower) arrive(frontier []arrival, s step) {
	edges, sum := f.along(f.target, s^1), arrival{node: f.target}
	if len(edges) == 0 {
		return
	}
	for i, a := range frontier {
		f.places[a.node] = int32(i)
	}
	for _, e := range edges {
		if at := int(f.places[e.node]); at < len(frontier) && frontier[at].node == e.node && e.fact != f.omitted {
			sum.mass[0] += frontier[at].mass[0] * float64(e.backShare)
			sum.mass[1] += frontier[at].mass[1] * float64(1/float32(len(edges)))
		}
	}
	if sum.mass[0] > 0 {
		f.arrivals = append(f.arrivals, sum)
	}
}
