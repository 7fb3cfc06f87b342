// Package placing lays out the labels of a small drawing.
package placing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/layout"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/spatial/r2"
)

// A Sketch is a small connected graph of labels, to be laid out in a frame.
type Sketch struct {
	Frame  r2.Vec   // width and height
	Labels []r2.Vec // the same for each node
	Links  [][2]int
	Fixed  []r2.Vec // where the first nodes must be
}

// Layout returns the centre of each label. Nodes are about as far apart as they are
// steps apart (Kamada and Kawai's stress), while labels avoid each other, the frame's
// edge and the line between two fixed nodes. gonum's Isomap gives the start; alone it
// would put nodes with the same neighbours in one spot. It costs O(n³).
func (s Sketch) Layout() []r2.Vec {
	g := simple.NewUndirectedGraph()
	for u := range s.Labels {
		g.AddNode(simple.Node(u))
	}
	for _, l := range s.Links {
		g.SetEdge(simple.Edge{F: simple.Node(l[0]), T: simple.Node(l[1])})
	}
	e := energy{Sketch: s, wanted: s.distances(g)}
	at := s.start(inOrder{g})
	if x := flatten(at[len(s.Fixed):]); len(x) > 0 {
		for _, e.overlapWeight = range []float64{0.1, 30} { // labels must first be able to pass each other
			problem := optimize.Problem{
				Func: func(x []float64) float64 { return e.of(x, make([]float64, len(x))) },
				Grad: func(gradient, x []float64) { e.of(x, gradient) },
			}
			// A line search that stalls is an error, but its best point serves.
			best, _ := optimize.Minimize(problem, x, &optimize.Settings{MajorIterations: 40}, &optimize.LBFGS{})
			if best != nil && !math.IsInf(best.F, 0) {
				x = best.X
			}
		}
		at = s.centres(x)
	}
	for u, label := range s.Labels {
		at[u].X = min(max(at[u].X, label.X/2), s.Frame.X-label.X/2)
		at[u].Y = min(max(at[u].Y, label.Y/2), s.Frame.Y-label.Y/2)
	}
	return at
}

// distances returns how far apart each pair should be, so that the sketch fills its frame.
func (s Sketch) distances(g *simple.UndirectedGraph) [][]float64 {
	paths, _ := path.FloydWarshall(g) // no weight is negative
	steps, widest := make([][]float64, len(s.Labels)), 2.0
	for u := range steps {
		for v := range steps {
			steps[u] = append(steps[u], min(paths.Weight(int64(u), int64(v)), 4))
		}
		widest = max(widest, slices.Max(steps[u]))
	}
	for u := range steps {
		for v := range steps {
			steps[u][v] *= 0.95 * s.Frame.X / (widest + 0.5)
		}
	}
	return steps
}

// start returns Isomap's places, turned to suit the fixed nodes and nudged apart along a spiral.
func (s Sketch) start(g inOrder) []r2.Vec {
	const step, nudge, goldenAngle = 90, 25, 2.39996
	isomap := layout.NewOptimizerR2(g, layout.IsomapR2{}.Update)
	isomap.Update() // it leaves a graph of one dimension at the origin
	origin, angle := isomap.Coord2(0), 0.0
	if len(s.Fixed) == 2 {
		line := r2.Sub(isomap.Coord2(1), origin)
		origin, angle = r2.Add(origin, r2.Scale(0.5, line)), math.Atan2(line.Y, line.X)
	}
	at := make([]r2.Vec, len(s.Labels))
	for u := range at {
		place := r2.Scale(step, r2.Rotate(r2.Sub(isomap.Coord2(int64(u)), origin), -angle, r2.Vec{}))
		at[u] = r2.Add(r2.Add(r2.Scale(0.5, s.Frame), place),
			r2.Rotate(r2.Vec{X: nudge}, goldenAngle*float64(u), r2.Vec{}))
	}
	copy(at, s.Fixed)
	return at
}

func flatten(points []r2.Vec) (x []float64) {
	for _, p := range points {
		x = append(x, p.X, p.Y)
	}
	return x
}

// centres returns the fixed nodes' places, and then those in x.
func (s Sketch) centres(x []float64) []r2.Vec {
	at := append(make([]r2.Vec, 0, len(s.Labels)), s.Fixed...)
	for i := 0; i < len(x); i += 2 {
		at = append(at, r2.Vec{X: x[i], Y: x[i+1]})
	}
	return at
}
