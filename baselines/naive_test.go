package baselines_test

import (
	"math"

	"github.com/gravlink/gravlink/internal/graphtest"
)

// pair evaluates the textbook formulas on a graph from which its link is removed.
type pair struct {
	graphtest.Matrix
	u, v int
	h    []float64 // from the whole graph
}

func naiveScore(m graphtest.Matrix, h []float64, u, v int, formula func(pair) float64) float64 {
	defer m.Set(u, v, m[u][v])
	m.Set(u, v, false)
	if score := formula(pair{m, u, v, h}); !math.IsNaN(score) {
		return score
	}
	return 0 // a zero denominator
}

func hIndices(m graphtest.Matrix) []float64 {
	h := make([]float64, len(m))
	for a := range m {
		for try := 1.0; try <= m.Degree(a); try++ {
			enough := 0.0
			for _, z := range m.Neighbours(a) {
				if m.Degree(z) >= try {
					enough++
				}
			}
			if enough >= try {
				h[a] = try
			}
		}
	}
	return h
}

func (p pair) du() float64 { return p.Degree(p.u) }
func (p pair) dv() float64 { return p.Degree(p.v) }
func (p pair) cn() float64 { return float64(len(p.Common(p.u, p.v))) }

func (p pair) overCommon(term func(z int) float64) (sum float64) {
	for _, z := range p.Common(p.u, p.v) {
		sum += term(z)
	}
	return sum
}

func (p pair) cra() float64 {
	return p.overCommon(func(z int) float64 {
		return p.overCommon(func(y int) float64 {
			if p.Matrix[z][y] {
				return 1 / p.Degree(z)
			}
			return 0
		})
	})
}

// series returns Σ factor(l)·(Wˡ)(from,to) over l from 1 to length.
func (p pair) series(from, to, length int, factor func(l int) float64, w func(a, b int) float64) (sum float64) {
	type entry struct {
		a, b   int
		weight float64
	}
	var entries []entry
	for a := range p.Matrix {
		for _, b := range p.Neighbours(a) {
			entries = append(entries, entry{a, b, w(a, b)})
		}
	}
	row, next := make([]float64, len(p.Matrix)), make([]float64, len(p.Matrix))
	row[from] = 1
	for l := 1; l <= length; l++ {
		clear(next)
		for _, e := range entries {
			next[e.b] += row[e.a] * e.weight
		}
		row, next = next, row
		sum += factor(l) * row[to]
	}
	return sum
}

func (p pair) bothWays(length int, factor func(l int) float64, w func(a, b int) float64) float64 {
	return p.series(p.u, p.v, length, factor, w) + p.series(p.v, p.u, length, factor, w)
}

func since(first int) func(int) float64 {
	return func(l int) float64 { return float64(min(max(l-first+1, 0), 1)) }
}

func powers(base float64) func(int) float64 {
	return func(l int) float64 { return math.Pow(base, float64(l)) }
}

func unit(_, _ int) float64             { return 1 }
func (p pair) uniform(a, _ int) float64 { return 1 / p.Degree(a) }
func (p pair) threeHop() float64        { return p.series(p.u, p.v, 3, since(3), unit) }

func (p pair) l3() (sum float64) {
	for _, a := range p.Neighbours(p.u) {
		for _, b := range p.Common(a, p.v) {
			sum += 1 / math.Sqrt(p.Degree(a)*p.Degree(b))
		}
	}
	return sum
}

func (p pair) walk(first, last int) float64 {
	ends := 0.0
	for a := range p.Matrix {
		ends += p.Degree(a)
	}
	return (p.du()*p.series(p.u, p.v, last, since(first), p.uniform) + p.dv()*p.series(p.v, p.u, last, since(first),
		p.uniform)) / ends
}

func (p pair) si(alpha float64) float64 {
	influence := p.cn()
	if p.threeHop() > 0 {
		influence += math.Pow(p.threeHop(), alpha)
	}
	return influence * p.bothWays(3, since(2), p.uniform)
}

func (p pair) kdlp(beta float64, length int) float64 {
	return p.bothWays(length, powers(beta), func(a, b int) float64 {
		total := 0.0
		for _, z := range p.Neighbours(a) {
			total += p.h[z]
		}
		return p.h[b] / total
	})
}

func (p pair) rwr(r float64) float64 {
	return r * p.bothWays(1+int(math.Log(1e-8)/math.Log(1-r)), powers(1-r), p.uniform)
}
