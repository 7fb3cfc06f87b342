package network

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/diag"
)

// TimeWords are the usual names of a time, each between blanks.
const TimeWords = " time timestamp date datetime ts t when at created epoch unixtime year month week day "

// Times are how a file gives the times of its links.
type Times struct {
	Column string // as an option would name it; empty if the file has no times
	cell.Clock

	events  int
	waiting []Link // until a later date shows which number is the day
}

// timeOf returns the time of a link, unless it has none or must wait.
func (n *Network) timeOf(l *Link) (float64, bool) {
	const maxWaiting = 2_000_000
	t := &n.Times
	t.Order = n.DateOrder
	x, err := t.Parse(&l.Time)
	switch {
	case err == nil:
		t.events++
		n.CheckKept(t.events)
		if t.waiting != nil && len(t.Orders) == 1 {
			n.addWaiting()
		}
	case err == cell.ErrOrder:
		held := *l
		held.U.Name, held.V.Name = strings.Clone(l.U.Name), strings.Clone(l.V.Name)
		held.Time = cell.FromText(cell.Bare, strings.Clone(l.Time.String()))
		if t.waiting = append(t.waiting, held); len(t.waiting) > maxWaiting {
			n.askOrder()
		}
	case l.Time.IsEmpty() || cell.IsMissing(l.Time.String()):
		n.Failf(l.Line, "the link from %s to %s has no time", diag.Excerpt(l.U.String()), diag.Excerpt(l.V.String()))
	case l.Time.Kind() == cell.Formula:
		n.Fail(l.Line, cell.ErrFormula)
	default:
		var fixes []diag.Fix
		if err == cell.ErrCentury {
			order := append(slices.Clip(t.Orders), "dmy")[0]
			fixes = append(fixes, diag.Use("DateOrder", order, "to take the years from 40 for 1940 to 1999"))
		}
		n.Fail(l.Line, fmt.Errorf("cannot read the time %s: %w", diag.Excerpt(l.Time.String()), err), fixes...)
	}
	return x, err == nil
}

func (n *Network) addWaiting() {
	waiting := n.Times.waiting
	n.Times.waiting = nil
	for i := range waiting {
		n.link(&waiting[i])
	}
}

// CheckTimes fails if times were asked for, and no column of them was found.
func (n *Network) CheckTimes() {
	if n.Time != "" && n.Times.Column == "" {
		n.Failf(0, "found no times under the name %s", diag.Excerpt(n.Time))
	}
}

func (n *Network) askOrder() {
	var fixes []diag.Fix
	for _, order := range n.Times.Orders {
		first := map[string]string{"dmy": "day", "mdy": "month", "ymd": "year"}[order]
		fixes = append(fixes, diag.Use("DateOrder", order, "if the "+first+" comes first"))
	}
	first := &n.Times.waiting[0]
	n.Fail(first.Line, fmt.Errorf("in %q and the other dates, %w", &first.Time, cell.ErrOrder), fixes...)
}
