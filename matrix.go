package gravlink

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// FromMatrix returns the graph whose nodes are the rows of m, numbered from 0,
// with a link wherever either of m[i,j] and m[j,i] is not zero.
//
// With [Directed], m[i,j] is the link from i to j. With [TwoSided], m may be
// rectangular: its rows are the first side and its columns the second, each
// named by its index, and the ID of column j is j plus the number of rows. With
// [Weighted], entries are weights; without direction or sides, m[i,j] and m[j,i]
// are one link, and must be equal unless one is zero.
//
// Any other shape, a NaN or a bad weight gives [ErrMatrix]. A [mat.NonZeroDoer]
// is read in time proportional to its entries, any other matrix in O(n²).
func FromMatrix(m mat.Matrix, layers ...Layers) (*Graph, error) {
	b := Builder{consecutive: true}
	for _, layer := range layers {
		b.Layers |= layer
	}
	switch {
	case diag.IsNil(m):
		return nil, fmt.Errorf("%w: it is nil", ErrMatrix)
	case b.Layers&Timed != 0:
		return nil, fmt.Errorf("%w: a matrix has no times", ErrArgument)
	}
	rows, columns := m.Dims()
	ordered, weighted := b.Layers&(Directed|TwoSided) != 0, b.Layers&Weighted != 0
	if rows != columns && b.Layers&TwoSided == 0 || max(rows, columns) > csr.MaxNodes {
		return nil, fmt.Errorf("%w: it is %d×%d, and must be square unless TwoSided, with at most %d rows",
			ErrMatrix, rows, columns, csr.MaxNodes)
	}
	for i := range int64(rows) {
		b.AddNode(i)
	}
	for j := range int64(columns * csr.One(b.Layers&TwoSided != 0)) {
		b.AddNodeOn(SecondSide, j)
	}
	var directed, weights bool
	var err error
	eachNonZero(m, func(i, j int, value float64) {
		mirror, values := value, Values{Weight: 1}
		if !ordered {
			mirror = m.At(j, i)
		}
		if weighted {
			values.Weight = value
		}
		switch {
		case err != nil:
		case math.IsNaN(value) || values.check(b.Layers) != nil:
			err = fmt.Errorf("%w: row %d, column %d is %v", ErrMatrix, i, j, value)
		case weighted && mirror != value && mirror != 0:
			err = fmt.Errorf("%w: rows %d and %d give their link two weights, and the graph is not Directed",
				ErrMatrix, i, j)
		case ordered || i <= j || mirror == 0:
			b.AddLinkWith(int64(i), int64(j), values)
		}
		directed, weights = directed || mirror != value, weights || value != values.Weight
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
	rows, columns := m.Dims()
	for i := range rows {
		for j := range columns {
			visit(i, j, m.At(i, j))
		}
	}
}

// Adjacency returns a read-only view of the skeleton's 0/1 adjacency matrix, with
// rows in ID order. It copies nothing, and is also a [mat.NonZeroDoer].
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
