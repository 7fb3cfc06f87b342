// Package stored helps what a model learned into JSON and back.
package stored

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
)

// Decode is json.Unmarshal that refuses a field which it has no place for.
func Decode(text []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.DisallowUnknownFields()
	return d.Decode(into)
}

// Packed is numbers that JSON holds as the base64 of their little-endian bytes,
// which is exact, short and quick to read.
type Packed[T int32 | float32] []T

// MarshalText implements encoding.TextMarshaler.
func (p Packed[T]) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.LittleEndian, []T(p))
	return base64.StdEncoding.AppendEncode(nil, raw), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Packed[T]) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%4 != 0 {
		return errors.New("an array of numbers is malformed")
	}
	*p = make([]T, len(raw)/4)
	_, err = binary.Decode(raw, binary.LittleEndian, []T(*p))
	return err
}

// Moderate reports whether all values are numbers so small that no sum or
// product of a few can overflow. Weights and log-odds are far smaller still.
func Moderate[T float32 | float64](values ...T) bool {
	for _, x := range values {
		if !(math.Abs(float64(x)) <= 1e8) {
			return false
		}
	}
	return true
}
