package chart

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// roundStep returns the step of 1, 2 or 5 times a power of ten that cuts span
// into at most seven parts. gonum's own ticks often label only two or three.
func roundStep(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/7)))
	for _, factor := range []float64{1, 2, 5} {
		if 7*factor*power >= span {
			return factor * power
		}
	}
	return 10 * power
}

func roundTicks(low, high float64) []plot.Tick {
	const slack = 1e-9
	step := roundStep(high - low)
	decimals := max(0, -int(math.Floor(math.Log10(step)+slack)))
	var ticks []plot.Tick
	for i := int64(math.Ceil(low/step - slack)); float64(i) <= high/step+slack; i++ {
		value := float64(i) * step
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: label})
	}
	return ticks
}

// widen extends a range to round ends, and to a span at which noise in an AUC
// does not look like a trend. Like an AUC, it stays within 0 and 1 if the values do.
func widen(low, high float64) (float64, float64) {
	const leastSpan = 0.02
	span := max(leastSpan, high-low)
	top := high + (span-(high-low))/2
	if high <= 1 {
		top = min(top, 1)
	}
	if low >= 0 {
		top = max(top, span)
	}
	low, high = min(low, top-span), top
	step := roundStep(high - low)
	return math.Floor(low/step) * step, math.Ceil(high/step) * step
}
