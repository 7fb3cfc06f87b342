package boost

// Trees grow best leaf first. A row's gradient and hessian share one integer,
// so a histogram takes one addition for each value, and its sums are exact in
// any order. Only the smaller child of a split is counted; the other's
// histograms are the parent's minus those.

import (
	"math"
	"math/rand/v2"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// moments is a gradient in the high half and a hessian in the low half, in units of 1/scale.
type moments int64

func (m moments) gradient() float64 { return float64(m >> 32) }
func (m moments) hessian() float64  { return float64(uint32(m)) }

type histogram [maxBins]moments

type row struct {
	index int
	moments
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
	gain      float64
	feature   uint16
	threshold uint8
	left      moments
}

type grower struct {
	Settings
	width       int
	job         par.Job
	random      *rand.Rand
	features    []uint16 // the tree sees the first few
	seen        int
	leaves      []leaf
	bins        []uint8
	scale       float64
	rows, spare []row
	exact       [][2]float64
}

func newGrower(job par.Job, width int, settings Settings, random *rand.Rand) *grower {
	g := &grower{Settings: settings, width: width, job: job, random: random}
	for feature := range width {
		g.features = append(g.features, uint16(feature))
	}
	g.seen = max(1, int(settings.FeatureShare*float64(width)))
	for range settings.Leaves {
		g.leaves = append(g.leaves, leaf{histograms: make([]histogram, g.seen)})
	}
	return g
}

// grow fills t, and adds it to the sample's log-odds.
func (g *grower) grow(t *tree, s *sample) {
	g.random.Shuffle(len(g.features), func(i, j int) { g.features[i], g.features[j] = g.features[j], g.features[i] })
	root := &g.leaves[0]
	root.node, root.depth, root.total = 0, 0, g.quantise(s)
	root.rows, g.bins = g.rows, s.rows
	g.count(root)
	g.finishLeaf(t, root)
	count := 1
	for ; count < g.Leaves; count++ {
		parent := root
		for i := range g.leaves[:count] {
			if g.leaves[i].best.gain > parent.best.gain {
				parent = &g.leaves[i]
			}
		}
		if parent.best.gain == 0 {
			break
		}
		g.splitLeaf(t, parent, &g.leaves[count], uint8(2*count-1))
	}
	for _, l := range g.leaves[:count] {
		for _, r := range l.rows {
			s.logits[r.index] += float64(t.value[l.node])
		}
	}
}

// quantise fills rows and returns their total. A hessian never exceeds the size
// of its gradient, so one scale keeps both halves from overflowing.
func (g *grower) quantise(s *sample) (total moments) {
	g.rows, g.exact = csr.Resize(g.rows, len(s.logits)), csr.Resize(g.exact, len(s.logits))
	size := 1.0
	for i, logit := range s.logits {
		gradient, hessian := derivatives(logit, s.positive[i])
		g.exact[i] = [2]float64{gradient * s.weight[i], hessian * s.weight[i]}
		size += math.Abs(g.exact[i][0])
	}
	g.scale = (1 << 30) / size
	for i, exact := range g.exact {
		g.rows[i] = row{i, moments(exact[0]*g.scale)<<32 + moments(exact[1]*g.scale)}
		total += g.rows[i].moments
	}
	return total
}

// splitLeaf turns parent into its left child, and right into the other.
func (g *grower) splitLeaf(t *tree, parent, right *leaf, firstNode uint8) {
	s, left := parent.best, parent
	t.nodes[parent.node] = node{feature: s.feature, threshold: s.threshold, left: firstNode}
	t.depth = max(t.depth, parent.depth+1)

	g.spare = csr.Resize(g.spare, len(parent.rows))
	rows, kept := parent.rows, partition(parent.rows, g.spare, g.bins[s.feature:], g.width, s.threshold)
	right.node, right.depth, right.rows, right.total = firstNode+1, parent.depth+1, rows[kept:], parent.total-s.left
	left.node, left.depth, left.rows, left.total = firstNode, right.depth, rows[:kept], s.left

	if left.depth < g.Depth {
		small, large := right, left
		if len(left.rows) < len(right.rows) {
			small, large = left, right
			left.histograms, right.histograms = right.histograms, left.histograms
		}
		g.count(small)
		for i := range large.histograms {
			whole := &large.histograms[i]
			for bin, part := range &small.histograms[i] {
				whole[bin] -= part
			}
		}
	}
	g.finishLeaf(t, left)
	g.finishLeaf(t, right)
}

// partition moves the rows above the threshold to the end, and returns how many stay.
//
//go:noinline
func partition(rows, spare []row, column []uint8, width int, threshold uint8) int {
	moved := 0
	for i, r := range rows {
		above := int((uint32(threshold) - uint32(column[r.index*width])) >> 31)
		rows[i-moved], spare[moved] = r, r
		moved += above
	}
	copy(rows[len(rows)-moved:], spare)
	return len(rows) - moved
}

// count fills a leaf's histograms, with workers taking different features.
func (g *grower) count(l *leaf) {
	const worthSharing = 4096 // rows
	clear(l.histograms)
	some := func(lo, hi int) {
		features, histograms := g.features[lo:hi], l.histograms[lo:hi]
		for ; len(features) >= 4; features, histograms = features[4:], histograms[4:] {
			countFour((*[4]histogram)(histograms), [4]uint16(features), g.bins, g.width, l.rows)
		}
		for i, feature := range features {
			for _, r := range l.rows {
				histograms[i][g.bins[r.index*g.width+int(feature)]%maxBins] += r.moments
			}
		}
	}
	if len(l.rows) < worthSharing || g.job.Goroutines() == 1 {
		some(0, g.seen)
	} else {
		g.job.Spread(g.seen, 8, some)
	}
}

//go:noinline
func countFour(histograms *[4]histogram, features [4]uint16, bins []uint8, width int, rows []row) {
	fa, fb, fc, fd := int(features[0]), int(features[1]), int(features[2]), int(features[3])
	for _, r := range rows {
		at := r.index * width
		a, b, c, d := bins[at+fa], bins[at+fb], bins[at+fc], bins[at+fd]
		histograms[0][a%maxBins] += r.moments
		histograms[1][b%maxBins] += r.moments
		histograms[2][c%maxBins] += r.moments
		histograms[3][d%maxBins] += r.moments
	}
}

// finishLeaf writes l into the tree as a leaf, and finds its best split. Trying one
// random threshold for each feature smooths the forest, and makes it harder to
// recognise a single node by its exact degree.
func (g *grower) finishLeaf(t *tree, l *leaf) {
	penalty, least := g.Penalty*g.scale, g.MinWeight*g.scale
	t.nodes[l.node] = node{threshold: maxBins, left: l.node}
	t.value[l.node] = float32(-g.Rate * l.total.gradient() / (l.total.hessian() + penalty))
	l.best = split{}
	if l.depth >= g.Depth || l.total.hessian() < 2*least {
		return
	}
	score := func(m moments) float64 { return m.gradient() * m.gradient() / (m.hessian() + penalty) }
	before, lightest, heaviest := score(l.total), uint32(least), uint32(l.total)-uint32(least)
	var upTo histogram
	for i := range l.histograms {
		var sum moments
		var first, end uint64 // the thresholds that leave enough on both sides
		for bin, m := range &l.histograms[i] {
			sum += m
			upTo[bin] = sum
			first += (uint64(uint32(sum)) - uint64(lightest)) >> 63
			end += (uint64(uint32(sum)) - uint64(heaviest) - 1) >> 63
		}
		if first >= end {
			continue
		}
		bin := first + g.random.Uint64N(end-first)
		if gain := score(upTo[bin]) + score(l.total-upTo[bin]) - before; gain > l.best.gain {
			l.best = split{gain, g.features[i], uint8(bin), upTo[bin]}
		}
	}
}
