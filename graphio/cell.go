package graphio

import "github.com/gravlink/gravlink/graphio/internal/cell"

// A Cell is one value in a row. The zero Cell has no value: it is written as
// nothing, or as null in JSON. Its method Value returns what it holds: a
// string, an int64, a float64, a bool or nil.
type Cell = cell.Cell

// Name returns a cell for a node's name, or other text that came from outside.
// It stays text even if it looks like a number, and CSV keeps spreadsheets from
// evaluating it.
func Name(name string) Cell { return cell.FromText(cell.Name, name) }

// Text returns a cell for the program's own words, which get no apostrophe.
func Text(text string) Cell { return cell.FromText(cell.Bare, text) }

// Int returns a cell for an integer.
func Int(n int) Cell { return cell.FromInt(int64(n)) }

// Float returns a cell for a number. Tables round it to six significant digits;
// the other formats write the shortest form that reads back exactly. JSON has
// null for NaN and the infinities.
func Float(x float64) Cell { return cell.FromFloat(x) }

// Bool returns a cell that is written as true or false.
func Bool(b bool) Cell { return cell.FromBool(b) }
