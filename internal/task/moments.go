package task

// A horizon is measured as growth: the events that it will hold, for each event so
// far. Windows of equal growth are alike on the clock that the evidence uses, even
// where the log's pace has changed.

import (
	"math"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

const defaultGrowth = 0.25

// timeline is a network's events, in order of time.
type timeline []csr.Event

// by returns the number of events up to and including time t.
func (l timeline) by(t float64) int {
	return sort.Search(len(l), func(i int) bool { return l[i].Time > t })
}

// before returns the number of events earlier than time t.
func (l timeline) before(t float64) int {
	return sort.Search(len(l), func(i int) bool { return l[i].Time >= t })
}

// GrowthWithin returns the growth of a network's log over a horizon, or 0 if the log does not cover that twice.
func GrowthWithin(net *csr.Network, horizon float64) float64 {
	return timeline(net.RegularEvents()).growthWithin(horizon)
}

// Growth returns that of a log over a horizon, of which 0 is the default, and whether the log is long enough
// to look back on. If it is not, the growth is that at its mean pace, and at most 1.
func Growth(net *csr.Network, horizon float64) (growth float64, covered bool) {
	if horizon == 0 {
		return defaultGrowth, true
	} else if growth = GrowthWithin(net, horizon); growth > 0 {
		return min(growth, 1), growth < 2.0/3
	}
	return min(1, horizon/(Interval(net)*float64(len(net.Events())))), false
}

// Interval returns the mean time between the events of the middle half of a log, or 0.
func Interval(net *csr.Network) float64 {
	events := net.Events()
	if events = events[len(events)/4 : len(events)-len(events)/4]; len(events) < 2 {
		return 0
	}
	return (events[len(events)-1].Time - events[0].Time) / float64(len(events)-1)
}

// growthWithin goes by the last span of one horizon, or by the latest events if they came more slowly,
// but for one pause. If a span holds few events, it takes the mean of the spans that follow recent events,
// since a forecast also starts at an event, and events come in bursts.
func (l timeline) growthWithin(horizon float64) float64 {
	if len(l) == 0 {
		return 0
	}
	end := l[len(l)-1].Time
	if horizon > end/2-l[0].Time/2 {
		return 0
	}
	const steadyShare, steadyEvents = 0.04, 200
	steady := min(max(int(steadyShare*float64(len(l))), steadyEvents), len(l)/5)
	from, last := l[max(min(len(l)-steady, l.before(end))-1, 0)].Time, l.by(end-horizon)
	events := float64(len(l)-l.by(from)) * horizon / (end - from)
	if first := l.before(from); first >= last {
		events = min(events*(end-from)/max(end-from-l[first:].longestGap(), 0), float64(len(l)-last))
	} else { // the mean pace is a floor, for times that are coarser than the horizon
		const spans = 200
		following := 0
		for i := range spans {
			start := l[first+i*(last-first)/spans].Time
			following += l.by(start+horizon) - l.by(start)
		}
		events = max(events, float64(following)/spans)
	}
	return events / float64(len(l))
}

func (l timeline) longestGap() (longest float64) {
	for i := 1; i < len(l); i++ {
		longest = max(longest, l[i].Time-l[i-1].Time)
	}
	return longest
}

// A moment knows the first events of a log, and is to foresee those up to an end.
type moment struct{ known, end int }

func (m moment) growth() float64 { return float64(m.end-m.known) / float64(m.known) }

// momentTo returns the moment from which the log grows so much by an end, as nearly
// as events of one time can stay together. It knows nothing if there is none.
func (l timeline) momentTo(end int, growth float64) moment {
	if end == 0 {
		return moment{}
	}
	known := min(int(math.Round(float64(end)/(1+growth))), l.before(l[end-1].Time))
	if known == 0 {
		return moment{}
	}
	return moment{l.by(l[known-1].Time), end}
}

// moments returns up to count of them, the latest first. Long windows overlap by half,
// as a log holds few of them. If there are several, one more has the last half window,
// since the latest events are the most like the next.
func (l timeline) moments(growth float64, count int) (list []moment) {
	const long = 0.08
	for m := l.momentTo(len(l), growth); m.known > 0 && len(list) < count; {
		list = append(list, m)
		end := l.by(l[(m.known+m.end)/2-1].Time)
		if end == m.end || growth < long {
			end = m.known
		}
		m = l.momentTo(end, growth)
	}
	if half := l.momentTo(len(l), growth/(2+growth)); len(list) > 1 && half != list[0] {
		list = slices.Insert(list, 1, half)
	}
	return list
}

// momentsFor returns those to learn from for a horizon of this growth. Where a window
// holds few first links it takes more of them, and only then wider ones, since
// what comes at once differs from what comes in the end.
func momentsFor(net *csr.Network, growth float64) []moment {
	const (
		enoughLinks, plenty = 1000, 4000 // in all windows; in one
		fewestLinks         = 400        // in all windows, below which they are widened
		few, usual, most    = 2, 4, 12
		mostShort, covered  = 60, 0.5   // short windows can be more, while they cover no more growth than this
		affordableEvents    = 1_500_000 // in all moments, each of which builds a network
	)
	events := timeline(net.Events())
	last := events.momentTo(len(events), defaultGrowth)
	if last.known == 0 {
		return nil
	}
	linksPerGrowth := float64(1+firstLinks(net, last)) / last.growth()
	count := usual
	if links := linksPerGrowth * growth; links > plenty {
		count = few
	} else if growth < defaultGrowth {
		count = max(usual, int(min(enoughLinks/links, max(most, min(covered/growth, mostShort)))))
	}
	count = max(1, min(count, affordableEvents/len(events)))
	return events.moments(max(growth, min(defaultGrowth, fewestLinks/float64(count)/linksPerGrowth)), count)
}

// firstLinks returns about how many pairs of known nodes first link in a moment's window.
func firstLinks(net *csr.Network, m moment) (count int) {
	const enoughEvents = 200_000
	events := net.Events()[:m.end]
	stride := 1 + len(events)/enoughEvents // one pair in so many is counted
	known, seen := make([]bool, net.Skeleton().Nodes()), map[csr.Pair]bool{}
	keys := csr.PerNode(net.Skeleton(), par.Job{Workers: 1}, net.Key)
	for i, e := range events {
		if i < m.known {
			known[e.U], known[e.V] = true, true
		}
		if keyed.Hash(0).Pair(keys[e.U], keys[e.V]).Below(stride) == 0 && !seen[e.Pair()] {
			seen[e.Pair()] = true
			count += stride * csr.One(i >= m.known && known[e.U] && known[e.V])
		}
	}
	return count
}
