package learn

import (
	"context"
	"math"
	"sync"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

// training is a dataset, augmented and ready for members.
type training struct {
	*Dataset
	scales     []simd.Scales
	levels     []uint8
	labels     []float32
	offsets    []float32 // the log-odds in the sample, before anything is learned
	forForests func() *boost.Dataset
}

func (t *training) levelsOf(i int) []uint8 {
	return t.levels[i*paddedWidth(t.Width):][:paddedWidth(t.Width)]
}

// Members start halfway between ignoring the base margin and trusting it, which leaves them the least to learn.
const marginWeight = 0.5

func (m *Model) newTraining(job par.Job, d *Dataset) *training {
	n, padded := len(d.Examples), paddedWidth(d.Width)
	t := &training{Dataset: d, scales: m.Scales, levels: make([]uint8, n*padded)}
	noise := keyed.New(m.Seed, "blur")
	job.Spread(n, 1024, func(lo, hi int) {
		row := make([]float32, padded)
		for i := lo; i < hi; i++ {
			if copy(row, d.Row(i)); d.Augment != nil {
				d.Augment(row, noise.Pair(d.Examples[i].Key[0], d.Examples[i].Key[1]))
			}
			simd.Quantise(t.levelsOf(i), row, m.Scales)
		}
	})
	var positives, mean float64
	for _, e := range d.Examples {
		positives += float64(one(e.Positive))
		mean += (marginWeight*e.BaseMargin - e.LogChance) / float64(n)
	}
	t.labels, t.offsets = make([]float32, n), make([]float32, n)
	shift := math.Log(positives/(float64(n)-positives)) - mean
	for i, e := range d.Examples {
		t.labels[i], t.offsets[i] = float32(one(e.Positive)), float32(marginWeight*e.BaseMargin-e.LogChance+shift)
	}
	t.forForests = sync.OnceValue(func() *boost.Dataset {
		return boost.NewDataset(job, d.Width, t.levelsOf, t.labels, t.offsets, m.Seed)
	})
	return t
}

// baseline returns the mean standardised row of the uniform sample.
func (t *training) baseline() []float32 {
	sums, row, count := make([]float32, paddedWidth(t.Width)), make([]float32, paddedWidth(t.Width)), float32(0)
	for i := range t.Examples {
		if t.Examples[i].Uniform {
			count++
			simd.Widen(row, t.levelsOf(i), t.scales)
			for column, x := range row {
				sums[column] += x
			}
		}
	}
	for column := range sums {
		sums[column] /= count
	}
	return sums
}

// train trains the forests and the MLPs of all folds side by side.
func (t *training) train(ctx context.Context, job par.Job, f folds, c Config) ([]Member, error) {
	members, seen := make([]Member, f.count()), make([][]int, f.count())
	for i := range t.Examples {
		for set := f.trainers(t.Examples[i].Key); set != 0; set &= set - 1 {
			seen[set.first()] = append(seen[set.first()], i)
		}
	}
	return members, job.Each(ctx, 2*len(members), 1, func(_, task, _ int) (err error) {
		index, isForest, settings := task%len(members), task < len(members), c.Forest
		settings.Seed = c.Seed*uint64(len(members)) + uint64(index)
		if isForest && settings.Trees > 0 {
			members[index].Forest, err = t.forForests().Train(ctx, seen[index], settings)
		} else if !isForest && c.MLP.Steps > 0 {
			members[index].MLP, err = t.fitMLP(ctx, seen[index], c.MLP, settings.Seed)
		}
		return err
	})
}
