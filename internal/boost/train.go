package boost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

// Dataset is labelled rows, from any part of which forests can learn side by side.
type Dataset struct {
	labels, start []float32
	width         int
	blocks        []simd.Column // width of them for each block of rows
	order         []int         // the features in random order, going round again to fill the last window
	shuffled      []uint8       // each row in that order, so that any window of it is a random set of features
}

// NewDataset takes rows of at most 65,536 levels, their labels of 0 or 1, and their log-odds before any tree.
func NewDataset(job par.Job, width int, row func(i int) []uint8, labels, start []float32, seed uint64) *Dataset {
	d := &Dataset{labels: labels, start: start, width: width, order: rand.New(rand.NewPCG(seed, 1)).Perm(width)}
	for i := range simd.Window - 1 {
		d.order = append(d.order, d.order[i])
	}
	d.blocks = make([]simd.Column, (len(labels)+simd.Block-1)/simd.Block*width)
	d.shuffled = make([]uint8, len(labels)*len(d.order))
	job.Spread(len(labels), 16*simd.Block, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			levels, shuffled := row(i), d.shuffled[i*len(d.order):][:len(d.order)]
			SetRow(d.blocks[i/simd.Block*width:][:width], i%simd.Block, levels)
			for j, feature := range d.order {
				shuffled[j] = levels[feature]
			}
		}
	})
	return d
}

// SetRow makes levels row i of a block.
func SetRow(columns []simd.Column, i int, levels []uint8) {
	for j, level := range levels[:len(columns)] {
		columns[j][i%simd.Block] = level
	}
}

// Settings shape a forest.
type Settings struct {
	Trees, Leaves, Depth int // at most simd.Leaves leaves
	Rate                 float64
	Penalty              float64 // L2, on leaf values
	MinWeight            float64 // the least total hessian in a leaf
	RowBudget            int     // about how many rows each tree sees
	Seed                 uint64
}

// Train returns a forest that adds to the starting log-odds of some rows.
func (d *Dataset) Train(ctx context.Context, rows []int, settings Settings) (*Forest, error) {
	const treesPerSample = 4
	g := &grower{Dataset: d, Settings: settings, random: rand.New(rand.NewPCG(settings.Seed, 0))}
	logits := append(slices.Clone(d.start), make([]float32, simd.Block)...)
	var s sample
	for i := range settings.Trees {
		if i%treesPerSample == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.draw(d.labels, logits, rows, settings.RowBudget, g.random)
		}
		g.rows = g.rows[:0]
		for k, row := range s.rows {
			p, weight := RoughSigmoid(logits[row]), s.weights[k]
			g.rows = append(g.rows, simd.Row{
				Start:    uint32(row * len(d.order)),
				Gradient: (p - d.labels[row]) * weight, Hessian: p * (1 - p) * weight,
			})
		}
		splits, values := g.grow()
		for lo := 0; lo < len(d.labels); lo += simd.Block {
			simd.AddTree((*[simd.Block]float32)(logits[lo:]), d.blocks[lo/simd.Block*d.width:], splits, values)
		}
	}
	forest := g.forest
	return &forest, nil
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

const stepsPerUnit, farthestLogit = 64, 12

var sigmoids = func() (table [2*farthestLogit*stepsPerUnit + 1]float32) {
	for i := range table {
		table[i] = float32(Sigmoid(float64(i)/stepsPerUnit - farthestLogit))
	}
	return table
}()

// RoughSigmoid is within 1% of the odds, which is enough for a gradient.
func RoughSigmoid(logit float32) float32 {
	return sigmoids[min(max(int(logit*stepsPerUnit+(farthestLogit*stepsPerUnit+0.5)), 0), len(sigmoids)-1)]
}

// sample is the rows that a few trees learn from.
type sample struct {
	rows                []int
	weights, importance []float32
}

// draw is importance sampling: it picks rows in proportion to their gradient, since most soon have
// almost none, and weights them by their inverse probability. It is systematic, from a random start.
func (s *sample) draw(labels, logits []float32, rows []int, budget int, random *rand.Rand) {
	s.rows, s.weights, s.importance = s.rows[:0], s.weights[:0], s.importance[:0]
	total := 0.0
	for _, row := range rows {
		size := math.Abs(float64(RoughSigmoid(logits[row]) - labels[row]))
		s.importance, total = append(s.importance, float32(size)), total+size
	}
	scale, due := float32(float64(budget)/total), random.Float32()
	for k, importance := range s.importance {
		chance := min(importance*scale, 1)
		if due += chance; due >= 1 {
			s.rows, s.weights, due = append(s.rows, rows[k]), append(s.weights, 1/chance), due-1
		}
	}
}
