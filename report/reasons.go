package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

func (s *analysis) pairFacts(l subject, shared []int64) []string {
	const most = 8
	facts := []string{fmt.Sprintf("%s has %s, and %s has %s.",
		s.inSentence(l.U), count(s.g.Degree(l.U), "neighbour"), s.inSentence(l.V), number(s.g.Degree(l.V)))}
	names := csr.Map(shared[:min(len(shared), most)], s.inSentence)
	if len(shared) > most {
		names = append(names, fmt.Sprintf("and %s more", number(len(shared)-most)))
	}
	if len(shared) > 0 {
		facts = append(facts, "They share "+count(len(shared), "neighbour")+": "+strings.Join(names, ", ")+".")
	} else if !s.g.TwoSided() {
		facts = append(facts, "They share none.")
	}
	if s.g.Directed() && s.g.HasLink(l.V, l.U) {
		facts = append(facts, "There is a "+s.noun()+" the other way.")
	}
	return facts
}

// addReasons gives the row of a pair the reasons for its score.
func (s *analysis) addReasons(r *row, reasons []explain.Reason, q question) {
	const mostNeighbours = 5
	for i, x := range reasons {
		text, against := shorten(x.Text, maxSentence), x.Effect < 0 != (q.task == eval.Spurious)
		switch {
		case s.model != nil:
			r.Caption = "How far each reason raises (×) or lowers (÷) the odds that " + q.Claim
			if factor := decimal(math.Exp(math.Abs(x.Effect))); factor != "1" && against {
				r.Reasons = append(r.Reasons, reason{"÷" + factor, text, against})
			} else if factor != "1" {
				r.Reasons = append(r.Reasons, reason{"×" + factor, text, against})
			} else if i == 0 { // the record of a pair or a rule matters whatever its effect
				r.Facts = append(r.Facts, "Also, "+text+".")
			}
		case x.Family == explain.Neighbour && len(r.Reasons) < mostNeighbours:
			r.Caption = "Where the score comes from"
			r.Reasons = append(r.Reasons, reason{diag.Percent(x.Values["share"]), text, against})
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
}
