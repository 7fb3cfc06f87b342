package network

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/diag"
)

// WeightWords are the usual names of a weight, each between blanks.
const WeightWords = " weight w value val count cnt n num strength score rating stars frequency freq confidence " +
	"probability prob similarity correlation corr trust amount visits plays calls "

// Weights decide which rows are links. What a negative weight or a doubtful 0 means is asked after the last row.
type Weights struct {
	Column       string // as an option would name it
	ZerosAsk     bool   // nothing says that a 0 is no link
	Declared     bool   // the format declares its links, so a negative weight leaves no doubt
	DecimalComma bool
	Signs        bool // + is 1, and - is -1

	Present bool // some row has a weight
	Varied  bool // one is neither 0 nor 1

	zeros, negatives, labels int     // the first line with one; -1 in a format without lines
	leastPositive            float64 // if below 1
}

// EveryRow is the fix that ignores weights and labels.
var EveryRow = diag.Use("Weight", "none", "if every row is a link")

// ParseWeight returns the weight in a cell, and NaN for a gap.
func (n *Network) ParseWeight(c *cell.Cell, line int) float64 {
	w := &n.Weights
	if n.EveryRow {
		return 1
	} else if c.IsNumber() {
		w.Present = true
		return c.Float()
	}
	text, matters := c.String(), n.Weight != "" || n.MinWeight != nil
	x, ok := cell.ParseAmount(text, w.DecimalComma)
	if !ok {
		x, ok = cell.ParseTruth(text)
	}
	if w.Signs && (text == "+" || text == "-") {
		x, ok = cell.ParseDecimal(text + "1")
	}
	switch {
	case ok && matters && !w.DecimalComma && cell.MayGroupThousands(text):
		n.Failf(line, "the comma in the weight %q may part thousands or decimals; drop it, or write a point", text)
	case ok:
		w.Present = true
		return x
	case c.Kind() == cell.Formula:
		n.Fail(line, cell.ErrFormula)
	case matters && text != "" && !cell.IsMissing(text):
		n.Failf(line, "the weight %s is not a number", diag.Excerpt(text))
	}
	return math.NaN()
}

// AddUnlabelled adds only the nodes of a row whose label says that it is no link.
func (n *Network) AddUnlabelled(l *Link) {
	n.Weights.labels = cmp.Or(n.Weights.labels, l.Line)
	n.leaveOut(l)
}

func (n *Network) isLink(x float64, line int) bool {
	w := &n.Weights
	if x != 1 && x != 0 && x == x {
		if w.Varied = true; x > 0 && x < cmp.Or(w.leastPositive, 1) {
			w.leastPositive = x
		}
	}
	switch weighted := n.Weight != ""; {
	case n.EveryRow:
	case n.MinWeight != nil && !(x >= *n.MinWeight):
		return false
	case weighted && x != x:
		n.Ask(line, "the row has no weight; fill it in", diag.Use("MinWeight", "", "to leave such rows out"))
	case weighted && (x > math.MaxFloat32 || x <= 0 && n.MinWeight != nil):
		n.Failf(line, "the weight %g cannot be kept: weights are above 0 and at most %.2g", x, math.MaxFloat32)
	case n.MinWeight != nil:
	case x == 0:
		w.zeros = cmp.Or(w.zeros, line, -1)
		return false
	case x < 0:
		w.negatives = cmp.Or(w.negatives, line, -1)
		return w.Declared
	}
	return true
}

// judgeWeights asks about the rows that were left out in doubt.
func (n *Network) judgeWeights() {
	w := &n.Weights
	least := strconv.FormatFloat(cmp.Or(w.leastPositive, 1), 'g', -1, 64)
	positive := diag.Use("MinWeight", least, "if only the rows above 0 are links")
	switch doubt := "column " + w.Column + " has %s, which may mean that there is no link"; {
	case !w.Present && (n.Weight != "" || n.MinWeight != nil):
		n.Failf(0, "found no weights under the name %s", diag.Excerpt(w.Column))
	case w.negatives != 0 && !w.Declared:
		n.Ask(w.negatives, fmt.Sprintf(doubt, "negative values"), positive, EveryRow)
	case w.zeros != 0 && w.ZerosAsk && w.Varied: // a count or a measure, more likely than a label
		n.Ask(w.zeros, fmt.Sprintf(doubt, "zeros"), EveryRow, positive)
	case w.zeros != 0 && w.ZerosAsk:
		n.Ask(w.zeros, fmt.Sprintf(doubt, "zeros"), positive, EveryRow)
	case w.zeros != 0 || w.labels != 0:
		n.Assume(cmp.Or(w.zeros, w.labels),
			"left out "+diag.Count(n.NonLinks, "row")+" with a weight or label of 0, which is no link", EveryRow)
	}
	if w.negatives != 0 {
		n.Assume(w.negatives, "the file declares links with negative weights, which are kept", positive)
	}
}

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
