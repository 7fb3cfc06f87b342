package boost

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Examples are binned rows with their labels.
type Examples struct {
	Width    int // at most 65,536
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
	Seed                 uint64
}

// Train returns a forest that adds to Start.
func Train(ctx context.Context, job par.Job, examples Examples, settings Settings) (*Forest, error) {
	const treesPerSample = 4
	forest := &Forest{width: examples.Width, trees: make([]tree, settings.Trees)}
	random := rand.New(rand.NewPCG(settings.Seed, 0))
	g := newGrower(job.Quiet(), examples.Width, settings, random)
	logits, grown := slices.Clone(examples.Start), 0
	var s sample
	for trees := range slices.Chunk(forest.trees, treesPerSample) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.draw(examples, logits, settings.RowBudget, random)
		for i := range trees {
			g.grow(&trees[i], &s)
		}
		(&Forest{examples.Width, trees}).Add(examples.Rows, logits)
		grown += len(trees)
		job.Report(grown, settings.Trees)
	}
	return forest, nil
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// derivatives returns those of the logistic loss.
func derivatives(logit float64, positive bool) (gradient, hessian float64) {
	p := Sigmoid(logit)
	if positive {
		return p - 1, p * (1 - p)
	}
	return p, p * (1 - p)
}

// sample is the rows that a few trees learn from, copied together to stay in cache.
type sample struct {
	rows           []uint8
	positive       []bool
	logits, weight []float64
	importance     []float64 // by example
}

// draw is importance sampling: it picks rows in proportion to their gradient, since most
// soon have almost none, and weights them by their inverse probability.
func (s *sample) draw(examples Examples, logits []float64, budget int, random *rand.Rand) {
	s.importance = csr.Resize(s.importance, len(logits))
	total := 0.0
	for i, logit := range logits {
		gradient, _ := derivatives(logit, examples.Positive[i])
		s.importance[i] = math.Abs(gradient)
		total += s.importance[i]
	}
	s.rows, s.positive, s.logits, s.weight = s.rows[:0], s.positive[:0], s.logits[:0], s.weight[:0]
	for i, importance := range s.importance {
		if chance := importance * float64(budget) / total; random.Float64() < chance {
			s.rows = append(s.rows, examples.Rows[i*examples.Width:][:examples.Width]...)
			s.positive = append(s.positive, examples.Positive[i])
			s.logits = append(s.logits, logits[i])
			s.weight = append(s.weight, max(1, 1/chance))
		}
	}
}
