package csr

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/par"
)

// Rows is a block of links as they were given. Weights and Times run parallel to
// Pairs, and are nil without their layer.
type Rows struct {
	Pairs   []Pair
	Weights []float64
	Times   []float64
}

// Layers says which layers come from the rows.
type Layers struct{ Directed, Weighted, Timed bool }

// Assemble returns the network on count nodes with the links in blocks, less
// loops. With two sides, each pair has the first side first.
func Assemble(count int, nodes Nodes, layers Layers, blocks ...Rows) *Network {
	n := NewNetwork(skeletonOf(count, blocks), nodes)
	n.layLinks(layers, blocks)
	if layers.Timed {
		n.layEvents(blocks)
	}
	return n
}

func skeletonOf(count int, blocks []Rows) *Graph {
	g, _ := Build(count, Map(blocks, func(block Rows) []Pair { return block.Pairs })...)
	return g
}

// Canonical returns a possible pair as lists hold it: as given with direction,
// the first side first with two sides, and otherwise the smaller node first.
func (n *Network) Canonical(u, v int32) Pair {
	switch {
	case !n.Directed() && !n.TwoSided():
		return Ordered(u, v)
	case n.Second(u):
		return Pair{v, u}
	}
	return Pair{u, v}
}

// layLinks fills ways and weights: each row at its first end, and then the other
// ends in one pass. Weights are float32 values added in float64, which is exact,
// and so free of the rows' order, until a total is 2²⁹ times its least term.
func (n *Network) layLinks(layers Layers, blocks []Rows) {
	if !layers.Directed && !layers.Weighted {
		return
	}
	g := &n.skeleton
	var sums []float64
	if layers.Directed {
		n.ways = Make[Way](len(g.adj))
	}
	if layers.Weighted {
		sums, n.weights = Make[float64](len(g.adj)), Make[float32](len(g.adj))
	}
	var job par.Job
	parts := min(job.Goroutines(), MaxBuilders, 1+len(g.adj)>>16)
	job.Spread(parts, 1, func(part, _ int) {
		lo, hi := g.Split(part, parts), g.Split(part+1, parts)
		const batch = 256
		found := make([]search, batch)
		for _, block := range blocks {
			for first := 0; first < len(block.Pairs); first += batch {
				for _, s := range n.locate(found, block.Pairs[first:min(first+batch, len(block.Pairs))], lo, hi) {
					if layers.Directed {
						n.ways[s.at] = Out
					}
					if layers.Weighted {
						sums[s.at] += block.Weights[first+int(s.row)]
					}
				}
			}
		}
	})
	for i, sum := range sums {
		n.weights[i] = narrow(sum)
	}
	g.eachMirror(func(i, j int) {
		if layers.Directed {
			n.ways[i], n.ways[j] = n.ways[i]|n.ways[j]*In, n.ways[j]|n.ways[i]*In
		} else {
			n.weights[i] += n.weights[j] // one of them is 0
			n.weights[j] = n.weights[i]
		}
	})
	n.countArcs()
}

func narrow(weight float64) float32 { return float32(min(weight, math.MaxFloat32)) }

// eachMirror visits every link once, by its two places in adj.
func (g *Graph) eachMirror(visit func(i, j int)) {
	next := slices.Clone(g.start) // the smaller neighbours of a node come first, in the order of this pass
	for u := range g.Nodes() {
		for i := next[u]; i < g.start[u+1]; i++ {
			v := g.adj[i]
			visit(i, next[v])
			next[v]++
		}
	}
}

func (n *Network) countArcs() {
	arcs := 0
	for _, way := range n.ways {
		arcs += int(way & Out)
	}
	n.arcs = arcs
}

func (n *Network) layEvents(blocks []Rows) {
	rows := 0
	for _, block := range blocks {
		rows += len(block.Pairs)
	}
	n.events = make([]Event, 0, rows)
	for _, block := range blocks {
		for row, p := range block.Pairs {
			p = n.Canonical(p.U, p.V)
			event := Event{U: p.U, V: p.V, Time: block.Times[row], Weight: 1}
			if n.Weighted() {
				event.Weight = float32(block.Weights[row])
			}
			if p.U != p.V {
				n.events = append(n.events, event)
			}
		}
	}
	sortEvents(n.events)
}

// Pair returns the two ends.
func (e Event) Pair() Pair { return Pair{e.U, e.V} }

func compareEvents(a, b Event) int {
	if a.Time != b.Time {
		return One(a.Time > b.Time) - One(a.Time < b.Time)
	}
	return cmp.Or(ComparePairs(a.Pair(), b.Pair()), cmp.Compare(a.Weight, b.Weight))
}

// Until returns the network as it was at time t: the same nodes and layers, and
// the events up to and including t. What is known of pairs has no time, and is
// left out with the later events. Without times it is n itself.
func (n *Network) Until(t float64) *Network {
	if n.eventsBy(t) == len(n.events) {
		return n
	}
	return n.Between(math.Inf(-1), t)
}

func (n *Network) eventsBy(t float64) int {
	return sort.Search(len(n.events), func(i int) bool { return n.events[i].Time > t })
}

// Between returns the network of the events after one time, up to and including another.
func (n *Network) Between(after, until float64) *Network {
	events := slices.Clip(n.events[n.eventsBy(after):n.eventsBy(until)])
	rows := Rows{Pairs: Map(events, Event.Pair)}
	if n.Weighted() {
		rows.Weights = Map(events, func(e Event) float64 { return float64(e.Weight) })
	}
	then := n.sameNodes()
	then.skeleton, then.events = *skeletonOf(n.skeleton.Nodes(), []Rows{rows}), events
	then.layLinks(Layers{Directed: n.Directed(), Weighted: n.Weighted()}, []Rows{rows})
	return then
}

// sameNodes returns a network with the nodes and table of n, for links to be laid on.
func (n *Network) sameNodes() *Network {
	return &Network{nodes: n.nodes, byLabel: n.byLabel, sides: n.sides, table: n.table}
}
