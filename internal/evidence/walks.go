package evidence

// Random walks from both ends that meet in the middle: twelve steps from each cover
// paths of up to 24. A node passes its probability on only if each neighbour would get
// more than a threshold, which bounds the cost of a step. So walks go far in sparse
// graphs, where short paths are rare, and stop early in dense ones.

import (
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Steps are pooled into groups, which grow longer as the walks mix.
const stepGroups = 6

var groupOfStep = [...]int{0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5}

func walks(p *Plane) family {
	cache := &walkCache{}
	if n := p.Graph.Nodes(); n <= mostCached/8 {
		cache.walks = make([]atomic.Pointer[walk], n)
	}
	f := family{
		name: "walks",
		pair: columns(nil, "long", "damped"),
		core: map[string]coreFeature{"long": coreLongWalks},
		start: func() (fill, fill) {
			n := p.Graph.Nodes()
			w := &walker{Plane: p, cache: cache, mass: sparse.New[uint32](n)}
			w.place, w.placeInFirst = csr.Make[int32](n), csr.Make[int32](n)
			return w.fill, nil
		},
		explain: func(t explainer) string {
			switch {
			case t.pair("damped") >= 1.05:
				return fmt.Sprintf("by routes of any length, they are %.1f times as close as two nodes usually are",
					t.pair("damped"))
			case t.from(0, p).paths >= float32(t.WalkBelow):
				return "short paths join them, so longer routes were not counted"
			}
			return "by routes of any length, they are no closer than two nodes usually are"
		},
	}
	for i := 1; i < stepGroups; i++ {
		for _, name := range []string{"behind", "level", "cosine"} {
			f.pair = append(f.pair, column{name: fmt.Sprint(name, " ", i)})
		}
	}
	return f
}

// Probability is kept in fixed point, so that its sums do not depend on their order.
const wholeMass = 1 << 28

type share struct {
	node int32
	each float32 // the walk's probability there, divided by the degree
}

// A walk is where one from some node is at each group of steps.
type walk struct {
	nodes    []int32
	masses   [][stepGroups]float32 // parallel to nodes
	returned [stepGroups]float64   // Σ mass²/degree
}

// walkCache keeps walks by their start, up to mostCached nodes in all. They serve every unlinked pair.
type walkCache struct {
	walks []atomic.Pointer[walk] // nil for a network so large that few would be used again
	size  atomic.Int64
}

const mostCached = 1 << 20

type walker struct {
	*Plane
	cache  *walkCache
	pair   *pairStats
	list   []int32
	mass   sparse.Vector[uint32]
	shares []share
	place  []int32 // in the walk that is being taken, plus one
	spare  [2]walk

	// The walk from the first end, kept while its unlinked pairs follow each other.
	first        *walk
	from         int32
	placeInFirst []int32
	each         [][stepGroups]float32 // its masses divided by the degrees, after a row of zeros
}

func (w *walker) fill(at *visit, out []float32) {
	s := at.on(w.Plane)
	if s.du == 0 || s.dv == 0 || s.paths >= float32(w.source.WalkBelow) {
		return
	}
	w.pair = s
	if s.linked || w.first == nil || w.from != s.u {
		w.walkFromFirst()
	}
	// level: both walks are in the same group of steps; behind: the first is in the one before.
	var level, behind [stepGroups]float64
	second := w.walkOf(s.v, &w.spare[1])
	for i, x := range second.nodes {
		if place := w.placeInFirst[x]; place != 0 {
			masses, each := &second.masses[i], &w.each[place]
			level[0] += float64(masses[0] * each[0])
			for group := 1; group < stepGroups; group++ {
				level[group] += float64(masses[group] * each[group])
				behind[group] += float64(masses[group] * each[group-1])
			}
		}
	}
	// Long walks tend to 1/2m, and m is one less for a link, which would leak the
	// label. In units of that limit they tend to 1 for every pair.
	unit, ends := 2*float64(w.Graph.Links()), float64(s.du)*float64(s.dv)
	damped := 0.0
	if s.linked {
		unit -= 2
	}
	for i := stepGroups - 1; i > 0; i-- {
		cosine := ratio(float32(level[i]), float32(math.Sqrt(second.returned[i]*w.first.returned[i])))
		put(out[3*i-1:][:3], float32(behind[i]*ends*unit), float32(level[i]*ends*unit), cosine)
		damped = (damped/2 + level[i] + behind[i]) / 2
	}
	put(out[:2], float32((level[1]+behind[2]+level[2])*ends), float32((damped+level[0])*unit))
}

func (w *walker) walkFromFirst() {
	if w.first != nil {
		for _, x := range w.first.nodes {
			w.placeInFirst[x] = 0
		}
	}
	w.first, w.from = w.walkOf(w.pair.u, &w.spare[0]), w.pair.u
	w.each = append(append(w.each[:0], [stepGroups]float32{}), w.first.masses...)
	for i, x := range w.first.nodes {
		w.placeInFirst[x] = int32(i + 1)
		for group := range stepGroups {
			w.each[i+1][group] *= w.inverseDegree(x)
		}
	}
	if w.pair.linked {
		w.from = -1
	}
}

// walkOf returns the walk from an end of the pair, which is in spare unless the cache has it.
func (w *walker) walkOf(end int32, spare *walk) *walk {
	isCached := !w.pair.linked && w.cache.walks != nil
	if isCached && w.cache.walks[end].Load() != nil {
		return w.cache.walks[end].Load()
	}
	w.take(end, spare)
	if isCached && w.cache.size.Add(int64(len(spare.nodes))) <= mostCached {
		w.cache.walks[end].Store(&walk{slices.Clone(spare.nodes), slices.Clone(spare.masses), spare.returned})
	}
	return spare
}

func (w *walker) lacksLink(x int32) bool { return (x == w.pair.u || x == w.pair.v) && w.pair.linked }

// next returns where a walk goes from x.
func (w *walker) next(x int32) sample {
	if !w.lacksLink(x) {
		return w.sample(x, false)
	}
	next := w.sample(x, true)
	w.list = w.list[:0]
	for _, z := range next.nodes {
		if z != w.pair.u && z != w.pair.v {
			w.list = append(w.list, z)
		}
	}
	return sample{w.list, next.stride}
}

func (w *walker) inverseDegree(x int32) float32 {
	if w.lacksLink(x) {
		return float32(1 / float64(w.Graph.Degree(x)-1))
	}
	return w.nodes[x].inverse
}

// take fills into with the walk from a node.
func (w *walker) take(from int32, into *walk) {
	*into = walk{nodes: into.nodes[:0], masses: into.masses[:0]}
	shares := append(w.shares[:0], share{from, w.inverseDegree(from)})
	least := float32(0) // the first step is always taken
	g, nodes, masses, hubSample := w.Graph, w.nodes, w.mass.Values, w.source.HubSample
	u, v := w.pair.u, w.pair.v
	for step := 0; step < len(groupOfStep) && len(shares) > 0; step++ {
		for _, s := range shares {
			if s.each >= least {
				next := sample{g.Neighbours(s.node), 1}
				if len(next.nodes) > hubSample || s.node == u || s.node == v {
					next = w.next(s.node)
				}
				w.mass.AddAll(next.nodes, uint32(s.each*float32(next.stride)*wholeMass)+1)
			}
		}
		least = float32(w.source.WalkShare)
		shares = csr.Resize(shares, len(w.mass.Touched))
		group, returned := groupOfStep[step], 0.0
		for i, x := range w.mass.Touched {
			mass, inverse := float32(int32(masses[x]))*(1.0/wholeMass), nodes[x].inverse
			if x == u || x == v {
				inverse = w.inverseDegree(x)
			}
			if w.place[x] == 0 {
				into.nodes, into.masses = append(into.nodes, x), append(into.masses, [stepGroups]float32{})
				w.place[x] = int32(len(into.nodes))
			}
			into.masses[w.place[x]-1][group] += mass
			shares[i], returned = share{x, mass * inverse}, returned+float64(mass*mass*inverse)
			masses[x] = 0 // here, since a second pass would slow walks by a tenth
		}
		into.returned[group] += returned
		w.mass.Touched = w.mass.Touched[:0]
	}
	for _, x := range into.nodes {
		w.place[x] = 0
	}
	w.shares = shares
}
