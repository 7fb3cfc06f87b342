package graphio

import (
	"math"
	"strconv"
)

// A Cell is one value in a row of output. The zero Cell has no value: it is
// written as nothing, or as null in JSON.
type Cell struct {
	kind    cellKind
	text    string
	integer int64
	float   float64
}

type cellKind uint8

const (
	emptyCell cellKind = iota
	textCell
	nameCell
	intCell
	floatCell
	boolCell
)

// Name returns a cell for a node's name, or other text that came from outside.
// It stays text even if it looks like a number, and CSV keeps spreadsheets from
// evaluating it.
func Name(name string) Cell { return Cell{kind: nameCell, text: name} }

// Text returns a cell for the program's own words, which get no apostrophe.
func Text(text string) Cell { return Cell{kind: textCell, text: text} }

// Int returns a cell for an integer.
func Int(n int) Cell { return Cell{kind: intCell, integer: int64(n)} }

// Float returns a cell for a number. Tables round it to six significant digits;
// the other formats write the shortest form that reads back exactly. JSON has
// null for NaN and the infinities.
func Float(x float64) Cell { return Cell{kind: floatCell, float: x} }

// Bool returns a cell that is written as true or false.
func Bool(b bool) Cell { return Cell{kind: boolCell, text: strconv.FormatBool(b)} }

// Value returns what the cell holds: a string, an int64, a float64, a bool or nil.
func (c Cell) Value() any {
	switch c.kind {
	case emptyCell:
		return nil
	case intCell:
		return c.integer
	case floatCell:
		return c.float
	case boolCell:
		return c.text == "true"
	}
	return c.text
}

func (c Cell) isText() bool   { return c.kind == textCell || c.kind == nameCell }
func (c Cell) isNumber() bool { return c.kind == intCell || c.kind == floatCell }

// appendTo appends the value, exact and unescaped.
func (c Cell) appendTo(b []byte) []byte {
	switch c.kind {
	case intCell:
		return strconv.AppendInt(b, c.integer, 10)
	case floatCell:
		style := byte('f')
		if size := math.Abs(c.float); size != 0 && (size < 1e-6 || size >= 1e21) {
			style = 'e'
		}
		return strconv.AppendFloat(b, c.float, style, -1, 64)
	}
	return append(b, c.text...)
}
