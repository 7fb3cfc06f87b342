package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

// groupRows bounds the rows that a writer holds in memory.
const groupRows = 1 << 18

// NewWriter returns a writer of Parquet, compressed with Snappy. The caller
// must call [graphio.Writer.Close] after the last row.
//
// Each column is an optional string, int64, double or boolean. It takes its
// type from its cell in like, if that has a value, or else from the first row.
// With neither it is a string. A column of integers also takes names that are integers.
func NewWriter(w io.Writer, columns []string, like ...graphio.Cell) *graphio.Writer {
	e := &encoder{columns: slices.Clone(columns), like: make([]graphio.Cell, len(columns))}
	copy(e.like, like)
	return graphio.NewEncodedWriter(w, func(w io.Writer) graphio.Encoder { e.out = w; return e }, columns...)
}

type encoder struct {
	out     io.Writer
	columns []string
	like    []graphio.Cell

	file   *parquet.GenericWriter[any]
	kinds  []parquet.Kind
	row    [1]parquet.Row
	closed bool
}

// orderedGroup keeps its columns in order, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (e *encoder) start(first []graphio.Cell) error {
	group := orderedGroup{Group: parquet.Group{}}
	for i, name := range e.columns {
		value := e.like[i].Value()
		if value == nil {
			value = first[i].Value()
		}
		leaf := parquet.String()
		switch value.(type) {
		case int64:
			leaf = parquet.Int(64)
		case float64:
			leaf = parquet.Leaf(parquet.DoubleType)
		case bool:
			leaf = parquet.Leaf(parquet.BooleanType)
		}
		if group.Group[name] != nil {
			return fmt.Errorf("two columns are named %q", name)
		}
		group.Group[name] = parquet.Optional(leaf)
		group.fields = append(group.fields, parquet.Group{name: group.Group[name]}.Fields()...)
		e.kinds = append(e.kinds, leaf.Type().Kind())
	}
	e.file = parquet.NewGenericWriter[any](e.out, parquet.NewSchema("rows", group),
		parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain)) // which every reader knows
	return nil
}

func (e *encoder) Encode(cells []graphio.Cell) error {
	if e.closed {
		return errors.New("the Parquet file is closed")
	}
	if e.file == nil {
		if err := e.start(cells); err != nil {
			return err
		}
	}
	row := e.row[0][:0]
	for i, c := range cells {
		var value parquet.Value
		switch x := c.Value().(type) {
		case nil:
			row = append(row, value.Level(0, 0, i))
			continue
		case string:
			if id, ok := csr.ParseID(x); ok && e.kinds[i] == parquet.Int64 {
				value = parquet.Int64Value(id)
				break
			} else if !utf8.ValidString(x) {
				return fmt.Errorf("a Parquet string cannot hold %.60q, which is not UTF-8", x)
			}
			value = parquet.ByteArrayValue([]byte(x))
		case int64:
			value = parquet.Int64Value(x)
		case float64:
			value = parquet.DoubleValue(x)
		case bool:
			value = parquet.BooleanValue(x)
		}
		if value.Kind() != e.kinds[i] {
			return fmt.Errorf("the column %q holds %s, and a cell is %s", e.columns[i], e.kinds[i], value.Kind())
		}
		row = append(row, value.Level(0, 1, i))
	}
	e.row[0] = row
	_, err := e.file.WriteRows(e.row[:])
	return err
}

func (e *encoder) Close() error {
	if e.closed {
		return nil
	}
	if e.closed = true; e.file == nil {
		if err := e.start(e.like); err != nil {
			return err
		}
	}
	return e.file.Close()
}
