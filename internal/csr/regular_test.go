package csr

import (
	"slices"
	"testing"
)

func TestRegularEventsLackOnlyStrayDates(t *testing.T) {
	steps := func(n, perTime int) (times []float64) {
		for i := range n {
			times = append(times, float64(i/perTime))
		}
		return times
	}
	for name, c := range map[string]struct{ early, regular, late []float64 }{
		"none":               {},
		"a few":              {regular: []float64{0, 1, 1000}},
		"one time":           {regular: append(steps(500, 500), 1)},
		"years":              {regular: steps(905, 300)},
		"a pause":            {regular: append(steps(1000, 1), 1100, 1101)},
		"a second season":    {regular: append(steps(1000, 1), slices.Repeat([]float64{1e6}, 30)...)},
		"one typo":           {regular: steps(50, 1), late: []float64{1e9}},
		"typos at both ends": {early: []float64{-1e9, -500}, regular: steps(1000, 1), late: []float64{1300, 1300, 1e9}},
		"a wrong decade":     {regular: steps(9000, 1), late: slices.Repeat([]float64{2e4}, 50)},
		"a typo among years": {regular: steps(900, 300), late: []float64{80}},
	} {
		var net Network
		for _, time := range slices.Concat(c.early, c.regular, c.late) {
			net.events = append(net.events, Event{Time: time})
		}
		if got := net.RegularEvents(); !slices.Equal(got, net.events[len(c.early):][:len(c.regular)]) {
			t.Errorf("%s: %d events are kept, want %d", name, len(got), len(c.regular))
		}
	}
}
