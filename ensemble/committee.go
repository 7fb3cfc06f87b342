package ensemble

import (
	"context"
	"math"
	"math/bits"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
)

// folds says which examples each forest of a committee may see, and which
// forest judges a pair. The judge of a pair never sees it.
type folds interface {
	count() int
	sees(fold int, p csr.Pair) bool
	judge(p csr.Pair) int
}

// pairFolds hides a quarter of the pairs from each forest.
type pairFolds struct{ seed uint64 }

func (pairFolds) count() int                       { return 4 }
func (f pairFolds) sees(fold int, p csr.Pair) bool { return f.judge(p) != fold }

func (f pairFolds) judge(p csr.Pair) int {
	return int(evidence.Hash(f.seed, evidence.ForModel, p) % uint64(f.count()))
}

// nodeFolds hides both nodes of a pair from its judge. Nodes fall into seven
// groups, and each forest is denied three: a line of the Fano plane, in which
// any two points share a line.
type nodeFolds struct{ seed uint64 }

func (nodeFolds) count() int { return 7 }

// deniedTo returns the forests that may not see u, as bits.
func (f nodeFolds) deniedTo(u int32) uint {
	const line = 0b1011
	lines := uint(line) << (evidence.Hash(f.seed, evidence.ForModel, csr.Pair{U: u, V: u}) % 7)
	return (lines | lines>>7) & 0x7f
}

func (f nodeFolds) sees(fold int, p csr.Pair) bool {
	return (f.deniedTo(p.U)|f.deniedTo(p.V))>>fold&1 == 0
}

func (f nodeFolds) judge(p csr.Pair) int {
	return bits.TrailingZeros(f.deniedTo(p.U) & f.deniedTo(p.V))
}

// committee is a forest for each fold, and the blend that turns their output into log o.
type committee struct {
	folds
	forests []*boost.Forest
	blend   blend
}

// table is pairs with their evidence, as the forests take it.
type table struct {
	pairs     []csr.Pair
	bins      []uint8
	logChance []float64
}

func (t table) row(i int) []uint8 { return t.bins[i*evidence.Width:][:evidence.Width] }

// training is the examples.
type training struct {
	table
	blurred []uint8 // the bins that forests learn from
	linked  []bool
}

// trainCommittee also returns log o of each example, from its judge.
func trainCommittee(ctx context.Context, job par.Job, f folds, t training, d design, settings boost.Settings) (*committee, []float64, error) {
	c := &committee{folds: f, forests: make([]*boost.Forest, f.count())}
	// The forests start halfway between ignoring the chance of being drawn and
	// taking it for the odds, which leaves them the least to learn.
	links, meanLogChance := 0.0, stat.Mean(t.logChance, nil)
	for _, isLink := range t.linked {
		if isLink {
			links++
		}
	}
	base := math.Log(links / (float64(len(t.linked)) - links))

	var mu sync.Mutex
	grown := 0
	err := job.Quiet().Each(ctx, f.count(), 1, func(_, fold, _ int) (err error) {
		reported := 0
		each := par.Job{Workers: max(1, job.Goroutines()/f.count()), Progress: func(done, trees int) {
			mu.Lock()
			defer mu.Unlock()
			grown, reported = grown+done-reported, done
			job.Report(grown, trees*f.count())
		}}
		seen, own := boost.Examples{Width: evidence.Width, Rows: make([]uint8, 0, len(t.bins))}, settings
		for i, p := range t.pairs {
			if f.sees(fold, p) {
				seen.Rows, seen.Positive = append(seen.Rows, t.blurred[i*evidence.Width:][:evidence.Width]...), append(seen.Positive, t.linked[i])
				seen.Start = append(seen.Start, base-(t.logChance[i]-meanLogChance)/2)
			}
		}
		own.Seed = settings.Seed*uint64(f.count()) + uint64(fold)
		c.forests[fold], err = boost.Train(ctx, each, seen, own)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	odds, err := c.treeOdds(ctx, job, t.table)
	if err != nil {
		return nil, nil, err
	}
	c.blend = fitBlend(odds, t.logChance, t.linked, math.Log(d.linkShare))
	c.blend.apply(odds, t.logChance)
	return c, odds, nil
}

// treeOdds returns what its judge says of each pair.
func (c *committee) treeOdds(ctx context.Context, job par.Job, t table) ([]float64, error) {
	const block = 1024
	odds := make([]float64, len(t.pairs))
	return odds, job.Quiet().Each(ctx, len(odds), block, func(_, lo, hi int) error {
		places := make([][]int, len(c.forests))
		for i := lo; i < hi; i++ {
			fold := c.judge(t.pairs[i])
			places[fold] = append(places[fold], i)
		}
		var rows []uint8
		for fold, forest := range c.forests {
			rows = rows[:0]
			for _, i := range places[fold] {
				rows = append(rows, t.row(i)...)
			}
			sums := make([]float64, len(places[fold]))
			forest.Add(rows, sums)
			for j, i := range places[fold] {
				odds[i] = sums[j]
			}
		}
		return nil
	})
}
