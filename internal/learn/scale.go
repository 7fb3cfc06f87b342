package learn

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
)

// Scale turns a column into (log₂(x + Floor) − Mean)·Gain, for x within its range.
type Scale struct{ Least, Most, Floor, Mean, Gain float32 }

// roughLog is log₂, made straight between powers of two.
func roughLog(x float32) float32 { return float32(int32(math.Float32bits(x))-127<<23) / (1 << 23) }

func (s *Scale) apply(x float32) float32 {
	if x > s.Most {
		x = s.Most
	} else if !(x > s.Least) {
		x = s.Least
	}
	return (roughLog(x-s.Least+s.Floor) - s.Mean) * s.Gain
}

func newScales(job par.Job, rows Rows) []Scale {
	const enough = 2048
	n := len(rows.Values) / rows.Width
	scales := make([]Scale, rows.Width)
	job.Spread(rows.Width, 4, func(lo, hi int) {
		values := make([]float32, min(n, enough))
		for column := lo; column < hi; column++ {
			for i := range values {
				values[i] = rows.Row(i * n / len(values))[column]
			}
			slices.Sort(values)
			s := Scale{Least: values[0], Most: values[len(values)-1], Gain: 1}
			above, _ := slices.BinarySearch(values, math.Nextafter32(s.Least, math.MaxFloat32))
			if above == len(values) {
				continue
			}
			s.Floor = values[above+(len(values)-above)/4] - s.Least
			s.Most += 3 * (s.Most - s.Least) // the sample misses the extremes
			var sum, squares float64
			for _, x := range values {
				z := float64(s.apply(x))
				sum, squares = sum+z, squares+z*z
			}
			mean := sum / float64(len(values))
			s.Mean, s.Gain = float32(mean), float32(1/math.Sqrt(max(squares/float64(len(values))-mean*mean, 0.25)))
			scales[column] = s
		}
	})
	return scales
}
