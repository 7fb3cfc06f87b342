package ensemble

// A node looks the same in all its unlinked pairs, and one link poorer in each
// of its links. Trees can partly learn that by heart, node by node. It does
// little harm to a ranking, but it flatters any test on pairs of the same nodes:
// on a random graph, such a test can show an AUC of 0.9. So a second, smaller
// committee is tested on nodes that it never saw. It supplies the model's AUC,
// and limits how much confidence the first may show.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/kernel"
	"github.com/gravlink/gravlink/internal/tune"
)

var (
	scoringForests = boost.Settings{
		Trees: tune.I("TREES", 200), Leaves: tune.I("LEAVES", 24), Depth: tune.I("DEPTH", 7),
		Rate: tune.F("RATE", 0.06), Penalty: tune.F("L2", 40), MinWeight: tune.F("MINW", 5),
		FeatureShare: tune.F("FEAT", 0.3), RowBudget: tune.I("ROWS", 12000), Tries: tune.I("TRIES", 1),
	}
	checkingForests = boost.Settings{Trees: 60, Leaves: 16, Depth: 6, Rate: 0.18, Penalty: 20, MinWeight: 3, FeatureShare: 0.3, RowBudget: 4000, Tries: 1}
)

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

func (l *learner) tabulate(job kernel.Job, pairs []kernel.Pair, rows []float32) table {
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
	pairs, linked := make([]kernel.Pair, len(examples)), make([]bool, len(examples))
	for i, e := range examples {
		pairs[i], linked[i] = e.Pair, e.linked
	}
	rows, err := source.Describe(ctx, s.job.Step(0.15, 0.45), pairs)
	if err != nil {
		return nil, err
	}
	l := &learner{design: d, bins: boost.NewBins(rows, evidence.Width, s.job)}
	for column := range evidence.Width {
		if slices.Contains(s.without, evidence.FamilyOf(column)) || tune.I("WITHOUT", 0)>>evidence.FamilyOf(column)&1 == 1 {
			l.ignored = append(l.ignored, column)
		}
	}
	t := l.tabulate(s.job, pairs, rows)

	scoring, checking := scoringForests, checkingForests
	scoring.Seed, checking.Seed = s.seed, s.seed
	var claimed, checked []float64
	if l.committee, claimed, err = trainCommittee(ctx, s.job.Step(0.45, 0.9), pairFolds{s.seed}, t, linked, d, scoring); err != nil {
		return nil, err
	}
	if _, checked, err = trainCommittee(ctx, s.job.Step(0.9, 1), nodeFolds{s.seed}, t, linked, d, checking); err != nil {
		return nil, err
	}

	// The checking forests see a third of the examples, and find fewer links for it.
	allowance := tune.F("ALLOW", 1.5)
	lift := l.topLift(claimed, t, linked)
	if most := allowance * max(l.topLift(checked, t, linked), 1); lift > most {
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
func (d design) topLift(odds []float64, t table, linked []bool) float64 {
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
		if linked[i] {
			links += 1 / d.linkShare
		} else if unlinked += math.Exp(-t.logChance[i]); unlinked >= top {
			break
		}
	}
	return links / top / math.Exp(d.logDensity())
}

// shuffled orders examples that tie, without regard to their IDs.
func (t table) shuffled(i int) uint64 { return evidence.Hash(0, 0, t.pairs[i]) }
