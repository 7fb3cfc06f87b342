// Package cell holds the typed values of a table, and finds numbers, dates and gaps in text.
package cell

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// A Kind is the type of a cell's value.
type Kind uint8

// The kinds.
const (
	Empty Kind = iota
	Bare       // text that may be a number, a date or a mark such as NA
	Name       // text in quotes, or of a type that says it is text
	Int
	Float
	Bool
	Time // in Unix seconds
	List
	Formula // of a workbook that has not saved its result
)

// A Cell is one value. The zero Cell is empty.
type Cell struct {
	kind  Kind
	text  string // for a number, as the file spelled it, if it did
	bits  uint64
	items *[]Cell
}

// FromText returns a cell of kind Bare, Name or Formula.
func FromText(kind Kind, text string) Cell { return Cell{kind: kind, text: text} }

// FromInt returns an integer.
func FromInt(n int64) Cell { return Cell{kind: Int, bits: uint64(n)} }

// FromFloat returns a number.
func FromFloat(x float64) Cell { return Cell{kind: Float, bits: math.Float64bits(x)} }

// FromTime returns the instant at so many Unix seconds.
func FromTime(seconds float64) Cell { return Cell{kind: Time, bits: math.Float64bits(seconds)} }

// FromBool returns true or false.
func FromBool(b bool) Cell { return Cell{kind: Bool, text: strconv.FormatBool(b)} }

// FromList returns a list, which keeps items.
func FromList(items []Cell) Cell { return Cell{kind: List, items: &items} }

// FromNumber returns the Float that text spells, if it is a number.
func FromNumber(text string) (Cell, bool) {
	x, ok := ParseDecimal(text)
	return Cell{kind: Float, text: text, bits: math.Float64bits(x)}, ok
}

// Kind returns the type of the value.
func (c *Cell) Kind() Kind { return c.kind }

// Int returns the value of an Int.
func (c *Cell) Int() int64 { return int64(c.bits) }

// Float returns the value of an Int, a Float or a Time.
func (c *Cell) Float() float64 {
	if c.kind == Int {
		return float64(c.Int())
	}
	return math.Float64frombits(c.bits)
}

// Items returns the values of a List, and otherwise nil.
func (c *Cell) Items() []Cell {
	if c.kind != List {
		return nil
	}
	return *c.items
}

// IsEmpty reports whether the cell has no value, or empty text.
func (c *Cell) IsEmpty() bool { return c.kind <= Name && c.text == "" }

// IsText reports whether the cell is Bare or a Name.
func (c *Cell) IsText() bool { return c.kind == Bare || c.kind == Name }

// IsNumber reports whether the cell is an Int or a Float.
func (c *Cell) IsNumber() bool { return c.kind == Int || c.kind == Float }

// Value returns what the cell holds: an int64, a float64, a bool, nil or else a string.
func (c Cell) Value() any {
	switch c.kind {
	case Empty:
		return nil
	case Int:
		return c.Int()
	case Float:
		return c.Float()
	case Bool:
		return c.text == "true"
	}
	return c.String()
}

// String returns the value as text, exact and unescaped.
func (c *Cell) String() string {
	if c.text != "" || c.kind <= Name {
		return c.text
	}
	return string(c.Append(nil))
}

// Append appends what String returns. A list is written as a Python tuple, which may name a node.
func (c *Cell) Append(b []byte) []byte {
	switch {
	case c.text != "" || c.kind <= Name:
		return append(b, c.text...)
	case c.kind == Int:
		return strconv.AppendInt(b, c.Int(), 10)
	case c.kind == Time:
		return time.UnixMicro(int64(math.Round(c.Float()*1e6))).UTC().AppendFormat(b, time.RFC3339Nano)
	case c.kind == List:
		parts := make([]string, len(c.Items()))
		for i, item := range c.Items() {
			parts[i] = item.String()
		}
		return append(b, "("+strings.Join(parts, ", ")+")"...)
	}
	style := byte('f')
	if size := math.Abs(c.Float()); size != 0 && (size < 1e-6 || size >= 1e21) {
		style = 'e'
	}
	return strconv.AppendFloat(b, c.Float(), style, -1, 64)
}

// ErrFormula is the fault of using a Formula.
var ErrFormula = errors.New("a formula has no saved result; open the workbook in a spreadsheet and save it")

// ID returns the integer in a cell, if that is all there is to its name.
func (c *Cell) ID() (id int64, ok bool) {
	switch c.kind {
	case Int:
		return c.Int(), true
	case Float:
		return int64(c.Float()), IsWhole(c.Float())
	}
	return ParseID(c.text)
}

// IsGap reports whether the cell is empty, NaN or a list of nothing.
func (c *Cell) IsGap() bool {
	return c.IsEmpty() || c.kind == Float && math.IsNaN(c.Float()) || c.kind == List && len(c.Items()) == 0
}
