package report

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/methods"
)

const (
	hiddenShare  = 0.1
	plantedShare = 0.05

	judgedRows     = 100  // the top of a list, on which its verdict rests
	deepest        = 1000 // rows that a test reads
	mostRepeats    = 5
	enoughBadNodes = 10 // over all repeats
	fewestLinks    = 3  // hidden or added in one repeat; fewer test nothing
	fewestSpam     = 15 // false links, below which a node is hardly bad
)

// A holdout is the held-out test of one list, over all its repeats.
type holdout struct {
	repeats int     // 0 if the network is too small to test
	changed int     // the links hidden or added in one repeat
	planted int     // what there is to find in one repeat: those links, or their bad nodes
	chance  float64 // that a row picked at random is right
	removed int     // suspects, before the damage
	flagged int     // the other nodes' links that the model finds more likely false than not
	own     hitCounts
	rule    hitCounts // of the simple rule that did best, if any applies
}

// hitCounts says how a method's lists did, place by place, summed over the repeats.
type hitCounts struct {
	method                  methods.Method
	listed, found, promised []float64
	flagged                 []float64  // the misses that are flagged links
	unflagged               *hitCounts // of the lists without those
}

type pairSet = map[gravlink.Pair]bool

// judged returns the length of the top of the list. Past the number planted, even a perfect list is wrong.
func (t holdout) judged() int { return min(judgedRows, t.planted) }

// upTo sums the first n places.
func upTo(places []float64, n int) float64 { return floats.Sum(places[:min(n, len(places))]) }

// test damages the network, and sees how much of the damage the method and some simple
// rules find. A small network is tested several times, but a log has only one end.
func (s *analysis) test(ctx context.Context, job par.Job, q question) (t holdout, err error) {
	counts := []hitCounts{{method: s.method}}
	if !q.ofNode {
		counts = append(counts, s.simpleRules()...)
	}
	g, flagged, err := s.testNetwork(ctx, job.Step(0, 0.2), q)
	if err != nil {
		return t, err
	}
	t.removed, t.flagged, job = s.g.NumNodes()-g.NumNodes(), len(flagged), job.Step(0.2, 1)
	for repeats := 1; t.repeats < repeats; t.repeats++ {
		options := append(slices.Clip(q.split), eval.Seed(s.Config.Seed+uint64(t.repeats)), eval.Negatives(1))
		split, err := eval.NewSplit(g, q.task, options...)
		if errors.Is(err, eval.ErrTooFew) {
			return holdout{}, nil
		} else if err != nil {
			return t, err
		}
		truth := t.note(split, q)
		if t.changed < fewestLinks || q.ofNode && t.changed < fewestSpam {
			return holdout{}, nil
		}
		if q.task != eval.Future {
			repeats = min((judgedRows+t.changed-1)/t.changed, mostRepeats)
		}
		depth := max(min(s.Rows, maxRows), judgedRows, min(t.planted, deepest)) + t.flagged
		if q.ofNode { // a few nodes hold all the changed links, and they get no chart
			repeats, depth = min(max(repeats, (enoughBadNodes+t.planted-1)/t.planted), mostRepeats), t.judged()
		}
		for i := range counts {
			step := par.Job{Workers: job.Workers}
			if i == 0 {
				step = job.Step(float64(t.repeats)/float64(repeats), float64(t.repeats+1)/float64(repeats))
			}
			scorer, err := counts[i].method.Fit(ctx, split.Graph(), s.testConfig(i == 0, step.Step(0, 0.6)))
			if err != nil {
				return t, err
			}
			list, err := q.answer(ctx, scorer, depth, step.Step(0.6, 1))
			if err != nil {
				return t, err
			}
			counts[i].add(list, truth, flagged)
		}
	}
	t.own = counts[0]
	for i, rule := range counts[1:] {
		if i == 0 || upTo(t.counted(rule).found, t.judged()) > upTo(t.counted(t.rule).found, t.judged()) {
			t.rule = rule
		}
	}
	return t, nil
}

// testsWithoutWeights is true where false links are planted. They would get ordinary weights,
// and a model that rightly doubts the network's own lightest links would seem to fail.
func (s *analysis) testsWithoutWeights(q question) bool {
	return q.task == eval.Spurious && s.g.Weighted() && s.model != nil
}

// note records the sizes of a split, and returns the right answers.
func (t *holdout) note(split *eval.Split, q question) pairSet {
	space, positives := pairs.Of((*csr.Network)(split.Graph()).Flat()), split.Positives()
	t.changed = len(positives)
	candidates := space.Unlinked()
	if q.ofNode {
		candidates, positives = float64(split.Graph().NumNodes()), nil
		for _, id := range split.BadNodes() {
			positives = append(positives, gravlink.Pair{U: id, V: id})
		}
	} else if q.task == eval.Spurious {
		candidates = float64(space.Links())
	}
	t.planted, t.chance = len(positives), float64(len(positives))/candidates
	truth := make(pairSet, len(positives))
	for _, p := range positives {
		truth[p] = true
	}
	return truth
}

// testConfig tells the method the shares that the test really damages, so that what it
// promises can be held against what it finds. The simple rules keep their defaults.
func (s *analysis) testConfig(own bool, job par.Job) methods.Config {
	if !own {
		return methods.Config{Workers: job.Workers}
	}
	c := s.Config
	if c.Progress = job.Progress; s.model != nil {
		c.MissingShare, c.FalseShare = hiddenShare, plantedShare/(1+plantedShare)
	}
	return c
}

// simpleRules are what one would try without a model: shared neighbours, three-step
// walks, popularity and recent activity, where they apply and are quick.
func (s *analysis) simpleRules() (rules []hitCounts) {
	quick, _ := methods.Affordable(s.g)
	for _, m := range quick {
		if m.Name != s.method.Name && slices.Contains([]string{"ra", "rp3", "pa", "recent"}, m.Name) {
			rules = append(rules, hitCounts{method: m})
		}
	}
	return rules
}

func (t *hitCounts) add(list []gravlink.Link, truth, flagged pairSet) {
	var unflagged []gravlink.Link
	for place, l := range list {
		if place == len(t.listed) {
			t.listed, t.found, t.promised = append(t.listed, 0), append(t.found, 0), append(t.promised, 0)
			t.flagged = append(t.flagged, 0)
		}
		pair := gravlink.Pair{U: l.U, V: l.V}
		t.listed[place]++
		t.found[place] += float64(csr.One(truth[pair]))
		t.promised[place] += l.Score
		if flagged[pair] {
			t.flagged[place]++
		} else {
			unflagged = append(unflagged, l)
		}
	}
	if len(flagged) > 0 {
		t.unflagged = cmp.Or(t.unflagged, &hitCounts{method: t.method})
		t.unflagged.add(unflagged, truth, nil)
	}
}
