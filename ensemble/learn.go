package ensemble

import (
	"context"
	"math"
	"runtime"
	"sync"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/kernel"
	"github.com/gravlink/gravlink/internal/tune"
)

// learner turns evidence into the odds of a link. Every pair has a fold, and is
// judged by the forest that saw no pair of that fold.
type learner struct {
	design
	seed    uint64
	ignored []int // columns
	bins    *boost.Bins
	forests []*boost.Forest // by fold
	blend   blend
	auc     float64
	aucErr  float64 // the standard error of auc, were it chance
}

func (l *learner) fold(p kernel.Pair) int {
	return int(evidence.Hash(l.seed, evidence.ForModel, p) % uint64(len(l.forests)))
}

func (l *learner) bin(dst []uint8, row *evidence.Row) {
	l.bins.Apply(dst, row[:])
	for _, column := range l.ignored {
		dst[column] = 0
	}
}

func rowAt(rows []float32, i int) *evidence.Row { return (*evidence.Row)(rows[i*evidence.Width:]) }

func learn(ctx context.Context, s settings, d design, source *evidence.Source, examples []example) (*learner, error) {
	pairs := make([]kernel.Pair, len(examples))
	for i, e := range examples {
		pairs[i] = e.Pair
	}
	rows, err := source.Describe(ctx, s.job.Step(0.15, 0.45), pairs)
	if err != nil {
		return nil, err
	}
	l := &learner{design: d, seed: s.seed, bins: boost.NewBins(rows, evidence.Width, s.job), forests: make([]*boost.Forest, tune.I("FOLDS", 4))}
	for column := range evidence.Width {
		for _, family := range s.without {
			if evidence.FamilyOf(column) == family {
				l.ignored = append(l.ignored, column)
			}
		}
		if tune.I("WITHOUT", 0)>>evidence.FamilyOf(column)&1 == 1 {
			l.ignored = append(l.ignored, column)
		}
	}
	if err := l.train(ctx, s.job.Step(0.45, 1), examples, rows); err != nil {
		return nil, err
	}

	trees, err := l.treeOdds(ctx, s.job, pairs, rows)
	if err != nil {
		return nil, err
	}
	verdicts := make([]verdict, len(examples))
	for i, e := range examples {
		verdicts[i] = verdict{trees[i], l.logChance(rowAt(rows, i)), e.linked}
	}
	l.blend = fitBlend(verdicts, math.Log(l.linkShare))
	var links, others []float64
	for i, e := range examples {
		if odds := l.blend.logOdds(verdicts[i].trees, verdicts[i].logChance); e.linked {
			links = append(links, odds)
		} else if e.uniform {
			others = append(others, odds)
		}
	}
	l.aucErr = math.Sqrt((1/float64(len(links)) + 1/float64(len(others))) / 12)
	l.auc, err = eval.AUC(links, others)
	return l, err
}

// train fits the folds side by side, and gives them any workers left over.
func (l *learner) train(ctx context.Context, job kernel.Job, examples []example, rows []float32) error {
	binned, start := make([]uint8, len(rows)), make([]float64, len(examples))
	prior := tune.F("PRIOR", 1)
	job.Spread(len(examples), 1024, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			l.bin(binned[i*evidence.Width:], rowAt(rows, i))
			start[i] = (prior - 1) * l.logChance(rowAt(rows, i))
		}
	})
	links, mean := 0.0, 0.0
	for i, e := range examples {
		mean += start[i] / float64(len(start))
		if e.linked {
			links++
		}
	}
	base := math.Log(links/(float64(len(examples))-links)) - mean

	workers := job.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var mu sync.Mutex
	grown := 0
	each := kernel.Job{Workers: max(1, workers/len(l.forests)), Progress: func(_, trees int) {
		mu.Lock()
		defer mu.Unlock()
		grown++
		job.Report(grown, trees*len(l.forests))
	}}
	return job.Quiet().Each(ctx, len(l.forests), 1, func(_, fold, _ int) (err error) {
		seen := boost.Examples{Width: evidence.Width, Rows: make([]uint8, 0, len(binned))}
		for i, e := range examples {
			if l.fold(e.Pair) != fold {
				seen.Rows = append(seen.Rows, binned[i*evidence.Width:][:evidence.Width]...)
				seen.Positive, seen.Start = append(seen.Positive, e.linked), append(seen.Start, base+start[i])
			}
		}
		l.forests[fold], err = boost.Train(ctx, each, seen, boost.Settings{
			Trees: tune.I("TREES", 200), Leaves: tune.I("LEAVES", 24), Depth: tune.I("DEPTH", 7),
			Rate: tune.F("RATE", 0.06), Penalty: tune.F("L2", 10), MinWeight: tune.F("MINW", 2),
			FeatureShare: tune.F("FEAT", 0.3), RowBudget: tune.I("ROWS", 12000), Tries: tune.I("TRIES", 1),
			Seed: l.seed + uint64(fold),
		})
		return err
	})
}

// treeOdds returns what each pair's own forest says of it.
func (l *learner) treeOdds(ctx context.Context, job kernel.Job, pairs []kernel.Pair, rows []float32) ([]float64, error) {
	const block = 1024
	odds := make([]float64, len(pairs))
	return odds, job.Quiet().Each(ctx, len(pairs), block, func(_, lo, hi int) error {
		binned, sums, places := make([]uint8, (hi-lo)*evidence.Width), make([]float64, hi-lo), make([]int, 0, hi-lo)
		for fold, forest := range l.forests {
			places = places[:0]
			for i := lo; i < hi; i++ {
				if l.fold(pairs[i]) == fold {
					l.bin(binned[len(places)*evidence.Width:], rowAt(rows, i))
					places = append(places, i)
				}
			}
			clear(sums)
			forest.Add(binned, sums[:len(places)])
			for j, i := range places {
				odds[i] = sums[j]
			}
		}
		return nil
	})
}
