package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/par"
)

func (s *analysis) suspectNodes(summary gravlink.Summary) question {
	// A small network gets a larger share, or its one bad node would have too few links to show.
	share := min(max(plantedShare, 20/float64(s.g.NumLinks())), 2*plantedShare)
	q := question{
		wording: wording{
			ID: "suspects", Title: "Suspects", command: "suspects",
			About:   "Nodes whose links look false as a whole, as those of a spam account or a sticky protein do.",
			Claim:   "this node chose many of its partners blindly",
			Likely:  "bad",
			Planted: "bad nodes",
			Caveat:  "The bad nodes linked to anyone. Those that choose their partners with care are harder to catch.",
		},
		columns: []column{{Title: "Node"}, {"Links", true}, {"Doubtful", true}, {"Probability", true}},
		fitted:  s.fitted, task: eval.Spurious, share: share, contenders: s.contenders()[:1], ofNode: true,
	}
	if s.ofFacts {
		q.About, q.Claim = "Nodes whose facts look false as a whole.", "most facts of this node are false"
		q.columns[1].Title = "Facts"
	}
	q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) {
		suspects, err := namedSuspects(ctx, job, s.model, k)
		rows := make([]row, len(suspects))
		for i := 0; i < len(suspects) && err == nil; i++ {
			rows[i], err = s.suspectRow(ctx, suspects[i], summary)
			rows[i].showChance(q.Claim)
		}
		return rows, err
	}
	return q
}

// namedSuspects returns the first k nodes that the page may name.
func namedSuspects(ctx context.Context, job par.Job, m model, k int) ([]ensemble.Suspect, error) {
	suspects, err := m.Suspects(ctx, k, ensemble.Workers(job.Workers), ensemble.Progress(job.Progress))
	// Whoever is named on a page that is passed on stands accused, however small the figure.
	return slices.DeleteFunc(suspects, func(s ensemble.Suspect) bool { return s.Score < 0.01 }), err
}

func (s *analysis) suspectRow(ctx context.Context, suspect ensemble.Suspect, summary gravlink.Summary) (row, error) {
	const mostListed = 200
	node, noun := suspect.Node, s.noun()
	links, err := s.weakestFirst(ctx, s.linksOf(node))
	r := row{finding: finding{subject{U: node, V: node}, suspect.Score, suspect.Score}, suspect: suspect}
	r.Names = []string{plain(s.distinctName(node), maxName)}
	r.Cells = []cell{{Text: r.Names[0]}, countCell(suspect.Links), countCell(suspect.Doubtful)}
	r.Caption = fmt.Sprintf("Its %s, and the probability that each is false", count(len(links), noun))
	if len(links) > mostListed {
		r.Caption = fmt.Sprintf("The weakest %d of its %s, and the probability that each is false",
			mostListed, count(len(links), noun))
		links = links[:mostListed]
	}
	for _, l := range links {
		r.Reasons = append(r.Reasons, reason{diag.Percent(l.chance), s.seenFrom(node, l), l.chance <= 0.5})
	}
	if u := s.place(node); s.g.TwoSided() {
		r.Facts = []string{fmt.Sprintf("It is in the column “%s”.", s.endTitles()[csr.One(s.net.Second(u))])}
	} else if s.g.Degree(node) > 1 && !s.ofFacts {
		r.Facts = []string{fmt.Sprintf("Of the pairs of its neighbours, %s are linked; for the average node it is %s.",
			diag.Percent(linkedShare(s.net.Skeleton(), u)), diag.Percent(summary.Clustering))}
	}
	r.Sketch = s.sketchNode(node, links)
	return r, err
}

// seenFrom words a link of a node.
func (s *analysis) seenFrom(node int64, l finding) string {
	switch {
	case s.ofFacts:
		return s.inSentence(l.U) + " " + inline(l.Relation) + " " + s.inSentence(l.V)
	case l.U == node:
		return "to " + s.inSentence(l.V)
	case s.g.Directed():
		return "from " + s.inSentence(l.U)
	}
	return "to " + s.inSentence(l.U)
}

// linksOf returns the links or the facts at either end of which a node is.
func (s *analysis) linksOf(node int64) (list []subject) {
	u := s.place(node)
	if s.ofFacts {
		for _, f := range s.net.Facts().Stated {
			if f.U == u || f.V == u {
				list = append(list, subject{U: s.net.ID(f.U), Relation: s.net.Facts().Relations[f.R], V: s.net.ID(f.V)})
			}
		}
		return list
	}
	for _, v := range s.net.Skeleton().Neighbours(u) {
		ways := []csr.Pair{s.net.Canonical(u, v), s.net.Canonical(v, u)} // the same, without direction
		for _, p := range slices.Compact(ways) {
			if s.net.Way(p.U, p.V)&csr.Out != 0 {
				list = append(list, subject{U: s.net.ID(p.U), V: s.net.ID(p.V)})
			}
		}
	}
	return list
}

func (s *analysis) weakestFirst(ctx context.Context, links []subject) (list []finding, err error) {
	scores, err := scoreAll(ctx, s.job, s.fitted, links)
	for i, score := range scores {
		list = append(list, newFinding(links[i], score, eval.Spurious))
	}
	slices.SortStableFunc(list, func(a, b finding) int { return cmp.Compare(a.score, b.score) })
	return list, err
}

// linkedShare returns the clustering of a node that has two neighbours or more.
func linkedShare(g *csr.Graph, u int32) float64 {
	var common []int32
	closed, degree := 0, float64(g.Degree(u))
	for _, v := range g.Neighbours(u) {
		common = g.AppendCommon(common[:0], u, v)
		closed += len(common)
	}
	return float64(closed) / (degree * (degree - 1))
}
