package gravlink

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/internal/csr"
)

// MaxRelations is the most that a [Typed] graph may have.
const MaxRelations = csr.MaxRelations

// ErrUnknownRelation means that a [Typed] graph has no relation of some name.
var ErrUnknownRelation = errors.New("unknown relation")

// Fact is a typed link from U to V. Where it is an argument, its Score plays no part.
type Fact struct {
	U        int64
	Relation string
	V        int64
	Score    float64
}

// NamedFact is a typed link by the names of its ends.
type NamedFact struct{ U, Relation, V string }

// Typed reports whether links have types. The graph is then also directed, with a link wherever there is a fact.
func (g *Graph) Typed() bool { return g.view().Facts() != nil }

func (g *Graph) facts() *csr.Facts { return cmp.Or(g.view().Facts(), &csr.Facts{}) }

// Relations returns the types of the links, ascending.
func (g *Graph) Relations() []string { return slices.Clone(g.facts().Relations) }

// NumFacts returns the number of typed links. One pair can have several.
func (g *Graph) NumFacts() int { return len(g.facts().Stated) }

// Facts returns every typed link, by source, relation and target.
func (g *Graph) Facts() iter.Seq[Fact] { return g.each(g.facts().Stated) }

// FalseFacts returns those that are known to be false, refuted ones included, in the same order.
func (g *Graph) FalseFacts() iter.Seq[Fact] { return g.each(g.facts().Refuted) }

func (g *Graph) each(facts []csr.Fact) iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for _, f := range facts {
			if !yield(g.exportFact(f, 0)) {
				return
			}
		}
	}
}

// HasFact reports whether the graph states f.
func (g *Graph) HasFact(f Fact) bool {
	own, err := g.locateFact(f)
	return err == nil && csr.HasFact(g.facts().Stated, own)
}

func (g *Graph) exportFact(f csr.Fact, score float64) Fact {
	return Fact{g.net().ID(f.U), g.facts().Relations[f.R], g.net().ID(f.V), score}
}

func (g *Graph) locateRelation(name string) (int32, error) {
	if r, ok := g.facts().Relation(name); ok {
		return r, nil
	}
	return 0, fmt.Errorf("%w %q", ErrUnknownRelation, name)
}

func (g *Graph) locateFact(f Fact) (csr.Fact, error) {
	p, endsErr := g.net().Ends(f.U, f.V)
	r, err := g.locateRelation(f.Relation)
	return csr.Fact{U: p.U, R: r, V: p.V}, cmp.Or(endsErr, err)
}

// relationTable numbers relations as they come.
type relationTable struct {
	names []string
	index map[string]int32
}

var errRelations = fmt.Errorf("%w: a graph holds at most %d relations, each with a name", ErrArgument, MaxRelations)

func (t *relationTable) code(name string) (int32, error) {
	r, ok := t.index[name]
	if !ok {
		if name == "" || len(t.names) == MaxRelations {
			return 0, errRelations
		} else if t.index == nil {
			t.index = map[string]int32{}
		}
		r, t.names = int32(len(t.names)), append(t.names, strings.Clone(name))
		t.index[t.names[r]] = r
	}
	return r, nil
}

// factRows are a Builder's stated or refuted facts.
type factRows struct {
	ends      []csr.Pair
	relations []int32
}

// AddFact adds a typed link, and makes the graph [Typed]. Such a graph can have no other links or layers.
func (b *Builder) AddFact(f NamedFact) { b.addFact(&b.facts[0], f) }

// AddFalseFact adds a typed link that is known to be false, unless it is also added as a fact.
func (b *Builder) AddFalseFact(f NamedFact) { b.addFact(&b.facts[1], f) }

func (b *Builder) addFact(rows *factRows, f NamedFact) {
	r, err := b.relations.code(f.Relation)
	b.Layers, b.err, rows.relations = b.Layers|Typed, cmp.Or(b.err, err), append(rows.relations, r)
	rows.ends = append(rows.ends, csr.Pair{U: b.nameCode(f.U, hashName(f.U)), V: b.nameCode(f.V, hashName(f.V))})
}

// withFacts is the last step of Builder.Graph for a Typed one.
func (b *Builder) withFacts(nodes *Graph) (*Graph, error) {
	if b.Layers&(TwoSided|Weighted|Timed) != 0 || b.links.added+b.nonLinks.added > 0 {
		return nil, fmt.Errorf("%w: typed links cannot have sides, weights or times, or be mixed with others",
			ErrArgument)
	}
	var lists [2][]csr.Fact
	loops := 0
	for i, rows := range b.facts {
		for row, p := range rows.ends {
			lists[i], loops = append(lists[i], csr.Fact{U: p.U, R: rows.relations[row], V: p.V}),
				loops+csr.One(i == 0 && p.U == p.V)
		}
	}
	net := nodes.net().WithFacts(csr.Facts{Relations: b.relations.names, Stated: lists[0], Refuted: lists[1]})
	*net.Dropped() = csr.Dropped{SelfLoops: loops, Repeats: len(lists[0]) - loops - len(net.Facts().Stated)}
	return (*Graph)(net), nil
}

// changeFacts makes the changes of a Typed graph, but for its labels.
func (e *edit) changeFacts(c Changes) error {
	if isTyped := e.g.Typed(); isTyped && len(c.AddLinks)+len(c.RemoveLinks)+len(c.AddNonLinks) > 0 ||
		!isTyped && len(c.AddFacts)+len(c.RemoveFacts) > 0 {
		return fmt.Errorf("%w: a Typed graph changes by facts, and any other by links", ErrArgument)
	}
	removed, relations := map[csr.Fact]bool{}, relationTable{}
	for _, named := range c.RemoveFacts {
		f, err := e.g.locateLabel(Label{U: named.U, V: named.V, Relation: named.Relation})
		if err == nil && !csr.HasFact(e.facts.Stated, f) {
			err = fmt.Errorf("%q: %w", named, ErrNotLinked)
		}
		if removed[f] = true; err != nil {
			return err
		}
	}
	e.facts.Stated, e.facts.Confirmed = without(e.facts.Stated, removed), without(e.facts.Confirmed, removed)
	for _, name := range e.facts.Relations {
		relations.code(name) // which gets its own index
	}
	for _, f := range c.AddFacts {
		r, err := relations.code(f.Relation)
		if err != nil {
			return err
		}
		e.facts.Stated = append(e.facts.Stated, csr.Fact{U: e.node(NoSide, f.U), R: r, V: e.node(NoSide, f.V)})
	}
	e.facts.Relations = relations.names
	return nil
}

func without(list []csr.Fact, set map[csr.Fact]bool) []csr.Fact {
	return slices.DeleteFunc(slices.Clone(list), func(f csr.Fact) bool { return set[f] })
}
