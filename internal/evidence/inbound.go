package evidence

// One node's list scores many partners. Each would need a whole profile, of which only
// the cells at that node's neighbours are read. So the paths into those neighbours are
// indexed once, by their middle node. A partner whose totals are cached follows only
// these paths, which gives the same cells.

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// inbound lists, for each node a, the members of ends that are in the adjacency sample of a.
type inbound struct {
	v      int32
	usable bool       // false if listing them would cost too much
	ends   []int32    // v and its sample
	spans  [][2]int32 // by node: where its list starts and stops
	filled []int32    // the nodes with a span
	lists  []int32
}

// indexInbound lists the paths into the sample of v, and reports whether that is affordable.
func (p *profile) indexInbound(v int32) bool {
	const mostPaths = 1 << 17
	if p.inbound == nil {
		p.inbound = &inbound{v: -1, spans: csr.Make[[2]int32](p.Graph.Nodes())}
	}
	in := p.inbound
	if in.v != v {
		in.v = v
		in.ends = append(append(in.ends[:0], v), p.sample(v, false).nodes...)
		in.usable = p.Graph.Volume(in.ends) <= mostPaths
		if in.usable {
			in.list(p.Plane)
		}
	}
	return in.usable
}

func (in *inbound) list(p *Plane) {
	for _, a := range in.filled {
		in.spans[a] = [2]int32{}
	}
	in.filled = in.filled[:0]
	for _, b := range in.ends {
		for _, a := range p.Graph.Neighbours(b) {
			if in.spans[a][1] == 0 {
				in.filled = append(in.filled, a)
			}
			in.spans[a][1]++
		}
	}
	var total int32
	for _, a := range in.filled {
		total, in.spans[a] = total+in.spans[a][1], [2]int32{total, total}
	}
	in.lists = csr.Resize(in.lists, int(total))
	for _, b := range in.ends {
		for _, a := range p.Graph.Neighbours(b) {
			if p.keeps(a, b) {
				in.lists[in.spans[a][1]] = b
				in.spans[a][1]++
			}
		}
	}
}

// followInbound fills the cells that the pair with in.v reads.
func (p *profile) followInbound(in *inbound) {
	cells := p.cells.Values
	for _, a := range p.own.nodes {
		_, step := p.step(a)
		for _, b := range in.lists[in.spans[a][0]:in.spans[a][1]] {
			cells[b] += step
		}
		if p.keeps(a, p.u) {
			cells[p.u] += step
		}
	}
	p.cells.Touched = append(append(p.cells.Touched, p.u), in.ends...)
}

// keeps reports whether b, a neighbour of a, is in its sample.
func (p *Plane) keeps(a, b int32) bool {
	place := p.nodes[a].hub
	return place == 0 || p.hubHash.With(p.key(a)).With(p.key(b)).Below(p.hubs[place-1].whole.stride) == 0
}

// sharedEnd returns the node that is in every one of several pairs, or −1.
func sharedEnd(list []csr.Pair) int32 {
	const several = 4
	if len(list) < several {
		return -1
	}
	for _, end := range []int32{list[0].U, list[0].V} {
		if !slices.ContainsFunc(list, func(p csr.Pair) bool { return p.U != end && p.V != end }) {
			return end
		}
	}
	return -1
}
