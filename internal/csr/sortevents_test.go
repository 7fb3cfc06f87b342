package csr

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEventsSortAsByComparison(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := rapid.SliceOfN(rapid.OneOf(rapid.Float64Range(-9, 9),
			rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64)), 1, 60)
		var events []Event
		for i, time := range times.Draw(t, "times") {
			for j := range rapid.IntRange(0, 80).Draw(t, "events") {
				events = append(events, Event{U: int32(j * 7 % 5), V: int32(i), Time: time + float64(j%3)})
			}
		}
		want := slices.SortedFunc(slices.Values(events), compareEvents)
		if sortEvents(events); !slices.Equal(events, want) {
			t.Fatalf("got %v, want %v", events, want)
		}
	})
}
