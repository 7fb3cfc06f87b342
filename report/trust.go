package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/diag"
)

// trust is what the page says of a holdout.
type trust struct {
	Level          level
	Summary        string // the result in a sentence or two
	Protocol       string // empty if there was no test
	Rule           string // the simple rule, if any
	Promise        string // promised against found, for a method that gives probabilities
	Overstated     bool   // it found much less than it promised
	Hits, Promises figure
	Table          [][]string // the charts' figures; the first row is the titles
	tested         *holdout   // for a list of links with probabilities
}

// A level is a verdict on a list.
type level struct{ Label, Class string }

var unreliable = level{"Do not rely on it", "bad"}

// Warns reports whether the list must not be relied on.
func (l level) Warns() bool { return l.Class == "bad" }

// verdict rests on the top of the list. To count at all it must find twice what chance
// does, and more than chance would one time in a thousand.
func verdict(found, listed, chance float64) level {
	const luck = 0.001
	switch {
	case found == 0 || found < 2*chance*listed || (distuv.Binomial{N: listed, P: chance}).Survival(found-1) > luck:
		return unreliable
	case found < 0.2*listed:
		return level{"Weak leads only", "weak"}
	case found < 0.5*listed:
		return level{"Worth checking", "fair"}
	}
	return level{"Strong in tests", "good"}
}

func (t holdout) passes(rows int) bool {
	return !verdict(upTo(t.own.found, rows), upTo(t.own.listed, rows), t.chance).Warns()
}

// decisive returns the rows on which the verdict rests. A failed top gives way to a longer
// list that passes: the top may be full of the network's own faults, which count as misses.
func (t holdout) decisive() int {
	for _, n := range []int{t.judged(), min(t.planted, len(t.own.listed))} {
		if t.passes(n) {
			return n
		}
	}
	return t.judged()
}

func (s *analysis) judge(t holdout, q question) (r trust, err error) {
	if t.repeats == 0 {
		r.Level = level{"Untested", "bad"}
		r.Summary = "The network is too small or too complete to test, so take this list for a guess."
		if q.looksAhead() {
			r.Summary = "The end of the log has too few " + q.Planted + " to test on, so take this list for a guess."
		} else if q.ofNode && s.ofFacts {
			r.Level, r.Summary = level{"No test of its own", "weak"}, "It sums up the doubtful facts, which are tested."
		}
		return r, nil
	}
	r.Protocol = s.protocol(t, q)
	whole := t
	t.own, t.rule = t.counted(t.own), t.counted(t.rule)
	n := t.decisive()
	found, listed := upTo(t.own.found, n), upTo(t.own.listed, n)
	r.Level = verdict(found, listed, t.chance)
	if listed == 0 {
		r.Summary = "In a test, the method listed nothing."
		return r, nil
	}
	r.Summary = fmt.Sprintf("In a test%s, %s of the first %s were right; guessing gets %s.",
		t.when(), diag.Percent(found/listed), count(min(n, len(t.own.listed)), "row"), diag.Percent(t.chance))
	if q.ofNode {
		r.Summary = fmt.Sprintf("In tests, %.0f of %d planted bad nodes came out on top.", found, n*t.repeats)
		if n < t.planted {
			r.Summary = fmt.Sprintf("In a test with planted bad nodes, %.0f of the first %.0f rows were right.",
				found, listed)
		}
	}
	if r.Level.Warns() {
		r.Summary += " That is not clearly better than chance."
	} else if noticeOf(q.fitted) != "" {
		r.Level = unreliable
		r.Summary += " But the model found too little to learn from."
	}
	if ruleFound := upTo(t.rule.found, n); t.rule.name != "" {
		r.Rule = t.rule.name
		r.Summary += fmt.Sprintf(" The best simple rule got %s.", diag.Percent(ruleFound/float64(n*t.repeats)))
		r.Protocol += fmt.Sprintf(" The simple rule that did best is %s (%s).", r.Rule, t.rule.description)
	}
	if top := t.judged(); n > top {
		r.Summary += fmt.Sprintf(" Of the first %d rows only %s were right.",
			top, diag.Percent(upTo(t.own.found, top)/upTo(t.own.listed, top)))
	}
	if t.removed > 0 {
		r.Summary += fmt.Sprintf(" The test leaves out %s that the model already suspects.", count(t.removed, "node"))
	}
	if whole.omitsFlagged() {
		r.Summary += fmt.Sprintf(" The count leaves out %s that the model already finds more likely false than not; "+
			"counting all rows, %s were right.",
			count(t.flagged, "link"), diag.Percent(upTo(whole.own.found, n)/upTo(whole.own.listed, n)))
	}
	if q.ofNode {
		return r, nil
	}
	r.Table = whole.table(s.model != nil)
	if r.Hits, err = whole.hitsFigure(q); err != nil || s.model == nil {
		return r, err
	}
	r.tested = &whole
	r.Promises, err = whole.calibrationFigure()
	return r, err
}

func (t holdout) when() string {
	if t.period == "" {
		return ""
	}
	return " on the time " + t.period
}

func (s *analysis) protocol(t holdout, q question) string {
	var text string
	switch {
	case q.looksAhead():
		did := map[eval.Task]string{eval.Future: "first linked", eval.Next: "had an event"}[q.task]
		text = fmt.Sprintf("The end of the log was held back, %s. In it %s of known nodes %s. "+
			"The method was fitted afresh on what came before, and asked what would follow.", t.period,
			count(t.planted, "pair"), did)
	case q.ofNode:
		text = fmt.Sprintf("On a copy of the network, %s got %s to random partners. The method was fitted afresh, "+
			"and asked for its suspects.", count(t.planted, "random node"), count(t.changed, "false link"))
	case q.task == eval.Spurious:
		text = fmt.Sprintf("%s (%s) were added to a copy of the network. The method was fitted afresh, "+
			"and asked to find them.", count(t.changed, "false "+s.noun()), diag.Percent(plantedShare))
	default:
		text = fmt.Sprintf("%s (%s) were hidden. The method was fitted afresh on the rest, and asked to find them.",
			count(t.changed, s.noun()), diag.Percent(hiddenShare))
	}
	if t.omitsFlagged() {
		text += " The charts and their figures count all of the network's own links as misses."
	} else if q.task == eval.Spurious && !q.ofNode {
		text += " False " + s.noun() + "s that the network already had count as misses."
	}
	if s.net.Verdicts() != nil {
		text += " The tested method does not learn from your labels."
	}
	if s.testsWithoutWeights(q) {
		text += " The list also uses the weights. The test leaves them out, since no one knows what false links weigh."
	}
	if t.repeats > 1 {
		text += fmt.Sprintf(" This was done %d times", t.repeats)
		if !q.ofNode {
			text += ", and the figures are means"
		}
		text += "."
	}
	return text
}

// calibration compares the sum of the first rows' probabilities with their hits. They differ
// if by a fifth, and by more than twice the standard error.
func (t holdout) calibration(rows int) (text string, overstated bool) {
	n := min(rows, len(t.own.listed))
	promised, found, flagged := upTo(t.own.promised, n), upTo(t.own.found, n), upTo(t.own.flagged, n)
	text = fmt.Sprintf("In the test, the probabilities of the first %s promised %s hits, and there were %s. ",
		count(n, "row"), t.mean(promised), t.mean(found))
	if t.removed > 0 {
		text = "The links of suspects are not tested. " + text
	}
	luck := 2 * math.Sqrt(max(promised*(1-promised/upTo(t.own.listed, n)), 1))
	switch gap := promised - found; {
	case math.Abs(gap) <= promised/5:
		return text + "That is no real gap.", false
	case math.Abs(gap) <= luck:
		return text + "With so few, that gap may be chance.", false
	case gap < 0:
		return text + "So the probabilities are too cautious.", false
	case t.omitsFlagged() && gap-flagged <= max(promised/5, luck):
		return text + fmt.Sprintf("Another %s were links that the model already doubts, which the test cannot judge. "+
			"Unless those are false, the probabilities are too high.", t.mean(flagged)), false
	case t.hides:
		return text + "That is too few. Unless the network really lacks many of the others, go by the order of the " +
			"list, not by the numbers.", true
	}
	return text + "That is too few: go by the order of the list, not by the numbers.", true
}

func (t holdout) mean(sum float64) string { return decimal(sum / float64(t.repeats)) }

func (t holdout) table(probabilities bool) [][]string {
	longest := len(t.own.listed)
	rows := [][]string{{"First rows", "Right", "Promised", "Simple rule", "Guessing"}}
	lengths := slices.DeleteFunc([]int{10, 25, 50, 100, 250, 500}, func(n int) bool { return n >= longest })
	for _, n := range append(lengths, longest) {
		rows = append(rows, []string{number(n), t.mean(upTo(t.own.found, n)), t.mean(upTo(t.own.promised, n)),
			t.mean(upTo(t.rule.found, n)), decimal(t.chance * float64(n))})
	}
	for i := 0; i < len(rows) && !probabilities; i++ {
		rows[i] = slices.Delete(rows[i], 2, 3)
	}
	return rows
}
