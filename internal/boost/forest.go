// Package boost learns gradient-boosted, extremely randomised trees for logistic loss, on features
// that are quantised to bytes. The same data and seed give the same forest.
package boost

import (
	"github.com/gravlink/gravlink/internal/simd"
	"github.com/gravlink/gravlink/internal/stored"
)

// Forest is a sum of trees, one after another in each field. It is plain data.
type Forest struct {
	Sizes  []uint8                // the number of splits of each tree
	Splits stored.Packed[int32]   // as simd.AddTree takes them
	Before stored.Packed[float32] // by split: the value of the leaf that it divided
	Values stored.Packed[float32] // simd.Leaves for each tree
}

func newSplit(feature int, threshold uint8, leaf int) int32 {
	return int32(feature<<16 | int(threshold)<<8 | leaf)
}

func partsOf(split int32) (feature int, threshold uint8, leaf int) {
	return int(uint32(split) >> 16), uint8(split >> 8), int(uint8(split))
}

// Add adds the forest's log-odds for a block of rows to sums.
func (f *Forest) Add(sums *[simd.Block]float32, columns []simd.Column) {
	splits := f.Splits
	for i, size := range f.Sizes {
		simd.AddTree(sums, columns, splits[:size], (*[simd.Leaves]float32)(f.Values[i*simd.Leaves:]))
		splits = splits[size:]
	}
}

// Attribute adds to effects, for each feature, how far the splits on it moved
// the row's log-odds. With the trees' root values they add up to what Add gives.
func (f *Forest) Attribute(row []uint8, effects []float64) {
	first := 0
	for i, size := range f.Sizes {
		at, last := 0, -1
		for k, split := range f.Splits[first:][:size] {
			if feature, threshold, leaf := partsOf(split); leaf == at {
				effects[feature] -= float64(f.Before[first+k])
				if last >= 0 {
					effects[last] += float64(f.Before[first+k])
				}
				last = feature
				if row[feature] > threshold {
					at = k + 1
				}
			}
		}
		first += int(size)
		if last >= 0 {
			effects[last] += float64(f.Values[i*simd.Leaves+at])
		}
	}
}

// Valid reports whether a loaded Forest is safe on rows of this width.
func (f *Forest) Valid(width int) bool {
	splits := f.Splits
	for _, size := range f.Sizes {
		if size >= simd.Leaves || int(size) > len(splits) {
			return false
		}
		for k, split := range splits[:size] {
			if feature, _, leaf := partsOf(split); feature >= width || leaf > k {
				return false
			}
		}
		splits = splits[size:]
	}
	return len(f.Before) == len(f.Splits) && len(f.Values) == simd.Leaves*len(f.Sizes) &&
		stored.Moderate(f.Before...) && stored.Moderate(f.Values...)
}
