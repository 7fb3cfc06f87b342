package boost

// Forest is a sum of trees over rows of bins.
type Forest struct {
	width int
	trees []tree
}

const maxNodes = 64

// A leaf points at itself and sends every bin left, so that all rows can take
// the same number of steps, with no branch.
type node struct {
	feature, threshold uint8 // bins above the threshold go to left + 1
	left               uint8
}

type tree struct {
	nodes [maxNodes]node
	value [maxNodes]float32 // inner nodes have one too, for Attribute
	depth int
}

func (t *tree) step(at uint8, row []uint8) uint8 {
	n := &t.nodes[at%maxNodes]
	return n.left + uint8((uint32(n.threshold)-uint32(row[n.feature]))>>31)
}

// add walks four rows at a time, so that their loads overlap.
func (t *tree) add(rows []uint8, width int, sums []float64) {
	i := 0
	for ; i+4 <= len(sums); i += 4 {
		r0, r1, r2, r3 := rows[i*width:], rows[(i+1)*width:], rows[(i+2)*width:], rows[(i+3)*width:]
		var a, b, c, d uint8
		for range t.depth {
			a, b, c, d = t.step(a, r0), t.step(b, r1), t.step(c, r2), t.step(d, r3)
		}
		sums[i] += float64(t.value[a%maxNodes])
		sums[i+1] += float64(t.value[b%maxNodes])
		sums[i+2] += float64(t.value[c%maxNodes])
		sums[i+3] += float64(t.value[d%maxNodes])
	}
	for ; i < len(sums); i++ {
		var at uint8
		for range t.depth {
			at = t.step(at, rows[i*width:])
		}
		sums[i] += float64(t.value[at])
	}
}

// Add adds the forest's log-odds for each row of bins to sums.
func (f *Forest) Add(rows []uint8, sums []float64) {
	for i := range f.trees {
		f.trees[i].add(rows, f.width, sums)
	}
}

// Attribute adds to effects, for each feature, how far the splits on it moved
// the row's log-odds. With the trees' root values they add up to what Add gives.
func (f *Forest) Attribute(row []uint8, effects []float64) {
	for i := range f.trees {
		t, at := &f.trees[i], uint8(0)
		for range t.depth {
			next := t.step(at, row)
			effects[t.nodes[at].feature] += float64(t.value[next]) - float64(t.value[at])
			at = next
		}
	}
}
