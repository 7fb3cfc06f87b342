package next

import (
	"math"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
)

// The families of features, in the order of a row. A row has those that its log's layers allow.
const (
	ofSource = iota
	ofTarget
	ofPair
	ofReplies
	ofPaths
	ofTable
	families
)

// describer computes rows on one goroutine.
type describer struct {
	*History
	comparators   []attribute.Comparator
	others        []int32
	similar, rows []float32

	lookAlikes map[int32][2]float32 // of focused: the paths of two hops, plain and decayed
	focused    int32

	starts [families + 1]int // of each family in the last row, and then its end
}

func (h *History) newDescriber() *describer {
	d := &describer{History: h, lookAlikes: map[int32][2]float32{}, focused: -1}
	for _, a := range h.attributes {
		d.comparators = append(d.comparators, a.NewComparator())
	}
	return d
}

// since returns the events after a clock, or for what never happened more than there are.
func (h *History) since(clock int32, t *tally) float32 {
	if t.count == 0 {
		return 4 * float32(h.Events)
	}
	return float32(h.all.count - clock)
}

// appendTally also returns its decayed counts.
func (h *History) appendTally(row []float32, t *tally) ([]float32, [rates]float32) {
	decayed := t.at(h.all.count, &h.decay)
	age, idle := h.since(t.first, t), h.since(t.last, t)
	gap := (age - idle + 1) / max(float32(t.occasions-1), 0.5)
	row = append(row, float32(t.count), float32(t.occasions), age, idle, gap, float32(t.occasions)/age)
	return append(row, decayed[:]...), decayed
}

// appendNode appends a node's activity in a role, and with direction a little of the other.
func (h *History) appendNode(row []float32, n *node, role int) ([]float32, [rates]float32) {
	row, decayed := h.appendTally(row, &n.events[role])
	firsts := n.firsts[role].at(h.all.count, &h.decay)
	row = append(row, float32(n.firsts[role].count), firsts[1], firsts[1]/(decayed[1]+0.5),
		float32(n.firsts[role].count)/float32(n.events[role].count+1))
	if other := &n.events[1-role]; h.net.Directed() {
		sums := other.at(h.all.count, &h.decay)
		row = append(row, h.since(other.last, other), sums[1], sums[3], sums[5])
	}
	return row, decayed
}

// appendRow appends the features of the pair from u to v.
func (d *describer) appendRow(row []float32, u, v int32) []float32 {
	start, source, target, p := len(row), d.node(u), d.node(v), d.pair(u, v)
	end := func(family int) { d.starts[family+1] = len(row) - start }
	row, sent := d.appendNode(row, source, sends)
	end(ofSource)
	row, received := d.appendNode(row, target, d.role(true))
	end(ofTarget)

	out := &source.events[sends]
	row, decayed := d.appendTally(row, &p.tally)
	own, idle := p.ownAt(out.occasions), d.since(p.last, &p.tally)
	row = append(row, own[0], own[1], own[2], float32(p.periods), idle/(row[len(row)-rates-2]+1),
		d.since(d.all.count-(out.occasions-p.occasion), &p.tally), max(idle-d.since(out.last, out), 0),
		float32(p.count)/float32(out.count+1), float32(p.occasions)/float32(out.occasions+1),
		decayed[0]/(sent[0]+0.1), decayed[1]/(sent[1]+0.1), decayed[3]/(sent[3]+0.01), decayed[0]/(received[0]+0.1))
	row = append(row, source.placeOf(v), target.placeOf(u))
	if d.net.Weighted() {
		row = append(row, float32(math.Exp2(float64(p.logWeights)/float64(max(p.count, 1))/stepsPerDoubling/4)))
	}
	end(ofPair)

	if d.net.Directed() {
		back, in := d.pair(v, u), &source.events[receives]
		sums, waiting := back.at(d.all.count, &d.decay), d.since(back.last, &back.tally)
		row = append(row, float32(back.count), waiting, sums[1], sums[2], sums[3], sums[4], sums[5],
			back.ownAt(target.events[sends].occasions)[1], idle/waiting, d.since(out.last, out)/waiting,
			max(waiting-d.since(in.last, in), 0))
	}
	end(ofReplies)
	paths := d.paths(u, source, target)
	row = append(row, paths[0], paths[1], paths[0]/float32(max(source.partners, 1)))
	end(ofPaths)
	for i := range d.attributes {
		row = append(row, d.likeness(i, u, []partner{{node: v}}), d.likeness(i, v, source.recent()),
			d.likeness(i, u, target.recent()))
	}
	end(ofTable)
	return row
}

// pathRate is that at which a hop's weight decays.
const pathRate = 2

func (h *History) hop(p partner) float32 {
	return halved(float32(h.all.count-p.clock) * h.decay[pathRate])
}

// paths returns the number and the decayed weight of those over the latest partners: of two hops, or
// with two sides three.
func (d *describer) paths(u int32, source, target *node) (sums [2]float32) {
	if d.net.TwoSided() {
		d.focus(u)
	}
	for _, b := range target.recent() {
		var first [2]float32
		if d.net.TwoSided() {
			first = d.lookAlikes[b.node]
		} else if i := source.find(b.node); i >= 0 {
			first = [2]float32{1, d.hop(source.latest[i])}
		}
		sums = [2]float32{sums[0] + first[0], sums[1] + first[1]*d.hop(b)}
	}
	return sums
}

// focus finds the nodes two hops from u, over the latest partners.
func (d *describer) focus(u int32) {
	if u == d.focused {
		return
	}
	clear(d.lookAlikes)
	d.focused = u
	for _, a := range d.node(u).recent() {
		for _, b := range d.node(a.node).recent() {
			if sums := d.lookAlikes[b.node]; b.node != u {
				d.lookAlikes[b.node] = [2]float32{sums[0] + 1, sums[1] + d.hop(a)*d.hop(b)}
			}
		}
	}
}

// likeness returns the mean similarity in one attribute of u and some other nodes, or −1 if it is unknown.
func (d *describer) likeness(attribute int, u int32, others []partner) (mean float32) {
	has := func(v int32) bool { return int(v) < len(d.nodes) && d.attributes[attribute].Has(v) }
	d.others = d.others[:0]
	for _, p := range others {
		if p.node != u && has(p.node) {
			d.others = append(d.others, p.node)
		}
	}
	if !has(u) || len(d.others) == 0 {
		return -1
	}
	d.similar = d.comparators[attribute].Compare(d.similar[:0], u, d.others)
	for _, x := range d.similar {
		mean += x / float32(len(d.similar))
	}
	return mean
}

// rate is a first guess at the share of the coming events that run from u to v: their own decayed count, and
// that of the first events of u, spread over the targets by their activity.
func (h *History) rate(u, v int32) float64 {
	slow := func(t *tally) float64 { return float64(t.decayed[0] * halved(float32(h.all.count-t.last)*h.decay[0])) }
	const unseen = 0.05
	all := slow(&h.all) + 1
	novel := (slow(&h.node(u).firsts[sends]) + unseen) * (slow(&h.node(v).events[h.role(true)]) + unseen) / all
	return (slow(&h.pair(u, v).tally) + novel) / all / float64(2-csr.One(h.ordered()))
}
