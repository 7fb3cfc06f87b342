// Package xz lets graphio read files that are compressed with xz.
package xz

import (
	"bufio"
	"bytes"
	"fmt"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"github.com/gravlink/gravlink/graphio"
)

// maxDictionary is twice what xz -9 uses.
const maxDictionary = 128 << 20

// Extension returns the compression for [graphio.Options]. It refuses a file
// that starts with a dictionary above 128 MiB.
func Extension() graphio.Extension {
	return graphio.Extension{
		Name:   "xz",
		Match:  func(head []byte) bool { return bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")) },
		Unpack: unpack,
	}
}

func unpack(packed io.Reader) (io.ReadCloser, error) {
	whole := new(wholeStream)
	buffered := bufio.NewReader(io.TeeReader(packed, whole))
	// The library would allocate any size. The LZMA2 filter of the first block has it, after its id and length.
	const streamHeader, lzma2 = 12, "\x21\x01"
	if head, _ := buffered.Peek(64); len(head) > streamHeader+2 {
		header := head[streamHeader+2 : min(len(head), streamHeader+4*int(head[streamHeader])+2)]
		if i := bytes.LastIndex(header[:max(0, len(header)-3)], []byte(lzma2)); i >= 0 {
			if size, err := lzma.DecodeDictCap(header[i+2]); err == nil && size > maxDictionary {
				return nil, fmt.Errorf("its dictionary is past the limit of %d MiB; unpack it first", maxDictionary>>20)
			}
		}
	}
	r, err := xz.NewReader(buffered)
	whole.r = r
	return io.NopCloser(whole), err
}

// wholeStream finds a file that was cut between blocks, which the library takes for its end.
type wholeStream struct {
	r    io.Reader
	tail string // the last two packed bytes that are not padding
}

func (s *wholeStream) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if err == io.EOF && s.tail != "YZ" { // a stream's footer
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// Write is shown the packed bytes.
func (s *wholeStream) Write(p []byte) (int, error) {
	text := s.tail + string(bytes.TrimRight(p, "\x00"))
	s.tail = text[max(0, len(text)-2):]
	return len(p), nil
}
