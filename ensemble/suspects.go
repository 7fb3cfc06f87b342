package ensemble

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/rank"
)

// Suspect is a node whose links look false as a whole, as those of a spam account
// or a sticky protein do.
type Suspect struct {
	Node     int64
	Links    int     // with direction, those in and out
	Doubtful int     // of those, how many score below one half
	Score    float64 // the probability that it chose many of its partners blindly
}

// Suspects returns up to k nodes, the most suspect first. It leaves out those
// with a probability below 0.001, so a sound network may have none. Of the options
// it takes [Workers] and [Progress]. It costs less than scoring every link.
func (m *Model) Suspects(ctx context.Context, k int, options ...Option) ([]Suspect, error) {
	job, err := jobOf(ctx, m.check(), "Suspects", options)
	if err = cmp.Or(err, rank.CheckLength(k)); err != nil {
		return nil, err
	}
	chances, err := m.detector.Suspects(ctx, job)
	if err != nil {
		return nil, err
	}
	net := m.source.Network()
	nodes := slices.SortedFunc(maps.Keys(chances), func(u, v int32) int {
		return cmp.Or(cmp.Compare(chances[v], chances[u]), cmp.Compare(net.Key(u), net.Key(v)))
	})
	list := make([]Suspect, min(k, len(nodes)))
	for i := range list {
		scores, err := m.scorePairs(ctx, job.Quiet(), m.linksOf(nodes[i]))
		if err != nil {
			return nil, err
		}
		list[i] = Suspect{Node: net.ID(nodes[i]), Links: len(scores), Score: chances[nodes[i]]}
		for _, score := range scores {
			list[i].Doubtful += csr.One(score < 0.5)
		}
	}
	return list, ctx.Err()
}

func (m *Model) linksOf(u int32) (links []csr.Pair) {
	for _, e := range []evidence.End{{Node: u}, {Node: u, Second: true}} {
		partners, shift := m.source.Partners(e)
		for _, v := range partners {
			p := e.Pair(v - shift)
			links = append(links, m.source.Space().Canonical(p.U, p.V))
		}
	}
	return links
}
