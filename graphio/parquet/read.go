// Package parquet lets graphio read and write Apache Parquet.
package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
)

const (
	// A file may have this many values and unpacked bytes, and so many more for each of its bytes.
	freeValues, valuesPerByte = 50_000_000, 200
	freeBytes, maxExpansion   = 256 << 20, 200
	maxColumns                = 1000
)

// Extension returns the format for [graphio.Options]. Each field of a struct is a
// column, named as in user.id, and a list is one cell. pandas' index comes first, as in its CSV.
func Extension() graphio.Extension {
	return graphio.Extension{
		Name:  "parquet",
		Match: func(head []byte) bool { return bytes.HasPrefix(head, []byte("PAR1\x15")) }, // PAR1 alone is a gene
		Open:  open,
	}
}

// A table reads its columns side by side, a page of each at a time.
type table struct {
	names   []string
	columns []func(*cell.Cell) // each fills in the next cell; nil if it is not needed
	cells   []cell.Cell
	left    int64     // rows
	ends    []*column // the leaves, unless an index has moved them
}

func open(file io.ReaderAt, size int64) (_ graphio.Book, err error) {
	defer explain(&err)
	var footer [8]byte
	_, err = file.ReadAt(footer[:], max(size-8, 0))
	footerStart := size - 8 - int64(binary.LittleEndian.Uint32(footer[:]))
	if err != nil || string(footer[4:]) != "PAR1" || footerStart < 0 {
		return nil, errors.New("it is truncated or encrypted: it has no footer")
	}
	f, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.FileCompressionCodecs(hadoopLZ4{parquet.LookupCompressionCodec(format.Lz4)}))
	if err != nil {
		return nil, err
	}
	t := &table{left: f.NumRows()}
	t.addColumns(f.Root(), "")
	t.putIndexFirst(f)
	t.cells = make([]cell.Cell, len(t.columns))
	return t, t.check(f, footerStart)
}

// hadoopLZ4 is Spark's lz4. A frame is its unpacked size and then blocks, each after its packed
// size. The library expects one block in a frame, which is true only of pages up to 256 KiB.
type hadoopLZ4 struct{ compress.Codec }

// Decode fills dst, which has the size of the page.
func (c hadoopLZ4) Decode(dst, src []byte) ([]byte, error) {
	for filled, frameEnd, rest := 0, 0, src; len(rest) >= 4; {
		size := int(binary.BigEndian.Uint32(rest))
		if rest = rest[4:]; filled == frameEnd {
			frameEnd += size
		} else if n, err := lz4.UncompressBlock(rest[:min(size, len(rest))], dst[filled:]); err != nil {
			break
		} else if filled, rest = filled+n, rest[min(size, len(rest)):]; filled == frameEnd && filled == len(dst) {
			return dst, nil
		}
	}
	return c.Codec.Decode(dst, src) // other writers leave out the frames
}

// check holds the file to the limits, and to having one footer.
func (t *table) check(f *parquet.File, footerStart int64) error {
	var values, unpacked float64
	unclaimed := footerStart - 4
	for _, group := range f.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			values += float64(max(chunk.MetaData.NumValues, group.NumRows))
			unpacked += float64(max(chunk.MetaData.TotalUncompressedSize, 0))
			unclaimed -= chunk.MetaData.TotalCompressedSize
		}
	}
	// Files that were joined have a seam about as far in as the last one's footer leaves unaccounted for.
	seam := make([]byte, min(max(unclaimed+4, 0), 16<<20))
	f.ReadAt(seam, unclaimed+4-int64(len(seam))) // a fault shows when the pages are read
	switch size := float64(f.Size()); {
	case bytes.Contains(seam, []byte("PAR1PAR1")):
		return errors.New("it is several files joined end to end; put them in a folder, and name that")
	case len(t.columns) == 0 || len(t.columns) > maxColumns:
		return fmt.Errorf("it has %d columns, and the limit is from 1 to %d", len(t.columns), maxColumns)
	case values > freeValues+valuesPerByte*size:
		return fmt.Errorf("it has more than the limit of %d values plus %d for each byte", freeValues, valuesPerByte)
	case unpacked > freeBytes+maxExpansion*size:
		return fmt.Errorf("it unpacks to over the limit of %d MiB plus %d times its size", freeBytes>>20, maxExpansion)
	}
	return nil
}

// addColumns adds the leaves below a node. The levels that only make up a list add nothing to their names.
func (t *table) addColumns(node *parquet.Column, name string) {
	if node.Leaf() {
		leaf := &column{Column: node, pages: node.Pages()}
		t.names, t.columns = append(t.names, name), append(t.columns, leaf.next)
		t.ends = append(t.ends, leaf)
	}
	for _, child := range node.Columns() {
		if name != "" && len(node.Columns()) == 1 && (child.Repeated() || node.Repeated()) {
			t.addColumns(child, name)
		} else {
			t.addColumns(child, strings.TrimPrefix(name+"."+child.Name(), "."))
		}
	}
}

// putIndexFirst obeys pandas, which stores its index last or, if that is a range, only describes it.
func (t *table) putIndexFirst(f *parquet.File) {
	var pandas struct {
		Index []json.RawMessage `json:"index_columns"`
	}
	metadata, _ := f.Lookup("pandas")
	json.Unmarshal([]byte(metadata), &pandas) // a file without it has no index
	for _, level := range slices.Backward(pandas.Index) {
		var index struct {
			Name              string
			Start, Stop, Step int64
		}
		next := func(c *cell.Cell) { *c, index.Start = cell.FromInt(index.Start), index.Start+index.Step }
		if json.Unmarshal(level, &index.Name) != nil {
			json.Unmarshal(level, &index)
		}
		length := math.Ceil(float64(index.Stop-index.Start) / float64(index.Step))
		if at := slices.Index(t.names, index.Name); at >= 0 && index.Step == 0 {
			next = t.columns[at]
			t.names, t.columns = slices.Delete(t.names, at, at+1), slices.Delete(t.columns, at, at+1)
		} else if index.Name == "" || length != float64(t.left) {
			continue // only row numbers, or the range of a whole frame of which this is a part
		}
		t.names, t.columns = slices.Insert(t.names, 0, index.Name), slices.Insert(t.columns, 0, next)
		t.ends = nil
	}
}

// explain also turns a panic into an error. The library panics on some damaged files, so columns do so on all.
func explain(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("it is damaged or past a limit: %v", r)
	}
	if *err != nil {
		*err = fmt.Errorf("cannot read the Parquet file: %w", *err)
	}
}

func (t *table) Sheets() []string { return nil }

func (t *table) Rows(string) ([]string, graphio.RowFunc, error) { return t.names, t.next, nil }

func (t *table) Close() error { return nil }

func (t *table) Only(columns []int) {
	for i := range t.columns {
		if !slices.Contains(columns, i) {
			t.columns[i], t.cells[i] = nil, cell.Cell{}
		}
	}
}

// Integers takes the first two columns for as long as both have integers, up to the end of a page.
func (t *table) Integers(add func(firsts, seconds []int64)) (rows int) {
	if len(t.ends) < 2 {
		return 0
	}
	u, v := t.ends[0], t.ends[1]
	if rows = int(min(t.left, int64(min(len(u.plain)-u.entry, len(v.plain)-v.entry)))); rows <= 0 {
		return 0
	}
	add(u.plain[u.entry:][:rows], v.plain[v.entry:][:rows])
	u.entry, u.stored, v.entry, v.stored = u.entry+rows, u.stored+rows, v.entry+rows, v.stored+rows
	t.left -= int64(rows)
	return rows
}

func (t *table) next() (_ []graphio.Cell, err error) {
	if t.left--; t.left < 0 {
		return nil, io.EOF
	}
	defer explain(&err)
	for i, next := range t.columns {
		if next != nil {
			next(&t.cells[i])
		}
	}
	return t.cells, nil
}
