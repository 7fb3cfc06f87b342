package parquet

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/gravlink/gravlink/graphio"
)

// manyBlocks writes a page as Hadoop writes a large one: in one frame of several blocks.
type manyBlocks struct{ compress.Codec }

func (manyBlocks) Encode(dst, src []byte) ([]byte, error) {
	dst = binary.BigEndian.AppendUint32(dst[:0], uint32(len(src)))
	for block := range slices.Chunk(src, 1000) {
		packed := make([]byte, lz4.CompressBlockBound(len(block)))
		size, err := lz4.CompressBlock(block, packed, nil)
		if err != nil {
			return nil, err
		}
		dst = append(binary.BigEndian.AppendUint32(dst, uint32(size)), packed[:size]...)
	}
	return dst, nil
}

func TestLZ4FramesOfSeveralBlocks(t *testing.T) {
	type link struct {
		Source int64 `parquet:"source"`
		Target int64 `parquet:"target"`
	}
	var links []link
	for u := range int64(1000) {
		links = append(links, link{u, u + 1})
	}
	var file bytes.Buffer
	codec := manyBlocks{parquet.LookupCompressionCodec(format.Lz4)}
	if err := parquet.Write(&file, links, parquet.Compression(codec)); err != nil {
		t.Fatal(err)
	}
	g, _, err := graphio.Read(&file, graphio.Options{Extensions: []graphio.Extension{Extension()}})
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range links {
		if !g.HasLink(l.Source, l.Target) || g.NumLinks() != len(links) {
			t.Fatalf("%d links were read, and %v may be lost", g.NumLinks(), l)
		}
	}
}
