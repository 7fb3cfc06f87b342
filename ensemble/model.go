package ensemble

import (
	"context"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Model gives the probability that two nodes of one graph are truly linked.
// It implements [gravlink.Scorer] and is safe for concurrent use.
type Model struct {
	handle
	g           *gravlink.Graph
	design      design
	source      *evidence.Source
	learner     *learner // nil if the graph has too few examples
	communities func() *gravlink.Communities

	logDensity  float64 // of links among unlinked pairs: log o for a pair without evidence
	missingRate float64 // the probability of such a pair
	falseShare  float64
}

type handle = rank.Handle

// A model needs this many links, and as many uniformly drawn unlinked pairs.
const fewestExamples = 30

// Fit learns from a snapshot of g. The same graph and seed give the same model.
// It fails only for an invalid option or when ctx ends: a graph that is too
// small or too complete to learn from gets a fixed ranking and a [Model.Notice].
func Fit(ctx context.Context, g graph.Graph, options ...Option) (*Model, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	m := &Model{g: gravlink.NewGraph(g), falseShare: s.falseShare}
	arrays := (*csr.Network)(m.g).Skeleton()
	m.design = newDesign(arrays)
	m.communities = sync.OnceValue(func() *gravlink.Communities { return gravlink.DetectCommunities(m.g) })
	if m.source, err = evidence.New(ctx, s.job.Step(0, 0.15), arrays, s.seed); err != nil {
		return nil, err
	}
	m.logDensity = m.design.logDensity()
	m.missingRate = float64(arrays.Links()) / max(arrays.UnlinkedPairs(), 1) * s.missingShare / (1 - s.missingShare)

	if examples := m.design.enoughExamples(s.seed); examples == nil {
		m.missingRate = min(m.missingRate, s.missingShare)
	} else if m.learner, err = learn(ctx, s, m.design, m.source, examples); err != nil {
		return nil, err
	}
	m.handle = rank.NewHandle(m, rank.NewRanker((*csr.Network)(m.g), newMethod(m)))
	return m, nil
}

// enoughExamples returns the examples, or nil if there are too few of either kind.
func (d design) enoughExamples(seed uint64) []example {
	if d.g.Links() < fewestExamples {
		return nil
	}
	examples, uniform := d.examples(seed), 0
	for _, e := range examples {
		if e.uniform {
			uniform++
		}
	}
	if uniform < fewestExamples {
		return nil
	}
	return examples
}

// Graph returns the snapshot that the model learned from.
func (m *Model) Graph() *gravlink.Graph { return m.g }

// Score returns the probability that two different nodes are truly linked: for
// an unlinked pair that the link is missing, and for a link that it is not false.
// For many pairs, [gravlink.ScorePairs] is several times faster.
func (m *Model) Score(u, v int64) (float64, error) { return rank.Score(&m.handle, u, v) }

// AUC returns the chance that the model ranks a link above a random unlinked
// pair, measured on pairs that it was not fitted on. 0.5 is chance, and is also
// what a model that could not learn returns.
func (m *Model) AUC() float64 {
	if m.learner == nil {
		return 0.5
	}
	return m.learner.auc
}

// Notice returns a sentence for the user if the model's lists deserve little
// trust, and otherwise the empty string.
func (m *Model) Notice() string {
	const nearChance = 0.6
	switch l := m.learner; {
	case l == nil:
		return fmt.Sprintf("the network is too small or too complete to learn from (links: %d, unlinked pairs: %.0f); pairs are ranked by their short paths and degrees, and the probabilities are little more than the assumed shares",
			m.g.NumLinks(), m.design.g.UnlinkedPairs())
	case l.auc < max(nearChance, 0.5+2.5*l.aucErr):
		return fmt.Sprintf("the model's held-out AUC is %.2f, near chance: this network's structure says little about its links, so do not rely on the ranking", l.auc)
	}
	return ""
}

// logOdds returns log o for each pair, whose evidence is in rows.
func (m *Model) logOdds(ctx context.Context, job par.Job, pairs []csr.Pair, rows []float32) (odds []float64, err error) {
	if m.learner == nil {
		odds = make([]float64, len(pairs))
		for i := range odds {
			odds[i] = m.logDensity + m.guess(rowAt(rows, i))
		}
		return odds, nil
	}
	t := m.learner.tabulate(job, pairs, rows)
	odds, err = m.learner.treeOdds(ctx, job, t)
	m.learner.blend.apply(odds, t.logChance)
	return odds, err
}

// guess stands in for learning. It orders pairs by how often the random walks
// would draw them, and moves the odds by less than a factor of two.
func (m *Model) guess(row *evidence.Row) float64 {
	rates := m.design.rates(row)
	support := (rates[byDegrees] + rates[byTwoHops] + rates[byThreeHops]) / rates[uniformly]
	return math.Ln2 * (support - 3) / (support + 3) // an average pair has a support of 3
}

func (m *Model) scorePairs(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float64, error) {
	const batch = 1 << 18 // bounds the evidence held at once
	scores, total := make([]float64, 0, len(pairs)), float64(len(pairs))
	for len(scores) < len(pairs) {
		some := pairs[len(scores):min(len(scores)+batch, len(pairs))]
		rows, err := m.source.Describe(ctx, job.Step(float64(len(scores))/total, float64(len(scores)+len(some))/total), some)
		if err != nil {
			return nil, err
		}
		odds, err := m.logOdds(ctx, job, some, rows)
		if err != nil {
			return nil, err
		}
		for i, p := range some {
			scores = append(scores, m.probability(odds[i], m.design.g.Linked(p.U, p.V)))
		}
	}
	return scores, ctx.Err()
}
