package graphio

import (
	"fmt"
	"math"
	"strconv"
)

// weightRules decide by their weights which rows are links. What a negative
// weight or an unnamed column means is judged after the last row.
type weightRules struct {
	column       string // as an option would name it
	unsure       bool   // no name says that the column is a weight
	zeroAsks     bool   // nor do its values
	decimalComma bool
	declared     bool // the format declares its links, so a negative weight leaves no doubt

	present, ones, others  bool // a weight, a 1, and one that is neither 0 nor 1 were seen
	fractions              bool
	zeros, negatives       bool
	zeroLine, negativeLine int     // of the first
	leastPositive          float64 // if below 1
}

// parseWeight returns 1 if the row has no weight, and NaN for a gap.
func (in *input) parseWeight(text string, line int) (float64, error) {
	if text == "" || in.weight == ignore {
		return 1, nil
	}
	matters := in.usesWeights() || in.minWeight != nil
	x, ok := parseAmount(text, in.weights.decimalComma)
	switch {
	case ok && matters && !in.weights.decimalComma && mayGroupThousands(text):
		return 0, errorAt(line, "the comma in the weight %s may part thousands or decimals; write the number without it, or with a point", excerpt(text))
	case ok:
	case isTruth(text):
		if x = 0; text[0]|0x20 == 't' || text[0]|0x20 == 'y' {
			x = 1
		}
	case matters && !isMissingValue(text):
		return 0, errorAt(line, "the weight %s is not a number", excerpt(text))
	default:
		return math.NaN(), nil
	}
	in.weights.present = true
	return x, nil
}

func (w *weightRules) note(x float64) {
	if x == 1 {
		w.ones = true
	} else if x != 0 {
		w.others, w.fractions = true, w.fractions || x != math.Trunc(x)
	}
	if x > 0 && x < 1 && (x < w.leastPositive || w.leastPositive == 0) {
		w.leastPositive = x
	}
}

// isLink reports whether a row of this weight is a link, and counts it if not.
func (in *input) isLink(x float64, line int) (bool, error) {
	w := &in.weights
	if x == x {
		w.note(x)
	}
	switch {
	case in.weight == ignore:
		return true, nil
	case in.minWeight != nil && !(x >= *in.minWeight):
	case in.usesWeights() && x != x:
		return false, ask(line, "the row has no weight; fill it in", fix("MinWeight", "", "to leave such rows out"))
	case in.usesWeights() && (x > math.MaxFloat32 || x <= 0 && in.minWeight != nil):
		return false, errorAt(line, "the weight %g cannot be kept: weights are above 0 and at most %.2g", x, math.MaxFloat32)
	case in.minWeight != nil, x != x, x > 0:
		return true, nil
	case x == 0 && !w.zeros:
		w.zeros, w.zeroLine = true, line
	case x < 0 && !w.negatives:
		w.negatives, w.negativeLine = true, line
	}
	if x < 0 && w.declared {
		return true, nil
	}
	in.report.NonLinks++
	return false, nil
}

// judgeWeights asks about the rows that were left out in doubt.
func (in *input) judgeWeights() error {
	w := &in.weights
	least := "1"
	if w.leastPositive > 0 {
		least = strconv.FormatFloat(w.leastPositive, 'g', -1, 64)
	}
	everyRow := fix("Weight", ignore, "if every row is a link")
	fixes := []Fix{fix("MinWeight", least, "if only the rows above 0 are links"), everyRow}
	switch {
	case !w.present && (in.usesWeights() || in.minWeight != nil):
		return fmt.Errorf("found no weights under the name %s", excerpt(w.column))
	case w.negatives && !w.declared:
		return ask(w.negativeLine, "column "+w.column+" has negative values, which may mean that there is no link", fixes...)
	case w.zeros && w.unsure && (w.zeroAsks || w.ones && !w.fractions): // labels, or kinds of link
		return ask(w.zeroLine, "column "+w.column+" has zeros, which may mean that there is no link", fixes...)
	case w.zeros:
		in.doubt(w.zeroLine, "left out "+count(in.report.NonLinks, "row")+" with a weight or label of 0, which is no link", everyRow)
	}
	if w.negatives {
		in.doubt(w.negativeLine, "the file declares links with negative weights, which are kept", fixes[0])
	}
	return nil
}
