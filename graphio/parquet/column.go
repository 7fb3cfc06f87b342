package parquet

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gravlink/gravlink/graphio/internal/cell"
)

// A column walks the pages of one leaf, and has the library decode them. The
// library's own walk lacks Spark's LZ4, and refuses the padding that fastparquet writes.
type column struct {
	file    *parquet.File
	leaf    *parquet.Column
	logical format.LogicalTypeValue
	groups  []format.RowGroup // still to be read
	chunk   *format.ColumnMetaData
	pages   *bufio.Reader
	left    int64 // entries of the chunk, after this page

	dictionary    values
	dictionaryLen int

	// The page has an entry for each value, null and empty list. Only values are stored.
	entry, entries, stored  int
	repetitions, definition []byte
	indices                 []int32 // into the dictionary, if the page uses that
	values                  values
	packed, plain           []byte
}

func newColumn(f *parquet.File, leaf *parquet.Column) *column {
	c := &column{file: f, leaf: leaf, groups: f.Metadata().RowGroups}
	if t := leaf.Type().LogicalType(); t != nil {
		c.logical = t.Value
	} else if leaf.Type().Kind() == parquet.FixedLenByteArray { // the library has no type for half floats
		isGroup := func(e format.SchemaElement) bool { return !e.Type.Valid }
		c.logical = slices.DeleteFunc(slices.Clone(f.Metadata().Schema), isGroup)[leaf.Index()].LogicalType.Value
	}
	return c
}

// next fills in the cell of the next row.
func (c *column) next(value *cell.Cell) error {
	if c.entry == c.entries {
		if err := c.readPage(); err != nil {
			return err
		}
	}
	if c.take(value); c.repetitions == nil {
		return nil
	}
	items := []cell.Cell{*value}
	for c.entry < c.entries || c.left > 0 { // a list may go on in the next page
		if c.entry == c.entries {
			if err := c.readPage(); err != nil {
				return err
			}
		}
		if c.repetitions[c.entry] == 0 {
			break
		} else if len(items) == maxItems {
			return fmt.Errorf("a list has more than the limit of %d values", maxItems)
		}
		items = append(items, cell.Cell{})
		c.take(&items[len(items)-1])
	}
	if len(items) > 1 || !value.IsEmpty() {
		*value = cell.FromList(items)
	}
	return nil
}

const maxItems = 2_000_000

func (c *column) take(value *cell.Cell) {
	i := c.stored
	if c.entry++; c.definition != nil && int(c.definition[c.entry-1]) < c.leaf.MaxDefinitionLevel() {
		*value = cell.Cell{}
		return
	} else if c.indices != nil {
		i = int(c.indices[i])
	}
	*value, c.stored = c.values(i), c.stored+1
}

// readPage moves to the next page with entries.
func (c *column) readPage() (err error) {
	defer explain(&err)
	for c.entry, c.entries, c.stored = 0, 0, 0; c.entries == 0; c.left -= int64(c.entries) {
		for c.left <= 0 {
			if len(c.groups) == 0 {
				return fmt.Errorf("the column %q has fewer than the %d rows declared", c.leaf.Name(), c.file.NumRows())
			}
			c.chunk, c.groups = &c.groups[0].Columns[c.leaf.Index()].MetaData, c.groups[1:]
			start := c.chunk.DataPageOffset
			if at := c.chunk.DictionaryPageOffset; at > 0 && (at < start || start == 0) {
				start = at
			}
			c.pages, c.left = bufio.NewReader(io.NewSectionReader(c.file, start, c.chunk.TotalCompressedSize)), c.chunk.NumValues
		}
		var h format.PageHeader
		must(0, thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(c.pages)).Decode(&h))
		check(int64(h.CompressedPageSize) <= c.file.Size() && int64(h.UncompressedPageSize) <= c.chunk.TotalUncompressedSize)
		c.packed = slices.Grow(c.packed[:0], int(h.CompressedPageSize))[:h.CompressedPageSize]
		must(io.ReadFull(c.pages, c.packed))
		check(h.CRC == 0 || uint32(h.CRC) == crc32.ChecksumIEEE(c.packed))
		c.decodePage(&h)
	}
	return nil
}

// must and check give up on a damaged page, by the same panic as an index past its end. Explain recovers.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(sound bool) {
	if !sound {
		panic("a page does not match its header")
	}
}

func (c *column) decodePage(h *format.PageHeader) {
	var data []byte
	var kind format.Encoding
	switch size := int(h.UncompressedPageSize); h.Type {
	case format.DictionaryPage:
		c.dictionaryLen = int(h.DictionaryPageHeader.V.NumValues)
		c.dictionary = c.decode(c.unpack(c.packed, size), format.Plain, c.dictionaryLen)
		return
	case format.DataPage:
		c.entries, kind = int(h.DataPageHeader.V.NumValues), h.DataPageHeader.V.Encoding
		c.repetitions, data = c.levels(c.repetitions, c.unpack(c.packed, size), c.leaf.MaxRepetitionLevel(), -1)
		c.definition, data = c.levels(c.definition, data, c.leaf.MaxDefinitionLevel(), -1)
	case format.DataPageV2:
		v2 := h.DataPageHeaderV2.V
		c.entries, kind = int(v2.NumValues), v2.Encoding
		c.repetitions, data = c.levels(c.repetitions, c.packed, c.leaf.MaxRepetitionLevel(), v2.RepetitionLevelsByteLength)
		c.definition, data = c.levels(c.definition, data, c.leaf.MaxDefinitionLevel(), v2.DefinitionLevelsByteLength)
		if (v2.IsCompressed.V || !v2.IsCompressed.Valid) && len(data) > 0 {
			data = c.unpack(data, size-len(c.packed)+len(data))
		}
	default:
		return
	}
	check(c.entries >= 0 && int64(c.entries) <= c.left)
	stored := c.entries
	if c.definition != nil {
		stored = bytes.Count(c.definition, []byte{byte(c.leaf.MaxDefinitionLevel())})
	}
	if stored > 0 && (kind == format.RLEDictionary || kind == format.PlainDictionary) {
		c.values, c.indices = c.dictionary, must(parquet.RLEDictionary.DecodeInt32(c.indices, data))
		check(len(c.indices) >= stored && slices.Min(c.indices[:stored]) >= 0 && int(slices.Max(c.indices[:stored])) < c.dictionaryLen)
	} else if stored > 0 {
		c.values, c.indices = c.decode(data, kind, stored), nil
	}
}

// levels decodes the levels at the start of data. In version 1 their length comes before them.
func (c *column) levels(spare, data []byte, most int, length int32) (levels, rest []byte) {
	if most == 0 {
		return nil, data[max(length, 0):]
	} else if length < 0 {
		length, data = int32(binary.LittleEndian.Uint32(data)), data[4:]
	}
	levels = must((&rle.Encoding{BitWidth: bits.Len(uint(most))}).DecodeLevels(spare, data[:length]))
	check(len(levels) >= c.entries)
	return levels[:c.entries], data[length:]
}

func (c *column) unpack(packed []byte, size int) []byte {
	switch c.plain = slices.Grow(c.plain[:0], size)[:size]; c.chunk.Codec {
	case format.Uncompressed:
		return packed
	case format.Lz4, format.Lz4Raw:
		done := 0
		if c.chunk.Codec == format.Lz4 && len(packed) >= 8 && int(binary.BigEndian.Uint32(packed)) <= size {
			for whole := 0; done < size; { // Hadoop's blocks: an unpacked size, then pieces with their packed sizes
				if done == whole {
					whole, packed = whole+int(binary.BigEndian.Uint32(packed)), packed[4:]
				}
				end := 4 + binary.BigEndian.Uint32(packed)
				done, packed = done+must(lz4.UncompressBlock(packed[4:end], c.plain[done:])), packed[end:]
			}
		} else if size > 0 {
			done = must(lz4.UncompressBlock(packed, c.plain))
		}
		return c.plain[:done]
	}
	return must(parquet.LookupCompressionCodec(c.chunk.Codec).Decode(c.plain, packed))
}

// decode returns the first n values in data.
func (c *column) decode(data []byte, kind format.Encoding, n int) values {
	t := c.leaf.Type()
	if n == 0 {
		return nil
	} else if kind == format.Plain && t.Kind() != parquet.ByteArray {
		data = data[:min(t.EstimateSize(n), len(data))]
	}
	all := valuesOf(must(t.Decode(t.NewValues(nil, nil), data, parquet.LookupEncoding(kind))), c.leaf, c.logical)
	all(n - 1) // so that a page with too few is found here, and not among the rows
	return all
}
