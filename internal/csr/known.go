package csr

// What a user knows beyond the links: pairs that are none, and verdicts on single pairs.

import (
	"cmp"
	"math"
	"slices"
)

// Verdict is a user's label on a pair.
type Verdict struct {
	Pair              // canonical
	Confirmed bool    // if not, it is a known non-link
	Was       Status  // before any verdict on it
	Events    []Event // those that it has as a link, or one with its weight; their ends are not kept up
}

// Status is what a network knows of a pair.
type Status uint8

// The statuses.
const (
	Unknown Status = iota
	Linked
	NonLink
)

// Weight returns that which the pair has as a link.
func (v Verdict) Weight() float32 {
	total := 0.0
	for _, e := range v.Events {
		total += float64(e.Weight)
	}
	return narrow(total)
}

func (v Verdict) appendEvents(events []Event) []Event {
	for _, e := range v.Events {
		events = append(events, Event{v.U, v.V, e.Time, e.Weight})
	}
	return events
}

func compareVerdicts(a, b Verdict) int { return ComparePairs(a.Pair, b.Pair) }

// Verdicts returns the network's own list, in the order of the pairs.
func (n *Network) Verdicts() []Verdict { return n.verdicts }

// VerdictOn returns the verdict on a pair, or nil.
func (n *Network) VerdictOn(u, v int32) *Verdict {
	if i, ok := slices.BinarySearchFunc(n.verdicts, Verdict{Pair: n.Canonical(u, v)}, compareVerdicts); ok {
		return &n.verdicts[i]
	}
	return nil
}

// NonLinks returns the known non-links as the links of another network, or nil. That has
// the same node numbers and direction, and no names, sides or other layers.
func (n *Network) NonLinks() *Network { return n.nonLinks }

// IsNonLink reports whether a pair is known to be no link; with direction, from u to v.
func (n *Network) IsNonLink(u, v int32) bool {
	return n.nonLinks != nil && n.nonLinks.Way(u, v)&Out != 0
}

// Settles reports whether any pair is Settled.
func (n *Network) Settles() bool { return n.nonLinks != nil || n.verdicts != nil }

// Settled reports whether a pair is a known non-link or a confirmed link.
func (n *Network) Settled(u, v int32) bool {
	// Most pairs that are asked about are unlinked, which is quicker to find out than their verdict.
	return n.IsNonLink(u, v) || n.verdicts != nil && n.Way(u, v)&Out != 0 && n.VerdictOn(u, v) != nil
}

// NonLinkPairs returns the known non-links in canonical form, ascending.
func (n *Network) NonLinkPairs() (list []Pair) {
	for u := int32(0); n.nonLinks != nil && int(u) < n.skeleton.Nodes(); u++ {
		ways := n.nonLinks.Ways(u)
		for i, v := range n.nonLinks.skeleton.Neighbours(u) {
			if n.Canonical(u, v).U == u && (ways == nil || ways[i]&Out != 0) {
				list = append(list, Pair{u, v})
			}
		}
	}
	return list
}

// WithNonLinks returns the network with more known non-links. It takes over list, and passes over its links and loops.
func (n *Network) WithNonLinks(list []Pair) *Network {
	list = slices.DeleteFunc(list, func(p Pair) bool { return p.U == p.V || n.Way(p.U, p.V)&Out != 0 })
	if len(list) == 0 {
		return n
	}
	more := *n
	if n.nonLinks == nil {
		more.nonLinks = Assemble(n.skeleton.Nodes(), Nodes{}, Layers{Directed: n.Directed()}, Rows{Pairs: list})
	} else {
		more.nonLinks = n.nonLinks.relinked(nil, Map(list, func(p Pair) Event { return Event{U: p.U, V: p.V} }))
	}
	return &more
}

// Unsettled returns the same links, with no known non-links and no verdicts.
func (n *Network) Unsettled() *Network {
	plain := *n
	plain.nonLinks, plain.verdicts = nil, nil
	return &plain
}

// WithVerdicts returns the network in which each confirmed pair is a link, and each other a known non-link.
// The verdicts need only a canonical pair, each another, and Confirmed. They replace earlier ones on their pairs.
func (n *Network) WithVerdicts(list []Verdict) *Network {
	if len(list) == 0 {
		return n
	}
	var remove, refuted []Pair
	var add []Event
	all := n.completed(list)
	for _, v := range all {
		linked := n.Way(v.U, v.V)&Out != 0
		if !v.Confirmed {
			refuted = append(refuted, v.Pair)
		}
		if linked && !v.Confirmed {
			remove = append(remove, v.Pair)
		} else if !linked && v.Confirmed {
			add = v.appendEvents(add)
		}
	}
	changed := n.relinked(remove, add).WithNonLinks(refuted)
	changed.verdicts = firstOnEachPair(append(all, n.verdicts...))
	return changed
}

func firstOnEachPair(list []Verdict) []Verdict {
	slices.SortStableFunc(list, compareVerdicts)
	return slices.CompactFunc(list, func(a, b Verdict) bool { return a.Pair == b.Pair })
}

// WithEarlierVerdicts is WithVerdicts for whole ones from an earlier network. A pair that has since changed
// as its verdict says keeps its former status, so that the verdicts stay the sample that they were.
func (n *Network) WithEarlierVerdicts(list []Verdict) *Network {
	list = firstOnEachPair(list) // two names can have become one node
	changed := n.WithVerdicts(list)
	for _, v := range list {
		now := changed.VerdictOn(v.U, v.V)
		if v.Was == Linked && now.Was != Linked {
			now.Events = v.Events
		}
		now.Was = v.Was
	}
	return changed
}

// completed returns new verdicts with their other fields. A pair that was never a link
// gets the typical weight, and the time of the last event.
func (n *Network) completed(list []Verdict) []Verdict {
	var weights GeometricMean
	weights.Add(n.weights...)
	usual := Event{Weight: max(narrow(cmp.Or(weights.Mean(), 1)), math.SmallestNonzeroFloat32)}
	eventsOf := make(map[Pair][]Event, len(list))
	for _, v := range list {
		eventsOf[v.Pair] = nil
	}
	for _, e := range n.events {
		if events, asked := eventsOf[e.Pair()]; asked {
			eventsOf[e.Pair()] = append(events, e)
		}
		usual.Time = e.Time
	}
	return Map(list, func(v Verdict) Verdict {
		v.Was, v.Events = NonLink*Status(One(n.IsNonLink(v.U, v.V))), []Event{usual}
		old, weight := n.VerdictOn(v.U, v.V), n.Weight(v.U, v.V)
		if old != nil {
			v.Was, v.Events = old.Was, old.Events
		} else if weight > 0 {
			v.Was = Linked
		}
		if eventsOf[v.Pair] != nil {
			v.Events = eventsOf[v.Pair]
		} else if weight > 0 {
			v.Events = []Event{{Weight: weight}}
		}
		return v
	})
}

// Unlabelled returns the network as it was before its verdicts.
func (n *Network) Unlabelled() *Network {
	if n.verdicts == nil {
		return n
	}
	var remove, unknown, nonLinks []Pair
	var add []Event
	for _, v := range n.verdicts {
		if v.Confirmed && v.Was != Linked {
			remove = append(remove, v.Pair)
		} else if !v.Confirmed && v.Was == Linked {
			add = v.appendEvents(add)
		}
		if v.Was == NonLink {
			nonLinks = append(nonLinks, v.Pair)
		} else {
			unknown = append(unknown, v.Pair)
		}
	}
	before := n.relinked(remove, add)
	if before.verdicts = nil; before.nonLinks != nil {
		before.nonLinks = before.nonLinks.Without(unknown).orNil()
	}
	return before.WithNonLinks(nonLinks)
}

func (n *Network) orNil() *Network {
	if n.Links() == 0 {
		return nil
	}
	return n
}

// carryKnown gives n what was known before a change, but for what the change overturns.
func (r *Renumbering) carryKnown(n *Network, remove []Pair, add []Event) {
	if r.from.nonLinks != nil {
		inner := Renumbering{from: r.from.nonLinks, to: new(Network), count: r.count, moved: r.moved}
		n.nonLinks = inner.Relink(Map(add, Event.Pair), nil).orNil()
	}
	remove = slices.SortedFunc(slices.Values(remove), ComparePairs)
	for _, v := range r.from.verdicts {
		v.U, v.V = r.Moved(v.U), r.Moved(v.V)
		_, removed := slices.BinarySearchFunc(remove, v.Pair, ComparePairs)
		if v.U >= 0 && v.V >= 0 && !removed && v.Confirmed == (n.Way(v.U, v.V)&Out != 0) {
			n.verdicts = append(n.verdicts, v)
		}
	}
}
