package report

import (
	"fmt"
	"math"
	"time"

	"github.com/gravlink/gravlink/internal/csr"
)

// perSecond returns the units of time in a second, if the times are dates or look like Unix times, and otherwise 0.
func (s *analysis) perSecond() float64 {
	if s.Source != nil && s.Source.Dates {
		return 1
	}
	perSecond, _ := csr.UnixUnit(s.net.RegularEvents())
	return perSecond
}

// span words a stretch of time, whose end can be rough. A short one has the time of day.
func (s *analysis) span(from, to float64, isRough bool) string {
	unit, format, about, zone := s.perSecond(), "2 January 2006", "", ""
	if isRough {
		about = "about "
	}
	if unit == 0 {
		return fmt.Sprintf("from %.15g to %s%.15g", from, about, to)
	}
	if day := 24 * 60 * 60 * unit; math.Mod(from, day) != 0 || math.Mod(to, day) != 0 {
		if zone = " (UTC)"; to-from < 3*day {
			format += ", 15:04"
		}
	}
	date := func(t float64) string { return time.Unix(int64(t/unit), 0).UTC().Format(format) }
	return fmt.Sprintf("from %s to %s%s%s", date(from), about, date(to), zone)
}

// period describes the whole log.
func (s *analysis) period() string {
	events := s.net.Events()
	if len(events) == 0 {
		return ""
	}
	text := count(len(events), "event") + ", " + s.span(events[0].Time, events[len(events)-1].Time, false)
	if s.perSecond() > 0 && (s.Source == nil || !s.Source.Dates) {
		text += " if the times are Unix times"
	}
	return text
}

// heldBack returns the time that a test foresees, given what it knows of the log.
func (s *analysis) heldBack(known *csr.Network) string {
	before, all := known.Events(), s.net.RegularEvents()
	end := all[len(all)-1].Time
	if s.Config.Horizon > 0 {
		return s.span(end-s.Config.Horizon, end, false)
	}
	return s.span(before[len(before)-1].Time, end, false)
}

// horizon says what time a forecast covers. The default is a number of events, which take as long as the last so many.
func (s *analysis) horizon() string {
	events := s.net.RegularEvents()
	if len(events) == 0 {
		return ""
	}
	end, coming := events[len(events)-1].Time, len(events)/4
	if s.Config.Horizon > 0 {
		return "Covers the time " + s.span(end, end+s.Config.Horizon, false) + "."
	}
	text := "Covers the next " + count(max(len(s.net.Events())/4, 1), "event")
	if taken := end - events[len(events)-1-coming].Time; taken > 0 {
		text += ": at the recent pace, the time " + s.span(end, end+taken, true)
	}
	return text + "."
}
