package index

// Walks on the graph without the link u–v, from walks on the whole graph. Every
// walk between the two ends is a chain of excursions that touch u or v only at
// their own ends. Removing the link deletes the one-step excursion and changes
// the weights of u and v, and nothing else. So take the sums apart into
// excursions, and put them together again: a few 2×2 products in place of a new
// walk, which makes all m links cost n walks.

type matrix2 [2][2]float64

// dropLink replaces sums, the u–v walks by length, with those that remain.
// closed holds the closed walks of u and of v by length, and before and after
// their weights with and without the link.
func dropLink(sums []float64, closed [2][]float64, before, after [2]float64) {
	const noise = 1e-13 // what a difference of equal sums may leave, relative to them
	var walks, excursions [MaxLength + 1]matrix2
	last := len(sums) - 1
	for l := 1; l <= last; l++ {
		walks[l] = matrix2{{0, sums[l]}, {sums[l], 0}}
		if l < last { // a closed walk of full length has no step left to cross
			walks[l][0][0], walks[l][1][1] = closed[0][l], closed[1][l]
		}
		chains := chained(excursions[:], walks[:], l, before)
		for i := range 2 {
			for j := range 2 {
				if rest := walks[l][i][j] - chains[i][j]; rest > noise*walks[l][i][j] {
					excursions[l][i][j] = rest
				}
			}
		}
	}
	excursions[1] = matrix2{}
	for l := 1; l <= last; l++ {
		walks[l] = chained(excursions[:], walks[:], l, after)
		for i := range 2 {
			for j := range 2 {
				walks[l][i][j] += excursions[l][i][j]
			}
		}
		sums[l] = walks[l][0][1]
	}
}

// chained returns the walks of length l that consist of more than one excursion.
func chained(excursions, walks []matrix2, l int, weight [2]float64) (sum matrix2) {
	for first := 1; first < l; first++ {
		a, b := &excursions[first], &walks[l-first]
		for i := range 2 {
			for j := range 2 {
				sum[i][j] += a[i][0]*weight[0]*b[0][j] + a[i][1]*weight[1]*b[1][j]
			}
		}
	}
	return sum
}
