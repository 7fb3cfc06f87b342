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
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/picture"
)

func (s *analysis) suspectNodes(summary gravlink.Summary) question {
	// A small network gets a larger share, or its one bad node would have too few links to show.
	share := min(max(plantedShare, 20/float64(s.g.NumLinks())), 2*plantedShare)
	q := question{
		wording: wording{
			ID: "suspects", Title: "Suspects", Command: "suspects",
			About:   "Nodes whose links look false as a whole, as those of a spam account or a sticky protein do.",
			Claim:   "this node chose many of its partners blindly",
			Likely:  "bad",
			Planted: "bad nodes",
			Caveat:  "The bad nodes linked to anyone. Those that choose their partners with care are harder to catch.",
		},
		columns: []column{{Title: "Node"}, {"Links", true}, {"Doubtful", true}, {"Probability", true}},
		task:    eval.Spurious, split: []eval.Option{eval.Share(share), eval.Plant(eval.BadNodes)}, ofNode: true,
	}
	q.answer = func(ctx context.Context, scorer gravlink.Scorer, k int, job par.Job) ([]gravlink.Link, error) {
		model := scorer.(*ensemble.Model)
		suspects, err := model.Suspects(ctx, k, ensemble.Workers(job.Workers), ensemble.Progress(job.Progress))
		var nodes []gravlink.Link
		for _, suspect := range suspects {
			nodes = append(nodes, gravlink.Link{U: suspect.Node, V: suspect.Node, Score: suspect.Score})
		}
		return nodes, err
	}
	q.rows = func(ctx context.Context, job par.Job, k int) ([]row, error) {
		suspects, err := namedSuspects(ctx, job, s.model, k)
		rows := make([]row, len(suspects))
		for i := 0; i < len(suspects) && err == nil; i++ {
			rows[i], err = s.suspectRow(ctx, suspects[i], summary)
			rows[i].setChance(suspects[i].Score, q.Claim)
		}
		return rows, err
	}
	return q
}

// namedSuspects returns the first k nodes that the page may name.
func namedSuspects(ctx context.Context, job par.Job, model *ensemble.Model, k int) ([]ensemble.Suspect, error) {
	suspects, err := model.Suspects(ctx, k, ensemble.Workers(job.Workers), ensemble.Progress(job.Progress))
	// Whoever is named on a page that is passed on stands accused, however small the figure.
	return slices.DeleteFunc(suspects, func(s ensemble.Suspect) bool { return s.Score < 0.01 }), err
}

func (s *analysis) suspectRow(ctx context.Context, suspect ensemble.Suspect, summary gravlink.Summary) (row, error) {
	const mostScored, mostReasons = 200, 5
	net := (*csr.Network)(s.g).Flat()
	u, _ := net.Find(suspect.Node)
	neighbours := picture.AroundNode(net.Skeleton(), u, min(s.g.Degree(suspect.Node), mostScored)+1)[1:]
	links, err := s.scoreLinks(ctx, u, neighbours)

	r := row{Names: []string{plain(s.g.Name(suspect.Node), maxName)},
		Caption: "Its weakest links, and the probability that each is false"}
	r.Cells = []cell{{Text: r.Names[0]}, countCell(suspect.Links), countCell(suspect.Doubtful)}
	doubtful := map[gravlink.Pair]bool{}
	for i, l := range links {
		if doubtful[gravlink.Pair{U: l.U, V: l.V}] = l.Score < 0.5; i < mostReasons {
			text := "to " + s.name(l.V)
			if l.V == suspect.Node && s.g.Directed() {
				text = "from " + s.name(l.U)
			} else if l.V == suspect.Node {
				text = "to " + s.name(l.U)
			}
			r.Reasons = append(r.Reasons, reason{percent(1 - l.Score), text, l.Score >= 0.5})
		}
	}
	r.Facts = []string{fmt.Sprintf("Doubtful links: %s of %s.", number(suspect.Doubtful), number(suspect.Links))}
	if s.g.TwoSided() {
		r.Facts = append(r.Facts, fmt.Sprintf("It is of the side “%s”.", s.endTitles()[csr.One(net.Second(u))]))
	} else if len(neighbours) > 1 {
		r.Facts = append(r.Facts,
			fmt.Sprintf("Of the pairs of its neighbours, %s are linked; for the average node it is %s.",
				percent(linkedShare(net.Skeleton(), neighbours)), percent(summary.Clustering)))
	}
	r.Sketch = s.sketchNode(u, doubtful)
	return r, err
}

// scoreLinks returns the links between u and these neighbours, weakest first.
func (s *analysis) scoreLinks(ctx context.Context, u int32, neighbours []int32) (links []gravlink.Link, err error) {
	net := (*csr.Network)(s.g).Flat()
	var pairs []gravlink.Pair
	for _, v := range neighbours {
		for _, p := range slices.Compact([]csr.Pair{net.Canonical(u, v), net.Canonical(v, u)}) { // two with direction
			if net.Way(p.U, p.V)&csr.Out != 0 {
				pairs = append(pairs, gravlink.Pair{U: net.ID(p.U), V: net.ID(p.V)})
			}
		}
	}
	scores, err := gravlink.ScorePairs(ctx, s.model, pairs, gravlink.Workers(s.job.Workers))
	for i, score := range scores {
		links = append(links, gravlink.Link{U: pairs[i].U, V: pairs[i].V, Score: score})
	}
	slices.SortStableFunc(links, func(a, b gravlink.Link) int { return cmp.Compare(a.Score, b.Score) })
	return links, err
}

func linkedShare(g *csr.Graph, nodes []int32) float64 {
	links := 0
	for i, u := range nodes {
		for _, v := range nodes[:i] {
			links += csr.One(g.Linked(u, v))
		}
	}
	return float64(2*links) / float64(len(nodes)*(len(nodes)-1))
}
