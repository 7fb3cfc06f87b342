package learn

import (
	"math"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
)

// Growth is the default horizon: until the log has this share more events.
const Growth = 0.25

// moment is a time to look back to, and the end of what it is to foresee.
type moment struct {
	at, until float64
	// exposure is how many horizons lie between the two.
	exposure float64
}

// log is events in order of time.
type log []csr.Event

// by returns the number of events up to and including time t.
func (l log) by(t float64) int { return sort.Search(len(l), func(i int) bool { return l[i].Time > t }) }

// windowTo returns the moment whose horizon ends at a time, if the log reaches back
// that far. A horizon of 0 is the default. Events of one time stay together.
func (l log) windowTo(until, horizon float64) (m moment, ok bool) {
	all := l.by(until)
	known := l.by(until - horizon)
	if horizon == 0 {
		known = int(math.Round(float64(all) / (1 + Growth)))
	}
	if known = min(known, l.by(math.Nextafter(until, math.Inf(-1)))); known == 0 {
		return moment{}, false
	}
	if horizon > 0 {
		return moment{until - horizon, until, 1}, true
	}
	at := l[known-1].Time
	return moment{at, until, (float64(all)/float64(l.by(at)) - 1) / Growth}, true
}

// moments returns up to count of them, the latest first. Each window ends in the
// middle of the one before, so a first link is seen from near and from far.
func (l log) moments(horizon float64, count int) (list []moment) {
	if len(l) == 0 {
		return nil
	}
	for until := l[len(l)-1].Time; len(list) < count; {
		m, ok := l.windowTo(until, horizon)
		if !ok {
			break
		}
		list = append(list, m)
		if until = until - horizon/2; horizon == 0 {
			if until = l[(l.by(m.at)+l.by(m.until))/2-1].Time; until == m.until {
				until = m.at
			}
		}
	}
	return list
}
