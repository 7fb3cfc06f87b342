package csr

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gravlink/gravlink/internal/par"
)

// Table holds the attributes of the nodes.
type Table struct {
	Columns []Column
	Listed  []bool // by node: whether it has a row

	// Derived holds what others have worked out from the table alone, under keys of their own.
	Derived sync.Map
}

// Kind says what a Column holds.
type Kind uint8

// The kinds of Column.
const (
	Numbers Kind = iota
	Categories
	Text
	Features
)

// Column is one attribute, by node position. Only the fields of its kind are set.
type Column struct {
	Name string
	Kind Kind

	Numbers []float64 // NaN is a gap

	// Categories and Text: a node's value is Values[Codes[u]], and −1 is a gap.
	Codes  []int32
	Values []string // ascending, each in use

	// Features: a node's vector is Vectors[u·Width:][:Width], all zero for a gap.
	Vectors []float32
	Width   int
}

// Vector returns the features of u.
func (c *Column) Vector(u int32) []float32 { return c.Vectors[int(u)*c.Width:][:c.Width] }

// Values is what some rows of a table hold in one column.
type Values struct {
	Name    string
	Kind    Kind
	Numbers []float64
	Strings []string // of Categories and Text; "" is a gap
	Vectors []float32
	Width   int
}

// WithRows returns the network with the given values at nodes. They go into the
// column of the same name, kind and width, or else into a new one.
func (n *Network) WithRows(nodes []int32, columns []Values) *Network {
	count, with := n.skeleton.Nodes(), *n
	with.table = &Table{Listed: make([]bool, count)}
	if n.table != nil {
		with.table.Columns = slices.Clone(n.table.Columns)
		copy(with.table.Listed, n.table.Listed)
	}
	for _, u := range nodes {
		with.table.Listed[u] = true
	}
	places := make([]int, len(columns))
	for i, v := range columns {
		places[i] = slices.IndexFunc(with.table.Columns, func(c Column) bool {
			return c.Name == v.Name && c.Kind == v.Kind && c.Width == v.Width
		})
		if places[i] < 0 {
			places[i] = len(with.table.Columns)
			with.table.Columns = append(with.table.Columns, Column{Name: v.Name, Kind: v.Kind, Width: v.Width})
		}
	}
	par.Job{}.Spread(len(columns), 1, func(i, _ int) {
		c := &with.table.Columns[places[i]]
		*c = c.copied(count, func(u int32) int32 { return u })
		c.set(nodes, columns[i])
	})
	return &with
}

// WithoutColumns returns the network less the columns of its table that are marked.
func (n *Network) WithoutColumns(marked []bool) *Network {
	without := *n
	without.table = &Table{Listed: n.table.Listed}
	for i, c := range n.table.Columns {
		if !marked[i] {
			without.table.Columns = append(without.table.Columns, c)
		}
	}
	return &without
}

func (t *Table) renumbered(r *Renumbering) *Table {
	if t == nil || r.moved == nil && r.count == len(t.Listed) {
		return t
	}
	moved := &Table{Columns: make([]Column, len(t.Columns)), Listed: copyRows(t.Listed, 1, false, r.count, r.Moved)}
	par.Job{}.Spread(len(t.Columns), 1, func(i, _ int) {
		if moved.Columns[i] = t.Columns[i].copied(r.count, r.Moved); r.moved != nil {
			moved.Columns[i].addValues(nil)
		}
	})
	return moved
}

// copied returns the column for count nodes, with gaps where no old node has moved to.
func (c Column) copied(count int, moved func(int32) int32) Column {
	switch c.Kind {
	case Numbers:
		c.Numbers = copyRows(c.Numbers, 1, math.NaN(), count, moved)
	case Features:
		c.Vectors = copyRows(c.Vectors, c.Width, 0, count, moved)
	default:
		c.Codes = copyRows(c.Codes, 1, -1, count, moved)
	}
	return c
}

func copyRows[T any](rows []T, width int, gap T, count int, moved func(int32) int32) []T {
	copied := slices.Repeat([]T{gap}, count*width)
	for u := range len(rows) / width {
		if place := int(moved(int32(u))); place >= 0 && width == 1 {
			copied[place] = rows[u]
		} else if place >= 0 {
			copy(copied[place*width:], rows[u*width:][:width])
		}
	}
	return copied
}

func (c *Column) set(nodes []int32, v Values) {
	var fresh []string
	codes := map[string]int32{"": -1}
	for row, u := range nodes {
		switch c.Kind {
		case Numbers:
			c.Numbers[u] = v.Numbers[row]
		case Features:
			copy(c.Vector(u), v.Vectors[row*c.Width:])
		default:
			code, known := codes[v.Strings[row]]
			if !known {
				code, fresh = int32(len(c.Values)+len(fresh)), append(fresh, strings.Clone(v.Strings[row]))
				codes[v.Strings[row]] = code
			}
			c.Codes[u] = code
		}
	}
	c.addValues(fresh)
}

// addValues merges in fresh, whose codes follow those of Values, and drops the
// values that no node has.
func (c *Column) addValues(fresh []string) {
	if c.Codes == nil {
		return
	}
	old := len(c.Values)
	recode := make([]int32, 1+old+len(fresh)) // shifted by one for gaps; at first, 1 if in use
	for _, code := range c.Codes {
		recode[code+1] = 1
	}
	order := UpTo(len(fresh))
	slices.SortFunc(order, func(a, b int32) int { return strings.Compare(fresh[a], fresh[b]) })
	values := make([]string, 0, old+len(fresh))
	for next := 0; next < old || len(order) > 0; {
		code, value := next, ""
		if next < old && (len(order) == 0 || c.Values[next] <= fresh[order[0]]) {
			value, next = c.Values[next], next+1
		} else {
			code, value, order = old+int(order[0]), fresh[order[0]], order[1:]
		}
		if recode[code+1] == 1 && (len(values) == 0 || values[len(values)-1] != value) {
			values = append(values, value)
		}
		recode[code+1] = int32(len(values) - 1)
	}
	c.Values, recode[0] = values, -1
	for u, code := range c.Codes {
		c.Codes[u] = recode[code+1]
	}
}
