package attribute

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

const (
	fewDimensions  = 8   // more make a Direction
	mostDimensions = 128 // more are reduced by feature hashing, which roughly keeps angles
)

// Axis turns a number x into Weight·(asinh((x − Centre)/Spread) − Mean), which is
// linear around the centre and logarithmic far from it, so that outliers do not dominate.
type Axis struct{ Centre, Spread, Mean, Weight float64 }

func (a Axis) apply(x float64) float64 {
	const farthest = 1e12
	return a.Weight * (math.Asinh(min(max((x-a.Centre)/a.Spread, -farthest), farthest)) - a.Mean)
}

// Points is the Values of a Point, Place or Direction.
type Points struct {
	width   int
	values  []float32 // a Point may have NaN in some dimensions
	known   []bool
	lengths []float32 // of a Direction, whose values are scaled to length 1
	near    float32
}

func readPoints(job par.Job, r rows, s *Spec) *Points {
	p := &Points{width: min(len(s.Axes), mostDimensions), known: make([]bool, r.count), near: s.Near}
	switch s.Kind {
	case Place:
		p.width = 3
	case Direction:
		p.lengths = make([]float32, r.count)
	}
	p.values = make([]float32, r.count*p.width)
	columns := r.columns(s.Columns)
	job.Spread(r.count, 1024, func(lo, hi int) {
		var raw []float64
		for row := lo; row < hi; row++ {
			raw = appendNumbers(raw[:0], s.Columns, columns, r.node(row))
			p.set(int32(row), s, raw)
		}
	})
	return p
}

// appendNumbers appends the numbers of u in columns, with NaN for missing values.
func appendNumbers(dst []float64, refs []Ref, columns []*csr.Column, u int32) []float64 {
	for i, c := range columns {
		switch {
		case c != nil && c.Kind == csr.Numbers:
			dst = append(dst, c.Numbers[u])
		case c != nil && slices.ContainsFunc(c.Vector(u), func(x float32) bool { return x != 0 }):
			for _, x := range c.Vector(u) {
				dst = append(dst, float64(x))
			}
		default:
			for range max(refs[i].Width, 1) {
				dst = append(dst, math.NaN())
			}
		}
	}
	return dst
}

func (p *Points) set(u int32, s *Spec, raw []float64) {
	out := p.at(u)
	if s.Kind == Place {
		z, across := math.Sincos(raw[0] * (math.Pi / 180))
		y, x := math.Sincos(raw[1] * (math.Pi / 180))
		out[0], out[1], out[2] = float32(x*across), float32(y*across), float32(z)
		p.known[u] = !math.IsNaN(x * across)
		return
	}
	for j, x := range raw {
		p.known[u] = p.known[u] || !math.IsNaN(x)
		if s.Kind == Point {
			out[j] = float32(s.Axes[j].apply(x))
		} else if !math.IsNaN(x) {
			out[j%p.width] += float32(s.Axes[j].apply(x) * randomSign(keyed.Hash(j).With(0)))
		}
	}
	if s.Kind == Direction {
		p.lengths[u] = normalise(out)
	}
}

func randomSign(h keyed.Hash) float64 { return float64(h&2) - 1 }

// normalise scales x to length 1, unless it is 0, and returns the length that it had.
func normalise(x []float32) float32 {
	squares := 0.0
	for _, value := range x {
		squares += float64(value) * float64(value)
	}
	length := math.Sqrt(squares)
	for j := 0; j < len(x) && length > 0; j++ {
		x[j] = float32(float64(x[j]) / length)
	}
	return float32(length)
}

func (p *Points) at(u int32) []float32 { return p.values[int(u)*p.width:][:p.width] }

// Has implements Values.
func (p *Points) Has(u int32) bool { return p.known[u] }

// Own implements Values.
func (p *Points) Own(u int32) float32 {
	if p.lengths != nil {
		return p.lengths[u]
	}
	return p.at(u)[0]
}

// Distance returns the distance between two nodes with values, after scaling.
func (p *Points) Distance(u, v int32) float32 { return p.distance(p.at(u), p.at(v)) }

// distance is Euclidean, scaled up from the dimensions that both points have. Without any, it is p.near.
func (p *Points) distance(a, b []float32) float32 {
	var sums [4]float32
	j := 0
	for b = b[:len(a)]; p.lengths != nil && j+4 <= len(a); j += 4 {
		w, x, y, z := a[j]-b[j], a[j+1]-b[j+1], a[j+2]-b[j+2], a[j+3]-b[j+3]
		sums[0], sums[1] = sums[0]+float32(w*w), sums[1]+float32(x*x)
		sums[2], sums[3] = sums[2]+float32(y*y), sums[3]+float32(z*z)
	}
	sum, seen := sums[0]+sums[1]+sums[2]+sums[3], j
	for ; j < len(a); j++ {
		if d := a[j] - b[j]; !math.IsNaN(float64(d)) {
			sum, seen = sum+float32(d*d), seen+1
		}
	}
	if seen == 0 {
		return p.near
	}
	return float32(math.Sqrt(float64(sum * (float32(len(a)) / float32(seen)))))
}

func (p *Points) similarity(a, b []float32) float32 {
	similarity := p.near / (p.near + p.distance(a, b))
	if p.lengths != nil { // distances in many dimensions differ little
		similarity *= similarity
		return similarity * similarity
	}
	return similarity
}

// NewComparator implements Values.
func (p *Points) NewComparator() Comparator {
	g := &pointComparator{Points: p, sums: make([]float64, p.width), weights: make([]float64, p.width)}
	g.means = [2][]float32{make([]float32, p.width), make([]float32, p.width)}
	return g
}

func (p *Points) orderCount() int {
	if p.lengths != nil {
		return 8
	}
	return min(2*p.width-1, 4)
}

// orderKey is a place on a Z-order curve through a grid that each order shifts. For a
// Direction it is a locality-sensitive hash by random hyperplanes.
func (p *Points) orderKey(order int, u int32) (key uint64) {
	x, h := p.at(u), keyed.New(uint64(order), "curve")
	if p.lengths != nil {
		const planes, terms = 24, 6
		for range planes {
			side := 0.0
			for range terms {
				h = h.With(0)
				side += randomSign(h) * float64(x[h.Below(len(x))])
			}
			key = key<<1 | uint64(csr.One(side > 0))
		}
		return key
	}
	const reach = 8 // few standardised values lie further out
	var cells [fewDimensions]uint32
	for j, value := range x {
		h = h.With(0)
		if !math.IsNaN(float64(value)) {
			shifted := min(max(float64(value), -reach), reach) + reach*(1+h.Share())
			cells[j] = uint32(shifted / (3 * reach) * math.MaxUint32)
		}
	}
	for bit := range min(64/len(x), 32) {
		for _, cell := range cells[:len(x)] {
			key = key<<1 | uint64(cell>>(31-bit)&1)
		}
	}
	return key
}

type pointComparator struct {
	*Points
	sums, weights []float64
	means         [2][]float32
}

func (g *pointComparator) Compare(dst []float32, u int32, others []int32) []float32 {
	own := g.at(u)
	for _, v := range others {
		dst = append(dst, g.similarity(own, g.at(v)))
	}
	return dst
}

func (g *pointComparator) CompareMeans(a, b []WeightedNode) float32 {
	return g.similarity(g.mean(g.means[0], a), g.mean(g.means[1], b))
}

func (g *pointComparator) mean(dst []float32, parts []WeightedNode) []float32 {
	sums, weights := g.sums, g.weights[:len(g.sums)]
	clear(sums)
	clear(weights)
	for _, p := range parts {
		weight := float64(p.Weight)
		for j, x := range g.at(p.Node)[:len(sums)] {
			if !math.IsNaN(float64(x)) {
				sums[j], weights[j] = sums[j]+weight*float64(x), weights[j]+weight
			}
		}
	}
	for j, sum := range sums {
		dst[j] = float32(sum / weights[j])
	}
	if g.lengths != nil {
		normalise(dst)
	}
	return dst
}
