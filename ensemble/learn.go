package ensemble

// Even on blurred evidence, trees partly recognise single nodes. That does
// little harm to a ranking, but it flatters any test on pairs of the same nodes,
// so that a random graph seems to have structure. A second, smaller committee
// is therefore tested on nodes that it never saw. It supplies the model's AUC,
// and limits how much confidence the first may show.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// forestSettings returns those of the committee that scores and of the one that checks.
func (d design) forestSettings(seed uint64) (scoring, checking boost.Settings) {
	scoring = boost.Settings{Trees: 200, Leaves: 24, Depth: 7, Rate: 0.06, Penalty: 30, MinWeight: 5, FeatureShare: 0.3, RowBudget: 12000, Seed: seed}
	if d.linkShare < 1 { // with plenty of examples, bolder steps do as well
		scoring.Trees, scoring.Rate, scoring.Penalty = 120, 0.12, 15
	}
	return scoring, boost.Settings{Trees: 60, Leaves: 16, Depth: 6, Rate: 0.18, Penalty: 20, MinWeight: 3, FeatureShare: 0.3, RowBudget: 4000, Seed: seed}
}

// learner turns evidence into the odds of a link.
type learner struct {
	design
	*committee
	ignored []int // columns
	bins    *boost.Bins
	auc     float64
	aucErr  float64 // the standard error of auc, were it chance
}

func rowAt(rows []float32, i int) *evidence.Row { return (*evidence.Row)(rows[i*evidence.Width:]) }

func (l *learner) tabulate(job par.Job, pairs []csr.Pair, rows []float32) table {
	t := table{pairs, make([]uint8, len(rows)), make([]float64, len(pairs))}
	job.Spread(len(pairs), 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			l.bins.Apply(t.row(i), rowAt(rows, i)[:])
			for _, column := range l.ignored {
				t.row(i)[column] = 0
			}
			t.logChance[i] = l.logChance(rowAt(rows, i))
		}
	})
	return t
}

func learn(ctx context.Context, s settings, d design, source *evidence.Source, examples []example) (*learner, error) {
	pairs, linked := make([]csr.Pair, len(examples)), make([]bool, len(examples))
	for i, e := range examples {
		pairs[i], linked[i] = e.Pair, e.linked
	}
	rows, err := source.Describe(ctx, s.job.Step(0.15, 0.45), pairs)
	if err != nil {
		return nil, err
	}
	blurred := evidence.Blur(rows, s.seed)
	l := &learner{design: d, bins: boost.NewBins(blurred, evidence.Width, s.job)}
	for column := range evidence.Width {
		if slices.Contains(s.without, evidence.FamilyOf(column)) {
			l.ignored = append(l.ignored, column)
		}
	}
	t := training{l.tabulate(s.job, pairs, rows), l.tabulate(s.job, pairs, blurred).bins, linked}

	scoring, checking := d.forestSettings(s.seed)
	var claimed, checked []float64
	if l.committee, claimed, err = trainCommittee(ctx, s.job.Step(0.45, 0.9), pairFolds{s.seed}, t, d, scoring); err != nil {
		return nil, err
	}
	if _, checked, err = trainCommittee(ctx, s.job.Step(0.9, 1), nodeFolds{s.seed}, t, d, checking); err != nil {
		return nil, err
	}

	// The checking forests see a third of the examples, and find fewer links for it.
	const allowance = 1.5
	lift := l.topLift(claimed, t)
	if most := allowance * max(l.topLift(checked, t), 1); lift > most {
		l.blend.shrink(math.Log(most)/math.Log(lift), l.logDensity())
	}

	var links, others []float64
	for i, e := range examples {
		if e.linked {
			links = append(links, checked[i])
		} else if e.uniform {
			others = append(others, checked[i])
		}
	}
	// The pairs of one node are not independent, so the nodes count as a sample too.
	l.aucErr = math.Sqrt((1/float64(len(links)) + 1/float64(len(others)) + 1/float64(d.g.Nodes())) / 12)
	l.auc, err = eval.AUC(links, others)
	return l, err
}

// topLift returns how many times more links than chance would put there rank
// among the top unlinked pairs, of which it takes a tenth as many as there are links.
func (d design) topLift(odds []float64, t training) float64 {
	order := make([]int, len(odds))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(odds[b], odds[a]), cmp.Compare(t.shuffled(a), t.shuffled(b)))
	})
	top := min(max(float64(d.g.Links())/10, fewestExamples), d.g.UnlinkedPairs()/4)
	var links, unlinked float64
	for _, i := range order {
		if t.linked[i] {
			links += 1 / d.linkShare
		} else if unlinked += math.Exp(-t.logChance[i]); unlinked >= top {
			break
		}
	}
	return links / top / math.Exp(d.logDensity())
}

// shuffled orders examples that tie, without regard to their IDs.
func (t table) shuffled(i int) uint64 { return evidence.Hash(0, 0, t.pairs[i]) }
