package csr

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// A changed copy of a network. Only the lists that change are merged anew; the
// runs between them are copied in bulk, so a few changes cost about as much as
// copying the arrays.

// Relink returns the network on the renumbered nodes, without the links in remove
// and all their events, and then with those in add. Both are canonical, and in
// the new numbering. An Event's time and weight count where there is that layer.
func (r *Renumbering) Relink(remove []Pair, add []Event) *Network {
	n := *r.to
	r.copyLists(&n, r.changes(remove, add))
	if n.countArcs(); r.from.Timed() {
		n.events = r.events(remove, add)
	}
	return &n
}

// Without returns the network less some links, which are canonical.
func (n *Network) Without(links []Pair) *Network {
	same, _ := n.Renumber(nil, nil)
	return same.Relink(links, nil)
}

// With returns the network with more links, which are canonical. So that they do
// not stand out, each copies the weight and events of a link that its keys pick.
func (n *Network) With(links []Pair) *Network {
	var add []Event
	copies := map[Pair][]Pair{}
	for _, p := range links {
		if n.Links() == 0 {
			add = append(add, Event{U: p.U, V: p.V, Weight: 1})
			continue
		}
		model := n.skeleton.Arc(int(Mix(n.Key(p.U)+Mix(n.Key(p.V))) % uint64(len(n.skeleton.adj))))
		if n.Way(model.U, model.V) == In {
			model = Pair{model.V, model.U}
		}
		if model = n.Canonical(model.U, model.V); n.Timed() {
			copies[model] = append(copies[model], p)
		} else {
			add = append(add, Event{U: p.U, V: p.V, Weight: n.Weight(model.U, model.V)})
		}
	}
	for _, event := range n.events {
		for _, p := range copies[event.Pair()] {
			add = append(add, Event{p.U, p.V, event.Time, event.Weight})
		}
	}
	same, _ := n.Renumber(nil, nil)
	return same.Relink(nil, add)
}

// Induced returns the network on the nodes that keep accepts, with their IDs.
func (n *Network) Induced(keep func(u int32) bool) *Network {
	fewer, _ := n.Renumber(slices.DeleteFunc(upTo(n.skeleton.Nodes()), keep), nil) // only new nodes can fail
	return fewer.Relink(nil, nil)
}

// change is what happens to V in the list of U: clear, and then set.
type change struct {
	Pair
	clear, set Way
	weight     float32
}

// changes returns both ends of every change, in order. A node that only loses a
// neighbour that has left gets one that does nothing.
func (r *Renumbering) changes(remove []Pair, add []Event) []change {
	forth, back := Out|In, Out|In
	if r.from.Directed() {
		forth, back = Out, In
	}
	changes := make([]change, 0, 2*(len(remove)+len(add)))
	for _, p := range remove {
		changes = append(changes, change{Pair: p, clear: forth}, change{Pair: Pair{p.V, p.U}, clear: back})
	}
	for _, e := range add {
		changes = append(changes, change{e.Pair(), 0, forth, e.Weight}, change{Pair{e.V, e.U}, 0, back, e.Weight * float32(back&Out)})
	}
	bereft := make([]bool, len(r.moved))
	for gone, place := range r.moved {
		if place >= 0 {
			continue
		}
		for _, v := range r.from.skeleton.Neighbours(int32(gone)) {
			if u := r.moved[v]; u >= 0 && !bereft[v] {
				changes, bereft[v] = append(changes, change{Pair: Pair{u, u}}), true
			}
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return ComparePairs(a.Pair, b.Pair) })
	return changes
}

// lists is the arrays that run parallel in a Network.
type lists struct {
	adj     []int32
	ways    []Way
	weights []float32
}

// run is a stretch of the new arrays, copied from the old or from merged lists.
type run struct {
	to, from, length int
	merged           bool
}

func (r *Renumbering) copyLists(n *Network, changes []change) {
	const longestRun = 1 << 16 // so that workers share them
	old := &r.from.skeleton
	var merged lists
	var runs []run
	start, was := Make[int](r.count+1), int32(0) // was is the next old node
	for u := range int32(r.count) {
		for int(was) < old.Nodes() && r.Moved(was) < 0 {
			was++
		}
		next := run{to: start[u]}
		if int(was) < old.Nodes() && r.Moved(was) == u {
			next.from, next.length = old.start[was], old.Degree(was)
			was++
		}
		if len(changes) > 0 && changes[0].U == u {
			first := len(merged.adj)
			changes = r.merge(&merged, next, changes)
			next = run{start[u], first, len(merged.adj) - first, true}
		}
		start[u+1] = start[u] + next.length
		if last := len(runs) - 1; last >= 0 && runs[last].merged == next.merged && runs[last].from+runs[last].length == next.from && runs[last].length < longestRun {
			runs[last].length += next.length
		} else if next.length > 0 {
			runs = append(runs, next)
		}
	}
	size := start[r.count]
	if n.skeleton = (Graph{start, Make[int32](size)}); r.from.Directed() {
		n.ways = Make[Way](size)
	}
	if r.from.Weighted() {
		n.weights = Make[float32](size)
	}
	par.Job{}.Spread(len(runs), 16, func(lo, hi int) {
		for _, run := range runs[lo:hi] {
			source := lists{old.adj, r.from.ways, r.from.weights}
			if run.merged {
				source = merged
			}
			to := n.skeleton.adj[run.to:][:run.length]
			if copy(to, source.adj[run.from:]); !run.merged && r.moved != nil {
				for i, v := range to {
					to[i] = r.moved[v]
				}
			}
			if n.Directed() {
				copy(n.ways[run.to:][:run.length], source.ways[run.from:])
			}
			if n.Weighted() {
				copy(n.weights[run.to:][:run.length], source.weights[run.from:])
			}
		}
	})
}

// merge appends one old list with the first node's changes, and returns the other changes.
func (r *Renumbering) merge(merged *lists, list run, changes []change) []change {
	old, u := r.from, changes[0].U
	pending := func() bool { return len(changes) > 0 && changes[0].U == u }
	for i, end := list.from, list.from+list.length; i < end || pending(); {
		v, way, weight := int32(math.MaxInt32), Way(0), 0.0
		if i < end {
			v = r.Moved(old.skeleton.adj[i])
		}
		if pending() && changes[0].V < v {
			v = changes[0].V
		} else {
			if way = Out | In; old.Directed() {
				way = old.ways[i]
			}
			if old.Weighted() {
				weight = float64(old.weights[i])
			}
			i++
		}
		set, added := Way(0), 0.0
		for ; pending() && changes[0].V == v; changes = changes[1:] {
			way, set, added = way&^changes[0].clear, set|changes[0].set, added+float64(changes[0].weight)
		}
		if v >= 0 && way|set != 0 {
			merged.adj, merged.ways = append(merged.adj, v), append(merged.ways, way|set)
			merged.weights = append(merged.weights, narrow(weight*float64(way&Out)+added))
		}
	}
	return changes
}

// events merges add into the log. Nodes keep their order, and so do the old events.
func (r *Renumbering) events(remove []Pair, add []Event) []Event {
	remove, add = slices.SortedFunc(slices.Values(remove), ComparePairs), slices.SortedFunc(slices.Values(add), compareEvents)
	loses := make([]bool, r.count)
	for _, p := range remove {
		loses[p.U], loses[p.V] = true, true
	}
	events := Make[Event](len(r.from.events) + len(add))[:0]
	for _, event := range r.from.events {
		if event.U, event.V = r.Moved(event.U), r.Moved(event.V); event.U < 0 || event.V < 0 {
			continue
		}
		if loses[event.U] && loses[event.V] {
			if _, removed := slices.BinarySearchFunc(remove, event.Pair(), ComparePairs); removed {
				continue
			}
		}
		for ; len(add) > 0 && add[0].Time <= event.Time && compareEvents(add[0], event) < 0; add = add[1:] {
			events = append(events, add[0])
		}
		events = append(events, event)
	}
	return append(events, add...)
}
