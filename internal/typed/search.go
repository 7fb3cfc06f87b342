package typed

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/learn"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Searcher is a Model on a network. It implements rank.FactSearcher.
type Searcher struct {
	*Model
	*graph
	missingShare, falseShare float64
	rules                    *ruleSet
	strongest                func() *ruleSet
	describers               *par.Pool[*describer]
}

// On returns the Searcher of a typed network, of whose true facts a share is missing, and of whose
// stated ones a share is false.
func (m *Model) On(job par.Job, net *csr.Network, missingShare, falseShare float64) *Searcher {
	s := &Searcher{Model: m, graph: newSource(job, net, m.Columns).whole(), missingShare: missingShare,
		falseShare: falseShare}
	s.rules = newRuleSet(m.rulesOn(s.source), max(m.WalkSteps, 1))
	s.strongest = sync.OnceValue(func() *ruleSet {
		return newRuleSet(csr.Map(s.rules.of, strongest), 0)
	})
	s.describers = s.newDescribers(s.rules)
	return s
}

// strongest returns the most useful few of a relation's rules, and the surest of the others.
func strongest(rules []rule) []rule {
	const useful, sure = 6, 14
	rules = slices.Clone(rules)
	surest := func(r rule) float32 { return max(r.confidence[reachedFirst][0], r.confidence[reachedFirst][1]) }
	slices.SortStableFunc(rules[min(len(rules), useful):],
		func(a, b rule) int { return cmp.Compare(surest(b), surest(a)) })
	return rules[:min(len(rules), useful+sure)]
}

// Network returns the one that is searched.
func (s *Searcher) Network() *csr.Network { return s.net }

var oneWorker = par.Job{Workers: 1}

// chances returns the probability of each of some facts, given their rows. Stated ones are scored out of fold.
func (s *Searcher) chances(ctx context.Context, rows []float32, facts []csr.Fact) (scores []float64, err error) {
	examples := csr.Map(facts, s.example)
	if s.Odds == nil {
		scores = csr.Map(facts, s.byFrequency)
	} else {
		scores, err = s.Odds.LogOdds(ctx, oneWorker, learn.Rows{Values: rows, Width: width}, examples)
	}
	for i, logOdds := range scores {
		scores[i] = s.chance(facts[i], logOdds, examples[i].Positive)
	}
	return scores, err
}

// byFrequency stands in for the log-odds that a fact is missing, where nothing was learned.
func (s *Searcher) byFrequency(f csr.Fact) float64 {
	own := csr.One(s.states(f))
	ends := func(u int32, at step) float64 { return float64(len(s.along(u, at))-own) + 0.1 }
	return math.Log(hiddenShare * ends(f.U, 2*f.R) * ends(f.V, 2*f.R+1) / float64(s.steps[2*f.R].facts+1))
}

// chance turns the log-odds that a fact is missing into the probability that it is true.
//
// In a fold, the facts that the whole graph lacks count as false, so even a sure fact is only as likely to be hidden
// as to be one of those. The whole graph lacks less than a fold, which lowers the odds.
//
// A stated fact is false at the rate at which false ones fall on its place, over that at which any do.
func (s *Searcher) chance(f csr.Fact, logOdds float64, stated bool) float64 {
	const softness = 0.08 // keeps the order past that limit
	if stated && s.whyUnjudged(f) != "" {
		return 1 - s.falseShare
	}
	hidden, q := hiddenShare*(1-s.missingShare), boost.Sigmoid(min(max(logOdds, -200), 20))
	isTrue := q * (hidden + s.missingShare) / hidden
	isFalse := softness * math.Log1p(math.Exp(max(1-isTrue, -1.2-q)/softness))
	odds := isTrue / isFalse * s.missingShare / (s.missingShare + hidden)
	if stated {
		all := odds * (1 - s.missingShare) / s.missingShare
		return min(max(1-learn.Squash(s.falseShare*s.exposure(f)/all), 1e-15), 1-1e-15)
	}
	return min(odds/(1+odds), 1-1e-15)
}

// exposure returns how many false facts would fall on the place of a stated one, if each fact were copied with
// one mistake: equally often an end at random, another end of its relation, or another relation.
func (s *Searcher) exposure(f csr.Fact) float64 {
	if s.Odds == nil { // which would cancel the frequencies
		return 1 / float64(s.nodes)
	}
	out, in := float64(len(s.along(f.U, 2*f.R))), float64(len(s.along(f.V, 2*f.R+1)))
	facts, others := float64(s.steps[2*f.R].facts), 0
	for _, l := range s.listsOf(f.U) {
		others += csr.One(l.step&1 == 0 && l.step/2 != f.R && s.states(csr.Fact{U: f.U, R: l.step / 2, V: f.V}))
	}
	anyEnd, likeEnd := (out+in)/2/float64(s.nodes), (out-1)*(in-1)/facts
	return (anyEnd + likeEnd + float64(others)*facts/float64(len(s.net.Facts().Stated))) / 3
}

// whyUnjudged says why nothing speaks for or against a stated fact, and is otherwise empty.
func (s *Searcher) whyUnjudged(f csr.Fact) string {
	if min(len(s.around(f.U)), len(s.around(f.V))) == 1 {
		return "it is the only fact of one of its ends"
	} else if _, isKnown := slices.BinarySearch(s.Model.Relations, s.relations[f.R]); !isKnown {
		return "the model was fitted without its relation"
	}
	return ""
}

// describe returns the row of any fact, from the end for which that is less work.
func (d *describer) describe(f csr.Fact) []float32 {
	omitted, stated := slices.BinarySearchFunc(d.net.Facts().Stated, f, csr.CompareFacts)
	if !stated {
		omitted = -1
	}
	q, answer := queryOf(f, int32(csr.One(len(d.around(f.V)) < len(d.around(f.U)))))
	d.ask(q, answer, int32(omitted))
	d.rows = d.appendRow(d.rows[:0], answer)
	return d.rows
}

// ScoreFacts implements rank.FactSearcher.
func (s *Searcher) ScoreFacts(ctx context.Context, job par.Job, facts []csr.Fact) ([]float64, error) {
	scores, known := make([]float64, len(facts)), s.net.Facts()
	return scores, s.describers.Each(ctx, job, len(facts), 64, func(d *describer, lo, hi int) error {
		var rows []float32
		var places []int
		for i := lo; i < hi; i++ {
			if csr.HasFact(known.Confirmed, facts[i]) {
				scores[i] = 1
			} else if !csr.HasFact(known.Refuted, facts[i]) {
				rows, places = append(rows, d.describe(facts[i])...), append(places, i)
			}
		}
		chances, err := s.chances(ctx, rows, csr.Pick(facts, places))
		for k, chance := range chances {
			scores[places[k]] = chance
		}
		return err
	})
}

// Answers implements rank.FactSearcher.
func (s *Searcher) Answers(ctx context.Context, asked rank.Query, k int, wants func(csr.Fact) bool) ([]rank.Fact,
	error) {
	d, q := s.describers.Get(), query{asked.Node, stepOf(asked.Relation, asked.Inward)}
	isWanted := func(v int32) bool { return wants(q.fact(v)) && !csr.HasFact(s.net.Facts().Refuted, q.fact(v)) }
	d.ask(q, -1, -1)
	count := max(usualCandidates, min(k, int(s.nodes)))
	nodes := d.candidates(count, isWanted)
	if len(nodes) < k {
		for v := range s.nodes {
			d.of(v)
		}
		nodes = d.candidates(count, isWanted)
	}
	d.rows = d.rows[:0]
	for _, v := range nodes {
		d.rows = d.appendRow(d.rows, v)
	}
	facts := csr.Map(nodes, q.fact)
	scores, err := s.chances(ctx, d.rows, facts)
	s.describers.Put(d)
	found := make([]rank.Fact, len(scores))
	for i, score := range scores {
		found[i] = rank.Fact{Fact: facts[i], Score: score}
	}
	return found, err
}

type promise struct {
	query
	value float32
}

func comparePromises(a, b promise) int {
	return cmp.Or(cmp.Compare(b.value, a.value), int(a.node-b.node), int(a.step-b.step))
}

// Relations implements rank.FactSearcher.
func (s *Searcher) Relations(node int32, inward bool, count int) []int32 {
	d := s.describers.Get()
	list := d.appendPromises(nil, node, s.strongest(), func(q query) bool { return q.step&1 == int32(csr.One(inward)) })
	s.describers.Put(d)
	slices.SortFunc(list, comparePromises)
	relations := csr.Map(list, func(p promise) int32 { return p.step / 2 })
	for r := int32(0); int(r) < len(s.rules.of) && len(s.rules.of) <= count; r++ {
		if !slices.Contains(relations, r) {
			relations = append(relations, r)
		}
	}
	return relations[:min(len(relations), count)]
}

// Queries implements rank.FactSearcher.
func (s *Searcher) Queries(ctx context.Context, job par.Job, count int, wants func(rank.Query) bool) ([]rank.Query,
	error) {
	const grain = 256
	export := func(q query) rank.Query { return rank.Query{Node: q.node, Relation: q.step / 2, Inward: q.step&1 == 1} }
	parts := make([][]promise, int(s.nodes)/grain+1)
	err := s.describers.Each(ctx, job, int(s.nodes), grain, func(d *describer, lo, hi int) error {
		for u := int32(lo); u < int32(hi); u++ {
			parts[lo/grain] = d.appendPromises(parts[lo/grain], u, s.strongest(),
				func(q query) bool { return wants(export(q)) })
		}
		return nil
	})
	all := slices.Concat(parts...)
	slices.SortFunc(all, comparePromises)
	return csr.Map(all[:min(count, len(all))], func(p promise) rank.Query { return export(p.query) }), err
}

// appendPromises values the plausible queries of a node by what it lacks, and by the best of some
// rules that has a new answer.
func (d *describer) appendPromises(list []promise, u int32, rules *ruleSet, wants func(query) bool) []promise {
	d.fits[0].Clear()
	d.omitted, d.target = -1, -1
	d.plausible(u, &d.fits[0], func(q query, lack float32) {
		if !wants(q) {
			return
		}
		best := float32(0.01)
		d.byNode.Add(u, 1)
		for _, e := range d.along(u, q.step) {
			d.byNode.Add(e.node, 1)
		}
		d.follow(rules.tries[q.step], u, func(b *branch, ends []arrival) {
			if slices.ContainsFunc(ends, func(a arrival) bool { return d.byNode.Values[a.node] == 0 }) {
				best = max(best, rules.of[q.step/2][b.rule].confidence[reachedFirst][q.step&1])
			}
		})
		d.byNode.Clear()
		list = append(list, promise{q, best * float32(math.Sqrt(float64(min(lack, 10))))})
	})
	return list
}
