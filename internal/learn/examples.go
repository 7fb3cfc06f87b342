package learn

import (
	"context"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// Table is pairs with their evidence.
type Table struct {
	evidence.Rows
	Keys   [][2]uint64 // of each pair's ends
	Clues  []evidence.Clues
	Linked []bool
}

// Describe returns the table of some pairs of a network.
func Describe(ctx context.Context, job par.Job, s *evidence.Source, list []csr.Pair) (Table, error) {
	rows, err := s.Describe(ctx, job, list)
	if err != nil {
		return Table{}, err
	}
	t := Table{rows, make([][2]uint64, len(list)), make([]evidence.Clues, len(list)), make([]bool, len(list))}
	job.Spread(len(list), 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			p := list[i]
			t.Keys[i], t.Clues[i], t.Linked[i] = [2]uint64{s.Key(p.U), s.Key(p.V)}, s.Clues(rows.Row(i)), s.Space().Linked(p.U, p.V)
		}
	})
	return t, nil
}

// Lesson is all that a model learns from.
type Lesson struct {
	Table
	Sampling
	Examples []Example // one for each row
	Nodes    int
	// Positives and Negatives are the numbers of pairs that the examples stand for.
	Positives, Negatives float64
	adjust               func(scoring *recipe) // nil for the usual recipe
	leastTop             float64               // the fewest unlinked pairs that make the top of a list
}

// A model needs this many links, and as many uniformly drawn unlinked pairs.
const fewestExamples = 30

// Enough reports whether a model can be learned from examples.
func Enough(examples []Example) bool {
	positive, uniform := 0, 0
	for _, e := range examples {
		positive, uniform = positive+csr.One(e.Positive), uniform+csr.One(e.Uniform)
	}
	return min(positive, uniform) >= fewestExamples
}

// NewLesson returns the network's own links, each described as if it were absent,
// and unlinked pairs. If there are not Enough of them, it returns nil.
func NewLesson(ctx context.Context, job par.Job, s *evidence.Source, sampling Sampling) (_ *Lesson, err error) {
	l := &Lesson{Sampling: sampling, Nodes: s.Network().Skeleton().Nodes(), Positives: float64(s.Space().Links()), Negatives: s.Space().Unlinked()}
	if s.Time {
		l.adjust = lighten
	}
	var drawn [2][]Example
	job.Spread(2, 1, func(i, _ int) { drawn[i] = []func(*evidence.Source) []Example{l.Links, l.Unlinked}[i](s) })
	if l.Examples = append(drawn[0], drawn[1]...); !Enough(l.Examples) {
		return nil, ctx.Err()
	}
	l.noteAlike(job, s, l.Examples)
	list := make([]csr.Pair, len(l.Examples))
	for i, e := range l.Examples {
		list[i] = e.Pair
	}
	l.Table, err = Describe(ctx, job, s, list)
	return l, err
}
