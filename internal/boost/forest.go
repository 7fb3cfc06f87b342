package boost

// Forest is a sum of trees over rows of bins.
type Forest struct {
	width int
	trees []tree
}

const (
	maxNodes    = 64
	maxFeatures = 1 << 16
)

// A leaf points at itself and sends every bin left, so that all rows can take
// the same number of steps, with no branch.
type node struct {
	feature         uint16
	threshold, left uint8 // bins above the threshold go to left + 1
}

type tree struct {
	nodes [maxNodes]node
	value [maxNodes]float32 // inner nodes have one too, for Attribute
	depth int
}

func (t *tree) step(at uint8, rows []uint8, row int) uint8 {
	n := &t.nodes[at%maxNodes]
	return n.left + uint8((uint32(n.threshold)-uint32(rows[row+int(n.feature)]))>>31)
}

// add takes all rows, at most 256, one step at a time, so that their loads overlap.
func (t *tree) add(rows []uint8, width int, sums []float64) {
	var places [256]uint8
	at := places[:len(sums)]
	for range t.depth {
		row := 0
		for i, place := range at {
			at[i] = t.step(place, rows, row)
			row += width
		}
	}
	for i, place := range at {
		sums[i] += float64(t.value[place%maxNodes])
	}
}

// Add adds the forest's log-odds for each row of bins to sums.
func (f *Forest) Add(rows []uint8, sums []float64) {
	const block = 256 // rows that stay in cache from tree to tree
	for lo := 0; lo < len(sums); lo += block {
		for i := range f.trees {
			f.trees[i].add(rows[lo*f.width:], f.width, sums[lo:min(lo+block, len(sums))])
		}
	}
}

// Attribute adds to effects, for each feature, how far the splits on it moved
// the row's log-odds. With the trees' root values they add up to what Add gives.
func (f *Forest) Attribute(row []uint8, effects []float64) {
	for i := range f.trees {
		t, at := &f.trees[i], uint8(0)
		for range t.depth {
			next := t.step(at, row, 0)
			effects[t.nodes[at].feature] += float64(t.value[next]) - float64(t.value[at])
			at = next
		}
	}
}
