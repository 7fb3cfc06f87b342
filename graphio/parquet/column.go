package parquet

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gravlink/gravlink/graphio/internal/cell"
)

// A column makes cells of the pages of one leaf.
type column struct {
	*parquet.Column
	pages      parquet.Pages
	page       parquet.Page
	dictionary parquet.Dictionary // that values come from, if any

	// The page has an entry for each value, null and empty list. Only values are stored.
	entry, entries, stored   int
	repetitions, definitions []byte
	indices                  []int32 // into the dictionary
	values                   values
	plain                    []int64 // the entries up to the first that is no integer
}

// next fills in the cell of the next row. A list may go on in the next page.
func (c *column) next(value *cell.Cell) {
	const maxItems = 2_000_000
	if c.entry == c.entries && !c.readPage() {
		panic(fmt.Sprintf("the column %q has fewer rows than are declared", c.Name()))
	} else if c.take(value); c.repetitions == nil {
		return
	}
	items := []cell.Cell{*value}
	for (c.entry < c.entries || c.readPage()) && c.repetitions[c.entry] > 0 {
		if items = append(items, cell.Cell{}); len(items) > maxItems {
			panic(fmt.Sprintf("a list has more than the limit of %d values", maxItems))
		}
		c.take(&items[len(items)-1])
	}
	if len(items) > 1 || !value.IsEmpty() {
		*value = cell.FromList(items)
	}
}

func (c *column) take(value *cell.Cell) {
	i := c.stored
	if c.entry++; c.definitions != nil && int(c.definitions[c.entry-1]) < c.MaxDefinitionLevel() {
		*value = cell.Cell{}
		return
	} else if c.dictionary != nil {
		i = int(c.indices[i])
	}
	c.values(i, value)
	c.stored++
}

// readPage moves to the next page with entries, and reports whether there is one.
func (c *column) readPage() bool {
	for c.entry, c.entries, c.stored = 0, 0, 0; c.entries == 0; c.entries = int(c.page.NumValues()) {
		parquet.Release(c.page)
		var err error
		if c.page, err = c.pages.ReadPage(); err == io.EOF {
			return false
		} else if err != nil {
			panic(err)
		}
	}
	data, dictionary := c.page.Data(), c.page.Dictionary()
	if dictionary == nil {
		c.values = valuesOf(data, c.Column)
	} else if c.indices = data.Int32(); dictionary != c.dictionary {
		c.values = valuesOf(dictionary.Page().Data(), c.Column)
	}
	c.dictionary, c.repetitions, c.definitions = dictionary, c.page.RepetitionLevels(), c.page.DefinitionLevels()
	c.listIntegers()
	return true
}

func (c *column) listIntegers() {
	c.plain = slices.Grow(c.plain[:0], min(c.entries, 1<<17))
	for value := new(cell.Cell); c.repetitions == nil && c.entry < c.entries; {
		if c.take(value); value.Kind() != cell.Int {
			break
		}
		c.plain = append(c.plain, value.Int())
	}
	c.entry, c.stored = 0, 0
}

// values fills in a cell with a page's or dictionary's value at a position, as its type declares it.
type values func(i int, c *cell.Cell)

func valuesOf(v encoding.Values, leaf *parquet.Column) values {
	logical := cmp.Or(leaf.Type().LogicalType(), &format.LogicalType{}).Value
	data, offsets := v.Data()
	switch v.Kind() {
	case encoding.Boolean:
		return func(i int, c *cell.Cell) { *c = cell.FromBool(data[i/8]>>(i%8)&1 == 1) }
	case encoding.Int32:
		return integers(v.Int32(), logical, math.MaxUint32)
	case encoding.Int64:
		return integers(v.Int64(), logical, math.MaxUint64)
	case encoding.Int96: // Spark's times: nanoseconds of the day, and the Julian day
		const unixDay = 2440588
		all := v.Int96()
		return func(i int, c *cell.Cell) {
			nanoseconds := int64(all[i][1])<<32 | int64(all[i][0])
			*c = instant((int64(all[i][2])-unixDay)*86400+nanoseconds/1e9, nanoseconds%1e9)
		}
	case encoding.Float:
		all, inList := v.Float(), leaf.MaxRepetitionLevel() > 0
		return func(i int, c *cell.Cell) {
			x := float64(all[i])
			if !inList && !cell.IsWhole(x) { // as its writer saw it: 0.1, not 0.10000000149
				x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
			}
			*c = cell.FromFloat(x)
		}
	case encoding.Double:
		all := v.Double()
		return func(i int, c *cell.Cell) { *c = cell.FromFloat(all[i]) }
	case encoding.ByteArray:
		text := string(data)
		return func(i int, c *cell.Cell) { *c = fromBytes(text[offsets[i]:offsets[i+1]], logical) }
	}
	text, size := string(data), leaf.Type().Length()
	return func(i int, c *cell.Cell) { *c = fromBytes(text[i*size:(i+1)*size], logical) }
}

func integers[T int32 | int64](all []T, logical format.LogicalTypeValue, mask uint64) values {
	switch t := logical.(type) {
	case *format.TimestampType:
		unit := int64(t.Unit.Value.Duration())
		return func(i int, c *cell.Cell) { *c = instant(int64(all[i])/(1e9/unit), int64(all[i])%(1e9/unit)*unit) }
	case *format.DateType:
		return func(i int, c *cell.Cell) { *c = instant(int64(all[i])*86400, 0) }
	case *format.DecimalType:
		return func(i int, c *cell.Cell) { *c = decimal(big.NewInt(int64(all[i])), t.Scale) }
	case *format.IntType:
		if !t.IsSigned && len(all) > 0 && slices.Min(all) < 0 {
			return func(i int, c *cell.Cell) { *c = cell.FromText(cell.Bare, fmt.Sprint(uint64(all[i])&mask)) }
		}
	}
	return func(i int, c *cell.Cell) { *c = cell.FromInt(int64(all[i])) }
}

// instant rounds as a date in text does.
func instant(seconds, nanoseconds int64) cell.Cell {
	t := time.Unix(seconds, nanoseconds)
	return cell.FromTime(float64(t.Unix()) + float64(t.Nanosecond())/1e9)
}

func fromBytes(b string, logical format.LogicalTypeValue) cell.Cell {
	switch t := logical.(type) {
	case *format.DecimalType: // big-endian two's complement
		n := new(big.Int).SetBytes([]byte(b))
		if b >= "\x80" {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		return decimal(n, t.Scale)
	case *format.UUIDType:
		b = fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *format.Float16Type:
		return cell.FromFloat(half(binary.LittleEndian.Uint16([]byte(b))))
	}
	if !utf8.ValidString(b) || strings.IndexByte(b, 0) >= 0 {
		b = hex.EncodeToString([]byte(b))
	}
	return cell.FromText(cell.Name, b)
}

// half converts an IEEE 754 number of 16 bits, by moving its fields into one of 32 and mending the exponent's bias.
func half(bits uint16) float64 {
	wide := uint32(bits&0x8000)<<16 | uint32(bits&0x7fff)<<13
	if bits&0x7c00 == 0x7c00 { // an infinity or NaN
		wide |= 0x7f800000
	}
	return float64(math.Float32frombits(wide)) * 0x1p112
}

// decimal keeps every digit of a whole number, since a decimal column may hold long ids.
func decimal(n *big.Int, scale int32) cell.Cell {
	if n.BitLen() <= 53 && scale <= 22 {
		return cell.FromFloat(float64(n.Int64()) / math.Pow10(int(scale)))
	}
	exact := new(big.Rat).SetFrac(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(min(scale, 100))), nil))
	digits, _ := exact.FloatPrec()
	return cell.FromText(cell.Bare, exact.FloatString(digits))
}
