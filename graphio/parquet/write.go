package parquet

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
	"github.com/gravlink/gravlink/internal/csr"
)

// groupRows bounds the rows that a writer holds in memory.
const groupRows = 1 << 18

// NewWriter returns a writer of Parquet, compressed with Snappy. The caller
// must call [graphio.Writer.Close] after the last row.
//
// Each column is an optional string, int64, double or boolean. It takes its
// type from its cell in like, if that has a value, or else from the first row.
// With neither it is a string. A column of integers also takes names that are integers,
// and is a uint64 if its cell in like is such a name that is too large for an int64.
func NewWriter(w io.Writer, columns []string, like ...graphio.Cell) *graphio.Writer {
	e := &encoder{columns: slices.Clone(columns), like: make([]graphio.Cell, len(columns))}
	copy(e.like, like)
	return graphio.NewEncodedWriter(w, func(w io.Writer) graphio.Encoder { e.out = w; return e }, columns...)
}

type encoder struct {
	out     io.Writer
	columns []string
	like    []graphio.Cell

	file     *parquet.GenericWriter[any]
	kinds    []parquet.Kind
	unsigned []bool
	row      [1]parquet.Row
}

// orderedGroup keeps its columns in order, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// start opens the file at the first row, or at the end if there is none.
func (e *encoder) start(first []graphio.Cell) error {
	if e.file != nil {
		return nil
	}
	leaves := map[cell.Kind]parquet.Node{cell.Int: parquet.Int(64)}
	leaves[cell.Float], leaves[cell.Bool] = parquet.Leaf(parquet.DoubleType), parquet.Leaf(parquet.BooleanType)
	group := orderedGroup{Group: parquet.Group{}}
	for i, name := range e.columns {
		if group.Group[name] != nil {
			return fmt.Errorf("two columns are named %q", name)
		}
		leaf := cmp.Or(leaves[cmp.Or(e.like[i].Kind(), first[i].Kind())], parquet.String())
		id, err := strconv.ParseUint(e.like[i].String(), 10, 64)
		if e.unsigned = append(e.unsigned, err == nil && int64(id) < 0); e.unsigned[i] {
			leaf = parquet.Uint(64)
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
	if err := e.start(cells); err != nil {
		return err
	}
	e.row[0] = e.row[0][:0]
	for i, c := range cells {
		x := c.Value()
		if text, isText := x.(string); isText && !utf8.ValidString(text) {
			return fmt.Errorf("a Parquet string cannot hold %.60q, which is not UTF-8", text)
		} else if id, isID := csr.ParseID(text); isID && e.kinds[i] == parquet.Int64 && !e.unsigned[i] {
			x = id
		} else if e.unsigned[i] && x != nil {
			if id, err := strconv.ParseUint(c.String(), 10, 64); err == nil {
				x = id
			}
		}
		value := parquet.ValueOf(x)
		if x != nil && value.Kind() != e.kinds[i] {
			return fmt.Errorf("the column %q holds %s, and a cell is %s", e.columns[i], e.kinds[i], value.Kind())
		}
		e.row[0] = append(e.row[0], value.Level(0, csr.One(x != nil), i))
	}
	_, err := e.file.WriteRows(e.row[:])
	return err
}

func (e *encoder) Close() error {
	if err := e.start(e.like); err != nil {
		return err
	}
	return e.file.Close()
}
