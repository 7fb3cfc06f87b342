package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/explain"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/par"
)

// The titles of the column that a pair has before its score.
const sharedColumn, weightColumn, eventsColumn = "Shared", "Weight", "Events"

// aboutPairs completes a question whose rows are links or facts.
func (s *analysis) aboutPairs(q question, fitted scorer, contenders []contender) question {
	ends, figure := s.endTitles(), s.figureOf(q)
	q.fitted, q.contenders, q.columns = fitted, contenders, []column{{Title: ends[0]}, {Title: ends[1]}}
	if s.ofFacts {
		q.columns = slices.Insert(q.columns, 1, column{Title: "Relation"})
	} else if figure != "" {
		q.columns = append(q.columns, column{figure, true})
	}
	if q.columns = append(q.columns, column{"Score", true}); s.model != nil {
		q.columns[len(q.columns)-1].Title = "Probability"
	}
	explainer := explain.New(fitted, s.inSentence)
	q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) {
		found, err := q.answer(ctx, job, fitted, k)
		first := len(found)
		if err == nil && s.ofFacts && first == k {
			found, err = s.withOtherRelations(ctx, job.Quiet(), q, found)
		}
		rows := make([]row, len(found))
		for i := 0; i < len(found) && err == nil; i++ {
			rows[i], err = s.pairRow(ctx, q, explainer, found[i])
			rows[i].Further = i >= first
		}
		return rows, err
	}
	return q
}

// figureOf returns the title of the column before the score, if there is one.
func (s *analysis) figureOf(q question) string {
	switch {
	case q.task == eval.Next:
		return eventsColumn
	case q.task == eval.Spurious && s.g.Weighted():
		return weightColumn
	case s.g.TwoSided() || s.ofFacts:
		return ""
	}
	return sharedColumn
}

// withOtherRelations adds the best facts of the relations that have few in a list, which a few can fill.
// It adds at most as many as the list has, and takes from each relation in turn.
func (s *analysis) withOtherRelations(ctx context.Context, job par.Job, q question, list []finding) ([]finding, error) {
	const each, rounds, depth, leastChance = 10, 3, 1000, 0.01
	var byPlace [each][]finding
	listed, counts := map[subject]bool{}, map[string]int{}
	for _, f := range list {
		listed[f.subject] = true
		counts[f.Relation]++
	}
	for range rounds {
		few := slices.DeleteFunc(s.g.Relations(), func(relation string) bool { return counts[relation] >= each })
		if len(few) == 0 {
			break
		}
		found, err := top(ctx, job, q.fitted, q.task, depth, gravlink.Only(few...))
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(f finding) bool { return f.chance < leastChance })
		for _, f := range found {
			if place := counts[f.Relation]; place < each && !listed[f.subject] {
				byPlace[place], listed[f.subject] = append(byPlace[place], f), true
				counts[f.Relation]++
			}
		}
		if len(found) < depth {
			break
		}
	}
	further := slices.Concat(byPlace[:]...)
	further = further[:min(len(further), len(list))]
	slices.SortStableFunc(further, func(a, b finding) int { return cmp.Compare(b.chance, a.chance) })
	return append(list, further...), nil
}

func (s *analysis) pairRow(ctx context.Context, q question, explainer *explain.Explainer, f finding) (row, error) {
	e, err := explainer.ExplainFact(ctx, f.U, f.Relation, f.V)
	if err != nil {
		return row{}, err
	}
	shared, _ := s.g.CommonNeighbours(f.U, f.V) // they come from a list
	r := row{finding: f, Names: []string{s.inCell(f.U), s.inCell(f.V)}, Joint: "and"}
	if r.Cells = []cell{{Text: r.Names[0]}, {Text: r.Names[1]}}; s.ofFacts {
		r.Joint = plain(f.Relation, maxName)
		r.Cells = slices.Insert(r.Cells, 1, cell{Text: r.Joint})
	} else if s.g.Directed() {
		r.Joint = "→"
	}
	switch weight, _ := s.g.LinkWeight(f.U, f.V); s.figureOf(q) {
	case weightColumn:
		r.Cells = append(r.Cells, cell{Text: strconv.FormatFloat(weight, 'g', 6, 32), Value: weight})
	case eventsColumn:
		r.Cells = append(r.Cells, countCell(int(e.Reasons[0].Values["events"])))
	case sharedColumn:
		r.Cells = append(r.Cells, countCell(len(shared)))
	}
	r.Facts, r.Sketch = s.pairFacts(f.subject, shared), s.sketchPair(f.subject, e.Reasons)
	if s.model != nil {
		r.showChance(q.Claim)
	} else {
		score := strconv.FormatFloat(f.score, 'g', 4, 64)
		r.Cells = append(r.Cells, cell{Text: score, Value: f.score})
		r.Lead = fmt.Sprintf("Its score by %s is %s. The higher a score, the more the network supports the link.",
			s.method.Name, score)
	}
	s.addReasons(&r, e.Reasons, q)
	return r, nil
}

func countCell(n int) cell { return cell{Text: number(n), Value: float64(n)} }

func (r *row) showChance(claim string) {
	r.Lead = fmt.Sprintf("The probability that %s is %s.", claim, diag.Percent(r.chance))
	bar := fmt.Sprintf("%.0f%%", 100*r.chance)
	r.Cells = append(r.Cells, cell{Text: diag.Percent(r.chance), Value: r.chance, Bar: bar})
}
