package eval

import (
	"context"
	"math"
	"sort"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// cutOff divides a log for the given repeat. Both networks have only the nodes
// that were linked by the cut-off: any other would show that it is about to be.
func (s *Split) cutOff(log *csr.Network, repeat int) (known, later *csr.Network, err error) {
	if !log.Timed() {
		return nil, nil, invalid("a test on the future needs a graph with times")
	}
	events := log.Events()
	if len(events) == 0 {
		return nil, nil, tooFew("the log is empty")
	}
	if s.horizon > 0 {
		events = log.RegularEvents()
	}
	end := events[len(events)-1].Time
	cut, ok := s.before(events, end)
	for i := 0; i < repeat && ok; i++ {
		end = cut
		cut, ok = s.before(events, end)
	}
	if !ok {
		return nil, nil, tooFew("the log does not go back far enough for cut-off %d", repeat+1)
	}
	known = log.Until(cut)
	linked := func(u int32) bool { return known.Skeleton().Degree(u) > 0 }
	if later = log.Until(end); s.task == Next {
		later = log.Between(cut, end)
	}
	later = later.Induced(linked)
	known = known.Induced(linked)
	for link := range pairs.Of(later).EachLink {
		if s.task == Next || !pairs.Of(known).Has(link) {
			s.positives = append(s.positives, link)
		}
	}
	if len(s.positives) == 0 {
		return nil, nil, tooFew("no two known nodes %s after cut-off %d",
			map[Task]string{Future: "first link", Next: "have an event"}[s.task], repeat+1)
	}
	return known, later, nil
}

// before returns the cut-off of a test that ends at a time, if there are events
// by then. Events of one time stay together.
func (s settings) before(events []csr.Event, end float64) (cut float64, ok bool) {
	if s.horizon > 0 {
		return end - s.horizon, end-s.horizon >= events[0].Time
	}
	upToEnd := sort.Search(len(events), func(i int) bool { return events[i].Time > end })
	earlier := sort.Search(len(events), func(i int) bool { return events[i].Time >= end })
	known := min(int(math.Round((1-s.share)*float64(upToEnd))), earlier)
	if known == 0 {
		return 0, false
	}
	return events[known-1].Time, true
}

// oldLinks returns, under Next, the links of the training graph that a method scores above 0. Its own lists
// may leave them out.
func (t trial) oldLinks(ctx context.Context, job par.Job) ([]gravlink.Link, error) {
	if t.task != Next {
		return nil, nil
	}
	var links []gravlink.Link
	list := t.export(linksOf(pairs.Of((*csr.Network)(t.training).Flat())))
	scores, err := gravlink.ScorePairs(ctx, t.scorer, list, jobOptions(job)...)
	for i, score := range scores {
		if score > 0 {
			links = append(links, gravlink.Link{U: list[i].U, V: list[i].V, Score: score})
		}
	}
	return links, err
}
