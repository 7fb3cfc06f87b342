package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// inputs is rows as members take them: binned for forests, and scaled for MLPs.
type inputs struct {
	width  int
	bins   []uint8
	scaled Rows // with a last column of ones
}

func (in *inputs) binned(i int) []uint8 { return in.bins[i*in.width:][:in.width] }

// scaledWidth is a multiple of four, since vector sums depend on how a slice is aligned.
func scaledWidth(width int) int { return width/4*4 + 4 }

func (m *Model) newInputs(rows int) inputs {
	width := len(m.Scales)
	return inputs{width, make([]uint8, rows*width), Rows{make([]float32, rows*scaledWidth(width)), scaledWidth(width)}}
}

func (m *Model) prepare(in inputs, i int, row []float32, forForest, forMLP bool) {
	if forForest {
		m.Bins.Apply(in.binned(i), row)
	}
	if forMLP {
		scaled := in.scaled.Row(i)
		for j, x := range row {
			scaled[j] = m.Scales[j].apply(x)
		}
		scaled[len(scaled)-1] = 1
	}
}

// training is a dataset, augmented and ready for members.
type training struct {
	*Dataset
	inputs
	labels  []float32
	offsets []float64 // the log-odds in the sample, before anything is learned
}

// Members start halfway between ignoring the base margin and trusting it, which leaves them the least to learn.
const marginWeight = 0.5

func (m *Model) newTraining(job par.Job, d *Dataset) *training {
	n := len(d.Examples)
	t := &training{d, m.newInputs(n), make([]float32, n), make([]float64, n)}
	noise := keyed.New(m.Seed, "blur")
	job.Spread(n, 1024, func(lo, hi int) {
		var row []float32
		for i := lo; i < hi; i++ {
			e := &d.Examples[i]
			row = append(row[:0], d.Row(i)...)
			if d.Augment != nil {
				d.Augment(row, noise.Pair(e.Key[0], e.Key[1]))
			}
			m.prepare(t.inputs, i, row, true, true)
			t.labels[i] = float32(one(e.Positive))
			t.offsets[i] = marginWeight*e.BaseMargin - e.LogChance
		}
	})
	var positives, mean float64
	for i, offset := range t.offsets {
		positives += float64(t.labels[i])
		mean += offset / float64(n)
	}
	floats.AddConst(math.Log(positives/(float64(n)-positives))-mean, t.offsets)
	return t
}

// baseline returns the mean scaled row of the uniform sample.
func (t *training) baseline() []float32 {
	sums, count := make([]float32, t.scaled.Width), float32(0)
	for i := range t.Examples {
		if t.Examples[i].Uniform {
			count++
			for column, x := range t.scaled.Row(i) {
				sums[column] += x
			}
		}
	}
	for column := range sums {
		sums[column] /= count
	}
	return sums
}
