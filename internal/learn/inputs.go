package learn

import (
	"math"

	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// inputs is rows as members take them: in bins for forests, and scaled for trends.
type inputs struct {
	width  int
	bins   []uint8
	scaled evidence.Rows // with a last column of ones
}

// ScaledWidth returns the length of a trend's input for rows of this width. It is
// a multiple of four, since vector sums depend on where a slice is aligned.
func ScaledWidth(width int) int { return width/4*4 + 4 }

func (m *Model) newInputs(rows int) inputs {
	width := len(m.Scales)
	return inputs{width, make([]uint8, rows*width), evidence.Rows{Values: make([]float32, rows*ScaledWidth(width)), Width: ScaledWidth(width)}}
}

func (m *Model) prepare(in inputs, i int, row []float32, forTrees bool) {
	if forTrees {
		m.Bins.Apply(in.bins[i*in.width:], row)
	}
	scaled := in.scaled.Row(i)
	for j, x := range row {
		scaled[j] = m.Scales[j].apply(x)
	}
	scaled[len(scaled)-1] = 1
}

// training is a lesson, blurred and ready for members.
type training struct {
	*Lesson
	inputs
	positive []bool
	offsets  []float64 // the log-odds within the sample, before anything is learned
}

// A committee starts halfway between ignoring how often a pair is drawn and
// taking that for the odds, which leaves it the least to learn.
const trustInDraws = 0.5

func (m *Model) newTraining(job par.Job, s *evidence.Source, l *Lesson) *training {
	n := len(l.Examples)
	t := &training{l, m.newInputs(n), make([]bool, n), make([]float64, n)}
	noise := keyed.New(m.Seed, "blur")
	job.Spread(n, 1024, func(lo, hi int) {
		var row []float32
		for i := lo; i < hi; i++ {
			row = append(row[:0], l.Row(i)...)
			s.Blur(row, noise.Pair(l.Keys[i][0], l.Keys[i][1]))
			m.prepare(t.inputs, i, row, true)
			logDraws := l.logDraws(l.Clues[i])
			t.positive[i], t.offsets[i] = l.Examples[i].Positive, trustInDraws*logDraws-l.logChance(i, logDraws)
		}
	})
	positives, mean := 0.0, 0.0
	for i, offset := range t.offsets {
		if mean += offset / float64(n); t.positive[i] {
			positives++
		}
	}
	shift := math.Log(positives/(float64(n)-positives)) - mean
	for i := range t.offsets {
		t.offsets[i] += shift
	}
	return t
}

// usual returns the mean scaled row of a pair chosen at random.
func (t *training) usual() []float32 {
	sums, count := make([]float32, t.scaled.Width), float32(0)
	for i, e := range t.Examples {
		if e.Uniform {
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
