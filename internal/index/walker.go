package index

import "github.com/gravlink/gravlink/internal/csr"

// Bounded walks: for each length l, the sum over the walks from a source to v
// of the product of the weights of their inner nodes. Counting walks, random
// walks and their relatives differ only in that weight. A step pushes from the
// nodes reached while they are few, and pulls into every node once they are not.

// walker holds the walks from one source, one vector for each length.
type walker struct {
	g      *csr.Graph
	inner  []float64
	source int32
	taken  int      // the longest length that is up to date
	steps  []vector // by length; 0 is unused
}

// vector is zero outside its support, unless it is full.
type vector struct {
	value   []float64
	support []int32
	full    bool
}

func newWalker(g *csr.Graph, inner []float64, length int) *walker {
	return &walker{g: g, inner: inner, source: -1, steps: make([]vector, length+1)}
}

// walk makes the lengths up to length those of the walks from u.
func (w *walker) walk(u int32, length int) {
	if w.source != u {
		w.source, w.taken = u, 0
	}
	for ; w.taken < length; w.taken++ {
		from, to := &w.steps[w.taken], &w.steps[w.taken+1]
		to.reset(w.g.Nodes())
		switch {
		case w.taken == 0:
			to.add(w.g.Neighbours(u), 1)
		case from.full || w.g.Volume(from.support) > w.g.Links():
			to.full = true
			for v := range to.value {
				to.value[v] = w.pull(w.taken+1, int32(v))
			}
		default:
			for _, a := range from.support {
				to.add(w.g.Neighbours(a), w.inner[a]*from.value[a])
			}
		}
	}
}

// pull returns the sum for one node from the vector one step shorter.
func (w *walker) pull(length int, v int32) float64 {
	before, inner, sum := w.steps[length-1].value, w.inner, 0.0
	for _, b := range w.g.Neighbours(v) {
		sum += inner[b] * before[b]
	}
	return sum
}

// closed returns the sum over the walks from the source back to itself, met in
// the middle. It needs the lengths up to half of length, rounded up.
func (w *walker) closed(length int) float64 {
	if length < 2 {
		return 0
	}
	out, back, sum := &w.steps[length/2], w.steps[length-length/2].value, 0.0
	out.each(func(z int32) { sum += out.value[z] * w.inner[z] * back[z] })
	return sum
}

func (x *vector) reset(n int) {
	if x.value == nil {
		x.value, x.support = csr.Make[float64](n), make([]int32, 0, n+1)
	}
	if x.full {
		clear(x.value)
	}
	for _, v := range x.support {
		x.value[v] = 0
	}
	x.support, x.full = x.support[:0], false
}

func (x *vector) add(nodes []int32, amount float64) {
	if amount != 0 {
		x.support = x.support[:spread(x.value, x.support[:cap(x.support)], len(x.support), nodes, -1, amount)]
	}
}

func (x *vector) each(visit func(v int32)) {
	if x.full {
		for v := range int32(len(x.value)) {
			visit(v)
		}
	}
	for _, v := range x.support {
		visit(v)
	}
}
