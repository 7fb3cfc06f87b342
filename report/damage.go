package report

import (
	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// A damage is a copy of the network that a test has changed.
type damage struct {
	g          *gravlink.Graph
	answers    subjectSet
	changed    int     // links
	candidates float64 // what the answers are among
}

type subjectSet = map[subject]bool

// splitOptions are those of one repeat of a test of links.
func (s *analysis) splitOptions(q question, seed uint64) []eval.Option {
	options := []eval.Option{eval.Seed(seed), eval.Negatives(1)}
	switch {
	case q.ofNode:
		return append(options, eval.Share(q.share), eval.Plant(eval.BadNodes))
	case !q.looksAhead():
		return append(options, eval.Share(q.share))
	case s.Config.Horizon > 0:
		return append(options, eval.Horizon(s.Config.Horizon))
	}
	return options
}

func (s *analysis) damageLinks(g *gravlink.Graph, q question, seed uint64) (damage, error) {
	split, err := eval.NewSplit(g, q.task, s.splitOptions(q, seed)...)
	if err != nil {
		return damage{}, err
	}
	d := damage{g: split.Graph(), answers: subjectSet{}, changed: len(split.Positives())}
	if q.ofNode {
		for _, id := range split.BadNodes() {
			d.answers[subject{U: id, V: id}] = true
		}
		d.candidates = float64(d.g.NumNodes())
		return d, nil
	}
	for _, p := range split.Positives() {
		d.answers[subject{U: p.U, V: p.V}] = true
	}
	space := pairs.Of((*csr.Network)(d.g).Flat())
	if q.task != eval.Spurious {
		d.candidates += space.Unlinked()
	}
	if q.task == eval.Spurious || q.task == eval.Next {
		d.candidates += float64(space.Links())
	}
	return d, nil
}

func damageFacts(g *gravlink.Graph, q question, seed uint64) (d damage, err error) {
	test, nodes := eval.FactTest{Share: q.share, Seed: seed}, float64(g.NumNodes())
	if q.task == eval.Spurious {
		test.Plant = eval.WrongEnd
	}
	var changed []gravlink.NamedFact
	if d.g, changed, err = test.Split(g); err != nil {
		return d, err
	}
	d.answers, d.changed, d.candidates = subjectSet{}, len(changed), float64(d.g.NumFacts())
	for _, f := range changed {
		u, _ := d.g.ID(f.U) // a split keeps every node
		v, _ := d.g.ID(f.V)
		d.answers[subject{U: u, Relation: f.Relation, V: v}] = true
	}
	if q.task == eval.Missing {
		d.candidates = nodes*(nodes-1)*float64(len(g.Relations())) - d.candidates
	}
	return d, nil
}
