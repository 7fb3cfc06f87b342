package gravlink

import (
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/gravlink/gravlink/internal/csr"
)

// DirectedView returns g as a gonum directed graph, without copying. With two
// sides links run from the first to the second; with neither sides nor direction,
// both ways. The view is also a [graph.Weighted], with 1 for a link without weight.
func (g *Graph) DirectedView() graph.Directed { return directedView{g} }

type directedView struct{ g *Graph }

func (d directedView) Node(id int64) graph.Node       { return d.g.Node(id) }
func (d directedView) Nodes() graph.Nodes             { return d.g.Nodes() }
func (d directedView) From(id int64) graph.Nodes      { return d.neighbours(id, csr.Out) }
func (d directedView) To(id int64) graph.Nodes        { return d.neighbours(id, csr.In) }
func (d directedView) HasEdgeBetween(x, y int64) bool { return d.g.HasEdgeBetween(x, y) }

func (d directedView) HasEdgeFromTo(u, v int64) bool {
	return d.g.HasLink(u, v) && d.g.Side(u) != SecondSide
}

func (d directedView) Edge(u, v int64) graph.Edge { return d.WeightedEdge(u, v) }

func (d directedView) WeightedEdge(u, v int64) graph.WeightedEdge {
	if !d.HasEdgeFromTo(u, v) {
		return nil
	}
	weight, _ := d.g.LinkWeight(u, v)
	return simple.WeightedEdge{F: simple.Node(u), T: simple.Node(v), W: weight}
}

func (d directedView) Weight(u, v int64) (weight float64, ok bool) {
	if !d.HasEdgeFromTo(u, v) {
		return 0, u == v
	}
	return d.g.LinkWeight(u, v)
}

func (d directedView) neighbours(id int64, way csr.Way) graph.Nodes {
	net := d.g.net()
	u, ok := net.Find(id)
	if !ok || net.TwoSided() && net.Second(u) == (way == csr.Out) {
		return graph.Empty
	}
	if !net.Directed() {
		return d.g.From(id)
	}
	neighbours, ways := net.Skeleton().Neighbours(u), net.Ways(u)
	places := csr.Where(len(ways), func(i int) bool { return ways[i]&way != 0 })
	return newNodeIterator(len(places), func(i int32) graph.Node { return d.g.node(neighbours[places[i]]) })
}
