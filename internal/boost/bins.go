// Package boost learns gradient-boosted trees for logistic loss, from histograms.
// The same data and seed give the same forest, whatever the number of workers.
package boost

import (
	"math"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/par"
)

const maxBins = 64

// Bins turns rows of numbers into rows of quantile bins.
type Bins struct {
	edges [][maxBins]int32 // by feature, as keys; a value's bin is the number of edges below it
}

// NewBins returns the bins for rows, which holds rows of width values one after another.
func NewBins(rows []float32, width int, job par.Job) *Bins {
	const enough = 1 << 13 // rows for 64 quantiles
	n := len(rows) / width
	sample := min(n, enough)
	b := &Bins{edges: make([][maxBins]int32, width)}
	job.Spread(width, 1, func(feature, _ int) {
		values := make([]float32, sample)
		for i := range values {
			values[i] = rows[int(int64(i)*int64(n)/int64(sample))*width+feature]
		}
		slices.Sort(values)
		b.edges[feature] = [maxBins]int32(slices.Repeat([]int32{math.MaxInt32}, maxBins))
		for i, edge := range quantiles(values) {
			b.edges[feature][i] = key(edge)
		}
	})
	return b
}

// quantiles shares the bins among the values that remain, so that one very common value
// uses up only one. An edge lies a little above its value, so that it does not separate
// a hub's links, whose features have one degree less, from its unlinked pairs.
func quantiles(sorted []float32) (edges []float32) {
	const noise = 0.015
	margin := func(x float32) float32 { return noise * max(x, -x) }
	for bins := maxBins; bins > 1 && len(sorted) > 0; bins-- {
		value, largest := sorted[len(sorted)/bins], sorted[len(sorted)-1]
		if value+margin(value) >= largest {
			end, _ := slices.BinarySearch(sorted, largest-2*margin(largest))
			if end == 0 {
				break
			}
			value = sorted[end-1]
		}
		edge := value + margin(value)
		edges = append(edges, edge)
		sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i] > edge }):]
	}
	return edges
}

// key returns an integer that sorts as the value does, and is the same for both zeros.
func key(value float32) int32 {
	bits := int32(math.Float32bits(value))
	sign := bits >> 31
	return (bits&math.MaxInt32 ^ sign) - sign
}

// Apply writes the bins of one row to dst. The binary search is unrolled and has no
// branches, so the processor overlaps the searches of consecutive features.
func (b *Bins) Apply(dst []uint8, row []float32) {
	dst, row = dst[:len(b.edges)], row[:len(b.edges)]
	for feature := range b.edges {
		edges, x := &b.edges[feature], int64(key(row[feature]))
		step := func(bin, size int64) int64 {
			below := (int64(edges[(bin+size-1)&(maxBins-1)]) - x) >> 63 // all ones if the edge is below x
			return bin + size&below
		}
		bin := step(step(step(0, 32), 16), 8)
		dst[feature] = uint8(step(step(step(bin, 4), 2), 1))
	}
}
