package evidence

// Random walks from both ends, met in the middle: twelve steps from each see
// paths of up to 24. A node passes its share on only while each neighbour
// would get more than a threshold, which bounds the cost of a step. Walks
// therefore go far in sparse graphs, where short paths say little, and stop
// early in dense ones.

import (
	"math"

	"github.com/gravlink/gravlink/internal/csr"
)

// Steps are pooled into stretches, longer as the walks blur.
const stretches = 6

var stretchOf = [...]int{0, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5}

type share struct {
	node int32
	mass float32 // the walk's probability there
	each float32 // mass divided by the degree
}

type walks struct {
	*Source
	ends   [2]int32
	lists  [2][]int32 // of the ends, without their link
	linked bool

	mass     []float32
	touched  []int32
	shares   []share
	starting bool // the first step is always taken

	// The walk from the High end, kept while its unlinked pairs follow each other.
	from     int32
	at       [][stretches]float32
	reached  []int32
	returned [stretches]float32
}

func newWalks(s *Source) *walks {
	n := s.g.Nodes()
	return &walks{Source: s, from: -1, mass: csr.Make[float32](n), at: csr.Make[[stretches]float32](n)}
}

func (w *walks) describe(row *Row, u, v int32) {
	w.ends, w.linked = [2]int32{u, v}, w.g.Linked(u, v)
	for i := 0; i < 2 && w.linked; i++ {
		list, _ := w.sample(w.ends[i])
		w.lists[i] = w.lists[i][:0]
		for _, z := range list {
			if z != w.ends[1-i] {
				w.lists[i] = append(w.lists[i], z)
			}
		}
	}
	if w.linked || w.from != u {
		w.walkFromHigh(u)
	}

	var same, behind [stretches]float32
	returned := row[Low+Return:]
	w.start(v)
	for _, stretch := range stretchOf {
		before := max(stretch-1, 0)
		var sameSum, behindSum, returnSum float32
		for _, s := range w.advance() {
			at := &w.at[s.node]
			sameSum += s.mass * at[stretch]
			behindSum += s.mass * at[before]
			returnSum += s.mass * s.each
		}
		same[stretch] += sameSum
		behind[stretch] += behindSum
		returned[stretch] += returnSum
	}
	// Long walks tend to 1/2m, which would tell a link, described among one link
	// fewer, from an unlinked pair. In units of that limit they tend to 1 for both.
	unit := 2 * float32(w.g.Links())
	if w.linked {
		unit -= 2
	}
	var sum float32
	for i := stretches - 1; i > 0; i-- {
		row[Walk+2*(i-1)], row[Walk+2*(i-1)+1] = behind[i]*row[DegreeProduct]*unit, same[i]*row[DegreeProduct]*unit
		if same[i] > 0 {
			row[Cosine+i-1] = same[i] / float32(math.Sqrt(float64(returned[i])*float64(w.returned[i])))
		}
		sum = (sum/2 + same[i] + behind[i]) / 2
	}
	row[WalkSum] = (sum + same[0]) * unit
	for i := range stretches {
		row[High+Return+i], returned[i] = w.returned[i]*unit, returned[i]*unit
	}
}

func (w *walks) walkFromHigh(u int32) {
	for _, x := range w.reached {
		w.at[x] = [stretches]float32{}
	}
	w.reached, w.returned = w.reached[:0], [stretches]float32{}
	w.start(u)
	for _, stretch := range stretchOf {
		for _, s := range w.advance() {
			w.at[s.node][stretch] += s.each
			w.returned[stretch] += s.mass * s.each
		}
		w.reached = append(w.reached, w.touched...)
	}
	if w.from = u; w.linked {
		w.from = -1
	}
}

// list returns where a walk goes from x, and how many neighbours each stands for.
func (w *walks) list(x int32) ([]int32, float32) {
	for i := 0; i < 2 && w.linked; i++ {
		if x == w.ends[i] {
			return w.lists[i], (w.nodes[x].degree - 1) / float32(max(len(w.lists[i]), 1))
		}
	}
	return w.sample(x)
}

func (w *walks) inverseDegree(x int32) float32 {
	if w.linked && (x == w.ends[0] || x == w.ends[1]) {
		return 1 / greater(w.nodes[x].degree-1, 1)
	}
	return w.nodes[x].resource
}

func (w *walks) start(x int32) {
	w.shares, w.starting = append(w.shares[:0], share{x, 1, w.inverseDegree(x)}), true
}

// advance takes one step and returns the nodes reached.
func (w *walks) advance() []share {
	touched := w.touched[:0]
	for _, s := range w.shares {
		if s.each >= w.leastShare || w.starting {
			list, weight := w.list(s.node)
			touched = pour(w.mass, touched, list, s.each*weight)
		}
	}
	shares, mass, nodes := csr.Resize(w.shares, len(touched)), w.mass, w.nodes
	for i, x := range touched {
		inverse := nodes[x].resource
		if x == w.ends[0] || x == w.ends[1] {
			inverse = w.inverseDegree(x)
		}
		shares[i], mass[x] = share{x, mass[x], mass[x] * inverse}, 0
	}
	w.touched, w.shares, w.starting = touched, shares, false
	return shares
}

//go:noinline
func pour(mass []float32, touched, list []int32, amount float32) []int32 {
	count := len(touched)
	touched = append(touched, list...)
	for _, x := range list {
		old, fresh := mass[x], 0
		if math.Float32bits(old) == 0 {
			fresh = 1
		}
		touched[count] = x
		count += fresh
		mass[x] = old + amount
	}
	return touched[:count]
}
