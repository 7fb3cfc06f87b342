package learn

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Member is one of a committee. Its verdict is the mean of a trend and a forest
// that learned from the same examples.
type Member struct {
	Trend  Trend
	Forest *boost.Forest // may be nil
}

// voices returns how many verdicts the member's is the mean of.
func (m *Member) voices() int { return 1 + csr.One(m.Forest != nil) }

func (t *training) train(ctx context.Context, job par.Job, r recipe) ([]Member, error) {
	members := make([]Member, r.count())
	var mu sync.Mutex
	grown := 0
	return members, job.Quiet().Each(ctx, 2*len(members), 1, func(_, task, _ int) (err error) {
		member := task % len(members)
		seed, seen := r.forest.Seed*uint64(len(members))+uint64(member), t.seenBy(r, member)
		if task >= len(members) {
			members[member].Trend, err = t.fitTrend(ctx, seen, r.trend, seed)
			return err
		}
		if r.forest.Trees == 0 {
			return nil
		}
		reported, settings := 0, r.forest
		settings.Seed = seed
		each := par.Job{Workers: max(1, job.Goroutines()/(2*len(members))), Progress: func(done, trees int) {
			mu.Lock()
			defer mu.Unlock()
			grown, reported = grown+done-reported, done
			job.Report(grown, trees*len(members))
		}}
		members[member].Forest, err = boost.Train(ctx, each, t.forForest(seen), settings)
		return err
	})
}

func (t *training) seenBy(f folds, member int) (rows []int) {
	for i, keys := range t.Keys {
		if f.sees(member, keys) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (t *training) forForest(rows []int) boost.Examples {
	e := boost.Examples{Width: t.width, Rows: make([]uint8, 0, len(rows)*t.width)}
	for _, i := range rows {
		e.Rows, e.Positive, e.Start = append(e.Rows, t.bins[i*t.width:][:t.width]...), append(e.Positive, t.positive[i]), append(e.Start, t.offsets[i])
	}
	return e
}

// bench is one goroutine's scratch space for verdicts.
type bench struct {
	inputs
	judges []uint
	places []int
	rows   []uint8
	sums   []float64
	units  []float32
}

// verdicts returns the mean verdict on each row, of the members that judges gives as bits.
func (m *Model) verdicts(ctx context.Context, job par.Job, members []Member, n int, row func(i int) (values []float32, judges uint)) ([]float64, error) {
	const block = 256
	means, benches := make([]float64, n), make([]*bench, job.Goroutines())
	job.Workers = len(benches)
	return means, job.Quiet().Each(ctx, n, block, func(worker, lo, hi int) error {
		if benches[worker] == nil {
			benches[worker] = &bench{inputs: m.newInputs(min(block, n))}
		}
		b := benches[worker]
		b.judges = b.judges[:0]
		for i := lo; i < hi; i++ {
			values, judges := row(i)
			m.prepare(b.inputs, i-lo, values, members[0].Forest != nil)
			b.judges = append(b.judges, judges)
		}
		for index := range members {
			b.hear(&members[index], 1<<index, means[lo:hi])
		}
		return nil
	})
}

// hear adds a member's share to the means of the rows that it judges.
func (b *bench) hear(member *Member, bit uint, means []float64) {
	b.places, b.rows, b.sums, b.units = b.places[:0], b.rows[:0], b.sums[:0], slices.Grow(b.units[:0], len(member.Trend.Out))
	for i, judges := range b.judges {
		if judges&bit != 0 {
			b.places, b.rows = append(b.places, i), append(b.rows, b.bins[i*b.width:][:b.width]...)
			b.sums = append(b.sums, float64(member.Trend.apply(b.scaled.Row(i), b.units[:len(member.Trend.Out)])))
		}
	}
	if member.Forest != nil {
		member.Forest.Add(b.rows, b.sums)
	}
	for j, i := range b.places {
		means[i] += b.sums[j] / float64(member.voices()*bits.OnesCount(b.judges[i]))
	}
}
