package evidence

import (
	"math/rand/v2"
	"slices"
)

// Blur returns a copy of rows to train on. A node looks the same in all its
// unlinked pairs and one link poorer in each of its links, and so does its
// overlap with a look-alike. Trees would learn that by heart, hub by hub. Noise
// a few times the size of one link's effect hides the difference and keeps the rest.
func Blur(rows []float32, seed uint64) []float32 {
	const (
		links, mostNoise = 4, 0.2
		rareDegree       = 8 // below it, many nodes share the same degree and overlaps
	)
	blurred, random := slices.Clone(rows), rand.New(rand.NewPCG(seed, 2))
	shake := func(values []float32, noise float32) {
		for i := range values {
			values[i] *= 1 + noise*float32(random.NormFloat64())
		}
	}
	for row := range slices.Chunk(blurred, Width) {
		for _, own := range [][]float32{row[High:], row[Low:]} {
			noise := min(mostNoise, links/(own[Degree]+1))
			shake(own[MeanNeighbour:Covered], noise)
			if own[Degree] >= rareDegree {
				shake(own[:MeanNeighbour], min(noise, mostNoise/2))
				shake(own[BestMatch:Support], mostNoise/2)
			}
		}
	}
	return blurred
}
