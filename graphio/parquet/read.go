// Package parquet lets graphio read and write Apache Parquet.
package parquet

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gravlink/gravlink/graphio"
)

const (
	// A file may have this many values and unpacked bytes, and so many more for each of its bytes.
	freeValues, valuesPerByte = 50_000_000, 200
	freeBytes, maxExpansion   = 256 << 20, 200
	maxColumns                = 1000
)

// Extension returns the format for [graphio.Options]. Nested columns are passed
// over. Timestamps and dates become ISO 8601.
func Extension() graphio.Extension {
	return graphio.Extension{
		Name:  "parquet",
		Match: func(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1")) && bytes.IndexByte(head, 0) > 0 }, // PAR1 is also a gene
		Open:  open,
	}
}

// A table reads its flat columns side by side, a page of each at a time.
type table struct {
	file    *parquet.File
	names   []string
	columns []*column
	left    int64 // rows
	cells   []graphio.Cell
}

type column struct {
	pages  parquet.Pages
	page   parquet.Page
	values parquet.ValueReader
	batch  []parquet.Value
	unread []parquet.Value
	cell   func(parquet.Value) graphio.Cell
}

func open(file io.ReaderAt, size int64) (_ graphio.Book, err error) {
	defer explain(&err)
	var footer [8]byte
	if _, err := file.ReadAt(footer[:], max(size-8, 0)); err != nil || string(footer[4:]) != "PAR1" ||
		int64(footer[0])|int64(footer[1])<<8|int64(footer[2])<<16|int64(footer[3])<<24 > size {
		return nil, fmt.Errorf("it is truncated or encrypted: it has no footer")
	}
	f, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	t := &table{file: f, left: f.NumRows()}
	var unpacked float64
	for _, c := range f.Root().Columns() {
		if !c.Leaf() || c.Repeated() {
			continue
		}
		for _, group := range f.Metadata().RowGroups {
			unpacked += float64(group.Columns[c.Index()].MetaData.TotalUncompressedSize)
		}
		t.names = append(t.names, c.Name())
		t.columns = append(t.columns, &column{pages: c.Pages(), batch: make([]parquet.Value, 256), cell: converter(c.Type())})
	}
	switch {
	case len(t.columns) == 0 || len(t.columns) > maxColumns:
		return nil, fmt.Errorf("it has %d plain columns, and the limit is from 1 to %d", len(t.columns), maxColumns)
	case float64(t.left)*float64(len(t.columns)) > freeValues+valuesPerByte*float64(size):
		return nil, fmt.Errorf("its %d rows have more than the limit of %d values plus %d for each byte", t.left, freeValues, valuesPerByte)
	case unpacked > freeBytes+maxExpansion*float64(size):
		return nil, fmt.Errorf("it unpacks to more than the limit of %d MiB plus %d times its size", freeBytes>>20, maxExpansion)
	}
	return t, nil
}

// explain also turns a panic of the library on a damaged file into an error.
func explain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("it is damaged: %v", r)
	}
	if *err != nil && *err != io.EOF {
		*err = fmt.Errorf("cannot read the Parquet file: %w", *err)
	}
}

func (t *table) Sheets() []string { return nil }

func (t *table) Rows(string) ([]string, graphio.RowFunc, error) { return t.names, t.next, nil }

func (t *table) Close() error {
	for _, c := range t.columns {
		c.pages.Close()
	}
	return nil
}

func (t *table) next() (_ []graphio.Cell, err error) {
	if t.left--; t.left < 0 {
		return nil, io.EOF
	}
	defer explain(&err)
	t.cells = t.cells[:0]
	for i, c := range t.columns {
		if err := c.fill(); err == io.EOF {
			return nil, fmt.Errorf("the column %q has fewer than the %d rows declared", t.names[i], t.file.NumRows())
		} else if err != nil {
			return nil, err
		}
		var cell graphio.Cell
		if value := c.unread[0]; !value.IsNull() {
			cell = c.cell(value)
		}
		t.cells, c.unread = append(t.cells, cell), c.unread[1:]
	}
	return t.cells, nil
}

// fill makes sure of an unread value.
func (c *column) fill() (err error) {
	for len(c.unread) == 0 {
		if c.values == nil {
			if c.page != nil {
				parquet.Release(c.page)
			}
			if c.page, err = c.pages.ReadPage(); err != nil {
				return err
			}
			c.values = c.page.Values()
		}
		n, err := c.values.ReadValues(c.batch)
		if c.unread = c.batch[:n]; err == io.EOF || n == 0 && err == nil {
			c.values = nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// converter returns what makes a cell of a column's value.
func converter(t parquet.Type) func(parquet.Value) graphio.Cell {
	instant := func(t time.Time) graphio.Cell { return graphio.Text(t.UTC().Format(time.RFC3339Nano)) }
	if t.Kind() == parquet.Int96 { // Spark's: nanoseconds of the day, and the Julian day
		return func(v parquet.Value) graphio.Cell {
			const unixDay = 2440588
			x := v.Int96()
			return instant(time.Unix((int64(x[2])-unixDay)*86400, int64(x[1])<<32|int64(x[0])))
		}
	} else if t.LogicalType() == nil {
		return plain
	}
	switch logical := t.LogicalType().Value.(type) {
	case *format.TimestampType:
		perSecond := int64(time.Second / logical.Unit.Value.Duration())
		return func(v parquet.Value) graphio.Cell {
			return instant(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)))
		}
	case *format.DateType:
		return func(v parquet.Value) graphio.Cell { return instant(time.Unix(int64(v.Int32())*86400, 0)) }
	case *format.DecimalType:
		return func(v parquet.Value) graphio.Cell { return decimal(v, int(min(logical.Scale, 100))) }
	case *format.UUIDType:
		return func(v parquet.Value) graphio.Cell {
			b := v.ByteArray()
			return graphio.Name(fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:]))
		}
	case *format.IntType:
		if logical.IsSigned {
			break
		}
		return func(v parquet.Value) graphio.Cell {
			if v.Kind() == parquet.Int32 {
				return graphio.Text(strconv.FormatUint(uint64(v.Uint32()), 10))
			}
			return graphio.Text(strconv.FormatUint(v.Uint64(), 10))
		}
	}
	return plain
}

func plain(v parquet.Value) graphio.Cell {
	switch v.Kind() {
	case parquet.Boolean:
		return graphio.Bool(v.Boolean())
	case parquet.Int32:
		return graphio.Int(int(v.Int32()))
	case parquet.Int64:
		if n := v.Int64(); n >= math.MinInt && n <= math.MaxInt {
			return graphio.Int(int(n))
		}
		return graphio.Text(v.String())
	case parquet.Float: // as its writer saw it: 0.1, not 0.10000000149
		x, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Float()), 'g', -1, 32), 64)
		return graphio.Float(x)
	case parquet.Double:
		return graphio.Float(v.Double())
	}
	if b := v.ByteArray(); !utf8.Valid(b) || bytes.IndexByte(b, 0) >= 0 {
		return graphio.Name(hex.EncodeToString(b))
	}
	return graphio.Name(string(v.ByteArray()))
}

// decimal keeps every digit, since a decimal column may hold long ids.
func decimal(v parquet.Value, scale int) graphio.Cell {
	n := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		n.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		n.SetInt64(v.Int64())
	default: // big-endian two's complement
		if b := v.ByteArray(); n.SetBytes(b).Sign() > 0 && b[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	text := new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
	if scale > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return graphio.Text(text)
}
