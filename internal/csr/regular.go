package csr

import "math"

// RegularEvents returns the log without the few events at either end that lie far from all
// others, as mistyped dates do. They would falsify its length and its pace.
func (n *Network) RegularEvents() []Event {
	events := n.Events()
	events = events[:len(events)-outliers(len(events), func(i int) float64 { return events[len(events)-1-i].Time })]
	return events[outliers(len(events), func(i int) float64 { return events[i].Time }):]
}

// outliers counts the outermost of n times, up to 20 or a hundredth, that are parted from the others
// by a gap longer than the span of the next 200, or of a fiftieth of all, or of ten for each outlier.
func outliers(n int, time func(inward int) float64) int {
	const fewestEvents = 50 // to tell what is regular
	if n < fewestEvents {
		return 0
	}
	for count := max(min(20, n/10), n/100); count > 0; count-- {
		gap := math.Abs(time(count) - time(count-1))
		if gap == 0 {
			continue
		}
		far := min(count+max(200, n/50, 10*count), n-1)
		for far < n-1 && time(far) == time(count) { // coarse times, such as years
			far++
		}
		if span := math.Abs(time(far) - time(count)); span > 0 && gap > span {
			return count
		}
	}
	return 0
}

// UnixUnit returns the unit of Unix time in which a log lies within the years 1973 to 2286: how many make
// a second, or 0 if there is none, and its name.
func UnixUnit(log []Event) (perSecond float64, name string) {
	for i, name := range [...]string{"seconds", "milliseconds", "microseconds", "nanoseconds"} {
		perSecond = math.Pow10(3 * i)
		if len(log) > 0 && log[0].Time >= 1e8*perSecond && log[len(log)-1].Time <= 1e10*perSecond {
			return perSecond, name
		}
	}
	return 0, ""
}
