// Package next forecasts every event of a log, repeats included. Its features come from a History, which
// takes one event after another at the cost of that event. So a model learns by replaying the log, in
// which nothing after a moment can reach its features, and keeps up with a stream in the same way.
package next

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/persistent"
)

// Settings are all that a row depends on, besides the log and the pair.
type Settings struct {
	Events     int // in the log of the fit, which sets the half-lives
	Attributes []attribute.Spec
}

// arrays hold the events of a flat network. They change only while it is replayed.
type arrays struct {
	Settings
	decay      decay
	base       *csr.Network
	nodes      []node
	pairs      []pair  // in the order of their first events, after one that has none
	pairOf     []int32 // by place in the skeleton's lists
	attributes []*attribute.Attribute
	replaying  bool

	byDegree   func() []int32 // the nodes of the base, highest first
	describers par.Pool[*describer]
}

// History is the events of a network, summed up by node and by pair. It is immutable once made.
type History struct {
	*arrays
	net *csr.Network // the base, or a view of it

	// What has changed since the replay.
	changedNodes persistent.Map[*node]
	changedPairs persistent.Map[*pair]
	newPartners  persistent.Map[*persistent.List[int32]] // that the base has not linked
	taken        *persistent.List[csr.Event]

	all    tally // its count is the clock of the present
	time   float64
	boards [2][2]board // by role, at a slow and a quick rate

	// An event that comes a little late is put in by going back to one of these, the older first.
	checkpoints [2]*History
}

var boardRates = [2]int{0, 3}

// A checkpoint is made after so many events.
const betweenCheckpoints = 128

// newHistory returns that of a flat network before any event.
func newHistory(job par.Job, net *csr.Network, s Settings) *History {
	g := net.Skeleton()
	a := &arrays{Settings: s, decay: newDecay(s.Events), base: net, replaying: true}
	a.nodes, a.pairOf = csr.Make[node](g.Nodes()), csr.Make[int32](2*g.Links())
	a.pairs = csr.Make[pair](1 + net.Links()*(2-csr.One(pairs.Of(net).Ordered())))[:1]
	keys := csr.PerNode(g, job, net.Key)
	for u, key := range keys {
		a.nodes[u].key = key
	}
	for i := range s.Attributes {
		a.attributes = append(a.attributes, s.Attributes[i].Prepare(job, net, keys))
	}
	a.byDegree = sync.OnceValue(func() []int32 {
		nodes := csr.UpTo(g.Nodes())
		slices.SortFunc(nodes, func(u, v int32) int {
			return cmp.Or(g.Degree(v)-g.Degree(u), cmp.Compare(keys[u], keys[v]))
		})
		return nodes
	})
	h := &History{arrays: a, net: net}
	a.describers.New = h.newDescriber
	return h
}

// NewHistory returns that of a flat network with times.
func NewHistory(ctx context.Context, job par.Job, net *csr.Network, s Settings) (*History, error) {
	h := newHistory(job, net, s)
	return h, h.finish(ctx)
}

// replay takes the events of the base up to a count.
func (h *History) replay(ctx context.Context, count int) error {
	for events := h.base.Events(); int(h.all.count) < count; {
		if h.add(events[h.all.count]); h.all.count%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// finish replays the rest of the base, and its last events as if they had come since.
func (h *History) finish(ctx context.Context) error {
	events := h.base.Events()
	err := h.replay(ctx, len(events)-betweenCheckpoints)
	if h.replaying = false; err == nil {
		h.take(events[h.all.count:])
	}
	return err
}

// Network returns the network or view whose events these are.
func (h *History) Network() *csr.Network { return h.net }

// On returns the History of a view that has grown from the network of h, and otherwise nil. It is nil too
// if an event is older than the checkpoints.
func (h *History) On(view *csr.Network) *History {
	if view == h.base || view.Base() != h.base {
		return nil
	}
	events, from := view.EventsSince(h.net), h
	if slices.ContainsFunc(events, func(e csr.Event) bool { return e.Time < h.time }) {
		from = h.checkpoints[0]
		for l := h.taken; l != from.taken; l = l.Rest {
			events = append(events, l.Last)
		}
	}
	slices.SortFunc(events, func(a, b csr.Event) int { return cmp.Compare(a.Time, b.Time) })
	if len(events) > 0 && from.all.count > 0 && events[0].Time < from.time {
		return nil
	}
	grown := *from
	grown.net = view
	grown.take(events)
	return &grown
}

func (h *History) take(events []csr.Event) {
	if h.checkpoints[0] == nil {
		start := *h
		h.checkpoints = [2]*History{&start, &start}
	}
	for _, e := range events {
		h.add(e)
		if h.taken = h.taken.With(e); h.all.count-h.checkpoints[1].all.count == betweenCheckpoints {
			now := *h
			now.checkpoints = [2]*History{}
			h.checkpoints = [2]*History{h.checkpoints[1], &now}
		}
	}
}

// add takes an event that is no earlier than the last.
func (h *History) add(e csr.Event) {
	clock := h.all.count
	if clock > 0 && e.Time == h.time {
		clock = h.all.last
	}
	h.all.add(clock, &h.decay)
	h.time = e.Time
	ends, nodes := [2]int32{e.U, e.V}, [2]*node{h.changeNode(e.U), h.changeNode(e.V)}
	for i, n := range nodes {
		events := &n.events[h.role(i == 1)]
		events.add(clock, &h.decay)
		for k, rate := range boardRates {
			h.boards[h.role(i == 1)][k].raise(entry{n.key, ends[i], clock, events.decayed[rate]}, h.decay[rate])
		}
		h.meet(n, partner{ends[1-i], clock}, nodes[1-i].key)
	}
	isFirst := h.addToPair(e.U, e.V, nodes[0], e.Weight)
	if !h.ordered() {
		h.addToPair(e.V, e.U, nodes[1], e.Weight)
	}
	for i := 0; i < 2 && isFirst; i++ {
		nodes[i].firsts[h.role(i == 1)].add(clock, &h.decay)
	}
}

func (h *History) ordered() bool { return h.net.Directed() || h.net.TwoSided() }

func (h *History) role(isTarget bool) int { return csr.One(isTarget && h.ordered()) }

// addToPair reports whether the event is the pair's first.
func (h *History) addToPair(u, v int32, source *node, weight float32) bool {
	p, clock, period := h.changePair(u, v), h.all.last, int32(1+h.Events/32)
	if p.count == 0 || p.last != clock {
		occasion := source.events[sends].occasions
		p.own, p.occasion = p.ownAt(occasion), occasion
		for i := range p.own {
			p.own[i]++
		}
		p.periods += int32(csr.One(p.count == 0 || p.last/period != clock/period))
	}
	if p.add(clock, &h.decay); weight != 1 {
		p.logWeights += int32(math.Round(stepsPerDoubling * math.Log2(float64(weight))))
	}
	return p.count == 1
}

// meet puts a partner first among a node's latest. Those of one time go by a hash of both.
func (h *History) meet(n *node, met partner, key uint64) {
	list, own := n.recent(), keyed.Hash(n.key)
	at := n.find(met.node)
	if at >= 0 && list[at].clock == met.clock {
		return
	} else if at < 0 {
		at = len(list)
	}
	to := 0
	for to < at && list[to].clock == met.clock && own.With(h.node(list[to].node).key) < own.With(key) {
		to++
	}
	if to < len(n.latest) {
		copy(n.latest[to+1:], list[to:at])
		n.latest[to], n.partners = met, int32(min(max(len(list), at+1), len(n.latest)))
	}
}

var noNode, noPair = new(node), new(pair) // never changed

func (h *History) node(u int32) *node {
	if n, changed := h.changedNodes.Get(uint64(u)); changed {
		return n
	} else if int(u) < len(h.nodes) {
		return &h.nodes[u]
	}
	return noNode
}

func (h *History) changeNode(u int32) *node {
	if h.replaying {
		return &h.nodes[u]
	}
	n := *h.node(u)
	n.key, h.changedNodes = h.net.Key(u), h.changedNodes.With(uint64(u), &n)
	return &n
}

// arc returns the place of a pair in the lists of the base, or −1.
func (h *History) arc(u, v int32) int {
	if int(u) >= len(h.nodes) {
		return -1
	}
	return h.base.Skeleton().Place(u, v)
}

func (h *History) pair(u, v int32) *pair {
	if p, changed := h.changedPairs.Get(csr.Pair{U: u, V: v}.Key()); changed {
		return p
	} else if arc := h.arc(u, v); arc >= 0 {
		return &h.pairs[h.pairOf[arc]]
	}
	return noPair
}

func (h *History) changePair(u, v int32) *pair {
	arc := h.arc(u, v)
	if h.replaying {
		if h.pairOf[arc] == 0 {
			h.pairOf[arc] = int32(len(h.pairs))
			h.pairs = append(h.pairs, pair{})
		}
		return &h.pairs[h.pairOf[arc]]
	}
	p := *h.pair(u, v)
	if arc < 0 && p.count+h.pair(v, u).count == 0 {
		for _, ends := range [2]csr.Pair{{U: u, V: v}, {U: v, V: u}} {
			list, _ := h.newPartners.Get(uint64(ends.U))
			h.newPartners = h.newPartners.With(uint64(ends.U), list.With(ends.V))
		}
	}
	h.changedPairs = h.changedPairs.With(csr.Pair{U: u, V: v}.Key(), &p)
	return &p
}

// appendPartners appends the nodes that u has had an event with, and during a replay those that it will.
func (h *History) appendPartners(dst []int32, u int32) []int32 {
	if int(u) < len(h.nodes) {
		dst = append(dst, h.base.Skeleton().Neighbours(u)...)
	}
	for l, _ := h.newPartners.Get(uint64(u)); l != nil; l = l.Rest {
		dst = append(dst, l.Last)
	}
	return dst
}
