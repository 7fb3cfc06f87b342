package csr

import (
	"cmp"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// A changed copy of a network. Only the entries that change are worked out;
// the runs between them are copied in bulk, so a few changes cost about as much as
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
	r.carryKnown(&n, remove, add)
	return &n
}

// Without returns the network less some links, which are canonical.
func (n *Network) Without(links []Pair) *Network { return n.relinked(links, nil) }

func (n *Network) relinked(remove []Pair, add []Event) *Network {
	same, _ := n.Renumber(nil, nil)
	return same.Relink(remove, add)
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
	return n.relinked(nil, add)
}

// Unweighted returns the network without its weights.
func (n *Network) Unweighted() *Network {
	plain := *n
	plain.weights, plain.events = nil, slices.Clone(n.events)
	for i := range plain.events {
		plain.events[i].Weight = 1
	}
	return &plain
}

// Induced returns the network on the nodes that keep accepts, with their IDs.
func (n *Network) Induced(keep func(u int32) bool) *Network {
	fewer, _ := n.Renumber(slices.DeleteFunc(UpTo(n.skeleton.Nodes()), keep), nil) // only new nodes can fail
	return fewer.Relink(nil, nil)
}

// InKeyOrder returns the network with its nodes in an order that depends only on their names.
// It has no verdicts.
func (n *Network) InKeyOrder() *Network {
	count, keys := n.skeleton.Nodes(), PerNode(&n.skeleton, par.Job{}, n.Key)
	order, places := UpTo(count), make([]int32, count)
	slices.SortFunc(order, func(u, v int32) int { return cmp.Compare(keys[u], keys[v]) })
	nodes := Nodes{Names: make([]string, count)}
	for place, u := range order {
		if places[u], nodes.Names[place] = int32(place), n.Name(u); n.TwoSided() {
			nodes.Second = append(nodes.Second, n.Second(u))
		}
	}
	var rows Rows
	add := func(u, v int32, weight float32) {
		rows.Pairs, rows.Weights = append(rows.Pairs, Pair{places[u], places[v]}), append(rows.Weights, float64(weight))
	}
	for _, e := range n.events {
		add(e.U, e.V, e.Weight)
		rows.Times = append(rows.Times, e.Time)
	}
	for u := int32(0); int(u) < count && !n.Timed(); u++ {
		for _, v := range n.skeleton.Neighbours(u) {
			if n.Canonical(u, v).U == u && n.Way(u, v)&Out != 0 {
				add(u, v, n.Weight(u, v))
			}
		}
	}
	sorted := Assemble(count, nodes, Layers{n.Directed(), n.Weighted(), n.Timed()}, rows)
	sorted.table = n.table.renumbered(&Renumbering{count: count, moved: places})
	return sorted.WithNonLinks(Map(n.NonLinkPairs(), func(p Pair) Pair { return Pair{places[p.U], places[p.V]} }))
}

// change is what happens to V in the list of U: clear, and then set.
type change struct {
	Pair
	clear, set Way
	weight     float32
}

// changes returns both ends of every change, in order.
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
		changes = append(changes, change{e.Pair(), 0, forth, e.Weight},
			change{Pair{e.V, e.U}, 0, back, e.Weight * float32(back&Out)})
	}
	slices.SortFunc(changes, func(a, b change) int { return ComparePairs(a.Pair, b.Pair) })
	return changes
}

// entry is V in the list of U, after all its changes.
type entry struct {
	Pair
	way    Way // 0 if V is not in the list
	was    bool
	weight float32
}

// entries applies the changes to the old entries. origins holds each node's old place, or −1.
func (r *Renumbering) entries(changes []change, origins []int32) (entries []entry) {
	for len(changes) > 0 {
		p, way, weight := changes[0].Pair, Way(0), 0.0
		if u, v := origins[p.U], origins[p.V]; u >= 0 && v >= 0 {
			if way = r.from.Way(u, v); way != 0 && r.from.Weighted() {
				weight = float64(r.from.Weight(u, v))
			}
		}
		was, set, added := way != 0, Way(0), 0.0
		for ; len(changes) > 0 && changes[0].Pair == p; changes = changes[1:] {
			way, set, added = way&^changes[0].clear, set|changes[0].set, added+float64(changes[0].weight)
		}
		entries = append(entries, entry{p, way | set, was, narrow(weight*float64(way&Out) + added)})
	}
	return entries
}

// run is a stretch of the old arrays and its place in the new. One with entries is a single list.
type run struct {
	to, from, end int
	entries       []entry
}

func (r *Renumbering) copyLists(n *Network, changes []change) {
	const longestRun = 1 << 16 // so that workers share them
	old := &r.from.skeleton
	origins := slices.Repeat([]int32{-1}, r.count)
	start := Make[int](r.count + 1) // at first it counts the neighbours that left
	for u := range int32(old.Nodes()) {
		if place := r.Moved(u); place >= 0 {
			origins[place] = u
			continue
		}
		for _, v := range old.Neighbours(u) {
			if place := r.moved[v]; place >= 0 {
				start[place+1]--
			}
		}
	}
	var runs []run
	entries := r.entries(changes, origins)
	for u, origin := range origins {
		next := run{to: start[u]}
		if origin >= 0 {
			next.from, next.end = old.start[origin], old.start[origin+1]
		}
		start[u+1] += start[u] + next.end - next.from
		own := 0
		for ; own < len(entries) && int(entries[own].U) == u; own++ {
			start[u+1] += One(entries[own].way != 0) - One(entries[own].was)
		}
		next.entries, entries = entries[:own], entries[own:]
		last := len(runs) - 1
		unchanged := last >= 0 && own+len(runs[last].entries) == 0
		if unchanged && runs[last].end == next.from && next.from-runs[last].from < longestRun {
			runs[last].end = next.end
		} else if start[u+1] > start[u] {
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
			r.copyRun(n, run)
		}
	})
}

func (r *Renumbering) copyRun(n *Network, run run) {
	for _, e := range run.entries {
		r.copyBelow(n, &run, e.V)
		if run.from += One(e.was); e.way == 0 {
			continue
		}
		if n.skeleton.adj[run.to] = e.V; n.Directed() {
			n.ways[run.to] = e.way
		}
		if n.Weighted() {
			n.weights[run.to] = e.weight
		}
		run.to++
	}
	r.copyBelow(n, &run, math.MaxInt32)
}

// copyBelow moves a run on to its first node that is now at limit or later, and drops those that left.
func (r *Renumbering) copyBelow(n *Network, run *run, limit int32) {
	for run.from < run.end {
		from, count := r.from.skeleton.adj[run.from:run.end], 0
		if to := n.skeleton.adj[run.to:]; r.moved != nil {
			count = renumberBelow(to, from, r.moved, limit)
		} else {
			count, _ = slices.BinarySearch(from, limit) // a run of many lists has no limit
			copy(to, from[:count])
		}
		if n.Directed() {
			copy(n.ways[run.to:], r.from.ways[run.from:][:count])
		}
		if n.Weighted() {
			copy(n.weights[run.to:], r.from.weights[run.from:][:count])
		}
		if run.to, run.from = run.to+count, run.from+count; count == len(from) || r.Moved(from[count]) >= 0 {
			return
		}
		run.from++
	}
}

// renumberBelow copies nodes up to the first that has left, or is now at limit or later.
func renumberBelow(to, from, moved []int32, limit int32) (count int) {
	for i, v := range from {
		place := moved[v]
		if uint32(place) >= uint32(limit) {
			return i
		}
		to[i] = place
	}
	return len(from)
}

// events merges add into the log. Nodes keep their order, and so do the old events.
func (r *Renumbering) events(remove []Pair, add []Event) []Event {
	remove = slices.SortedFunc(slices.Values(remove), ComparePairs)
	add = slices.SortedFunc(slices.Values(add), compareEvents)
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
