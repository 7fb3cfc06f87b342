package index

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// Attachment is the kernel that scores the product of the degrees.
type Attachment struct {
	rank.FromSmaller
	g     *csr.Graph
	order []int32
}

// NewAttachment returns the kernel on g.
func NewAttachment(g *csr.Graph) *Attachment { return &Attachment{g: g, order: g.ByDegree()} }

// Order returns the nodes by falling degree.
func (m *Attachment) Order() []int32 { return m.order }

// NewWorker implements rank.Kernel.
func (m *Attachment) NewWorker() rank.Worker { return m }

// Parts returns the other neighbours of u, which all count the same.
func (m *Attachment) Parts(_ context.Context, u, v int32) ([]int32, []float64, error) {
	others := slices.DeleteFunc(slices.Clone(m.g.Neighbours(u)), func(z int32) bool { return z == v })
	return others, slices.Repeat([]float64{1}, len(others)), nil
}

// Score implements rank.Worker.
func (m *Attachment) Score(_ context.Context, u int32, vs []int32, out []float64) error {
	for i, v := range vs {
		du, dv := float64(m.g.Degree(u)), float64(m.g.Degree(v))
		if m.g.Linked(u, v) {
			du, dv = du-1, dv-1
		}
		out[i] = du * dv
	}
	return nil
}

// Suggest meets the partners of u in the order of the list itself, so the first
// one that is refused ends the search.
func (m *Attachment) Suggest(_ context.Context, u, after int32, top *rank.Top) error {
	if top.FewAmong(len(m.order)) {
		for _, v := range top.Among() {
			if score := float64(m.g.Degree(u)) * float64(m.g.Degree(v)); score > 0 && !m.g.Linked(u, v) {
				top.Offer(score, u, v)
			}
		}
		return nil
	}
	for _, v := range m.order {
		score := float64(m.g.Degree(u)) * float64(m.g.Degree(v))
		if score == 0 || !top.Admits(score, u, max(v, after)) {
			break
		}
		if v > after && v != u && !m.g.Linked(u, v) {
			top.Offer(score, u, v)
		}
	}
	return nil
}
