package report

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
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
	period  string    // that was held back
	hides   bool      // the links were hidden, so that those which the network really lacks count as misses
}

// hitCounts says how a method's lists did, place by place, summed over the repeats.
type hitCounts struct {
	contender
	listed, found, promised []float64
	flagged                 []float64  // the misses that are flagged links
	unflagged               *hitCounts // of the lists without those
}

// judged returns the length of the top of the list. Past the number planted, even a perfect list is wrong.
func (t holdout) judged() int { return min(judgedRows, t.planted) }

// upTo sums the first n places.
func upTo(places []float64, n int) float64 { return floats.Sum(places[:min(n, len(places))]) }

// test damages the network, and sees how much of the damage the method and some simple
// rules find. A small network is tested several times, but a log has only one end.
func (s *analysis) test(ctx context.Context, job par.Job, q question) (t holdout, err error) {
	if q.ofNode && s.ofFacts { // no way to plant such nodes is known
		return t, nil
	}
	counts := csr.Map(q.contenders, func(c contender) hitCounts { return hitCounts{contender: c} })
	damaged := s.damageLinks
	if s.ofFacts {
		damaged = damageFacts
	}
	g, flagged, err := s.testNetwork(ctx, job.Step(0, 0.2), q)
	if err != nil {
		return t, err
	}
	t.removed, t.flagged, job = s.g.NumNodes()-g.NumNodes(), len(flagged), job.Step(0.2, 1)
	for repeats := 1; t.repeats < repeats; t.repeats++ {
		d, err := damaged(g, q, s.Config.Seed+uint64(t.repeats))
		if err != nil && !errors.Is(err, eval.ErrTooFew) {
			return t, err
		} else if d.changed < fewestLinks || q.ofNode && d.changed < fewestSpam {
			return holdout{}, nil
		}
		t.changed, t.planted, t.chance = d.changed, len(d.answers), float64(len(d.answers))/d.candidates
		if t.hides = q.task == eval.Missing; q.looksAhead() {
			t.period = s.heldBack((*csr.Network)(d.g).Flat())
		} else {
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
			scorer, err := counts[i].fit(ctx, d.g, s.testConfig(i == 0, step.Step(0, 0.6)))
			if err != nil {
				return t, err
			}
			list, err := q.answer(ctx, step.Step(0.6, 1), scorer, depth)
			if err != nil {
				return t, err
			}
			counts[i].add(list, d.answers, flagged)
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

func (t *hitCounts) add(list []finding, truth, flagged subjectSet) {
	var unflagged []finding
	for place, l := range list {
		if place == len(t.listed) {
			t.listed, t.found, t.promised = append(t.listed, 0), append(t.found, 0), append(t.promised, 0)
			t.flagged = append(t.flagged, 0)
		}
		t.listed[place]++
		t.found[place] += float64(csr.One(truth[l.subject]))
		t.promised[place] += l.chance
		if flagged[l.subject] {
			t.flagged[place]++
		} else {
			unflagged = append(unflagged, l)
		}
	}
	if len(flagged) > 0 {
		t.unflagged = cmp.Or(t.unflagged, &hitCounts{contender: t.contender})
		t.unflagged.add(unflagged, truth, nil)
	}
}
