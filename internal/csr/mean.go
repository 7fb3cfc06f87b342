package csr

import "math"

// GeometricMean is that of the sizes of some numbers. It is the same in whatever order they are added.
type GeometricMean struct{ logs, count int64 }

const logGrain = 1 << 20 // whole numbers add up alike in any order

// Add leaves out zeros and NaN.
func (m *GeometricMean) Add(values ...float32) {
	for _, x := range values {
		if size := math.Abs(float64(x)); size > 0 {
			m.logs += int64(math.Round(logGrain * math.Log2(min(size, math.MaxFloat32))))
			m.count++
		}
	}
}

// Mean returns 0 if there were no numbers.
func (m *GeometricMean) Mean() float64 {
	if m.count == 0 {
		return 0
	}
	return math.Exp2(float64(m.logs) / float64(m.count) / logGrain)
}
