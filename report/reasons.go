package report

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/csr"
)

func (s *analysis) name(id int64) string { return inline(s.g.Name(id)) }

func (s *analysis) pairFacts(l gravlink.Link, shared []int64) []string {
	const most = 8
	facts := []string{fmt.Sprintf("%s has %s, and %s has %s.",
		s.name(l.U), count(s.g.Degree(l.U), "neighbour"), s.name(l.V), number(s.g.Degree(l.V)))}
	names := csr.Map(shared[:min(len(shared), most)], s.name)
	if len(shared) > most {
		names = append(names, fmt.Sprintf("and %s more", number(len(shared)-most)))
	}
	if len(shared) > 0 {
		facts = append(facts, "They share "+count(len(shared), "neighbour")+": "+strings.Join(names, ", ")+".")
	} else if !s.g.TwoSided() {
		facts = append(facts, "They share none.")
	}
	if s.g.Directed() && s.g.HasLink(l.V, l.U) {
		facts = append(facts, "There is a link the other way.")
	}
	return facts
}

// addReasons gives the row of a link the reasons for its score.
func (s *analysis) addReasons(ctx context.Context, r *row, l gravlink.Link, claim string) error {
	const mostNeighbours = 5
	e, err := s.explainer.Explain(ctx, l.U, l.V)
	for _, x := range e.Reasons {
		text, against := shorten(x.Text, maxSentence), x.Effect < 0 != e.Linked
		switch {
		case s.model != nil:
			r.Caption = "What multiplied or divided the odds that " + claim
			if factor := decimal(math.Exp(math.Abs(x.Effect))); factor != "1" && against {
				r.Reasons = append(r.Reasons, reason{"÷" + factor, text, against})
			} else if factor != "1" {
				r.Reasons = append(r.Reasons, reason{"×" + factor, text, against})
			}
		case x.Family == explain.Neighbour && len(r.Reasons) < mostNeighbours:
			r.Caption = "Where the score comes from"
			r.Reasons = append(r.Reasons, reason{percent(x.Values["share"]), text, against})
		case x.Family == explain.Force:
			r.Caption = "The forces behind the score"
			r.Reasons = append(r.Reasons, reason{decimal(math.Abs(x.Effect)), text, against})
		case x.Family == explain.Community:
			r.Facts = append(r.Facts, "LPCA puts "+text+".")
		}
	}
	if s.model != nil && r.Reasons == nil {
		r.Lead += " No evidence sets it apart from other pairs."
	}
	return err
}
