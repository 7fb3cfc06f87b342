package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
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

// values returns a page's or dictionary's values by position, as the cells that their type declares.
type values func(i int) cell.Cell

func valuesOf(v encoding.Values, leaf *parquet.Column, logical format.LogicalTypeValue) values {
	data, offsets := v.Data()
	switch v.Kind() {
	case encoding.Boolean:
		return func(i int) cell.Cell { return cell.FromBool(data[i/8]>>(i%8)&1 == 1) }
	case encoding.Int32:
		return integers(v.Int32(), logical, math.MaxUint32)
	case encoding.Int64:
		return integers(v.Int64(), logical, math.MaxUint64)
	case encoding.Int96: // Spark's times: nanoseconds of the day, and the Julian day
		const unixDay = 2440588
		all := v.Int96()
		return func(i int) cell.Cell {
			nanoseconds := int64(all[i][1])<<32 | int64(all[i][0])
			return instant((int64(all[i][2])-unixDay)*86400+nanoseconds/1e9, nanoseconds%1e9)
		}
	case encoding.Float:
		all, inList := v.Float(), leaf.MaxRepetitionLevel() > 0
		return func(i int) cell.Cell {
			x := float64(all[i])
			if !inList { // as its writer saw it: 0.1, not 0.10000000149
				x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', -1, 32), 64)
			}
			return cell.FromFloat(x)
		}
	case encoding.Double:
		all := v.Double()
		return func(i int) cell.Cell { return cell.FromFloat(all[i]) }
	case encoding.ByteArray:
		text := string(data)
		return func(i int) cell.Cell { return fromBytes(text[offsets[i]:offsets[i+1]], logical) }
	}
	text, size := string(data), leaf.Type().Length()
	return func(i int) cell.Cell { return fromBytes(text[i*size:(i+1)*size], logical) }
}

func integers[T int32 | int64](all []T, logical format.LogicalTypeValue, mask uint64) values {
	switch t := logical.(type) {
	case *format.TimestampType:
		unit := int64(t.Unit.Value.Duration())
		return func(i int) cell.Cell { return instant(int64(all[i])/(1e9/unit), int64(all[i])%(1e9/unit)*unit) }
	case *format.DateType:
		return func(i int) cell.Cell { return instant(int64(all[i])*86400, 0) }
	case *format.DecimalType:
		return func(i int) cell.Cell { return decimal(big.NewInt(int64(all[i])), t.Scale) }
	case *format.IntType:
		if !t.IsSigned && slices.Min(all) < 0 {
			return func(i int) cell.Cell { return cell.FromText(cell.Bare, strconv.FormatUint(uint64(all[i])&mask, 10)) }
		}
	}
	return func(i int) cell.Cell { return cell.FromInt(int64(all[i])) }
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
	if exact.IsInt() {
		return cell.FromText(cell.Bare, exact.RatString())
	}
	x, _ := exact.Float64()
	return cell.FromFloat(x)
}
