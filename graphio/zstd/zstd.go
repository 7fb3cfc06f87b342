// Package zstd lets graphio read files that are compressed with Zstandard.
package zstd

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/graphio/internal/cell"
)

// maxWindow is the zstd command's own default limit.
const maxWindow = 128 << 20

// Extension returns the compression for [graphio.Options]. It refuses a file
// whose window is above 128 MiB.
func Extension() graphio.Extension {
	return graphio.Extension{
		Name: "zstd",
		Match: func(head []byte) bool { // pzstd starts with a frame to skip
			return cell.StartsWith(string(head), "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18")
		},
		Unpack: func(packed io.Reader) (io.ReadCloser, error) {
			d, err := zstd.NewReader(packed, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
			return decoder{d.IOReadCloser()}, err
		},
	}
}

type decoder struct{ io.ReadCloser }

func (d decoder) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = fmt.Errorf("its window is larger than the limit of %d MiB; unpack it first", maxWindow>>20)
	}
	return n, err
}
