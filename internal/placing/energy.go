package placing

import (
	"math"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/spatial/r2"
)

// An energy says how bad a layout is.
type energy struct {
	Sketch
	wanted        [][]float64 // the distance of each pair
	overlapWeight float64     // the weight of an overlap against stress
}

// of returns the energy with the free nodes at x, and sets its gradient.
func (e *energy) of(x, gradient []float64) (total float64) {
	const gap, edgeWeight = 16, 0.01
	at, slope := e.centres(x), make([]r2.Vec, len(e.Labels))
	for u := len(e.Fixed); u < len(at); u++ {
		for v := range u {
			apart := r2.Sub(at[u], at[v])
			length := max(math.Sqrt(r2.Norm2(apart)), 1e-9)
			strain := length/e.wanted[u][v] - 1
			reach := r2.Add(r2.Scale(0.5, r2.Add(e.Labels[u], e.Labels[v])), r2.Vec{X: gap, Y: gap})
			cost, push := e.overlap(apart, reach)
			total += strain*strain + cost
			push = r2.Add(push, r2.Scale(2*strain/(e.wanted[u][v]*length), apart))
			slope[u], slope[v] = r2.Add(slope[u], push), r2.Sub(slope[v], push)
		}
		if len(e.Fixed) == 2 {
			half := r2.Scale(0.5, r2.Sub(e.Fixed[1], e.Fixed[0]))
			reach := r2.Vec{X: half.X + e.Labels[u].X/2, Y: e.Labels[u].Y + 2*gap}
			cost, push := e.overlap(r2.Sub(at[u], r2.Add(e.Fixed[0], half)), reach)
			total, slope[u] = total+cost, r2.Add(slope[u], push)
		}
		off, room := r2.Sub(at[u], r2.Scale(0.5, e.Frame)), r2.Scale(0.5, r2.Sub(e.Frame, e.Labels[u]))
		outside := r2.Vec{X: off.X - min(max(off.X, -room.X), room.X), Y: off.Y - min(max(off.Y, -room.Y), room.Y)}
		total, slope[u] = total+edgeWeight*r2.Norm2(outside), r2.Add(slope[u], r2.Scale(2*edgeWeight, outside))
	}
	copy(gradient, flatten(slope[len(e.Fixed):]))
	return total
}

// overlap is the cost, and its gradient, of a point inside the rounded box (x/X)⁴ + (y/Y)⁴ < 1.
func (e *energy) overlap(p, reach r2.Vec) (cost float64, slope r2.Vec) {
	x, y := p.X/reach.X, p.Y/reach.Y
	radius := max(math.Sqrt(math.Sqrt(x*x*x*x+y*y*y*y)), 1e-9)
	if radius >= 1 {
		return 0, r2.Vec{}
	}
	depth := 1 - radius
	outward := r2.Vec{X: x * x * x / reach.X, Y: y * y * y / reach.Y}
	return e.overlapWeight * depth * depth, r2.Scale(-2*e.overlapWeight*depth/(radius*radius*radius), outward)
}

// inOrder lists the nodes 0 to n-1 in order, without which Isomap differs from run to run.
type inOrder struct{ graph.Undirected }

func (g inOrder) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, g.Undirected.Nodes().Len(), func(id int) graph.Node { return simple.Node(id) })
}
