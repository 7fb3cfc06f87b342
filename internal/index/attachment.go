package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Attachment is the kernel that scores the product of two nodes' masses. These are
// degrees or float32 values, so a product is exact and falls strictly with either.
type Attachment struct {
	rank.FromSmaller
	net      *csr.Network // a link's weight is its part in the masses of its ends
	mass     []float64
	partners [2][]int32 // of each side, by falling mass and then by number
	second   func(u int32) bool
}

// NewDegrees returns the Attachment whose masses are the degrees.
func NewDegrees(net *csr.Network) *Attachment {
	g := net.Skeleton()
	m := &Attachment{net: csr.NewNetwork(g, csr.Nodes{}), second: net.Second}
	m.mass = csr.PerNode(g, par.Job{}, func(u int32) float64 { return float64(g.Degree(u)) })
	m.divide(net, g.ByDegree())
	return m
}

// NewActivity returns the Attachment whose masses are the sums of weight over each node's events.
func NewActivity(net *csr.Network, weight func(time float64) float64) *Attachment {
	rows := csr.Rows{Pairs: csr.Map(net.Events(), csr.Event.Pair)}
	rows.Weights = csr.Map(net.Events(), func(e csr.Event) float64 { return weight(e.Time) })
	masses := csr.Assemble(net.Skeleton().Nodes(), csr.Nodes{}, csr.Layers{Weighted: true}, rows)
	m := &Attachment{net: masses, second: net.Second}
	m.mass = csr.PerNode(net.Skeleton(), par.Job{}, func(u int32) (sum float64) {
		for _, weight := range m.net.Weights(u) {
			sum += float64(weight)
		}
		return sum
	})
	order := net.Skeleton().ByDegree()
	slices.SortFunc(order, func(u, v int32) int {
		return cmp.Or(cmp.Compare(m.of(v, 0), m.of(u, 0)), cmp.Compare(u, v))
	})
	m.divide(net, order)
	return m
}

func (m *Attachment) divide(net *csr.Network, order []int32) {
	if !net.TwoSided() {
		m.partners[0] = order
		return
	}
	for _, v := range order {
		other := csr.One(!net.Second(v))
		m.partners[other] = append(m.partners[other], v)
	}
}

// of returns the mass of u without a link of this weight.
func (m *Attachment) of(u int32, without float32) float64 {
	mass := m.mass[u] - float64(without)
	if m.net.Weighted() {
		return float64(float32(mass))
	}
	return mass
}

// NewWorker implements rank.Kernel.
func (m *Attachment) NewWorker() rank.Worker { return m }

// Parts returns the other neighbours of u, each with its part in the mass.
func (m *Attachment) Parts(_ context.Context, u, v int32) (nodes []int32, weights []float64, err error) {
	for _, z := range m.net.Skeleton().Neighbours(u) {
		if z != v {
			nodes, weights = append(nodes, z), append(weights, float64(m.net.Weight(u, z)))
		}
	}
	return nodes, weights, nil
}

// Score implements rank.Worker.
func (m *Attachment) Score(_ context.Context, u int32, vs []int32, out []float64) error {
	for i, v := range vs {
		own := m.net.Weight(u, v)
		out[i] = m.of(u, own) * m.of(v, own)
	}
	return nil
}

// Suggest meets the partners of u in the order of the list itself, so the first
// one that is refused ends the search.
func (m *Attachment) Suggest(_ context.Context, u, after int32, top *rank.Top) error {
	partners, inOrder := m.partners[csr.One(m.second(u))], true
	if top.FewAmong(len(partners)) {
		partners, inOrder = top.Among(), false
	}
	for _, v := range partners {
		score := m.of(u, 0) * m.of(v, 0)
		if inOrder && (score == 0 || !top.Admits(score, u, max(v, after))) {
			break
		}
		if score > 0 && v > after && !m.net.Skeleton().Linked(u, v) {
			top.Offer(score, u, v)
		}
	}
	return nil
}
