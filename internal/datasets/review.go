package datasets

import (
	"context"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
)

// Tally is the sum of a list's scores, and its hits.
type Tally struct{ Promised, Found float64 }

// Ratio returns promised against found.
func (t Tally) Ratio() float64 { return t.Promised / t.Found }

// Round is the next 300 pairs and the next L, for L hidden links, without some labels and with them.
type Round struct{ Before, After [2]Tally }

// Review hides 30% of the links of g, and labels the first 300 pairs that a model lists.
func Review(ctx context.Context, g *gravlink.Graph, seed uint64) (r Round, err error) {
	const reviewed = 300
	split, err := eval.NewSplit(g, eval.Missing, eval.Share(0.3), eval.Seed(seed), eval.Negatives(1))
	if err != nil {
		return r, err
	}
	m, err := ensemble.Fit(ctx, split.Graph())
	if err != nil {
		return r, err
	}
	hidden := len(split.Positives())
	before, err := gravlink.TopMissing(ctx, m, reviewed+max(hidden, reviewed))
	if err != nil {
		return r, err
	}
	var c gravlink.Changes
	for _, l := range before[:reviewed] {
		c.Labels = append(c.Labels, gravlink.Label{U: g.Name(l.U), V: g.Name(l.V), Confirmed: g.HasLink(l.U, l.V)})
	}
	if m, err = m.Apply(c); err != nil {
		return r, err
	}
	after, err := gravlink.TopMissing(ctx, m, max(hidden, reviewed))
	if err != nil {
		return r, err
	}
	for i, k := range []int{reviewed, hidden} {
		r.Before[i], r.After[i] = tally(g, before[reviewed:][:k]), tally(g, after[:k])
	}
	return r, nil
}

func tally(truth *gravlink.Graph, list []gravlink.Link) (t Tally) {
	for _, l := range list {
		if t.Promised += l.Score; truth.HasLink(l.U, l.V) {
			t.Found++
		}
	}
	return t
}
