package typed

// A model learns from folds: each hides a tenth of the facts, and is described from the rest. Its hidden facts
// are the positives, and all other unstated facts the negatives. So the odds are those of a graph that lacks a tenth.

import (
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

const folds = 10

// hiddenShare is that of the true facts which the odds assume to be missing.
const hiddenShare = 1.0 / folds

// The budgets of a fit, over all folds.
const (
	minedFacts      = 12_000 // that rules are found and judged on
	positiveFacts   = 8000   // each is asked from both ends
	negativeQueries = 8000
)

type trainer struct {
	*source
	seed    uint64
	foldOf  []int8 // by fact; −1 for those of the table
	rules   [][]rule
	records [][][]record // by relation, fold and rule
	data    learn.Dataset
}

func (t *trainer) graphOf(fold int) *graph {
	return t.graph(func(fact int32) bool { return int(t.foldOf[fact]) != fold })
}

// Fit learns from a typed network and some columns of its table.
func Fit(ctx context.Context, job par.Job, net *csr.Network, columns []string, seed uint64) (m *Model, err error) {
	t := &trainer{source: newSource(job, net, columns), seed: seed}
	t.foldOf = slices.Repeat([]int8{-1}, len(t.facts))
	for i, f := range net.Facts().Stated {
		t.foldOf[i] = int8(t.hash(seed, f).Below(folds))
	}
	whole, sample := t.whole(), t.sampleFacts(seed, minedFacts)
	m = &Model{Relations: net.Facts().Relations, Columns: columns, WalkSteps: whole.affordableWalk()}
	if t.rules, err = whole.discover(ctx, job.Step(0, 0.1), sample, t.foldOf); err != nil {
		return nil, err
	}
	if err := t.judgeRules(ctx, job.Step(0.1, 0.3), whole, sample); err != nil {
		return nil, err
	}
	for fold := 0; fold < folds && err == nil && len(sample) > 0; fold++ {
		err = t.addExamples(ctx, job.Quiet(), whole, fold, newRuleSet(t.judgedWithout(fold), m.WalkSteps))
		job.Step(0.3, 0.8).Report(fold+1, folds)
	}
	if m.setRules(t.judgedWithout(folds)); err != nil || !learn.Enough(t.data.Examples) {
		return m, err
	}
	x, stated := &t.data, float64(len(net.Facts().Stated))
	x.Width, x.Groups, x.Positives, x.Top = width, int(t.nodes), stated*hiddenShare, stated*hiddenShare
	x.Negatives, x.PositiveShare = float64(t.nodes)*float64(t.nodes)*float64(len(m.Relations)),
		min(positiveFacts/stated, 1)
	m.Odds, _, err = learn.Fit(ctx, job.Step(0.8, 1), x, learn.Config{
		Seed: seed, Folds: 3,
		MLP: learn.MLPSettings{Units: 48, Steps: min(6000, 200+int(stated)), Batch: 192, Rate: 0.01, Ridge: 10},
		Forest: boost.Settings{
			Trees: min(400, 30+int(stated)/10), Leaves: 32, Depth: 8, Rate: 0.08, Penalty: 20, MinWeight: 5,
			RowBudget: 40_000,
		},
	})
	return m, err
}

// affordableWalk returns how many steps an untyped walk can take from a usual query's node.
func (g *graph) affordableWalk() int {
	const probes, budget = 100, 3000
	d := g.newDescriber(&ruleSet{})
	for d.rules.walkSteps = 2; d.rules.walkSteps < longestWalk; d.rules.walkSteps++ {
		work := 0
		for i := 0; i < probes && len(g.edges) > 0; i++ {
			d.begin(query{node: g.edges[i*len(g.edges)/probes].node}, -1, -1)
			d.walk()
			for _, a := range d.frontier {
				work += len(g.around(a.node))
			}
		}
		if work > probes*budget {
			break
		}
	}
	return d.rules.walkSteps
}

func (t *trainer) judgeRules(ctx context.Context, job par.Job, whole *graph, sample [][]int32) (err error) {
	rules := newRuleSet(t.rules, 0)
	t.records = csr.Map(t.rules, func([]rule) [][]record { return make([][]record, folds) })
	for fold := 0; fold < folds && err == nil; fold++ {
		describers := t.graphOf(fold).newDescribers(rules)
		err = describers.Each(ctx, job.Quiet(), len(sample), 1, func(d *describer, r, _ int) error {
			asked := map[query]bool{}
			t.records[r][fold] = make([]record, len(t.rules[r]))
			for _, fact := range sample[r] {
				for end := int32(0); end < 2 && int(t.foldOf[fact]) == fold; end++ {
					if q, _ := queryOf(t.facts[fact], end); !asked[q] {
						asked[q] = true
						d.judge(rules.tries[q.step], q, whole.along(q.node, q.step), t.records[r][fold])
					}
				}
			}
			return nil
		})
		job.Report(fold+1, folds)
	}
	return err
}

func (t *trainer) judgedWithout(fold int) [][]rule {
	rules := make([][]rule, len(t.rules))
	for r := range rules {
		rules[r] = judged(t.rules[r], t.records[r], fold)
	}
	return rules
}

// A draw is a query to take examples from: one hidden answer, or with −1 a sample of the false ones.
type draw struct {
	query
	answer    int32
	chance    float64 // that the query is drawn for its false answers
	isUniform bool    // it was drawn from all queries alike
}

// draws returns those of a fold. The queries for negatives are chosen without a look at what is hidden,
// so that the chance of every example is known.
func (t *trainer) draws(g *graph, fold int) (list []draw) {
	const uniformShare = 0.2
	lacks, total, fits := map[query]float64{}, 0.0, sparse.New[float32](len(g.steps))
	for i, f := range t.net.Facts().Stated {
		for end := int32(0); end < 2 && int(t.foldOf[i]) == fold; end++ {
			if t.hash(t.seed, f).With(2+uint64(end)).Share() < positiveFacts/float64(len(t.net.Facts().Stated)) {
				q, answer := queryOf(f, end)
				list, lacks[q] = append(list, draw{query: q, answer: answer}), 0
			}
		}
	}
	for u := range t.nodes {
		g.plausible(u, &fits, func(_ query, lack float32) { total += float64(lack) })
	}
	steps, wanted := 2*len(t.net.Facts().Relations), min(negativeQueries, 4*float64(len(t.facts)))/folds
	floor := min(uniformShare*wanted/float64(t.nodes)/float64(steps), 1)
	chanceOf := func(lack float64) float64 { return 1 - (1-floor)*max(1-wanted*lack/(total+1e-9), 0) }
	for u := range t.nodes {
		random, own := keyed.New(t.seed, "queries").With(uint64(fold)).With(t.keys[u]), len(list)
		isNew := func(q query) bool {
			return !slices.ContainsFunc(list[own:], func(d draw) bool { return d.query == q })
		}
		for i := range random.Poisson(-math.Log1p(-min(floor, 0.9)) * float64(steps)) {
			if q := (query{u, int32(random.With(^uint64(i)).Below(steps))}); !slices.Contains(list[own:],
				draw{query: q, answer: -1}) {
				list, lacks[q] = append(list, draw{query: q, answer: -1, isUniform: true}), 0
			}
		}
		g.plausible(u, &fits, func(q query, lack float32) {
			isDrawn := random.With(uint64(q.step)).Share() < wanted*float64(lack)/total
			if isDrawn && isNew(q) {
				list = append(list, draw{query: q, answer: -1})
			}
			if _, isAsked := lacks[q]; isAsked || isDrawn {
				lacks[q] = float64(lack)
			}
		})
	}
	for i, d := range list {
		list[i].chance = chanceOf(lacks[d.query])
	}
	return list
}

const usualCandidates = 200

func (t *trainer) addExamples(ctx context.Context, job par.Job, whole *graph, fold int, rules *ruleSet) error {
	const uniformDraws = 3
	g := t.graphOf(fold)
	draws := t.draws(g, fold)
	parts := make([]learn.Dataset, len(draws))
	err := g.newDescribers(rules).Each(ctx, job, len(draws), 4, func(d *describer, lo, hi int) error {
		for i := lo; i < hi; i++ {
			q, answer, random := draws[i].query, draws[i].answer, keyed.New(t.seed, "answers").With(uint64(fold<<32+i))
			d.ask(q, -1, -1)
			likely := d.candidates(usualCandidates, func(int32) bool { return true })
			chanceAt := func(rank int) float64 { return float64(csr.One(rank >= 0)) * min(8/float64(rank+4), 1) }
			drawn, uniform := []int32{answer}, []int32(nil)
			if answer < 0 {
				for k := range uniformDraws {
					uniform = append(uniform, int32(random.With(^uint64(k)).Below(int(t.nodes))))
				}
				drawn = slices.Clone(uniform)
				for rank, v := range likely {
					if random.With(uint64(v)).Share() < chanceAt(rank) {
						drawn = append(drawn, v)
					}
				}
				slices.Sort(drawn)
				drawn = slices.DeleteFunc(slices.Compact(drawn), func(v int32) bool {
					return v == q.node || t.states(q.fact(v))
				})
			}
			for _, v := range drawn {
				if g.steps[q.step].facts == 0 || len(g.around(q.node)) == 0 || len(g.around(v)) == 0 {
					continue // only a hidden fact can have brought such a relation or node, which would give it away
				}
				chance := 1 - (1-chanceAt(slices.Index(likely, v)))*math.Pow(1-1/float64(t.nodes), uniformDraws)
				e := whole.example(q.fact(v))
				e.Uniform = draws[i].isUniform && slices.Contains(uniform, v)
				e.LogChance = math.Log(draws[i].chance * chance)
				parts[i].Values, parts[i].Examples = d.appendRow(parts[i].Values, v), append(parts[i].Examples, e)
			}
		}
		return nil
	})
	for _, part := range parts {
		t.data.Values, t.data.Examples = append(t.data.Values, part.Values...),
			append(t.data.Examples, part.Examples...)
	}
	return err
}

// example returns a fact of the whole graph as the learner takes it. A stated one is a positive. Folds go by the end
// with more neighbours, or the learner would come to know a bad node, and take its false facts for its habit.
// One of a few that have a relation, or one that has most of it, is not held out: the relation would go with it.
func (g *graph) example(f csr.Fact) learn.Example {
	const few, most = 4, 0.75
	e, skeleton := learn.Example{Key: [2]uint64{g.keys[f.U], g.keys[f.V]}, Positive: g.states(f)}, g.net.Skeleton()
	q, _ := queryOf(f, int32(csr.One(skeleton.Degree(f.V) > skeleton.Degree(f.U))))
	if s := &g.steps[q.step]; s.holders > few && float32(len(g.along(q.node, q.step))) < most*s.facts {
		e.Key = [2]uint64{g.keys[q.node], g.keys[q.node]}
	}
	return e
}
