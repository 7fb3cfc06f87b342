package learn

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/par"
)

// Member is the learners of one fold. Its logit is their mean: trees are step functions, whose order
// at the top of a ranking is partly chance, and an MLP is smooth, so the two err differently.
type Member struct {
	MLP    *MLP          // may be nil
	Forest *boost.Forest // may be nil
}

func (m *Member) learners() int { return one(m.MLP != nil) + one(m.Forest != nil) }

// memberSet has a bit for each member.
type memberSet uint

func (s memberSet) count() int { return bits.OnesCount(uint(s)) }

// train trains the forests and the MLPs of all folds side by side.
func (t *training) train(ctx context.Context, job par.Job, f folds, c Config) ([]Member, error) {
	members := make([]Member, f.count())
	var mu sync.Mutex
	grown := 0
	return members, job.Quiet().Each(ctx, 2*len(members), 1, func(_, task, _ int) (err error) {
		index, isForest := task%len(members), task < len(members)
		seed := c.Seed*uint64(len(members)) + uint64(index)
		switch {
		case !isForest && c.MLP.Steps > 0:
			members[index].MLP, err = t.fitMLP(ctx, t.seenBy(f, index), c.MLP, seed)
		case isForest && c.Forest.Trees > 0:
			reported, settings := 0, c.Forest
			settings.Seed = seed
			each := par.Job{Workers: max(1, job.Goroutines()/(2*len(members))), Progress: func(done, trees int) {
				mu.Lock()
				defer mu.Unlock()
				grown += done - reported
				reported = done
				job.Report(grown, trees*len(members))
			}}
			members[index].Forest, err = boost.Train(ctx, each, t.forForest(t.seenBy(f, index)), settings)
		}
		return err
	})
}

func (t *training) seenBy(f folds, member int) (rows []int) {
	for i := range t.Examples {
		if f.trainsOn(member, t.Examples[i].Key) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (t *training) forForest(rows []int) boost.Examples {
	e := boost.Examples{Width: t.width, Rows: make([]uint8, 0, len(rows)*t.width)}
	for _, i := range rows {
		e.Rows = append(e.Rows, t.binned(i)...)
		e.Positive = append(e.Positive, t.Examples[i].Positive)
		e.Start = append(e.Start, t.offsets[i])
	}
	return e
}

// scratch is one goroutine's space for the logits of a block of rows.
type scratch struct {
	inputs
	scorers []memberSet // by row
	places  []int       // the rows that one member scores
	rows    []uint8
	sums    []float64
	units   []float32
}

// logits returns for each of n rows the mean logit of the members that row names.
func (m *Model) logits(ctx context.Context, job par.Job, members []Member, n int,
	row func(i int) ([]float32, memberSet)) ([]float64, error) {
	const block = 256
	means, spaces := make([]float64, n), make([]*scratch, job.Goroutines())
	job.Workers = len(spaces)
	return means, job.Quiet().Each(ctx, n, block, func(worker, lo, hi int) error {
		if spaces[worker] == nil {
			spaces[worker] = &scratch{inputs: m.newInputs(min(block, n))}
		}
		s := spaces[worker]
		s.scorers = s.scorers[:0]
		for i := lo; i < hi; i++ {
			values, scorers := row(i)
			m.prepare(s.inputs, i-lo, values, members[0].Forest != nil, members[0].MLP != nil)
			s.scorers = append(s.scorers, scorers)
		}
		for index := range members {
			s.add(&members[index], 1<<index, means[lo:hi])
		}
		return nil
	})
}

// add adds a member's share to the means of the rows that it scores.
func (s *scratch) add(member *Member, bit memberSet, means []float64) {
	s.places, s.rows, s.sums = s.places[:0], s.rows[:0], s.sums[:0]
	for i, scorers := range s.scorers {
		if scorers&bit != 0 {
			s.places, s.rows, s.sums = append(s.places, i), append(s.rows, s.binned(i)...), append(s.sums, 0)
		}
	}
	if mlp := member.MLP; mlp != nil {
		s.units = slices.Grow(s.units[:0], len(mlp.Out))[:len(mlp.Out)]
		for j, i := range s.places {
			s.sums[j] = float64(mlp.apply(s.scaled.Row(i), s.units))
		}
	}
	if member.Forest != nil {
		member.Forest.Add(s.rows, s.sums)
	}
	for j, i := range s.places {
		means[i] += s.sums[j] / float64(member.learners()*s.scorers[i].count())
	}
}
