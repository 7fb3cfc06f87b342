package attribute

import (
	"math"
	"slices"

	"github.com/gravlink/gravlink/internal/sparse"
)

// meanCosine implements CompareMeans for sparse vectors.
type meanCosine struct {
	add    func(sum *sparse.Vector[int32], nodes []WeightedNode)
	second sparse.Vector[int32] // zero between calls

	// The first mean of the last call, which the next often shares.
	first        sparse.Vector[int32]
	firstNodes   []WeightedNode
	firstSquares int64
}

func (m *meanCosine) CompareMeans(a, b []WeightedNode) float32 {
	if m.first.Values == nil {
		m.first = sparse.New[int32](len(m.second.Values))
	}
	if !slices.Equal(a, m.firstNodes) {
		m.firstNodes = append(m.firstNodes[:0], a...)
		m.first.Clear()
		m.add(&m.first, a)
		m.firstSquares = 0
		for _, i := range m.first.Touched {
			m.firstSquares += int64(m.first.Values[i]) * int64(m.first.Values[i])
		}
	}
	var dot, squares int64
	m.add(&m.second, b)
	m.second.Drain(func(i, x int32) {
		dot += int64(x) * int64(m.first.Values[i])
		squares += int64(x) * int64(x)
	})
	if dot <= 0 {
		return 0
	}
	return float32(float64(dot) / math.Sqrt(float64(m.firstSquares)*float64(squares)))
}
