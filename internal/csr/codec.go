package csr

// A network is written as a series of arrays. It is part of a saved model, so the
// format is fixed; docs/models.md describes it. What the source dropped is not kept.

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
)

// ErrDamaged means that [Read] was given something that [Network.Write] cannot have written.
var ErrDamaged = errors.New("the network's data is damaged")

// Write writes the network, with its names and layers, the same on every platform.
func (n *Network) Write(w io.Writer) error {
	e := &encoder{w: w}
	counts, ends := make([]int32, n.skeleton.Nodes()), make([]int32, 0, n.Links())
	var weights []float32
	for u := range int32(len(counts)) {
		for i, v := range n.skeleton.Neighbours(u) {
			if n.Canonical(u, v).U != u || n.Directed() && n.Ways(u)[i]&Out == 0 {
				continue
			}
			if counts[u], ends = counts[u]+1, append(ends, v); n.Weighted() {
				weights = append(weights, n.Weights(u)[i])
			}
		}
	}
	put(e, []bool{n.Directed(), n.TwoSided(), n.Weighted(), n.Timed(), n.Named(), n.table != nil})
	put(e, counts)
	put(e, ends)
	put(e, weights)
	put(e, n.nodes.IDs)
	e.putStrings(n.nodes.Names)
	put(e, n.nodes.Second)
	e.putEvents(n.events)
	if t := n.table; t != nil {
		put(e, t.Listed)
		e.putStrings(Map(t.Columns, func(c Column) string { return c.Name }))
		put(e, Map(t.Columns, func(c Column) uint8 { return uint8(c.Kind) }))
		for _, c := range t.Columns {
			put(e, c.Numbers)
			put(e, c.Codes)
			e.putStrings(c.Values)
			put(e, c.Vectors)
		}
	}
	put(e, n.nodes.Removed[0])
	put(e, n.nodes.Removed[1])
	nonLinks := n.NonLinkPairs()
	put(e, Map(nonLinks, func(p Pair) int32 { return p.U }))
	put(e, Map(nonLinks, func(p Pair) int32 { return p.V }))
	var labelled []Event
	for _, v := range n.verdicts {
		labelled = v.appendEvents(labelled)
	}
	e.putEvents(labelled)
	put(e, Map(n.verdicts, func(v Verdict) uint8 { return uint8(v.Was) }))
	e.putFacts(n.facts)
	return e.err
}

func (e *encoder) putEvents(events []Event) {
	put(e, Map(events, func(e Event) int32 { return e.U }))
	put(e, Map(events, func(e Event) int32 { return e.V }))
	put(e, Map(events, func(e Event) float64 { return e.Time }))
	put(e, Map(events, func(e Event) float32 { return e.Weight }))
}

// Read reads what [Network.Write] wrote, and no further. Memory follows the bytes
// that are really there, and data that breaks a rule of a Network gives [ErrDamaged].
func Read(r io.Reader) (*Network, error) {
	n, err := ReadVersion1(r)
	if err != nil {
		return nil, err
	}
	d := &decoder{r: r}
	n.nodes.Removed = [2][]int64{get[int64](d), get[int64](d)}
	d.require(ascends(n.nodes.Removed[0]) && ascends(n.nodes.Removed[1]))
	if n = d.getKnown(n); d.err == nil {
		n = d.getFacts(n)
	}
	if d.err != nil {
		return nil, d.err
	}
	return n, nil
}

// getKnown returns n with its known non-links and verdicts.
func (d *decoder) getKnown(n *Network) *Network {
	nonLinks := d.getPairs(n)
	events, statuses := d.getEvents(n), get[uint8](d)
	if d.err != nil {
		return nil
	}
	n = n.WithNonLinks(nonLinks)
	for _, was := range statuses {
		if !d.require(len(events) > 0 && Status(was) <= NonLink) {
			return nil
		}
		p := events[0].Pair()
		end := slices.IndexFunc(events, func(e Event) bool { return e.Pair() != p })
		own := events[:cmp.Or(max(end, 0), len(events))]
		n.verdicts, events = append(n.verdicts, Verdict{p, n.Weight(p.U, p.V) > 0, Status(was), own}), events[len(own):]
		d.require(n.Weight(p.U, p.V) > 0 != n.IsNonLink(p.U, p.V) && (end < 0 || ComparePairs(p, events[0].Pair()) < 0))
	}
	d.require(len(events) == 0)
	return n
}

// ReadVersion1 is Read for a model file of that version, which ends before the IDs of removed nodes.
func ReadVersion1(r io.Reader) (*Network, error) {
	d := &decoder{r: r}
	flags, counts, ends, weights := get[bool](d), get[int32](d), get[int32](d), get[float32](d)
	nodes := Nodes{IDs: get[int64](d), Names: d.getStrings(), Second: get[bool](d)}
	if !d.require(len(flags) == 6 && len(counts) < math.MaxInt32) {
		return nil, d.err
	}
	layers := Layers{Directed: flags[0], Weighted: flags[2]}
	twoSided, timed, named, hasTable := flags[1], flags[3], flags[4], flags[5]
	count := len(counts)
	if !d.require(!(layers.Directed && twoSided) && len(weights) == len(ends)*One(layers.Weighted) &&
		!slices.ContainsFunc(weights, badWeight) &&
		(nodes.IDs == nil || len(nodes.IDs) == count) && ascends(nodes.IDs) &&
		len(nodes.Names) == count*One(named) && len(nodes.Second) == count*One(twoSided)) {
		return nil, d.err
	}
	if count == 0 && twoSided {
		nodes.Second = []bool{}
	}
	if count == 0 && named {
		nodes.Names = []string{}
	}
	rest := ends
	for u, links := range counts {
		if !d.require(links >= 0 && int(links) <= len(rest) && ascends(rest[:links])) {
			return nil, d.err
		}
		for _, v := range rest[:links] {
			if !d.require(v >= 0 && int(v) < count && int(v) != u &&
				(layers.Directed || twoSided && !nodes.Second[u] && nodes.Second[v] || !twoSided && u < int(v))) {
				return nil, d.err
			}
		}
		rest = rest[links:]
	}
	if !d.require(len(rest) == 0) {
		return nil, d.err
	}
	n := starts{counts, ends, weights}.network(nodes, layers)
	d.require(n.labelsDiffer())
	if events := d.getEvents(n); timed {
		n.events = events
		d.require(n.logsItsLinks())
	} else {
		d.require(len(events) == 0)
	}
	if hasTable {
		n.table = d.getTable(count)
	}
	if d.err != nil {
		return nil, d.err
	}
	return n, nil
}

func (n *Network) labelsDiffer() bool {
	for i := 1; i < len(n.nodes.Names); i++ {
		if n.Label(n.inLabelOrder(i-1)) == n.Label(n.inLabelOrder(i)) {
			return false
		}
	}
	return true
}

// getPairs returns possible pairs in canonical form.
func (d *decoder) getPairs(n *Network) []Pair {
	us, vs, count := get[int32](d), get[int32](d), uint32(n.skeleton.Nodes())
	if !d.require(len(vs) == len(us)) {
		return nil
	}
	list := make([]Pair, len(us))
	for i, u := range us {
		p := Pair{u, vs[i]}
		if list[i] = p; !d.require(uint32(p.U) < count && uint32(p.V) < count && n.Canonical(p.U, p.V) == p &&
			p.U != p.V && (!n.TwoSided() || n.Second(p.U) != n.Second(p.V))) {
			return nil
		}
	}
	return list
}

func (d *decoder) getEvents(n *Network) []Event {
	list, times, weights := d.getPairs(n), get[float64](d), get[float32](d)
	if !d.require(len(times) == len(list) && len(weights) == len(list)) {
		return nil
	}
	events := make([]Event, len(list))
	for i, p := range list {
		events[i] = Event{p.U, p.V, times[i], weights[i]}
		d.require(math.Abs(times[i]) <= math.MaxFloat64 && !badWeight(weights[i]))
	}
	return events
}

// logsItsLinks reports whether the events are in order, each is of a link, and each link has one.
func (n *Network) logsItsLinks() bool {
	logged, links := make([]bool, len(n.skeleton.adj)), 0
	for _, e := range n.events {
		place, linked := slices.BinarySearch(n.skeleton.Neighbours(e.U), e.V)
		if place += n.skeleton.start[e.U]; !linked || n.Directed() && n.ways[place]&Out == 0 {
			return false
		}
		links, logged[place] = links+One(!logged[place]), true
	}
	return links == n.Links() && slices.IsSortedFunc(n.events, compareEvents)
}

func (d *decoder) getTable(count int) *Table {
	t := &Table{Listed: get[bool](d)}
	names, kinds := d.getStrings(), get[uint8](d)
	d.require(len(t.Listed) == count && len(kinds) == len(names))
	for i := 0; i < len(names) && d.err == nil; i++ {
		c := Column{Name: names[i], Kind: Kind(kinds[i]), Numbers: get[float64](d), Codes: get[int32](d),
			Values: d.getStrings(), Vectors: get[float32](d)}
		if c.Kind == Features {
			c.Width = max(len(c.Vectors)/max(count, 1), 1)
		}
		d.require(c.Kind <= Features && len(c.Numbers) == count*One(c.Kind == Numbers) &&
			len(c.Vectors) == count*c.Width &&
			len(c.Codes) == count*One(c.Kind == Categories || c.Kind == Text) && ascends(c.Values) &&
			!slices.ContainsFunc(c.Codes, func(code int32) bool { return code < -1 || int(code) >= len(c.Values) }) &&
			!slices.ContainsFunc(c.Numbers, func(x float64) bool { return math.IsInf(x, 0) }) &&
			!slices.ContainsFunc(c.Vectors, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }))
		t.Columns = append(t.Columns, c)
	}
	return t
}

func badWeight(w float32) bool { return !(w > 0 && w <= math.MaxFloat32) }
