package network

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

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

	Lowest, highest float64 // of those above 0
	uneven          bool    // one is no multiple of a half

	zeros, negatives, labels int // the first line with one; -1 in a format without lines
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

// AddUnlabelled adds the known non-link of a row whose label says that it is no link.
func (n *Network) AddUnlabelled(l *Link) {
	n.Weights.labels = cmp.Or(n.Weights.labels, l.Line)
	n.addNonLink(l)
}

func (n *Network) isLink(x float64, line int) bool {
	w := &n.Weights
	w.Varied = w.Varied || x != 1 && x != 0 && x == x
	if x > 0 && x != w.highest {
		w.Lowest, w.highest = min(cmp.Or(w.Lowest, x), x), max(w.highest, x)
		w.uneven = w.uneven || 2*x != math.Floor(2*x)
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

// KeepsLowGrades reports whether the weights look like ratings, of which even the lowest is taken for a link.
func (n *Network) KeepsLowGrades() bool {
	w := &n.Weights
	isNamed := cell.IsOneOf(w.Column, "rating", "stars", "grade")
	isOnAScale := n.Weight != "" && n.TwoSided() && w.highest <= 10 && !w.uneven
	return n.MinWeight == nil && w.Lowest < w.highest && (isNamed || isOnAScale)
}

// judgeWeights asks about the rows that were left out in doubt.
func (n *Network) judgeWeights() {
	w := &n.Weights
	least := strconv.FormatFloat(min(cmp.Or(w.Lowest, 1), 1), 'g', -1, 64)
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
