package evidence

// Random walks from both ends that meet in the middle: twelve steps from each cover
// paths of up to 24. A node passes its probability on only if each neighbour would get
// more than a threshold, which bounds the cost of a step. So walks go far in sparse
// graphs, where short paths are rare, and stop early in dense ones.

import (
	"fmt"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Steps are pooled into groups, which grow longer as the walks mix.
const stepGroups = 6

var groupOfStep = [...]int{0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5}

func walks(p *Plane) family {
	f := family{
		name: "walks",
		pair: columns(nil, "long", "damped"),
		core: map[string]coreFeature{"long": coreLongWalks},
		start: func() (fill, fill) {
			n := p.Graph.Nodes()
			w := &walker{Plane: p, from: -1, mass: sparse.New[uint32](n), at: csr.Make[[stepGroups]float32](n)}
			return w.fill, nil
		},
		explain: func(t explainer) string {
			switch {
			case t.pair("damped") > 0:
				return fmt.Sprintf(
					"random walks from the two meet about %.1f times as often as those from any two nodes",
					t.pair("damped"))
			case t.from(0, p).paths >= float32(t.WalkBelow):
				return "so many short paths join them that longer ones need no look"
			}
			return "random walks from the two were not seen to meet"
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
	mass float32 // the walk's probability there
	each float32 // mass divided by the degree
}

type walker struct {
	*Plane
	pair   *pairStats
	list   []int32
	mass   sparse.Vector[uint32]
	shares []share

	// The walk from the first end, kept while its unlinked pairs follow each other.
	from     int32
	at       [][stepGroups]float32 // Σ share.each
	reached  []int32
	returned [stepGroups]float64
}

func (w *walker) fill(at *visit, out []float32) {
	s := at.on(w.Plane)
	if s.du == 0 || s.dv == 0 || s.paths >= float32(w.source.WalkBelow) {
		return
	}
	w.pair = s
	if s.linked || w.from != s.u {
		w.walkFromFirst()
	}
	// level: both walks are in the same group of steps; behind: the first is in the one before.
	var level, behind, returned [stepGroups]float64
	w.walk(s.v, func(group int, shares []share) {
		before := max(group-1, 0)
		var levelSum, behindSum, returnSum float64
		for _, s := range shares {
			at := &w.at[s.node]
			levelSum += float64(s.mass * at[group])
			behindSum += float64(s.mass * at[before])
			returnSum += float64(s.mass * s.each)
		}
		level[group] += levelSum
		behind[group] += behindSum
		returned[group] += returnSum
	})
	// Long walks tend to 1/2m, and m is one less for a link, which would leak the
	// label. In units of that limit they tend to 1 for every pair.
	unit, ends := 2*float64(w.Graph.Links()), float64(s.du)*float64(s.dv)
	damped := 0.0
	if s.linked {
		unit -= 2
	}
	for i := stepGroups - 1; i > 0; i-- {
		cosine := ratio(float32(level[i]), float32(math.Sqrt(returned[i]*w.returned[i])))
		put(out[3*i-1:][:3], float32(behind[i]*ends*unit), float32(level[i]*ends*unit), cosine)
		damped = (damped/2 + level[i] + behind[i]) / 2
	}
	put(out[:2], float32((level[1]+behind[2]+level[2])*ends), float32((damped+level[0])*unit))
}

func (w *walker) walkFromFirst() {
	for _, x := range w.reached {
		w.at[x] = [stepGroups]float32{}
	}
	w.reached, w.returned = w.reached[:0], [stepGroups]float64{}
	w.walk(w.pair.u, func(group int, shares []share) {
		for _, s := range shares {
			w.at[s.node][group] += s.each
			w.returned[group] += float64(s.mass * s.each)
		}
		w.reached = append(w.reached, w.mass.Touched...)
	})
	w.from = w.pair.u
	if w.pair.linked {
		w.from = -1
	}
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

// walk passes the nodes that each step reaches to visit.
func (w *walker) walk(from int32, visit func(group int, shares []share)) {
	shares := append(w.shares[:0], share{from, 1, w.inverseDegree(from)})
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
		for i, x := range w.mass.Touched {
			mass, inverse := float32(int32(masses[x]))*(1.0/wholeMass), nodes[x].inverse
			if x == u || x == v {
				inverse = w.inverseDegree(x)
			}
			shares[i] = share{x, mass, mass * inverse}
			masses[x] = 0 // here, since a second pass would slow walks by a tenth
		}
		visit(groupOfStep[step], shares)
		w.mass.Touched = w.mass.Touched[:0]
	}
	w.shares = shares
}
