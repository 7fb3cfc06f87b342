package placing

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
)

// twins are n nodes that all have the same two neighbours, which Isomap alone cannot tell apart.
func twins(n int) Sketch {
	s := Sketch{Frame: r2.Vec{X: 440, Y: 330}, Labels: slices.Repeat([]r2.Vec{{X: 80, Y: 20}}, n+2),
		Links: [][2]int{{0, 1}}, Fixed: []r2.Vec{{X: 130, Y: 165}, {X: 310, Y: 165}}}
	for u := 2; u < n+2; u++ {
		s.Links = append(s.Links, [2]int{0, u}, [2]int{1, u})
	}
	return s
}

func TestLayoutKeepsLabelsApart(t *testing.T) {
	for n := range 15 {
		s := twins(n)
		at := s.Layout()
		if !slices.Equal(at[:2], s.Fixed) || !slices.Equal(at, s.Layout()) {
			t.Errorf("%d twins: fixed nodes moved, or two runs differ", n)
		}
		for u, p := range at {
			if !(p.X >= 40 && p.X <= 400 && p.Y >= 10 && p.Y <= 320) {
				t.Errorf("%d twins: %v is outside", n, p)
			}
			for _, q := range at[:u] {
				if math.Abs(p.X-q.X) < 80 && math.Abs(p.Y-q.Y) < 20 {
					t.Errorf("%d twins: %v overlaps %v", n, p, q)
				}
			}
		}
	}
}

func TestGradient(t *testing.T) {
	e := energy{Sketch: twins(3), wanted: slices.Repeat([][]float64{{90, 90, 180, 90, 180}}, 5), overlapWeight: 3}
	x, got := []float64{200, 150, 230, 140, 430, -5}, make([]float64, 6)
	e.of(x, got)
	want := fd.Gradient(nil, func(x []float64) float64 {
		return e.of(x, make([]float64, 6))
	}, x, &fd.Settings{Formula: fd.Central})
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}
