package learn

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/stored"
)

// MLP is a neural network with one hidden layer and a linear skip connection:
//
//	w₀·x + Σ Out[j]·activate(wⱼ·x)
type MLP struct {
	Weights stored.Packed[float32] // w₀, w₁, …, one after another
	Out     []float32              // Out[0] is unused
}

// MLPSettings are the hyperparameters of an MLP.
type MLPSettings struct {
	HiddenUnits, Steps, Batch int
	Rate, Ridge               float64
}

// activate returns z/√(1 + z²), which is like tanh and quicker, and its slope.
func activate(z float32) (value, slope float32) {
	root := 1 / float32(math.Sqrt(float64(z*z+1)))
	return z * root, root * root * root
}

// apply returns the logit, and leaves each wⱼ·x in sums.
func (n *MLP) apply(x, sums []float32) float32 {
	gonum.Implementation{}.Sgemv(blas.NoTrans, len(n.Out), len(x), 1, n.Weights, len(x), x, 1, 0, sums, 1)
	total := sums[0]
	for j := 1; j < len(n.Out); j++ {
		value, _ := activate(sums[j])
		total += n.Out[j] * value
	}
	return total
}

// fitMLP minimises the logistic loss on some rows by Adam, with a rate that warms up and then falls to 0.
func (t *training) fitMLP(ctx context.Context, rows []int, s MLPSettings, seed uint64) (*MLP, error) {
	const warmUp, skipRidge = 20, 10 // steps; times the ridge more for w₀, whose term has no bound
	width, units, random := t.scaled.Width, 1+s.HiddenUnits, rand.New(rand.NewPCG(seed, 3))
	all, gradient := make([]float32, units*(width+1)), make([]float32, units*(width+1))
	n := &MLP{all[:units*width], all[units*width:]}
	for i := width; i < len(all); i++ {
		all[i] = float32(random.NormFloat64() / math.Sqrt(float64(width)))
	}
	mean, square := make([]float32, len(all)), make([]float32, len(all))
	sums, deltas := make([]float32, units), make([]float32, units)
	ridge, next := float32(s.Ridge/float64(len(rows))), len(rows)
	for step := range s.Steps {
		if step%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		clear(gradient)
		for range s.Batch {
			if next++; next >= len(rows) {
				random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
				next = 0
			}
			i := rows[next]
			x := t.scaled.Row(i)
			residual := float32(boost.Sigmoid(t.offsets[i]+float64(n.apply(x, sums)))) - t.labels[i]
			deltas[0] = residual
			for j := 1; j < units; j++ {
				value, slope := activate(sums[j])
				deltas[j] = residual * n.Out[j] * slope
				gradient[units*width+j] += residual * value
			}
			gonum.Implementation{}.Sger(units, width, 1, deltas, 1, x, 1, gradient, width)
		}
		schedule := min(float64(step+1)/warmUp, 1-float64(step)/float64(s.Steps))
		rate := float32(s.Rate * schedule * math.Sqrt(1-math.Pow(0.99, float64(step+1))))
		for i, sum := range gradient {
			g := sum/float32(s.Batch) + ridge*all[i]
			if i < width-1 {
				g += skipRidge * ridge * all[i]
			}
			mean[i] = 0.9*mean[i] + 0.1*g
			square[i] = 0.99*square[i] + 0.01*g*g + 1e-20
			all[i] -= rate * mean[i] / (float32(math.Sqrt(float64(square[i]))) + 1e-4)
			if all[i] < 1e-12 && all[i] > -1e-12 { // denormal numbers are slow
				all[i], mean[i] = 0, 0
			}
		}
	}
	return n, nil
}
