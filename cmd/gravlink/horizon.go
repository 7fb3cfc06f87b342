package main

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// A horizon is --horizon: seconds if it was typed with a unit, and otherwise in the log's own units.
type horizon struct {
	Span    float64 // 0 if not given
	HasUnit bool
}

func (h *horizon) set(text string) error {
	const day, week = 24 * 60 * 60, 7 * 24 * 60 * 60
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz ")
	unit := strings.TrimSpace(text[len(number):])
	units := map[string]float64{"": 1, "d": day, "day": day, "days": day, "w": week, "week": week, "weeks": week}
	seconds := units[unit]
	span, err := strconv.ParseFloat(number, 64)
	if h.Span, h.HasUnit = span*seconds, unit != ""; err != nil || seconds == 0 {
		duration, _ := time.ParseDuration(text) // 0 on failure
		h.Span = duration.Seconds()
	}
	if !(h.Span > 0 && h.Span <= math.MaxFloat64) {
		return errors.New("expected a duration such as 12h, 30d or 2w, or a number above 0 if the times are numbers")
	}
	return nil
}

// checkHorizon makes sure that the horizon and the times of g have the same unit.
func (a *app) checkHorizon(g *gravlink.Graph) error {
	h, dates := a.method.Horizon, a.input.report.Dates
	switch {
	case h.Span == 0 || h.HasUnit == dates:
		return nil
	case dates:
		return misusef("the times are dates, so --horizon needs a unit, such as %vd or %[1]vh", h.Span)
	}
	if perSecond, unit := csr.UnixUnit((*csr.Network)(g).Flat().RegularEvents()); perSecond > 0 {
		a.console.notef("taking the times for Unix %s; if they are not, give --horizon as a number", unit)
		a.method.Horizon = horizon{Span: h.Span * perSecond, HasUnit: perSecond == 1}
		return nil
	}
	return misusef("the times are plain numbers, so --horizon must be one too; "+
		"if they are seconds, that is --horizon %s", strconv.FormatFloat(h.Span, 'f', -1, 64))
}
