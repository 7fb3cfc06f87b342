package csr

// The arrays that a network is written as; docs/models.md has the format.

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"
)

type fixedSize interface {
	bool | uint8 | int32 | uint32 | int64 | float32 | float64
}

// blockValues bounds both the copy that package binary makes and what a false count can allocate.
const blockValues = 1 << 16

// An encoder, like a decoder, keeps its first error and then does nothing.
type encoder struct {
	w   io.Writer
	err error
}

func put[T fixedSize](e *encoder, values []T) {
	if e.err == nil {
		e.err = binary.Write(e.w, binary.LittleEndian, uint64(len(values)))
	}
	for block := range slices.Chunk(values, blockValues) {
		if e.err == nil {
			e.err = binary.Write(e.w, binary.LittleEndian, block)
		}
	}
}

func (e *encoder) putStrings(list []string) {
	put(e, Map(list, func(s string) uint32 { return uint32(len(s)) }))
	put(e, []byte(strings.Join(list, "")))
}

type decoder struct {
	r   io.Reader
	err error
}

// require reports whether all is well so far.
func (d *decoder) require(ok bool) bool {
	if !ok && d.err == nil {
		d.err = ErrDamaged
	}
	return d.err == nil
}

func (d *decoder) read(into any) bool {
	if d.err == nil {
		if d.err = binary.Read(d.r, binary.LittleEndian, into); d.err == io.EOF {
			d.err = io.ErrUnexpectedEOF
		}
	}
	return d.err == nil
}

// get returns nil for an empty array.
func get[T fixedSize](d *decoder) (values []T) {
	var left uint64
	for d.read(&left); left > 0 && d.err == nil; {
		size := int(min(left, blockValues))
		if len(values)+size > cap(values) {
			values = slices.Grow(values, int(min(left, uint64(max(3*len(values), size)))))
		}
		values, left = values[:len(values)+size], left-uint64(size)
		d.read(values[len(values)-size:])
	}
	return values
}

func (d *decoder) getStrings() (list []string) {
	lengths, text := get[uint32](d), string(get[uint8](d))
	for _, length := range lengths {
		if !d.require(uint64(length) <= uint64(len(text))) {
			return nil
		}
		list, text = append(list, text[:length]), text[length:]
	}
	d.require(text == "")
	return list
}
