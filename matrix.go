package gravlink

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// FromMatrix returns the graph whose nodes are the rows of m, numbered from 0,
// with a link wherever either of m[i,j] and m[j,i] is not zero. A matrix that
// is not square, or holds a NaN, gives [ErrMatrix]. A [mat.NonZeroDoer] is read
// in time proportional to its entries, any other matrix in O(n²).
func FromMatrix(m mat.Matrix) (*Graph, error) {
	if isNil(m) {
		return nil, fmt.Errorf("%w: it is nil", ErrMatrix)
	}
	n, columns := m.Dims()
	if n != columns || n > maxNodes {
		return nil, fmt.Errorf("%w: it is %d×%d, and must be square with at most %d rows", ErrMatrix, n, columns, maxNodes)
	}
	var b Builder
	for i := range n {
		b.AddNode(int64(i))
	}
	var directed, weights bool
	var err error
	eachNonZero(m, func(i, j int, value float64) {
		if math.IsNaN(value) && err == nil {
			err = fmt.Errorf("%w: row %d, column %d is NaN", ErrMatrix, i, j)
		}
		mirror := m.At(j, i)
		directed, weights = directed || mirror != value, weights || value != 1
		if i <= j || mirror == 0 {
			b.AddLink(int64(i), int64(j))
		}
	})
	if err != nil {
		return nil, err
	}
	g, err := b.Graph()
	if err == nil {
		g.net().Dropped().Direction, g.net().Dropped().Weights = directed, weights
	}
	return g, err
}

func eachNonZero(m mat.Matrix, do func(i, j int, value float64)) {
	visit := func(i, j int, value float64) {
		if value != 0 { // sparse formats may store zeros
			do(i, j, value)
		}
	}
	if sparse, ok := m.(mat.NonZeroDoer); ok {
		sparse.DoNonZero(visit)
		return
	}
	n, _ := m.Dims()
	for i := range n {
		for j := range n {
			visit(i, j, m.At(i, j))
		}
	}
}

// Adjacency returns a read-only view of the 0/1 adjacency matrix, with rows in
// ID order. It copies nothing, and is also a [mat.NonZeroDoer].
func (g *Graph) Adjacency() mat.Symmetric { return adjacency{g} }

type adjacency struct{ g *Graph }

func (a adjacency) SymmetricDim() int { return a.g.NumNodes() }
func (a adjacency) Dims() (r, c int)  { return a.g.NumNodes(), a.g.NumNodes() }
func (a adjacency) T() mat.Matrix     { return a }

func (a adjacency) At(i, j int) float64 {
	switch n := uint(a.g.NumNodes()); {
	case uint(i) >= n:
		panic(mat.ErrRowAccess)
	case uint(j) >= n:
		panic(mat.ErrColAccess)
	case a.g.skeleton().Linked(int32(i), int32(j)):
		return 1
	}
	return 0
}

func (a adjacency) DoNonZero(do func(i, j int, value float64)) {
	for u := range a.g.NumNodes() {
		for _, v := range a.g.skeleton().Neighbours(int32(u)) {
			do(u, int(v), 1)
		}
	}
}
