// Package saved is the file that holds a model: what was learned, as JSON, and the
// network, each followed by a checksum. docs/models.md describes the format.
package saved

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"

	"github.com/gravlink/gravlink/internal/csr"
)

// Version is the newest format, and the one that is written.
const Version = 2

// magic has a byte outside ASCII and both line ends, so a transfer as text spoils it.
const magic = "\x89gravlink\r\n\n"

// mostLearned is several times the JSON of the largest model.
const mostLearned = 8 << 20

// The ways in which a file is refused.
var (
	ErrNotModel = errors.New("not a saved gravlink model")
	ErrDamaged  = errors.New("the saved model is damaged")
	ErrNewer    = errors.New("the model was saved by a newer gravlink")
)

type header struct{ Version, LearnedBytes uint32 }

func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

// Write writes a file of the learned JSON and what network writes.
func Write(w io.Writer, learned []byte, network func(io.Writer) error) error {
	if len(learned) > mostLearned {
		return fmt.Errorf("what the model learned takes %d bytes, and a file holds %d", len(learned), mostLearned)
	}
	start, _ := binary.Append([]byte(magic), binary.LittleEndian, header{Version, uint32(len(learned))})
	sum := crc32.New(castagnoli())
	w = io.MultiWriter(w, sum)
	if _, err := w.Write(withChecksum(append(withChecksum(start), learned...))); err != nil {
		return err
	}
	if err := network(w); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

func withChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli()))
}

// Read reads a file to its end. It passes the learned JSON to use as soon as its
// checksum holds, so that decoding it can overlap with reading the network.
func Read(r io.Reader, use func(version uint32, learned []byte)) (*csr.Network, error) {
	sum := crc32.New(castagnoli())
	net, err := (&reader{io.TeeReader(r, sum), sum}).read(use)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%w: it ends too soon, as if cut short", ErrDamaged)
	case errors.Is(err, csr.ErrDamaged):
		return nil, fmt.Errorf("%w: its network is impossible", ErrDamaged)
	case err != nil:
		return nil, err
	}
	return net, nil
}

// Starts reports whether r begins as a saved model does.
func Starts(r io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(r, int64(len(magic)))) // what cannot be read is no model
	return string(start) == magic
}

type reader struct {
	io.Reader
	sum hash.Hash32 // of all that was read
}

func (r *reader) read(use func(version uint32, learned []byte)) (*csr.Network, error) {
	h, err := r.header()
	if err != nil {
		return nil, err
	}
	learned, err := r.upTo(int64(h.LearnedBytes))
	if err := cmp.Or(err, r.checksum()); err != nil {
		return nil, err
	}
	use(h.Version, learned)
	readNetwork := csr.Read
	if h.Version == 1 {
		readNetwork = csr.ReadVersion1
	}
	net, err := readNetwork(r)
	if err := cmp.Or(err, r.checksum()); err != nil {
		return nil, err
	}
	rest, err := r.upTo(1)
	if len(rest) > 0 {
		return nil, fmt.Errorf("%w: other data follows its end", ErrDamaged)
	}
	return net, err
}

func (r *reader) header() (h header, err error) {
	switch start, err := r.upTo(int64(len(magic))); {
	case err != nil:
		return h, err
	case len(start) == 0:
		return h, fmt.Errorf("%w: it is empty", ErrNotModel)
	case !bytes.HasPrefix([]byte(magic), start):
		return h, ErrNotModel
	}
	if err = binary.Read(r, binary.LittleEndian, &h); err == nil {
		err = r.checksum()
	}
	switch {
	case err != nil:
	case h.Version > Version:
		err = fmt.Errorf("%w: its format is version %d, and this one reads up to %d", ErrNewer, h.Version, Version)
	case h.Version == 0 || h.LearnedBytes > mostLearned:
		err = fmt.Errorf("%w: its header is impossible", ErrDamaged)
	}
	return h, err
}

// upTo allocates only for the bytes that are there.
func (r *reader) upTo(n int64) ([]byte, error) { return io.ReadAll(io.LimitReader(r, n)) }

func (r *reader) checksum() error {
	want, got := r.sum.Sum32(), uint32(0)
	if err := binary.Read(r, binary.LittleEndian, &got); err != nil || got == want {
		return err
	}
	return fmt.Errorf("%w: a checksum is wrong", ErrDamaged)
}
