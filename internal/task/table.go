package task

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
)

// Table is pairs with their features.
type Table struct {
	evidence.Rows
	Pairs  []csr.Pair
	Core   []evidence.CoreFeatures
	Linked []bool
	source *evidence.Source
}

// Describe returns the table of some pairs of a network.
func Describe(ctx context.Context, job par.Job, s *evidence.Source, list []csr.Pair) (Table, error) {
	rows, against, err := s.Describe(ctx, job, list)
	if err != nil {
		return Table{}, err
	}
	t := Table{rows, list, make([]evidence.CoreFeatures, len(list)), make([]bool, len(list)), s}
	job.Spread(len(list), 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			t.Core[i], t.Linked[i] = s.Core(rows.Row(i)), s.Space().Linked(list[i].U, list[i].V)
			t.Core[i].Against = against[i]
		}
	})
	return t, nil
}

// Subset returns some rows of t, which are ascending, as the source s describes them.
func (t Table) Subset(ctx context.Context, job par.Job, s *evidence.Source, rows []int) (Table, error) {
	if s == t.source && len(rows) == len(t.Pairs) {
		return t, nil
	}
	if s != t.source {
		return Describe(ctx, job, s, csr.Pick(t.Pairs, rows))
	}
	features := evidence.Rows{Values: slices.Concat(csr.Map(rows, t.Row)...), Width: t.Width}
	return Table{features, csr.Pick(t.Pairs, rows), csr.Pick(t.Core, rows), csr.Pick(t.Linked, rows), s}, nil
}

// The strata of pairs, whose levels say little about each other.
const (
	ordinary = iota
	reverse  // the target links to the source
	lone     // one end has no other link; this is learn.Nuisance
	bothLone
)

// examples returns the pairs as the learner takes them. How often d draws one is its base margin.
func (t Table) examples(d *Sampling) []learn.Example {
	list := make([]learn.Example, len(t.Pairs))
	for i, p := range t.Pairs {
		e := learn.Example{BaseMargin: d.logDraws(t.Core[i]), Stratum: ordinary, Positive: t.Linked[i]}
		e.Key = [2]uint64{t.source.Key(p.U), t.source.Key(p.V)}
		if t.Core[i].Reverse {
			e.Stratum = reverse
		} else if t.Core[i].Degrees == [2]float32{} {
			e.Stratum = bothLone
		} else if t.Core[i].Lone() {
			e.Stratum = lone
		}
		list[i] = e
	}
	return list
}
