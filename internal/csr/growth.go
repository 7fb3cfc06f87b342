package csr

// A network that has only gained a little is a view: the arrays of an earlier one, its base, with what
// was added in persistent maps. So an addition costs what it touches. A view answers for its nodes'
// names and sides and for single pairs. All else needs Flat, which copies the arrays once.

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/persistent"
)

// growth is what a view has beyond its base. Added nodes have places after those of the base,
// whatever their IDs; with two sides, an odd place is of the second.
type growth struct {
	base *Network

	nodes          persistent.Map[addedNode] // by place
	byID           persistent.Map[int32]
	byName         persistent.Map[*persistent.List[int32]] // by its hash
	next           int32                                   // the first free place
	largestID      int64
	lastTime       float64
	pairs          persistent.Map[Status]
	events, denied *persistent.List[Event] // the links and the non-links as they came

	nodeCount, linkCount, nonLinkCount, size int

	flat *flatOnce
}

type addedNode struct {
	Label
	id int64
}

type flatOnce struct {
	sync.Once
	made atomic.Pointer[Network]
}

// Key is a number for each pair of places.
func (p Pair) Key() uint64 { return uint64(p.U)<<32 | uint64(p.V) }

// Base returns the network whose arrays a view has, and any other itself.
func (n *Network) Base() *Network {
	if n.growth == nil {
		return n
	}
	return n.growth.base
}

// Counts returns the numbers of nodes, links and known non-links, of a view too.
func (n *Network) Counts() (nodes, links, nonLinks int) {
	if g := n.growth; g != nil {
		return g.nodeCount, g.linkCount, g.nonLinkCount
	} else if n.nonLinks != nil {
		nonLinks = n.nonLinks.Links()
	}
	return n.skeleton.Nodes(), n.Links(), nonLinks
}

// Places returns a number above the place of every node, of a view too.
func (n *Network) Places() int32 {
	if n.growth != nil {
		return n.growth.next
	}
	return int32(n.skeleton.Nodes())
}

// Holds reports whether a place below Places has a node.
func (n *Network) Holds(u int32) bool {
	_, isAdded := n.added(u)
	return isAdded || int(u) < n.skeleton.Nodes()
}

func (n *Network) added(u int32) (addedNode, bool) {
	if n.growth == nil || int(u) < n.skeleton.Nodes() {
		return addedNode{}, false
	}
	return n.growth.nodes.Get(uint64(u))
}

// StatusOf returns what is known of a pair, in a view too; with direction, from u to v.
func (n *Network) StatusOf(u, v int32) Status {
	if n.growth != nil {
		if status, ok := n.growth.pairs.Get(n.Canonical(u, v).Key()); ok || int(max(u, v)) >= n.skeleton.Nodes() {
			return status
		}
	}
	if n.Way(u, v)&Out != 0 {
		return Linked
	}
	return NonLink * Status(One(n.IsNonLink(u, v)))
}

// EventsSince returns, in no order, those that a view has beyond an earlier one of the same base.
func (n *Network) EventsSince(earlier *Network) (events []Event) {
	var known *persistent.List[Event]
	if earlier.growth != nil {
		known = earlier.growth.events
	}
	for l := n.growth.events; l != known; l = l.Rest {
		events = append(events, l.Last)
	}
	return events
}

// lastTime is that of the last event, or −∞.
func (n *Network) lastTime() float64 {
	if n.growth != nil {
		return n.growth.lastTime
	} else if len(n.events) == 0 {
		return math.Inf(-1)
	}
	return n.events[len(n.events)-1].Time
}

// UsualValues returns a weight and a time for a new link to v: the geometric mean of some of its weights, and the
// time of the last event.
func (n *Network) UsualValues(v int32) (weight, time float64) {
	const enough = 1000
	var weights GeometricMean
	for i := 0; n.Weighted() && int(v) < n.skeleton.Nodes() && i < min(n.skeleton.Degree(v), enough); i++ {
		u := n.skeleton.Neighbours(v)[i]
		weights.Add(n.Weight(u, v), n.Weight(v, u))
	}
	if n.Timed() && !math.IsInf(n.lastTime(), 0) {
		time = n.lastTime()
	}
	return float64(narrow(cmp.Or(weights.Mean(), 1))), time
}

// UnusedID returns one above all that are or were in use, if there is one.
func (n *Network) UnusedID() int64 {
	return min(slices.Max(slices.Concat(n.nodes.Removed[0], n.nodes.Removed[1], []int64{n.largestID()})),
		math.MaxInt64-1) + 1
}

// Latest returns the flat copy of a view if that has been made, so that the base can go, and otherwise n.
func (n *Network) Latest() *Network {
	if n.growth != nil {
		return cmp.Or(n.growth.flat.made.Load(), n)
	}
	return n
}

// Again returns the same view, without any flat copy.
func (n *Network) Again() *Network {
	if n.growth == nil {
		return n
	}
	return n.view()
}

func (n *Network) view() *Network {
	view, g := *n, growth{base: n, next: n.Places(), largestID: n.largestID(), lastTime: n.lastTime()}
	if g.nodeCount, g.linkCount, g.nonLinkCount = n.Counts(); n.growth != nil {
		g = *n.growth
	}
	view.growth, g.flat = &g, new(flatOnce)
	return &view
}

// Grow returns the view with fresh nodes, links and non-links, in which the code of a fresh node is the
// complement of its index. It is nil if the view would grow too large, or its nodes could not keep their form.
func (n *Network) Grow(fresh []Label, links []Event, nonLinks []Pair) *Network {
	const leastRoom, baseShare = 1024, 32
	view := n.view()
	g := view.growth
	g.size += len(fresh) + len(links) + len(nonLinks)
	newNodes, named, err := n.assignIDs(fresh, n.nodes.Removed)
	if g.size > leastRoom+max(n.Links(), len(n.events))/baseShare || err != nil || named != n.Named() ||
		int(g.next) > MaxNodes-2*len(fresh) || n.skeleton.Nodes() == 0 {
		return nil
	}
	places := make([]int32, len(fresh))
	for _, a := range newNodes {
		places[a.index] = view.addNode(fresh[a.index], a.id)
	}
	placed := func(u, v int32) Pair {
		if u < 0 {
			u = places[^u]
		}
		if v < 0 {
			v = places[^v]
		}
		return view.Canonical(u, v)
	}
	for _, e := range links {
		p := placed(e.U, e.V)
		g.events, g.lastTime = g.events.With(Event{p.U, p.V, e.Time, e.Weight}), max(g.lastTime, e.Time)
		if was := view.StatusOf(p.U, p.V); was != Linked {
			g.pairs = g.pairs.With(p.Key(), Linked)
			g.linkCount, g.nonLinkCount = g.linkCount+1, g.nonLinkCount-One(was == NonLink)
		}
	}
	for _, p := range nonLinks {
		if p = placed(p.U, p.V); p.U != p.V && view.StatusOf(p.U, p.V) == Unknown {
			g.pairs, g.denied = g.pairs.With(p.Key(), NonLink), g.denied.With(Event{U: p.U, V: p.V})
			g.nonLinkCount++
		}
	}
	return view
}

func (n *Network) addNode(label Label, id int64) int32 {
	g := n.growth
	u := g.next + int32(One(n.TwoSided() && n.Second(g.next) != label.Second))
	label.Name = strings.Clone(label.Name)
	g.nodes, g.byID = g.nodes.With(uint64(u), addedNode{label, id}), g.byID.With(uint64(id), u)
	if n.Named() {
		alike, _ := g.byName.Get(hashName(label.Name))
		g.byName = g.byName.With(hashName(label.Name), alike.With(u))
	}
	g.next, g.nodeCount, g.largestID = u+1, g.nodeCount+1, max(g.largestID, id)
	return u
}

// findAdded is FindLabel among the named nodes that a view has added.
func (n *Network) findAdded(label Label) (u int32, ok bool) {
	if n.growth != nil {
		for l, _ := n.growth.byName.Get(hashName(label.Name)); l != nil; l = l.Rest {
			if n.Label(l.Last) == label {
				return l.Last, true
			}
		}
	}
	return 0, false
}

// Flat returns the network with everything in its arrays. A view's nodes may have other places there.
func (n *Network) Flat() *Network {
	if n == nil || n.growth == nil {
		return n
	}
	flat := n.growth.flat
	flat.Do(func() { flat.made.Store(n.flatten()) })
	return flat.made.Load()
}

func (n *Network) flatten() *Network {
	base, first := n.growth.base, int32(n.skeleton.Nodes())
	var fresh []Label
	var newNodes []newNode
	indices := make([]int, n.Places()-first)
	for i := range indices {
		if a, ok := n.added(first + int32(i)); ok {
			indices[i], newNodes, fresh = len(fresh), append(newNodes, newNode{a.id, len(fresh)}),
				append(fresh, a.Label)
		}
	}
	slices.SortFunc(newNodes, func(a, b newNode) int { return cmp.Compare(a.id, b.id) })
	r := base.renumberTo(nil, fresh, newNodes, base.Named())
	place := func(u int32) int32 {
		if u >= first {
			return r.Fresh[indices[u-first]]
		}
		return r.Moved(u)
	}
	moved := func(l *persistent.List[Event]) (events []Event) {
		for ; l != nil; l = l.Rest {
			p := r.to.Canonical(place(l.Last.U), place(l.Last.V))
			if n.Directed() { // which r.to does not know yet
				p = Pair{place(l.Last.U), place(l.Last.V)}
			}
			events = append(events, Event{p.U, p.V, l.Last.Time, l.Last.Weight})
		}
		return events
	}
	return r.Relink(nil, moved(n.growth.events)).WithNonLinks(Map(moved(n.growth.denied), Event.Pair))
}
