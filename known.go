package gravlink

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// ErrConflict means that one pair is given both verdicts.
var ErrConflict = errors.New("the pair is both confirmed and refuted")

// Label is a verdict on a pair of nodes, by their names. With two sides, U is of the first.
//
// A confirmed pair is a link that no method lists as spurious. If it was none, it gets
// the geometric mean of the weights and the time of the last event. A refuted pair is a
// known non-link, and loses any link. A model of package ensemble also learns from the
// labels how to rank and score the other pairs. Give them to [Graph.Apply].
type Label struct {
	U, V      string
	Confirmed bool
	Relation  string // in a [Typed] graph, where the verdict is on that one fact
}

// AddNonLink adds two numbered nodes that are known not to be linked, as a viewer and a
// film that was rated low are. If the pair is also added as a link, it is a link.
func (b *Builder) AddNonLink(u, v int64) { b.nonLinks.add(b.numberCode(u), b.numberCode(v)) }

// AddNamedNonLink is [Builder.AddNonLink] for named nodes.
func (b *Builder) AddNamedNonLink(u, v string) {
	b.nonLinks.add(b.nameCode(u, hashName(u)), b.nameCode(v, hashName(v)))
}

// NumNonLinks returns the number of known non-links, refuted pairs included. No method lists them as missing.
func (g *Graph) NumNonLinks() int {
	_, _, nonLinks := g.view().Counts()
	return nonLinks
}

// HasNonLink reports whether two nodes are known not to be linked; with direction, from u to v.
func (g *Graph) HasNonLink(u, v int64) bool { return g.status(u, v) == csr.NonLink }

// NonLinks returns every known non-link once, in the order of [Graph.Links].
func (g *Graph) NonLinks() iter.Seq2[int64, int64] {
	return func(yield func(u, v int64) bool) {
		for _, p := range g.net().NonLinkPairs() {
			if !yield(g.net().ID(p.U), g.net().ID(p.V)) {
				return
			}
		}
	}
}

// Labels returns the graph's labels, in the order of [Graph.Links]. A [Typed] graph gives its
// confirmed facts, and then the refuted.
func (g *Graph) Labels() (labels []Label) {
	if facts := g.view().Facts(); facts != nil {
		for i, f := range slices.Concat(facts.Confirmed, facts.Rejected) {
			labels = append(labels, Label{g.net().Name(f.U), g.net().Name(f.V), i < len(facts.Confirmed),
				facts.Relations[f.R]})
		}
		return labels
	}
	return csr.Map(g.net().Verdicts(), func(v csr.Verdict) Label {
		return Label{U: g.net().Name(v.U), V: g.net().Name(v.V), Confirmed: v.Confirmed}
	})
}

// withLabels is the last step of Apply.
func (g *Graph) withLabels(labels []Label) (*Graph, error) {
	var verdicts []csr.Verdict
	g = (*Graph)(g.net())
	net, said := g.net(), make(map[csr.Fact]bool, len(labels))
	for i, label := range labels {
		f, err := g.locateLabel(label)
		if confirmed, repeated := said[f]; err == nil && f.U == f.V {
			err = net.PairError(f.Pair(), ErrSameNode)
		} else if err == nil && repeated && confirmed != label.Confirmed {
			err = net.PairError(f.Pair(), ErrConflict)
		} else if !repeated {
			verdicts = append(verdicts, csr.Verdict{Pair: f.Pair(), Confirmed: label.Confirmed})
		}
		if said[f] = label.Confirmed; err != nil {
			return nil, fmt.Errorf("label %d: %w", i, err)
		}
	}
	if g.Typed() && len(labels) > 0 {
		return (*Graph)(net.WithFacts(net.Facts().Labelled(said))), nil
	}
	return (*Graph)(net.WithVerdicts(verdicts)), nil
}

// locateLabel returns the pair of a label in canonical form, with its relation if links have types.
func (g *Graph) locateLabel(label Label) (f csr.Fact, err error) {
	u, errU := g.locateName(FirstSide, label.U)
	v, errV := g.locateName(SecondSide, label.V)
	if err = cmp.Or(errU, errV); err != nil {
		return f, err
	} else if g.Typed() || label.Relation != "" {
		f.R, err = g.locateRelation(label.Relation)
	}
	p := g.net().Canonical(u, v)
	return csr.Fact{U: p.U, R: f.R, V: p.V}, err
}
