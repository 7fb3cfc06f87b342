// Package sparse has the accumulator that features and candidate generators sum into.
package sparse

import (
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
)

// Number is what a Vector can hold.
type Number interface {
	~int32 | ~uint32 | ~uint64 | ~float32
}

// Vector is a dense array with a list of the indices that were added to, so that reading
// and clearing it cost only as much as filling it did. Terms should be positive: an index
// is listed again whenever it is added to while its value is 0.
type Vector[T Number] struct {
	Values  []T
	Touched []int32 // in the order of their first terms
}

// New returns a Vector of n zeros.
func New[T Number](n int) Vector[T] { return Vector[T]{Values: csr.Make[T](n)} }

// Add adds x at index i. It does not branch on the old value, which is hard to predict.
func (v *Vector[T]) Add(i int32, x T) {
	old := v.Values[i]
	v.Values[i] = old + x
	v.Touched = append(v.Touched, i)[:len(v.Touched)+csr.One(old == 0)]
}

// AddAll adds x at each of indices. It is not inlined, so that its variables stay in registers.
//
//go:noinline
func (v *Vector[T]) AddAll(indices []int32, x T) {
	values, count := v.Values, len(v.Touched)
	touched := slices.Grow(v.Touched, len(indices))[:count+len(indices)]
	for _, i := range indices {
		old := values[i]
		touched[count] = i
		count += csr.One(old == 0)
		values[i] = old + x
	}
	v.Touched = touched[:count]
}

// Drain calls visit for each touched index, in order, and clears the vector.
func (v *Vector[T]) Drain(visit func(i int32, sum T)) {
	values := v.Values
	for _, i := range v.Touched {
		visit(i, values[i])
		values[i] = 0
	}
	v.Touched = v.Touched[:0]
}

// Clear sets all values to 0.
func (v *Vector[T]) Clear() { v.Drain(func(int32, T) {}) }
