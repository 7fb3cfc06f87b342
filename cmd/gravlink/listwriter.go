package main

import (
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/diag"
)

// A listWriter cuts the lists of a ranking to length, and counts those that deserve a notice.
type listWriter struct {
	ranking
	listCounts
	g *gravlink.Graph
}

// listCounts is what the notices about lists need. Spark's workers return it as JSON.
type listCounts struct {
	Lists, Short, Tied int
	Last               []gravlink.Fact // before it was cut
	Apostrophes        int
}

func (c *listCounts) add(other listCounts) {
	c.Lists, c.Short, c.Tied = c.Lists+other.Lists, c.Short+other.Short, c.Tied+other.Tied
	c.Apostrophes += other.Apostrophes
	if other.Lists > 0 {
		c.Last = other.Last
	}
}

// cut returns the first K rows, and whether the next one ties with the last of them.
func (r ranking) cut(asked []gravlink.Fact) (kept []gravlink.Fact, tied bool) {
	return asked[:min(r.K, len(asked))], r.K > 0 && r.K < len(asked) && asked[r.K].Score == asked[r.K-1].Score
}

func (w *listWriter) write(rows *graphio.Writer, asked []gravlink.Fact) error {
	kept, tied := w.cut(asked)
	if w.Lists, w.Last = w.Lists+1, asked; tied {
		w.Tied++
	} else if len(kept) < w.K {
		w.Short++
	}
	for _, l := range kept {
		row := append(make([]graphio.Cell, 0, 4), graphio.Name(w.g.Name(l.U)), graphio.Name(w.g.Name(l.V)))
		if w.Basket != nil { // a visitor has no name
			row[0] = graphio.Cell{}
		}
		if w.Next {
			row = append(row, graphio.Bool(w.g.HasLink(l.U, l.V)))
		} else if w.Typed {
			row = slices.Insert(row, 1, graphio.Name(l.Relation))
		}
		if err := rows.Write(append(row, graphio.Float(l.Score))...); err != nil {
			return err
		}
	}
	return nil
}

// writeTop writes a list for the whole network, or deals it out to the nodes of For.
func (w *listWriter) writeTop(rows *graphio.Writer, top []gravlink.Fact) error {
	if !w.PerNode {
		return w.write(rows, top)
	}
	byNode := map[int64][]gravlink.Fact{}
	deal := func(l gravlink.Fact) {
		own, other := l.U, l.V
		if w.Inward {
			own, other = other, own
		}
		if _, among := slices.BinarySearch(w.Among, other); among || w.Among == nil {
			byNode[own] = append(byNode[own], l)
		}
	}
	for _, l := range top {
		if deal(l); !w.g.Directed() {
			deal(gravlink.Fact{U: l.V, V: l.U, Score: l.Score})
		}
	}
	for _, node := range w.For {
		if err := w.write(rows, byNode[node]); err != nil {
			return err
		}
	}
	return nil
}

// noteCutOffs mentions ties across the cut-off, and lists that are shorter than K.
func (a *app) noteCutOffs(w listWriter) {
	if w.Lists == 1 {
		a.noteCutOff(w.g, w.Last, w.ranking)
		return
	}
	if w.Tied > 0 {
		a.console.notef("tie at the cut-off for %d of %s: the order of names decided",
			w.Tied, diag.Count(w.Lists, "node"))
	}
	if full := w.Lists - w.Short; w.MinScore != nil && full > 0 {
		a.console.notef("-k ended %d of %s before --min-score did", full, diag.Count(w.Lists, "list"))
	} else if w.Short > 0 && w.MinScore == nil {
		a.console.notef("short lists for %d of %s: fewer than the %d asked for",
			w.Short, diag.Count(w.Lists, "node"), w.K)
	}
}

// noteCutOff is noteCutOffs for a single list, of which it can say more.
func (a *app) noteCutOff(g *gravlink.Graph, asked []gravlink.Fact, r ranking) {
	kept, tied := r.cut(asked)
	listed, why := "missing link", a.method.Name+" proposes no more"
	switch {
	case r.Next:
		listed = "pair"
	case r.Spurious && len(kept) == g.NumLinks():
		listed, why = "link", "the network has no more"
	case r.Spurious:
		listed, why = "spurious link", a.method.Name+" doubts no more"
	}
	if r.Among != nil || r.Except != nil || r.Only != nil || r.ExceptFacts != nil || r.MinScore != nil {
		why += " that the filters allow"
	} else if !r.Spurious && g.NumNonLinks() > 0 || r.Spurious && len(g.Labels()) > 0 {
		why += ", besides the pairs that are known"
	}
	if r.MinScore != nil && len(asked) > r.K {
		a.console.notef("-k ended the list before --min-score did; raise it for the rest")
	}
	if tied {
		a.console.notef("tie at the cut-off: the next %s also scores %.6g, and the order of names decided",
			listed, asked[r.K].Score)
	} else if len(kept) < r.K {
		a.console.notef("%s, fewer than the %d asked for: %s", diag.Count(len(kept), listed), r.K, why)
	}
}
