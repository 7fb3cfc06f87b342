package evidence

// The leading eigenvectors of the adjacency matrix, scaled by degree, found by a
// few rounds of subspace iteration. Negative eigenvalues count too: they hold
// the structure of networks whose links join unlike nodes.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/csr"
)

const maxRank, rounds = 32, 2

// spectrum approximates A(u,v) by Σ values[i]·vectors[u][i]·vectors[v][i].
type spectrum struct {
	values  [maxRank]float32 // by falling magnitude
	vectors [][maxRank]float32
}

func newSpectrum(g *csr.Graph, random *rand.Rand) *spectrum {
	n := g.Nodes()
	s := &spectrum{vectors: make([][maxRank]float32, n)}
	rank := min(maxRank, n/2)
	if rank == 0 || g.Links() == 0 {
		return s
	}
	// Adding the mean degree keeps small dangling pieces from taking the leading places.
	scale := make([]float64, n)
	for u := range scale {
		scale[u] = 1 / math.Sqrt(float64(g.Degree(int32(u)))+2*float64(g.Links())/float64(n))
	}
	multiply := func(dst, x *mat.Dense) {
		dst.Zero()
		for u := range n {
			row := dst.RawRowView(u)
			for _, z := range g.Neighbours(int32(u)) {
				floats.AddScaled(row, scale[u]*scale[z], x.RawRowView(int(z)))
			}
		}
	}
	x, y := mat.NewDense(n, rank, nil), mat.NewDense(n, rank, nil)
	for i := range x.RawMatrix().Data {
		x.RawMatrix().Data[i] = random.NormFloat64()
	}
	for range rounds {
		for range 2 {
			multiply(y, x)
			multiply(x, y)
		}
		values, vectors := eigen(x, x)
		for j, value := range values { // whiten; a direction with nothing left is dropped
			factor := 0.0
			if value > 1e-12*values[rank-1] {
				factor = 1 / math.Sqrt(value)
			}
			for i := range rank {
				vectors.Set(i, j, vectors.At(i, j)*factor)
			}
		}
		y.Mul(x, vectors)
		x, y = y, x
	}
	multiply(y, x)
	values, vectors := eigen(x, y)
	y.Mul(x, vectors)
	order := make([]int, rank)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
	for i, j := range order {
		s.values[i] = float32(values[j])
		for u := range n {
			s.vectors[u][i] = float32(y.At(u, j) / scale[u])
		}
	}
	return s
}

// eigen returns the eigenvalues, ascending, and the eigenvectors of xᵀy, which
// is symmetric. If they cannot be found, all are zero.
func eigen(x, y *mat.Dense) ([]float64, *mat.Dense) {
	_, rank := x.Dims()
	product, vectors := mat.NewDense(rank, rank, nil), mat.NewDense(rank, rank, nil)
	product.Mul(x.T(), y)
	var decomposition mat.EigenSym
	if !decomposition.Factorize(mat.NewSymDense(rank, product.RawMatrix().Data), true) {
		return make([]float64, rank), vectors
	}
	decomposition.VectorsTo(vectors)
	return decomposition.Values(nil), vectors
}
