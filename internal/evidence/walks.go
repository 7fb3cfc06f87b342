package evidence

// Random walks from both ends, met in the middle: five steps from each give
// every length up to ten. A node passes its share on only while each neighbour
// would get more than a threshold, which bounds the cost of a step. Walks
// therefore go far in sparse graphs, where short paths say little, and stop
// early in dense ones.

import (
	"math"

	"github.com/gravlink/gravlink/internal/kernel"
	"github.com/gravlink/gravlink/internal/tune"
)

const walkSteps = 5

type share struct {
	node int32
	each float32 // the walk's probability there, divided by the degree
}

type walks struct {
	*Source
	threshold float32
	ends      [2]int32
	lists     [2][]int32 // of the ends, without their link
	linked    bool

	mass    []float32
	touched []int32
	shares  []share

	// The walk from the High end, kept while its unlinked pairs follow each other.
	from     int32
	at       [][walkSteps]float32
	reached  []int32
	returned [walkSteps]float32
}

func newWalks(s *Source) *walks {
	n := s.g.Nodes()
	return &walks{Source: s, threshold: float32(tune.F("EPS", 5e-4)), from: -1, mass: kernel.Make[float32](n), at: kernel.Make[[walkSteps]float32](n)}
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
	copy(row[High+Return:], w.returned[:])

	var met [2*walkSteps + 1]float32 // by length
	w.start(v)
	for step := range walkSteps {
		var same, shorter, returned float32
		w.advance(func(x int32, mass, each float32) {
			at := &w.at[x]
			same += mass * at[step]
			shorter += mass * at[max(step-1, 0)]
			returned += mass * each
		})
		row[Low+Return+step] = returned
		if met[2*step+2] = same; step > 0 {
			met[2*step+1] = shorter
			if same > 0 {
				row[Cosine+step-1] = same / float32(math.Sqrt(float64(returned)*float64(w.returned[step])))
			}
		}
	}
	var sum float32
	for length := len(met) - 1; length >= 2; length-- {
		if sum = 0.7*sum + met[length]; length >= 4 {
			row[Walk+length-4] = met[length] * row[DegreeProduct]
		}
	}
	row[WalkSum] = sum
}

func (w *walks) walkFromHigh(u int32) {
	for _, x := range w.reached {
		w.at[x] = [walkSteps]float32{}
	}
	w.reached, w.returned = w.reached[:0], [walkSteps]float32{}
	w.start(u)
	for step := range walkSteps {
		w.advance(func(x int32, mass, each float32) {
			w.at[x][step] = each
			w.returned[step] += mass * each
		})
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

func (w *walks) start(x int32) { w.shares = append(w.shares[:0], share{x, w.inverseDegree(x)}) }

// advance takes one step and shows visit the probability at each node reached.
func (w *walks) advance(visit func(x int32, mass, each float32)) {
	touched := w.touched[:0]
	for _, s := range w.shares {
		list, weight := w.list(s.node)
		touched = pour(w.mass, touched, list, s.each*weight)
	}
	w.touched, w.shares = touched, w.shares[:0]
	for _, x := range touched {
		mass := w.mass[x]
		each := mass * w.inverseDegree(x)
		w.mass[x] = 0
		visit(x, mass, each)
		if each >= w.threshold {
			w.shares = append(w.shares, share{x, each})
		}
	}
}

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
