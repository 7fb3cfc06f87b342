package gravlink

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// Table holds attributes of nodes, one row for each.
type Table struct {
	// Names or IDs says whose the rows are. With neither, they are those of all
	// nodes (of Side) in ID order.
	Names []string
	IDs   []int64
	// Side is that of Names in a two-sided graph. With [NoSide] each name is of the
	// side that has it, and new names are of the side that all the others are on.
	Side    Side
	Columns []Column
}

// Column is one attribute in a [Table].
type Column struct {
	values   csr.Values
	features mat.Matrix
}

// NumberColumn returns a column of finite numbers, with NaN for a gap.
func NumberColumn(name string, values []float64) Column {
	return Column{values: csr.Values{Name: name, Kind: csr.Numbers, Numbers: values}}
}

// CategoryColumn returns a column whose values are equal or not, with "" for a gap.
func CategoryColumn(name string, values []string) Column {
	return Column{values: csr.Values{Name: name, Kind: csr.Categories, Strings: values}}
}

// TextColumn returns a column whose values are compared by their words, with "" for a gap.
func TextColumn(name string, values []string) Column {
	return Column{values: csr.Values{Name: name, Kind: csr.Text, Strings: values}}
}

// FeatureColumn returns a column of vectors, such as embeddings: the rows of m,
// kept as float32. A row of zeros is a gap.
func FeatureColumn(name string, m mat.Matrix) Column {
	return Column{csr.Values{Name: name, Kind: csr.Features}, m}
}

// TableReport says how a [Table] met a [Graph].
type TableReport struct {
	Matched int // rows whose node was in the graph
	Joined  int // rows whose node was not, and now is, without links
	Missing int // nodes without a row, on the sides that the table has rows for
}

// RepeatedNodeError is a node with two rows in a [Table]. It wraps [ErrArgument].
type RepeatedNodeError struct {
	Name          string
	Row, FirstRow int // counted from 0
}

func (e *RepeatedNodeError) Error() string {
	return fmt.Sprintf("node %q is in row %d and again in row %d", e.Name, e.FirstRow, e.Row)
}

func (e *RepeatedNodeError) Unwrap() error { return ErrArgument }

// WithTable returns g with a copy of the attributes in t. Nodes that only t has join
// the graph, with IDs as in [Graph.Apply]. Call it again for a second side or more
// columns; rows replace what their nodes had in columns of the same name.
//
// It fails with a [*RepeatedNodeError], with [ErrNoMatch] if no row is of a node of
// g, and with [ErrAmbiguous] if the side of a row cannot be told.
func (g *Graph) WithTable(t Table) (*Graph, TableReport, error) {
	g = (*Graph)(g.net())
	e := newEdit(g)
	rows, err := e.table(t)
	if err != nil {
		return nil, TableReport{}, err
	}
	report := TableReport{Matched: len(rows.nodes) - len(e.fresh), Joined: len(e.fresh)}
	if report.Matched == 0 {
		return nil, report, ErrNoMatch
	}
	with, err := e.finish(nil, nil, []tableRows{rows})
	if err != nil {
		return nil, report, err
	}
	var sides [2]bool
	for _, u := range rows.nodes {
		sides[csr.One(with.net().Second(u))] = true
	}
	for u, listed := range with.net().Table().Listed {
		report.Missing += csr.One(!listed && sides[csr.One(with.net().Second(int32(u)))])
	}
	*with.net().Dropped() = *g.net().Dropped()
	return with, report, nil
}

// tableRows is a checked Table, with its nodes as an edit's codes.
type tableRows struct {
	nodes   []int32
	columns []csr.Values
}

func (e *edit) table(t Table) (rows tableRows, err error) {
	if rows.nodes, err = e.tableNodes(t); err != nil {
		return rows, err
	}
	firstRow := make([]int32, e.g.NumNodes()+len(e.fresh)) // plus one; new nodes come first
	for row, code := range rows.nodes {
		first := &firstRow[len(e.fresh)+int(code)]
		if *first != 0 {
			return rows, &RepeatedNodeError{Name: e.label(code).Name, Row: row, FirstRow: int(*first - 1)}
		}
		*first = int32(row + 1)
	}
	for _, column := range t.Columns {
		values, err := column.checked(len(rows.nodes))
		if err == nil {
			err = e.fits(values, rows.columns)
		}
		if err != nil {
			return rows, fmt.Errorf("%w: column %q %w", ErrArgument, values.Name, err)
		}
		rows.columns = append(rows.columns, values)
	}
	return rows, nil
}

// fits returns an error if a column repeats one of earlier, or clashes with the
// graph's own. Two sides may each have a column of their own under one name.
func (e *edit) fits(v csr.Values, earlier []csr.Values) error {
	if slices.ContainsFunc(earlier, func(other csr.Values) bool { return other.Name == v.Name }) {
		return errors.New("is there twice")
	}
	clashes := func(c csr.Column) bool { return c.Name == v.Name && (c.Kind != v.Kind || c.Width != v.Width) }
	if table := e.g.net().Table(); table != nil && !e.g.TwoSided() && slices.ContainsFunc(table.Columns, clashes) {
		return errors.New("is of another kind or width than the graph's column of that name")
	}
	return nil
}

func (e *edit) tableNodes(t Table) (codes []int32, err error) {
	g, net := e.g, e.g.net()
	if t.Names == nil && t.IDs == nil {
		ofOtherSide := func(id int64) bool { return g.TwoSided() && t.Side != NoSide && g.Side(id) != t.Side }
		t.IDs = slices.DeleteFunc(slices.Collect(g.NodeIDs()), ofOtherSide)
	} else if t.Names != nil && t.IDs != nil {
		return nil, fmt.Errorf("%w: a Table has Names or IDs, not both", ErrArgument)
	}
	for _, id := range t.IDs {
		u, err := net.Locate(id)
		switch {
		case err == nil && (t.Side == NoSide || !g.TwoSided() || g.Side(id) == t.Side):
			codes = append(codes, e.keep(u))
		case err == nil:
			return nil, fmt.Errorf("%w %d on the %v", ErrUnknownNode, id, t.Side)
		case net.Named() || g.TwoSided() && t.Side == NoSide: // it would have no name or no side
			return nil, err
		default:
			codes = append(codes, e.node(t.Side, strconv.FormatInt(id, 10)))
		}
	}
	sides := slices.Repeat([]Side{t.Side}, len(t.Names))
	if g.TwoSided() && t.Side == NoSide {
		if err := e.findSides(t.Names, sides); err != nil {
			return nil, err
		}
	}
	for row, name := range t.Names {
		codes = append(codes, e.node(sides[row], name))
	}
	return codes, nil
}

// findSides sets the side of each name.
func (e *edit) findSides(names []string, sides []Side) error {
	var seen Side // FirstSide and SecondSide are bits
	for row, name := range names {
		for _, side := range [...]Side{FirstSide, SecondSide} {
			if _, ok := e.find(e.labelOf(side, name)); ok {
				sides[row] |= side
			}
		}
		if seen |= sides[row]; sides[row] == FirstSide|SecondSide {
			return fmt.Errorf("%w: %q is on both", ErrAmbiguous, name)
		}
	}
	for row, name := range names {
		switch {
		case seen == NoSide:
			return ErrNoMatch
		case sides[row] == NoSide && seen == FirstSide|SecondSide:
			return fmt.Errorf("%w: %q is new, and the table has nodes of both", ErrAmbiguous, name)
		case sides[row] == NoSide:
			sides[row] = seen
		}
	}
	return nil
}

// checked returns the values of a column that should have this many rows.
func (c Column) checked(rows int) (v csr.Values, err error) {
	v = c.values
	length := len(v.Numbers) + len(v.Strings)
	if v.Kind == csr.Features {
		if !diag.IsNil(c.features) {
			length, v.Width = c.features.Dims()
		}
		if v.Width == 0 {
			return v, errors.New("has no features")
		}
	}
	if length != rows {
		return v, fmt.Errorf("has %d rows, and the table %d", length, rows)
	}
	if row := slices.IndexFunc(v.Numbers, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
		return v, fmt.Errorf("is infinite in row %d", row)
	}
	if v.Kind == csr.Features {
		v.Vectors = make([]float32, rows*v.Width)
		eachNonZero(c.features, func(row, j int, value float64) {
			if v.Vectors[row*v.Width+j] = float32(value); !(math.Abs(value) <= math.MaxFloat32) && err == nil {
				err = fmt.Errorf("has %v in row %d", value, row)
			}
		})
	}
	return v, err
}
