// Package index holds the kernels of the similarity indices: two-hop sums,
// bounded walks and walks with restart.
package index

import (
	"context"
	"encoding/binary"
	"math"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Ratio turns a number of common neighbours and two degrees into a score. It
// is symmetric in the degrees, never falls with common or rises with a degree,
// and Ratio(c, d, c) never falls with c. It is not called with common = 0.
type Ratio func(common, du, dv float64) float64

// TwoHop is a kernel that sums a weight over the common neighbours of a pair.
type TwoHop struct {
	rank.FromHeavier
	weight []float64
	whole  bool  // every weight is 0 or 1
	ratio  Ratio // nil when the sum is the score
	pool   par.Pool[*twoHopWorker]

	// Only NewPairwise sets these.
	score func(sum float64, u, v int32) float64
	kind  func(key []byte, v int32) []byte

	hubPaths atomic.Int64 // read without classes
	classes  func() *hubClasses
}

// NewWeightSum returns the kernel that scores Σ weight(d(z)) over the common
// neighbours z. weight is positive, and is called only for degrees above 1.
func NewWeightSum(g *csr.Graph, weight func(degree float64) float64) *TwoHop {
	t := &TwoHop{FromHeavier: rank.FromHeavier{Graph: g}}
	t.weight = csr.PerNode(g, par.Job{}, func(z int32) float64 {
		if degree := g.Degree(z); degree > 1 {
			return weight(float64(degree))
		}
		return 0 // a leaf is no one's common neighbour, and 0 tightens the bounds
	})
	t.classes = sync.OnceValue(func() *hubClasses { return bestHubClasses(g, t.appendKind) })
	t.pool.New = func() *twoHopWorker { return &twoHopWorker{TwoHop: t, sums: NewSums(g, t.weight)} }
	return t
}

// NewCount returns the kernel that counts common neighbours and applies ratio,
// unless it is nil.
func NewCount(g *csr.Graph, ratio Ratio) *TwoHop {
	t := NewWeightSum(g, func(float64) float64 { return 1 })
	t.whole, t.ratio = true, ratio
	return t
}

// NewPairwise is NewWeightSum with a positive score that depends on the sum and on what kind appends for
// each end, which has a fixed length. It serves only to Suggest to single nodes.
func NewPairwise(g *csr.Graph, weight func(degree float64) float64, score func(sum float64, u, v int32) float64,
	kind func(key []byte, v int32) []byte) *TwoHop {
	t := NewWeightSum(g, weight)
	t.score, t.kind = score, kind
	return t
}

// appendKind appends all that a score depends on of an end.
func (t *TwoHop) appendKind(key []byte, v int32) []byte {
	if t.kind != nil {
		return t.kind(key, v)
	}
	return binary.LittleEndian.AppendUint32(key, uint32(t.Degree(v)*csr.One(t.ratio != nil)))
}

// NewSums returns scratch space for the kernel's sums.
func (t *TwoHop) NewSums() *Sums { return NewSums(t.Graph, t.weight) }

// NewWorker implements rank.Kernel.
func (t *TwoHop) NewWorker() rank.Worker { return t.pool.New() }

// Parts returns the common neighbours of u and v and their weights.
func (t *TwoHop) Parts(_ context.Context, u, v int32) ([]int32, []float64, error) {
	common := t.AppendCommon(nil, u, v)
	return common, csr.Pick(t.weight, common), nil
}

// finish returns the score of an unlinked pair with this sum.
func (t *TwoHop) finish(sum float64, u, v int32) float64 {
	if t.score != nil {
		return t.score(sum, u, v)
	} else if t.ratio == nil || sum == 0 {
		return sum
	}
	return t.ratio(sum, float64(t.Degree(u)), float64(t.Degree(v)))
}

type twoHopWorker struct {
	*TwoHop
	sums       *Sums
	sieve      sieve
	via        []int32
	candidates []int32
	exact      []float64
	classSums  []float64
	touched    []int32
}

func (w *twoHopWorker) Score(_ context.Context, u int32, vs []int32, out []float64) error {
	w.sums.Between(u, vs, out)
	if w.ratio == nil {
		return nil
	}
	for i, v := range vs {
		if out[i] > 0 {
			absent := csr.One(w.Linked(u, v))
			out[i] = w.ratio(out[i], float64(w.Degree(u)-absent), float64(w.Degree(v)-absent))
		}
	}
	return nil
}

func (w *twoHopWorker) Suggest(_ context.Context, u, after int32, top *rank.Top) error {
	if classes := w.classesFor(u, top.Limit()); classes != nil {
		w.suggestBesideHubs(classes, u, after, top)
		return nil
	}
	floor := top.Floor()
	least := w.leastSum(u, floor)
	reached := w.sums.Unlinked(u, after)
	for rest := w.sums.dropBelow(reached, least); len(rest) > 0; rest = w.sums.dropBelow(rest[1:], least) {
		v := rest[0]
		if top.Offer(w.finish(w.sums.Take(v), u, v), u, v); top.Floor() != floor {
			floor = top.Floor()
			least = w.leastSum(u, floor)
		}
	}
	return nil
}

func (w *twoHopWorker) verify(u int32, top *rank.Top) {
	if len(w.candidates) == 0 {
		return
	}
	w.exact = csr.Resize(w.exact, len(w.candidates))
	w.sums.Between(u, w.candidates, w.exact)
	for i, v := range w.candidates {
		top.Offer(w.finish(w.exact[i], u, v), u, v)
	}
}

// leastSum returns the smallest sum with which a pair of u can score need.
func (t *TwoHop) leastSum(u int32, need float64) float64 {
	if t.score != nil {
		return math.SmallestNonzeroFloat64
	} else if t.ratio == nil {
		return need
	}
	degree := t.Degree(u)
	return float64(1 + sort.Search(degree, func(i int) bool {
		return t.ratio(float64(i+1), float64(degree), float64(i+1)) >= need
	}))
}
