package next

import (
	"maps"
	"slices"

	"github.com/gravlink/gravlink/internal/keyed"
)

// A candidate is a likely partner of a node, with a cheap weight.
type candidate struct {
	node   int32
	weight float32 // 0 unless they have had an event
}

// candidates returns, each once, the nodes that u has had an event with, those that short paths over
// the latest partners reach most, and the most active. They are targets for u, or with inward sources.
func (d *describer) candidates(u int32, inward bool) (list []candidate) {
	d.others = d.appendPartners(d.others[:0], u)
	for _, v := range d.others {
		p, back := d.pair(u, v), noPair
		if d.net.Directed() || d.net.Second(u) {
			back = d.pair(v, u)
		}
		if p.count+back.count > 0 {
			list = append(list, candidate{v, d.support(p) + d.support(back)})
		}
	}
	fresh := d.reached(u)
	for k := range boardRates {
		b := &d.boards[d.role(!inward)][k]
		for _, e := range b.entries[:b.size] {
			fresh = append(fresh, e.node)
		}
	}
	slices.Sort(fresh)
	for _, v := range slices.Compact(fresh) {
		if v != u && d.pair(u, v).count+d.pair(v, u).count == 0 {
			list = append(list, candidate{node: v})
		}
	}
	return list
}

// support is above 0 for a pair with events, and grows with their number and recency.
func (h *History) support(p *pair) float32 {
	if p.count == 0 {
		return 0
	}
	return float32(p.occasions) * (1/float32(h.all.count-p.first) + 1/float32(h.all.count-p.last))
}

// reached returns the nodes with the most paths from u, as the features count them.
func (d *describer) reached(u int32) []int32 {
	const followed, most = 12, 32
	d.focus(u)
	if !d.net.TwoSided() {
		return d.best(d.lookAlikes, most)
	}
	items := map[int32][2]float32{}
	for _, b := range d.best(d.lookAlikes, followed) {
		for _, v := range d.node(b).recent() {
			items[v.node] = [2]float32{items[v.node][0] + d.lookAlikes[b][0], items[v.node][1] + d.hop(v)}
		}
	}
	return d.best(items, most)
}

// best returns the nodes with the highest sums.
func (d *describer) best(sums map[int32][2]float32, count int) []int32 {
	return keyed.Best(slices.Collect(maps.Keys(sums)), count, func(u int32) uint64 { return d.node(u).key },
		func(u int32) float32 { return sums[u][0] + sums[u][1] })
}
