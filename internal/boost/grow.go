package boost

// Trees grow best leaf first. A leaf tries one random threshold on each feature of a random window,
// which takes one pass over its rows and no histograms. That also smooths the forest, and makes it
// harder to recognise a single node by its exact degree.

import (
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/simd"
)

// moments are sums of the derivatives of the loss.
type moments struct{ gradient, hessian float64 }

func (m moments) minus(part moments) moments {
	return moments{m.gradient - part.gradient, m.hessian - part.hessian}
}

type leaf struct {
	depth int
	rows  []simd.Row
	total moments
	best  split
}

type split struct {
	gain      float64
	place     int // in Dataset.order
	threshold uint8
	above     moments
}

type grower struct {
	*Dataset
	Settings
	random      *rand.Rand
	forest      Forest
	leaves      []leaf
	rows, spare []simd.Row
	thresholds  [simd.Window]uint8
	sums        simd.Sums
}

// grow adds a tree for the rows to the forest, and returns it.
func (g *grower) grow() (splits []int32, values *[simd.Leaves]float32) {
	var total moments
	for _, r := range g.rows {
		total = moments{total.gradient + float64(r.Gradient), total.hessian + float64(r.Hessian)}
	}
	f, first := &g.forest, len(g.forest.Splits)
	for g.leaves = append(g.leaves[:0], g.newLeaf(0, g.rows, total)); len(g.leaves) < g.Leaves; {
		at := 0
		for i := range g.leaves {
			if g.leaves[i].best.gain > g.leaves[at].best.gain {
				at = i
			}
		}
		l := g.leaves[at]
		if l.best.gain == 0 {
			break
		}
		f.Splits = append(f.Splits, newSplit(g.order[l.best.place], l.best.threshold, at))
		f.Before = append(f.Before, g.value(l.total))
		g.spare = csr.Resize(g.spare, len(l.rows))
		kept := partition(l.rows, g.spare, g.shuffled[l.best.place:], l.best.threshold)
		g.leaves[at] = g.newLeaf(l.depth+1, l.rows[:kept], l.total.minus(l.best.above))
		g.leaves = append(g.leaves, g.newLeaf(l.depth+1, l.rows[kept:], l.best.above))
	}
	values = new([simd.Leaves]float32)
	for i, l := range g.leaves {
		values[i] = g.value(l.total)
	}
	f.Sizes, f.Values = append(f.Sizes, uint8(len(g.leaves)-1)), append(f.Values, values[:]...)
	return f.Splits[first:], values
}

func (g *grower) value(m moments) float32 {
	return float32(-g.Rate * m.gradient / (m.hessian + g.Penalty))
}

// partition moves the rows above the threshold to the end, and returns how many stay.
//
//go:noinline
func partition(rows, spare []simd.Row, levels []uint8, threshold uint8) int {
	moved := 0
	for i, r := range rows {
		above := int((uint32(threshold) - uint32(levels[r.Start])) >> 31)
		rows[i-moved], spare[moved] = r, r
		moved += above
	}
	copy(rows[len(rows)-moved:], spare)
	return len(rows) - moved
}

// newLeaf returns a leaf with its best split.
func (g *grower) newLeaf(depth int, rows []simd.Row, total moments) leaf {
	l := leaf{depth: depth, rows: rows, total: total}
	if depth >= g.Depth || total.hessian < 2*g.MinWeight {
		return l
	}
	score := func(m moments) float64 { return m.gradient * m.gradient / (m.hessian + g.Penalty) }
	first := g.random.IntN(g.width)
	g.drawThresholds(rows, g.shuffled[first:])
	simd.SumAbove(&g.sums, rows, g.shuffled[first:], &g.thresholds)
	for j, threshold := range g.thresholds {
		above := moments{float64(g.sums.Gradients[j]), float64(g.sums.Hessians[j])}
		if above.hessian < g.MinWeight || total.hessian-above.hessian < g.MinWeight {
			continue
		}
		if gain := score(above) + score(total.minus(above)) - score(total); gain > l.best.gain {
			l.best = split{gain, first + j, threshold, above}
		}
	}
	return l
}

// drawThresholds takes each uniformly from the range of three random rows, widened by half to reach the tails.
func (g *grower) drawThresholds(rows []simd.Row, levels []uint8) {
	for j := range g.thresholds {
		bits, least, most := g.random.Uint64(), 255, 0
		for range 3 {
			level := int(levels[int(rows[(bits&0xffff)*uint64(len(rows))>>16].Start)+j])
			least, most, bits = min(least, level), max(most, level), bits>>16
		}
		g.thresholds[j] = uint8(min(max(least+(most-least)*(int(bits)*3/2-1<<14)>>16, 0), 254))
	}
}
