package learn

// Trees are steps, and at the top of a list, where examples are few, chance
// decides between the steps. A smooth trend in the logarithms of the evidence
// keeps the order there. The two err differently, so their mean beats either.

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/stored"
)

// Trend is a linear term plus one layer of bends, which makes it a small neural network:
//
//	w₀·x + Σ Out[j]·bend(wⱼ·x)
type Trend struct {
	Weights stored.Packed[float32] // w₀, w₁, …, one after another
	Out     []float32              // Out[0] is unused
}

// bend returns an S-shaped curve between −1 and 1, and its slope.
func bend(z float32) (value, slope float32) {
	root := 1 / float32(math.Sqrt(float64(z*z+1)))
	return z * root, root * root * root
}

// apply leaves each wⱼ·x in sums.
func (t *Trend) apply(x, sums []float32) float32 {
	gonum.Implementation{}.Sgemv(blas.NoTrans, len(t.Out), len(x), 1, t.Weights, len(x), x, 1, 0, sums, 1)
	total := sums[0]
	for j := 1; j < len(t.Out); j++ {
		value, _ := bend(sums[j])
		total += t.Out[j] * value
	}
	return total
}

// trendSettings shape a trend.
type trendSettings struct {
	bends, steps, batch int
	rate, ridge         float64
}

// fitTrend minimises the logistic loss on some rows by Adam's method, with steps that shrink to nothing.
func (t *training) fitTrend(ctx context.Context, rows []int, s trendSettings, seed uint64) (Trend, error) {
	width, units, random := t.scaled.Width, 1+s.bends, rand.New(rand.NewPCG(seed, 3))
	all, gradient := make([]float32, units*(width+1)), make([]float32, units*(width+1))
	trend := Trend{all[:units*width], all[units*width:]}
	for i := width; i < len(all); i++ {
		all[i] = float32(random.NormFloat64() / math.Sqrt(float64(width)))
	}
	mean, spread := make([]float32, len(all)), make([]float32, len(all))
	sums, pulls, ridge := make([]float32, units), make([]float32, units), float32(s.ridge/float64(len(rows)))
	const linear = 10 // times the ridge more for w₀, whose term has no bound
	next := len(rows)
	for step := range s.steps {
		if step%64 == 0 && ctx.Err() != nil {
			return Trend{}, ctx.Err()
		}
		clear(gradient)
		for range s.batch {
			if next++; next >= len(rows) {
				random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
				next = 0
			}
			i := rows[next]
			x := t.scaled.Row(i)
			residual := float32(boost.Sigmoid(t.offsets[i] + float64(trend.apply(x, sums))))
			if t.positive[i] {
				residual--
			}
			pulls[0] = residual
			for j := 1; j < units; j++ {
				value, slope := bend(sums[j])
				pulls[j] = residual * trend.Out[j] * slope
				gradient[units*width+j] += residual * value
			}
			gonum.Implementation{}.Sger(units, width, 1, pulls, 1, x, 1, gradient, width)
		}
		rate := float32(s.rate * min(float64(step+1)/20, 1-float64(step)/float64(s.steps)) * math.Sqrt(1-math.Pow(0.99, float64(step+1))))
		for i, sum := range gradient {
			g := sum/float32(s.batch) + ridge*all[i]
			if i < width-1 {
				g += linear * ridge * all[i]
			}
			mean[i], spread[i] = 0.9*mean[i]+0.1*g, 0.99*spread[i]+0.01*g*g+1e-20
			all[i] -= rate * mean[i] / (float32(math.Sqrt(float64(spread[i]))) + 1e-4)
			if all[i] < 1e-12 && all[i] > -1e-12 { // denormal numbers are slow
				all[i], mean[i] = 0, 0
			}
		}
	}
	return trend, nil
}
