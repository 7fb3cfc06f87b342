package boost

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/kernel"
)

// Examples are binned rows with their labels.
type Examples struct {
	Width    int // at most 256
	Rows     []uint8
	Positive []bool
	Start    []float64 // log-odds before any tree
}

// Settings shape a forest.
type Settings struct {
	Trees, Leaves, Depth int // at most 32 leaves
	Rate                 float64
	Penalty              float64 // L2, on leaf values
	MinWeight            float64 // the least total hessian in a leaf
	FeatureShare         float64 // of the features that each tree sees
	RowBudget            int     // about how many rows each tree sees
	Tries                int     // random thresholds for each feature and leaf
	Seed                 uint64
}

// Train returns a forest that adds to Start.
func Train(ctx context.Context, job kernel.Job, examples Examples, settings Settings) (*Forest, error) {
	forest := &Forest{width: examples.Width, trees: make([]tree, settings.Trees)}
	g := newGrower(job.Quiet(), examples, settings)
	logits := append([]float64(nil), examples.Start...)
	for i := range forest.trees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		g.sample(logits)
		g.grow(&forest.trees[i])
		forest.trees[i].add(examples.Rows, examples.Width, logits)
		job.Report(i+1, settings.Trees)
	}
	return forest, nil
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// sample picks the rows and features of the next tree. Most rows soon become
// easy and teach little, so a row is picked in proportion to its gradient and
// weighted up to match, which keeps the histograms unbiased.
func (g *grower) sample(logits []float64) {
	const floor = 0.1 // lets the hessian count too
	total := 0.0
	for i, logit := range logits {
		p := Sigmoid(logit)
		m := moments{p, p * (1 - p)}
		if g.Positive[i] {
			m.gradient--
		}
		g.all[i] = m
		total += math.Abs(m.gradient) + floor*m.hessian
	}
	scale := float64(g.RowBudget) / total
	g.picked = g.picked[:0]
	for i, m := range g.all {
		chance := min(1, scale*(math.Abs(m.gradient)+floor*m.hessian))
		if g.random.Float64() < chance {
			g.picked = append(g.picked, row{int32(i), float32(m.gradient / chance), float32(m.hessian / chance)})
		}
	}
	g.random.Shuffle(len(g.features), func(i, j int) { g.features[i], g.features[j] = g.features[j], g.features[i] })
}

func newGrower(job kernel.Job, examples Examples, settings Settings) *grower {
	g := &grower{Examples: examples, Settings: settings, job: job, random: rand.New(rand.NewPCG(settings.Seed, 0))}
	g.all = make([]moments, len(examples.Positive))
	for feature := range examples.Width {
		g.features = append(g.features, uint8(feature))
	}
	g.seen = max(1, int(settings.FeatureShare*float64(examples.Width)))
	for range settings.Leaves {
		g.leaves = append(g.leaves, leaf{histograms: make([]histogram, g.seen)})
	}
	return g
}
