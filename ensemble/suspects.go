package ensemble

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// Suspect is a node whose links look false as a whole.
type Suspect struct {
	Node     int64
	Links    int     // with direction, those in and out
	Doubtful int     // of those, how many score below one half
	Score    float64 // from 0 to 1, and the higher the more suspect
}

// Suspects returns up to k nodes, the most suspect first. Of the options, it
// takes [Workers] and [Progress].
func (m *Model) Suspects(ctx context.Context, k int, options ...Option) ([]Suspect, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	if ctx == nil || k < 0 {
		return nil, fmt.Errorf("%w: the context is nil, or k is negative", gravlink.ErrArgument)
	}
	links := slices.Collect(m.source.Space().EachLink)
	scores, err := m.scorePairs(ctx, s.job, links)
	if err != nil {
		return nil, err
	}
	list := make([]Suspect, m.g.NumNodes())
	for i, p := range links {
		for _, u := range []int32{p.U, p.V} {
			list[u].Node = m.source.Network().ID(u)
			list[u].Links++
			list[u].Doubtful += csr.One(scores[i] < 0.5)
			list[u].Score = float64(list[u].Doubtful) / float64(list[u].Links+1)
		}
	}
	list = slices.DeleteFunc(list, func(s Suspect) bool { return s.Doubtful == 0 })
	slices.SortStableFunc(list, func(a, b Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return list[:min(k, len(list))], nil
}
