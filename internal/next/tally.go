package next

// Time is counted in events: the clock of an event is the number of events at earlier times. So no feature
// depends on the unit of time, on quiet spells or on a stray date, and a later event changes no clock. Sums
// are stored as they were at their last event, and decay when they are read.

import (
	"math"
	"slices"
)

const rates = 6

// decay has the half-lives, as their inverses.
type decay [rates]float32

// newDecay spaces them evenly in the logarithm, from a third of a log of this length to a few events.
func newDecay(events int) (d decay) {
	const shortest = 8
	longest := max(float64(events)/3, shortest)
	for i := range d {
		d[i] = float32(1 / (longest * math.Pow(shortest/longest, float64(i)/(rates-1))))
	}
	return d
}

// halved returns 2⁻ˣ for x ≥ 0 to five digits, and 0 where that no longer matters.
func halved(x float32) float32 {
	if x > 24 {
		return 0
	}
	whole := uint32(x)
	f := x - float32(whole)
	return math.Float32frombits((127-whole)<<23) * (1 + f*(-0.69304401+f*(0.23940606+f*(-0.05320315+f*0.00684110))))
}

// tally sums up some events. It does not depend on the order of those of one time.
type tally struct {
	count, occasions int32 // the events, and their different times
	first, last      int32
	decayed          [rates]float32 // at last
}

func (t *tally) add(clock int32, d *decay) {
	if t.count == 0 {
		t.first, t.last, t.occasions = clock, clock, 1
	} else if clock != t.last {
		t.decayed, t.last, t.occasions = t.at(clock, d), clock, t.occasions+1
	}
	t.count++
	for i := range t.decayed {
		t.decayed[i]++
	}
}

// at returns the decayed counts at a later clock.
func (t *tally) at(clock int32, d *decay) (sums [rates]float32) {
	for i, sum := range &t.decayed {
		sums[i] = sum * halved(float32(clock-t.last)*d[i])
	}
	return sums
}

// ownLives are half-lives in the occasions of a pair's source, such as a customer's visits.
var ownLives = [...]float32{1, 4, 16}

// pair is the events from one node to another. Without direction or sides, each event is in both pairs.
type pair struct {
	tally
	occasion   int32                  // of the source, at the last event
	own        [len(ownLives)]float32 // its occasions, decayed by those of the source
	periods    int32                  // in how many it had an event
	logWeights int32                  // their sum, in whole steps so that order cannot matter
}

const stepsPerDoubling = 8

func (p *pair) ownAt(occasion int32) (sums [len(ownLives)]float32) {
	for i, life := range ownLives {
		sums[i] = p.own[i] * halved(float32(occasion-p.occasion)/life)
	}
	return sums
}

// The roles of a node. Without direction, it has only the first.
const (
	sends = iota
	receives
)

// node is the events of one.
type node struct {
	key            uint64
	events, firsts [2]tally // by role: all, and the first of each pair
	latest         [12]partner
	partners       int32 // in latest
}

// partner is one of a node's latest, in either direction.
type partner struct{ node, clock int32 }

func (n *node) recent() []partner { return n.latest[:n.partners] }

// find returns the place of v among the latest partners, or −1.
func (n *node) find(v int32) int {
	return slices.IndexFunc(n.recent(), func(p partner) bool { return p.node == v })
}

// placeOf returns that of v among the latest partners, or one after all.
func (n *node) placeOf(v int32) float32 {
	if i := n.find(v); i >= 0 {
		return float32(i)
	}
	return float32(len(n.latest))
}

// A board has the nodes with the highest decayed count at one rate. Decay never changes their order.
type board struct {
	entries [32]entry
	size    int
}

type entry struct {
	key         uint64
	node, clock int32
	count       float32
}

// raise takes a node's count after an event, which is the latest.
func (b *board) raise(e entry, rate float32) {
	isAbove := func(other *entry) bool {
		count := other.count * halved(float32(e.clock-other.clock)*rate)
		return e.count > count || e.count == count && e.key < other.key
	}
	if b.size == len(b.entries) && !isAbove(&b.entries[b.size-1]) {
		return
	}
	at := 0
	for at < b.size && b.entries[at].node != e.node {
		at++
	}
	b.size = min(max(b.size, at+1), len(b.entries))
	for at = min(at, b.size-1); at > 0 && isAbove(&b.entries[at-1]); at-- {
		b.entries[at] = b.entries[at-1]
	}
	b.entries[at] = e
}
