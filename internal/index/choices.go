package index

import (
	"context"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// "Those who chose what u chose also chose v": a sum over the paths u→j←w→v.
// Without direction or sides every link runs both ways, and a pair's score is
// the mean of its two orders; the order v→u is the same paths walked backwards.

// PathWeights gives each node of a path u→j←w→v its factor, from its number of
// links out (u and w) or in (j and v), which is at least 1.
type PathWeights struct{ U, J, W, V func(degree float64) float64 }

// Choices is the kernel that sums PathWeights. Scores have twelve digits.
type Choices struct {
	rank.FromSmaller
	space             pairs.Space
	out, in           *csr.Graph
	peers             *csr.Graph // in, less the nodes with one link out, through which no path goes on
	forward, backward pathFactors
	reversed          func() *Choices // on the links turned round
}

type pathFactors struct {
	PathWeights
	j, w, v []float64 // by node
}

// NewChoices returns the kernel on net.
func NewChoices(net *csr.Network, weights PathWeights) *Choices {
	c := &Choices{space: pairs.Of(net), out: net.Along(par.Job{}, csr.Out), in: net.Along(par.Job{}, csr.In)}
	c.findPeers()
	byNode := func(g *csr.Graph, weight func(float64) float64) []float64 {
		return csr.PerNode(g, par.Job{}, func(u int32) float64 { return weight(float64(max(g.Degree(u), 1))) })
	}
	c.forward = pathFactors{weights, byNode(c.in, weights.J), byNode(c.out, weights.W), byNode(c.in, weights.V)}
	c.backward = pathFactors{PathWeights{U: weights.V, V: weights.U}, c.forward.w, c.forward.j,
		byNode(c.out, weights.U)}
	c.reversed = sync.OnceValue(func() *Choices {
		back := &Choices{space: c.space, out: c.in, in: c.out, forward: c.backward}
		back.findPeers()
		return back
	})
	return c
}

func (c *Choices) findPeers() {
	c.peers = c.in.Filter(par.Job{}, func(_, w int32) bool { return c.out.Degree(w) > 1 })
}

// Oriented implements rank.Oriented.
func (c *Choices) Oriented() {}

// orders returns the factors of the walks from u that make up a score.
func (c *Choices) orders(second bool) []*pathFactors {
	switch {
	case !c.space.Ordered():
		return []*pathFactors{&c.forward, &c.backward}
	case second:
		return []*pathFactors{&c.backward}
	}
	return []*pathFactors{&c.forward}
}

// ends returns the factors of u and v, on the graph without their link.
func (c *Choices) ends(f *pathFactors, u, v int32, linked bool) float64 {
	du, dv := c.out.Degree(u)-csr.One(linked), c.in.Degree(v)-csr.One(linked)
	return f.U(float64(max(du, 1))) * f.V(float64(max(dv, 1))) / float64(2-csr.One(c.space.Ordered()))
}

// Parts returns what else u chose, each weighted by the paths to v through it.
func (c *Choices) Parts(_ context.Context, u, v int32) ([]int32, []float64, error) {
	chosen, linked := c.out.Neighbours(u), c.space.Linked(u, v)
	weights := make([]float64, len(chosen))
	for i, j := range chosen {
		for _, w := range c.in.AppendCommon(nil, j, v) {
			for _, f := range c.orders(c.space.Network().Second(u)) {
				weights[i] += float64(csr.One(j != v && w != u)) * f.j[j] * f.w[w] * c.ends(f, u, v, linked)
			}
		}
	}
	return chosen, weights, nil
}

// NewWorker implements rank.Kernel.
func (c *Choices) NewWorker() rank.Worker {
	w := &choiceWorker{Choices: c, source: -1, rounder: rounder{precision: twelveDigits, oriented: c.space.Ordered()}}
	w.owner = w
	for _, f := range c.orders(false) {
		carried := csr.Make[float64](c.out.Nodes())
		w.walks = append(w.walks,
			choiceWalk{pathFactors: f, peers: NewSums(c.peers, f.j), carried: carried, ends: NewSums(c.out, carried)})
	}
	return w
}

type choiceWorker struct {
	*Choices
	rounder
	source int32
	walks  []choiceWalk
	back   *choiceWorker // of the reversed kernel, once it is needed
	owner  rank.Worker   // which gives a pair its one score
}

// Reversed implements rank.Reversible.
func (w *choiceWorker) Reversed() rank.Worker {
	if w.back == nil {
		w.back = w.reversed().NewWorker().(*choiceWorker)
		w.back.owner = fromSource{w}
	}
	return w.back
}

// fromSource scores the pairs of a target from their sources.
type fromSource struct{ rank.Worker }

func (w fromSource) Score(ctx context.Context, v int32, us []int32, out []float64) (err error) {
	for i := 0; i < len(us) && err == nil; i++ {
		err = w.Worker.Score(ctx, us[i], []int32{v}, out[i:i+1])
	}
	return err
}

type choiceWalk struct {
	*pathFactors
	peers   *Sums   // for each w, the sum over the j that it shares with the source
	reached []int32 // those w
	carried []float64
	ends    *Sums
}

func (w *choiceWorker) findPeers(u int32) {
	for i := 0; i < len(w.walks) && w.source != u; i++ {
		walk := &w.walks[i]
		for _, peer := range walk.reached {
			walk.peers.Take(peer)
		}
		walk.reached = walk.peers.Spread(w.out.Neighbours(u), -1)
		walk.peers.Take(u)
	}
	w.source = u
}

func (w *choiceWorker) Score(ctx context.Context, u int32, vs []int32, out []float64) error {
	w.findPeers(u)
	for i, v := range vs {
		score, linked := 0.0, w.space.Linked(u, v)
		for _, walk := range w.walks {
			sum, own := 0.0, walk.j[v]*float64(csr.One(linked)) // a link makes v itself one of the j
			for _, peer := range w.peers.Neighbours(v) {
				sum += walk.w[peer] * max(walk.peers.sum[peer]-own, 0)
			}
			score += sum * w.ends(walk.pathFactors, u, v, linked)
		}
		out[i] = w.round(score)
	}
	return ctx.Err()
}

func (w *choiceWorker) Suggest(ctx context.Context, u, after int32, top *rank.Top) error {
	w.findPeers(u)
	var reached []int32 // the same nodes in every walk
	for _, walk := range w.walks {
		start := walk.U(float64(max(w.out.Degree(u), 1))) / float64(len(w.walks))
		for _, peer := range walk.reached {
			walk.carried[peer] = start * walk.w[peer] * walk.peers.sum[peer]
		}
		reached = walk.ends.Spread(walk.reached, after)
	}
	for _, v := range reached {
		score := 0.0
		for i := range w.walks {
			score += w.walks[i].ends.Take(v) * w.walks[i].v[v]
		}
		if score*(1+1e-9) >= top.Floor() && !w.space.Has(top.PairOf(u, v)) {
			w.offer(score, u, v, top)
		}
	}
	return w.resolve(ctx, w.owner, top)
}
