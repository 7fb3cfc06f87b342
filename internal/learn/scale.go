package learn

// Features are quantised to 256 levels, evenly in log₂(x − least + floor), where the floor is a small
// usual value. Trees split on the levels, and an MLP takes them standardised.

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/simd"
)

// paddedWidth leaves room for a last column of ones.
func paddedWidth(width int) int { return (width/simd.Lanes + 1) * simd.Lanes }

func newScales(job par.Job, rows Rows) []simd.Scales {
	const enough = 2048
	n := len(rows.Values) / rows.Width
	scales := make([]simd.Scales, paddedWidth(rows.Width)/simd.Lanes)
	job.Spread(rows.Width, simd.Lanes, func(lo, hi int) {
		values := make([]float32, min(n, enough))
		for column := lo; column < hi; column++ {
			for i := range values {
				values[i] = rows.Row(i * n / len(values))[column]
			}
			fitScale(&scales[column/simd.Lanes], column%simd.Lanes, values)
		}
	})
	scales[len(scales)-1].Offset[simd.Lanes-1] = 1
	return scales
}

// fitScale leaves a column that never varies at 0.
func fitScale(s *simd.Scales, lane int, values []float32) {
	const perOctave, headroom, leastSpread = 1 << 23, 4, 0.5 // the sample misses the extremes
	least := slices.Min(values)
	above := slices.DeleteFunc(slices.Clone(values), func(x float32) bool { return x == least })
	if len(above) == 0 {
		return
	}
	slices.Sort(above)
	floor := above[len(above)/4] - least
	octaves := func(x float32) float64 { return float64(math.Float32bits(x+floor)-math.Float32bits(floor)) / perOctave }
	var mean, square float64
	for _, x := range above {
		z := octaves(x - least)
		mean, square = mean+z/float64(len(values)), square+z*z/float64(len(values))
	}
	perLevel, gain := octaves(headroom*(above[len(above)-1]-least))/255, 1/max(math.Sqrt(square-mean*mean), leastSpread)
	s.Least[lane], s.Floor[lane], s.PerBit[lane] = least, floor, float32(1/perLevel/perOctave)
	s.Gain[lane], s.Offset[lane] = float32(perLevel*gain), float32(-mean*gain)
}
