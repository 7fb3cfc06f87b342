package boost

// Trees grow best leaf first. Only the smaller child of a split is counted; the
// other's histograms are the parent's minus those.

import (
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/kernel"
)

type moments struct{ gradient, hessian float64 }

func (m moments) plus(o moments) moments {
	return moments{m.gradient + o.gradient, m.hessian + o.hessian}
}

func (m moments) minus(o moments) moments {
	return moments{m.gradient - o.gradient, m.hessian - o.hessian}
}

type histogram [maxBins]moments

type row struct {
	index             int32
	gradient, hessian float32
}

type leaf struct {
	node       uint8
	depth      int
	rows       []row
	total      moments
	histograms []histogram // for the features that the tree sees
	best       split
}

type split struct {
	gain               float64
	feature, threshold uint8
	left               moments
}

type grower struct {
	Examples
	Settings
	job      kernel.Job
	random   *rand.Rand
	all      []moments
	picked   []row
	spare    []row
	features []uint8 // the tree sees the first few
	seen     int
	leaves   []leaf
}

func (g *grower) grow(t *tree) {
	root := &g.leaves[0]
	root.node, root.depth, root.rows, root.total = 0, 0, g.picked, moments{}
	for _, r := range root.rows {
		root.total = root.total.plus(moments{float64(r.gradient), float64(r.hessian)})
	}
	g.count(root)
	g.settle(t, root)
	for count := 1; count < g.Leaves; count++ {
		parent := root
		for i := range g.leaves[:count] {
			if g.leaves[i].best.gain > parent.best.gain {
				parent = &g.leaves[i]
			}
		}
		if parent.best.gain == 0 {
			return
		}
		g.divide(t, parent, &g.leaves[count], uint8(2*count-1))
	}
}

// divide turns parent into its left child, and right into the other.
func (g *grower) divide(t *tree, parent, right *leaf, firstNode uint8) {
	s, left := parent.best, parent
	t.nodes[parent.node] = node{s.feature, s.threshold, firstNode}
	t.depth = max(t.depth, parent.depth+1)

	rows, column := parent.rows, g.Rows[s.feature:]
	g.spare = kernel.Resize(g.spare, len(rows))
	spare, moved := g.spare, 0
	for i, r := range rows {
		rows[i-moved], spare[moved] = r, r
		moved += int((uint32(s.threshold) - uint32(column[int(r.index)*g.Width])) >> 31)
	}
	kept := len(rows) - moved
	copy(rows[kept:], spare[:moved])
	right.node, right.depth, right.rows, right.total = firstNode+1, parent.depth+1, rows[kept:], parent.total.minus(s.left)
	left.node, left.depth, left.rows, left.total = firstNode, right.depth, rows[:kept], s.left

	if left.depth < g.Depth {
		small, large := right, left
		if kept < moved {
			small, large = left, right
			left.histograms, right.histograms = right.histograms, left.histograms
		}
		g.count(small)
		for i := range large.histograms {
			whole, part := &large.histograms[i], &small.histograms[i]
			for bin := range whole {
				whole[bin] = whole[bin].minus(part[bin])
			}
		}
	}
	g.settle(t, left)
	g.settle(t, right)
}

// count fills a leaf's histograms. Workers take different features, so the
// order of every sum is fixed.
func (g *grower) count(l *leaf) {
	const worthSharing = 4096 // rows
	clear(l.histograms)
	if len(l.rows) < worthSharing || g.job.Workers == 1 {
		g.countFeatures(l, 0, g.seen)
		return
	}
	g.job.Spread(g.seen, 8, func(lo, hi int) { g.countFeatures(l, lo, hi) })
}

func (g *grower) countFeatures(l *leaf, lo, hi int) {
	features, histograms := g.features[lo:hi], l.histograms[lo:hi]
	for _, r := range l.rows {
		countRow(histograms, features, g.Rows[int(r.index)*g.Width:], float64(r.gradient), float64(r.hessian))
	}
}

//go:noinline
func countRow(histograms []histogram, features, bins []uint8, gradient, hessian float64) {
	histograms = histograms[:len(features)]
	for i, feature := range features {
		cell := &histograms[i][bins[feature]%maxBins]
		cell.gradient += gradient
		cell.hessian += hessian
	}
}

// settle writes l into the tree as a leaf, and finds its best split. Trying only
// a few random thresholds smooths the forest, and keeps it from recognising a
// single node by its exact degree.
func (g *grower) settle(t *tree, l *leaf) {
	t.nodes[l.node] = node{threshold: maxBins, left: l.node}
	t.value[l.node] = float32(-g.Rate * l.total.gradient / (l.total.hessian + g.Penalty))
	if l.best = (split{}); l.depth >= g.Depth || l.total.hessian < 2*g.MinWeight {
		return
	}
	worth := func(m moments) float64 { return m.gradient * m.gradient / (m.hessian + g.Penalty) }
	before := worth(l.total)
	for i := range l.histograms {
		var upTo histogram
		var sum moments
		first, end := 0, 0 // the thresholds that leave enough on both sides
		for bin, m := range &l.histograms[i] {
			if sum = sum.plus(m); sum.hessian > l.total.hessian-g.MinWeight {
				break
			}
			if upTo[bin], end = sum, bin+1; sum.hessian < g.MinWeight {
				first = end
			}
		}
		for try := 0; try < g.Tries && first < end; try++ {
			bin := first + g.random.IntN(end-first)
			if gain := worth(upTo[bin]) + worth(l.total.minus(upTo[bin])) - before; gain > l.best.gain {
				l.best = split{gain, g.features[i], uint8(bin), upTo[bin]}
			}
		}
	}
}
