package learn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/simd"
	"github.com/gravlink/gravlink/internal/stored"
)

// MLP is a neural network with one hidden layer and a linear skip connection:
//
//	w₀·x + Σ Out[j]·activate(wⱼ·x)
type MLP struct {
	Weights stored.Packed[float32] // w₀, w₁, … as the columns of a matrix
	Out     []float32              // Out[0] is unused
}

// MLPSettings are the hyperparameters of an MLP. simd.Lanes divides Units, which counts the skip
// connection too, and Batch.
type MLPSettings struct {
	Units, Steps, Batch int
	Rate, Ridge         float64
}

// pass is some rows on their way through an MLP.
type pass struct {
	inputs         Rows
	hidden, slopes Rows
}

func roundUp(rows int) int { return (rows + simd.Lanes - 1) / simd.Lanes * simd.Lanes }

func newPass(rows, width int) pass {
	return pass{inputs: Rows{make([]float32, roundUp(rows)*width), width}}
}

// forward adds the logits of the first inputs to sums.
func (p *pass) forward(n *MLP, sums []float32) {
	rows, width, units := roundUp(len(sums)), p.inputs.Width, len(n.Out)
	p.hidden = Rows{slices.Grow(p.hidden.Values[:0], rows*units)[:rows*units], units}
	p.slopes = Rows{slices.Grow(p.slopes.Values[:0], rows*units)[:rows*units], units}
	simd.MatMul(p.hidden.Values, simd.Strided{Values: p.inputs.Values, Row: width, Column: 1}, n.Weights,
		rows, width, units)
	for i := range sums {
		sums[i] += p.hidden.Values[i*units]
	}
	simd.Activate(p.hidden.Values, p.slopes.Values)
	for i := range sums {
		total := sums[i]
		for j, x := range p.hidden.Row(i)[1:] {
			total += float32(n.Out[j+1] * x)
		}
		sums[i] = total
	}
}

// backward sets the gradient of the loss, given its derivative by each logit of the last forward pass.
func (p *pass) backward(n *MLP, residuals []float32, gradient *MLP) {
	clear(gradient.Out)
	for i, residual := range residuals {
		hidden, deltas := p.hidden.Row(i)[:len(n.Out)], p.slopes.Row(i)[:len(n.Out)]
		for j, out := range n.Out {
			deltas[j] *= residual * out
			gradient.Out[j] += residual * hidden[j]
		}
		deltas[0] = residual
	}
	simd.MatMul(gradient.Weights, simd.Strided{Values: p.inputs.Values, Row: 1, Column: p.inputs.Width},
		p.slopes.Values, p.inputs.Width, len(residuals), len(n.Out))
}

// fitMLP minimises the logistic loss on some rows by Adam, with a rate that warms up and then falls to 0.
func (t *training) fitMLP(ctx context.Context, rows []int, s MLPSettings, seed uint64) (*MLP, error) {
	const warmUp, skipRidge = 20, 10 // steps; times the ridge more for w₀, whose term has no bound
	width, random := paddedWidth(t.Width), rand.New(rand.NewPCG(seed, 3))
	size := (width + 1) * s.Units
	all, gradient, ridges := make([]float32, size), make([]float32, size), make([]float32, size)
	for i := range all {
		ridges[i] = float32(s.Ridge / float64(len(rows)))
		if i%s.Units > 0 {
			all[i] = float32(random.NormFloat64() / math.Sqrt(float64(width)))
		} else if i/s.Units < width-1 {
			ridges[i] *= 1 + skipRidge
		}
	}
	asMLP := func(x []float32) *MLP { return &MLP{x[:width*s.Units], x[width*s.Units:]} }
	n, p, optimiser := asMLP(all), newPass(s.Batch, width), adam{ridges, make([]float32, size), make([]float32, size)}
	batch, logits, rows, next := make([]int, s.Batch), make([]float32, s.Batch), slices.Clone(rows), len(rows)
	for step := range s.Steps {
		if step%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for j := range batch {
			if next++; next >= len(rows) {
				random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
				next = 0
			}
			batch[j], logits[j] = rows[next], t.offsets[rows[next]]
			simd.Widen(p.inputs.Row(j), t.levelsOf(batch[j]), t.scales)
		}
		p.forward(n, logits)
		for j, i := range batch {
			logits[j] = (boost.RoughSigmoid(logits[j]) - t.labels[i]) / float32(s.Batch)
		}
		p.backward(n, logits, asMLP(gradient))
		schedule := min(float64(step+1)/warmUp, 1-float64(step)/float64(s.Steps))
		optimiser.step(all, gradient, float32(s.Rate*schedule*math.Sqrt(1-math.Pow(0.99, float64(step+1)))))
	}
	return n, nil
}

// adam is the optimiser's state, by weight.
type adam struct{ ridges, means, squares []float32 }

func (a *adam) step(weights, gradient []float32, rate float32) {
	ridges, means, squares := a.ridges[:len(weights)], a.means[:len(weights)], a.squares[:len(weights)]
	for i, w := range weights {
		g := gradient[i] + ridges[i]*w
		mean, square := 0.9*means[i]+0.1*g, 0.99*squares[i]+0.01*g*g+1e-20
		if w -= rate * mean / (float32(math.Sqrt(float64(square))) + 1e-4); w*w < 1e-24 { // denormal numbers are slow
			w, mean = 0, 0
		}
		weights[i], means[i], squares[i] = w, mean, square
	}
}
