package typed

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// sampleFacts returns about so many, by relation. A rare relation gets more than its share.
func (s *source) sampleFacts(seed uint64, count float64) [][]int32 {
	byRelation, roots := make([][]int32, len(s.net.Facts().Relations)), 0.0
	for i, f := range s.net.Facts().Stated {
		byRelation[f.R] = append(byRelation[f.R], int32(i))
	}
	for _, list := range byRelation {
		roots += math.Sqrt(float64(len(list)))
	}
	for r, list := range byRelation {
		share := count / roots / math.Sqrt(float64(len(list)))
		byRelation[r] = slices.DeleteFunc(list, func(i int32) bool {
			return s.hash(seed, s.facts[i]).With(1).Share() >= share
		})
	}
	return byRelation
}

// A find is what the sampled facts of a relation say for one path.
type find struct {
	path
	lastFact int32
	mass     float64 // for that fact
	work     float64

	usefulness [folds]float32
	facts      [folds]int32
}

// finder looks for the paths between the ends of facts, on one goroutine.
type finder struct {
	*graph
	foldOf  []int8
	longest int
	finds   map[path]*find

	fact, end int32
	trail     []int32  // the nodes of the path so far, after the other end
	lastSteps [][]edge // by node: its edges from the other end
}

// discover returns for each relation the rules that best reach its answers, within a budget of work.
func (g *graph) discover(ctx context.Context, job par.Job, sample [][]int32, foldOf []int8) ([][]rule, error) {
	const sparseDegree, mostFacts, walks = 10, 400, 1500
	longest, rules := 3, make([][]rule, len(sample))
	if len(g.edges) < sparseDegree*len(g.keys) {
		longest = longestRule
	}
	finders := par.Pool[*finder]{New: func() *finder {
		return &finder{graph: g, foldOf: foldOf, longest: longest, lastSteps: make([][]edge, len(g.keys))}
	}}
	return rules, finders.Each(ctx, job, len(sample), 1, func(f *finder, r, _ int) error {
		f.finds = map[path]*find{}
		stride := 1 + len(sample[r])/mostFacts
		for i := 0; i < len(sample[r]); i += stride {
			for end := range int32(2) {
				q, answer := queryOf(g.facts[sample[r][i]], end)
				f.fact, f.end, f.trail = sample[r][i], end, append(f.trail[:0], answer)
				for _, e := range g.around(answer) {
					f.lastSteps[e.node] = append(f.lastSteps[e.node], e)
				}
				f.walk(q.node, path{}, 1, 1, walks)
				for _, e := range g.around(answer) {
					f.lastSteps[e.node] = f.lastSteps[e.node][:0]
				}
			}
		}
		rules[r] = f.choose(float64(len(sample[r])/stride), max(mostRules/len(sample), 1))
		return nil
	})
}

const mostRules = 60_000

// walk extends a path that has reached u. Mass is the chance of that, and ends the number of nodes that the path
// seems to reach. The budget of walks is shared out evenly.
func (f *finder) walk(u int32, p path, mass, ends, budget float64) {
	length := len(f.trail) - 1
	for _, e := range f.lastSteps[u] {
		if e.fact != f.fact {
			p[length] = f.lists[e.back].step + 1
			f.note(p, mass*float64(e.backShare), min(ends/float64(e.backShare),
				float64(f.steps[p[length]-1].facts))+ends)
		}
	}
	if length+1 == f.longest || budget < 0.25 {
		return
	}
	f.trail, budget = append(f.trail, u), budget/float64(len(f.listsOf(u)))
	for l := f.first[u]; l < f.first[u+1]; l++ {
		all := f.edgesOf(l)
		taken := firstOf(all, 1+int(math.Pow(budget, 1/float64(2*(f.longest-length)-3))))
		p[length] = f.lists[l].step + 1
		for _, e := range taken {
			if !slices.Contains(f.trail, e.node) {
				f.walk(e.node, p, mass/float64(len(taken)), ends*float64(len(all)), budget/float64(len(taken)))
			}
		}
	}
	f.trail = f.trail[:length+1]
}

func (f *finder) note(p path, mass, work float64) {
	if f.end == 1 {
		p = p.reversed()
	}
	found := f.finds[p]
	if found == nil {
		found = &find{path: p, lastFact: -1}
		f.finds[p] = found
	}
	fold := f.foldOf[f.fact]
	if found.lastFact != f.fact {
		found.lastFact, found.mass = f.fact, 0
		found.facts[fold]++
	}
	found.usefulness[fold] += float32(math.Sqrt(found.mass+mass) - math.Sqrt(found.mass))
	found.mass, found.work = found.mass+mass, max(found.work, work)
}

// choose returns the best rules of so many facts, the best first. After them come those that are best without
// some fold: a rule that was chosen for a fact's sake would seem to foresee it.
func (f *finder) choose(facts float64, most int) (rules []rule) {
	const enough, usualWork, budget = 300, 2000, 300_000
	type valued struct {
		path
		usefulness, work float64
	}
	places := map[path]int{}
	for but := folds; but >= 0; but-- {
		var list []valued
		for _, found := range f.finds {
			var usefulness, support float64
			for fold := range folds {
				if fold != but {
					usefulness, support = usefulness+float64(found.usefulness[fold]), support+float64(found.facts[fold])
				}
			}
			if support > 1 {
				list = append(list, valued{found.path, usefulness / math.Sqrt(1+found.work/usualWork),
					found.work * math.Sqrt(support/max(facts, 1))})
			}
		}
		slices.SortFunc(list, func(a, b valued) int {
			if a.usefulness != b.usefulness {
				return cmp.Compare(b.usefulness, a.usefulness)
			}
			return slices.Compare(a.path[:], b.path[:])
		})
		left, room := float64(budget), min(most, enough)
		for _, v := range list {
			if v.work > left || room == 0 {
				continue
			} else if _, isChosen := places[v.path]; !isChosen {
				places[v.path], rules = len(rules), append(rules, rule{path: v.path})
			}
			rules[places[v.path]].chosenWithout |= 1 << but
			left, room = left-v.work, room-1
		}
	}
	return rules
}

// A record counts, like a confidence, the ends that a rule reached and the missing answers among them.
type record struct{ hits, ends confidence }

// judge adds to the records of a step's rules what they reach for one query, given all its true answers.
func (d *describer) judge(t trie, q query, answers []edge, records []record) {
	d.begin(q, -1, -1)
	for _, e := range answers {
		d.of(e.node).isMissing = true
	}
	d.follow(t, q.node, func(b *branch, ends []arrival) {
		r := &records[b.rule]
		for _, a := range ends {
			e := d.of(a.node)
			if e.isKnown {
				continue
			}
			class := e.classify(b.length)
			r.ends[class][q.step&1]++
			r.hits[class][q.step&1] += float32(csr.One(e.isMissing))
		}
	})
}

// judged returns the rules with their confidences from the records of all folds but one, less those that never held.
func judged(rules []rule, records [][]record, but int) (kept []rule) {
	const prior = 5
	for i, r := range rules {
		for class := range classes {
			for end := range 2 {
				var hits, ends float32
				for fold, own := range records {
					if fold != but {
						hits, ends = hits+own[i].hits[class][end], ends+own[i].ends[class][end]
					}
				}
				r.confidence[class][end] = hits / (ends + prior)
			}
		}
		if r.confidence != (confidence{}) && r.chosenWithout>>but&1 == 1 {
			kept = append(kept, r)
		}
	}
	return kept
}
