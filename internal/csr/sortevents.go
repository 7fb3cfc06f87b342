package csr

import (
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// sortEvents sorts by compareEvents. It first deals a long log into equal spans of
// time, in place, which spares most comparisons and leaves the spans to several cores.
func sortEvents(events []Event) {
	const spans, short = 256, 256
	first, last := 0.0, 0.0
	if len(events) > short && !slices.IsSortedFunc(events, compareEvents) {
		first, last = events[0].Time, events[0].Time
		for _, e := range events {
			first, last = min(first, e.Time), max(last, e.Time)
		}
	}
	scale := (spans - 1) / (last - first)
	if !(scale > 0 && scale < 1e300) { // short, sorted, all at one time, or too far apart to subtract
		slices.SortFunc(events, compareEvents)
		return
	}
	spanOf := func(e Event) uint8 { return uint8((e.Time - first) * scale) }
	var starts [spans + 1]int
	for _, e := range events {
		starts[spanOf(e)]++
	}
	Offsets(starts[:])
	next := starts
	for s := range spans {
		for next[s] < starts[s+1] { // each swap puts one event in its span
			home := &next[spanOf(events[next[s]])]
			events[next[s]], events[*home] = events[*home], events[next[s]]
			*home++
		}
	}
	par.Job{Workers: One(len(events) < 1<<16)}.Spread(spans, 1, func(s, _ int) {
		sortEvents(events[starts[s]:starts[s+1]])
	})
}
