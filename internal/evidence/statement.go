package evidence

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// A Statement is what one family says of a pair.
type Statement struct {
	Family string
	Text   string             // in plain words
	Nodes  []int32            // the pair's ends, and then any other node that Text names
	Values map[string]float64 // the family's columns, by their names within it
	Effect float64            // on the log-odds, once a model has weighed it
}

// A Namer returns what a sentence calls a node.
type Namer = func(u int32) string

// explainer gives a family what it needs to put one pair into words.
type explainer struct {
	*worker
	family    *family
	statement *Statement
	row       []float32
	endpoints [2]endpoint
	names     [2]string
	nameOf    Namer
	other     string // "other " for a link, which is described as if it were absent
}

// Statements returns what each family says of a pair with this row.
func (s *Source) Statements(p csr.Pair, row []float32, name Namer) []Statement {
	p = s.Ends(p)
	t := explainer{worker: s.workers.Get(), row: row, endpoints: s.endpointsOf(p, 0), nameOf: name}
	t.names = [2]string{t.nameOf(p.U), t.nameOf(p.V)}
	if t.endpoints[0].flags&linkedInSkeleton != 0 {
		t.other = "other "
	}
	list := make([]Statement, len(s.placed))
	for i := range list {
		t.family, t.statement = &s.placed[i], &list[i]
		list[i] = Statement{Family: t.family.name, Nodes: []int32{p.U, p.V}, Values: map[string]float64{}}
		for column := t.family.first; column < t.family.first+t.family.width(); column++ {
			list[i].Values[s.names[column][len(t.family.name)+1:]] = float64(row[column])
		}
		list[i].Text = t.family.explain(t)
	}
	s.workers.Put(t.worker)
	return list
}

// mention returns the name of a node other than the ends, and adds it to the statement.
func (t explainer) mention(u int32) string {
	if !slices.Contains(t.statement.Nodes, u) {
		t.statement.Nodes = append(t.statement.Nodes, u)
	}
	return t.nameOf(u)
}

func named(list []column, name string) int {
	return slices.IndexFunc(list, func(c column) bool { return c.name == name })
}

// pair returns one of the family's columns.
func (t explainer) pair(name string) float32 {
	return t.family.pairOf(t.row)[named(t.family.pair, name)]
}

// end returns one of the family's columns for the first end, 0, or the second, 1.
func (t explainer) end(end int, name string) float32 {
	return t.family.endOf(t.row, end)[named(t.family.end, name)]
}

// from returns the pair's statistics from one end, on a plane.
func (t explainer) from(end int, p *Plane) pairStats {
	t.visit(t.endpoints[end])
	return *t.at.on(p)
}
