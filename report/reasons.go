package report

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
)

func (s *study) name(id int64) string { return inline(s.g.Name(id)) }

func (s *study) pairFacts(l gravlink.Link, shared []int64) []string {
	const most = 8
	facts := []string{fmt.Sprintf("%s has %s, and %s has %s.", s.name(l.U), count(s.g.Degree(l.U), "neighbour"), s.name(l.V), number(s.g.Degree(l.V)))}
	var names []string
	for _, id := range shared[:min(len(shared), most)] {
		names = append(names, s.name(id))
	}
	if len(shared) > most {
		names = append(names, fmt.Sprintf("and %s more", number(len(shared)-most)))
	}
	if len(shared) > 0 {
		facts = append(facts, fmt.Sprintf("They share %s: %s.", count(len(shared), "neighbour"), strings.Join(names, ", ")))
	} else if !s.g.TwoSided() {
		facts = append(facts, "They share none.")
	}
	if s.g.Directed() && s.g.HasLink(l.V, l.U) {
		facts = append(facts, "There is a link the other way.")
	}
	return facts
}

func (s *study) explainModel(r *row, l gravlink.Link, claim string) error {
	e, err := s.model.Explain(l.U, l.V)
	names := s.namesAround(l.U, l.V)
	r.Caption = "What multiplied or divided the odds that " + claim
	for _, x := range e.Reasons {
		factor, against := math.Exp(math.Abs(x.Effect)), x.Effect < 0 != e.Linked
		size := "×" + decimal(factor)
		if against {
			size = "÷" + decimal(factor)
		}
		if decimal(factor) != "1" {
			r.Reasons = append(r.Reasons, reason{size, withNames(x.Text, names), against})
		}
	}
	if r.Reasons == nil {
		r.Lead += " No evidence sets it apart from other pairs."
	}
	return err
}

// namesAround returns the names that a reason can hold: of the ends, and of their neighbours unless they are hubs.
func (s *study) namesAround(ends ...int64) (names []string) {
	const most = 2000
	for _, end := range ends {
		names = append(names, s.g.Name(end))
		for neighbours := s.g.From(end); s.g.Degree(end) <= most && neighbours.Next(); {
			names = append(names, s.g.Name(neighbours.Node().ID()))
		}
	}
	return names
}

func (s *study) explainIndex(ctx context.Context, r *row, l gravlink.Link, index *baselines.Index) error {
	const most = 5
	shares, err := index.Shares(ctx, l.U, l.V)
	r.Caption = "Where the score comes from"
	for _, share := range shares[:min(len(shares), most)] {
		if l.Score > 0 {
			r.Reasons = append(r.Reasons, reason{percent(share.Score / l.Score), "through " + s.name(share.Node), s.g.HasLink(l.U, l.V)})
		}
	}
	return err
}

func (s *study) explainLPCA(r *row, l gravlink.Link) error {
	t, err := s.communities().Terms(l.U, l.V)
	r.Caption = "The forces behind the score"
	r.Reasons = []reason{
		{decimal(t.Force), "between the two", t.Linked},
		{decimal(t.Shared), "between them and their shared neighbours", t.Linked},
		{decimal(t.TotalU + t.TotalV), "between them and all their neighbours", !t.Linked},
	}
	if t.CommunityU == t.CommunityV {
		r.Facts = append(r.Facts, "They are in one community.")
	} else {
		r.Facts = append(r.Facts, "They are in different communities.")
	}
	return err
}
