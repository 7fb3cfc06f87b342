package index

// Random walk with restart. With c = 1 − r and X = (D − cA)⁻¹, the score is
// r·(d(u) + d(v))·X(u,v). The matrix is symmetric and positive definite, so
// conjugate gradients find a row of X in a few dozen passes over the source's
// component, several times fewer than the walk needs. A small dense graph is
// inverted whole instead. Removing a link changes only a 2×2 block of the
// matrix, so a link costs no solve of its own.

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

const (
	restartScale = 1e8   // scores have eight decimals
	restartError = 4e-10 // within the twentieth of a digit that rounder allows
)

// Restart is the kernel of random walks with restart.
type Restart struct {
	rank.FromSmaller
	g         *csr.Graph
	restart   float64
	maxDegree int
	inverse   func() *mat.SymDense // nil unless the graph is small and dense
	diagonal  []atomic.Uint64      // the bits of X(u,u); filled as links are scored
}

// NewRestart returns the kernel with a restart probability in (0, 1].
func NewRestart(g *csr.Graph, restart float64) *Restart {
	n := g.Nodes()
	m := &Restart{g: g, restart: restart, diagonal: make([]atomic.Uint64, n)}
	for u := range int32(n) {
		m.maxDegree = max(m.maxDegree, g.Degree(u))
	}
	if n > 0 && n <= 1024 && n*n <= 200*g.Links() {
		m.inverse = sync.OnceValue(m.invert)
	}
	return m
}

func (m *Restart) invert() *mat.SymDense {
	x := mat.NewSymDense(m.g.Nodes(), nil)
	for u := range int32(m.g.Nodes()) {
		x.SetSym(int(u), int(u), float64(max(m.g.Degree(u), 1)))
		for _, v := range m.g.Above(u, u) {
			x.SetSym(int(u), int(v), m.restart-1)
		}
	}
	var factor mat.Cholesky
	if !factor.Factorize(x) || factor.InverseTo(x) != nil {
		panic("a strictly diagonally dominant matrix has an inverse")
	}
	return x
}

// NewWorker implements rank.Kernel.
func (m *Restart) NewWorker() rank.Worker {
	eightDecimals := func(float64) float64 { return restartScale }
	return &restartWorker{Restart: m, rounder: rounder{precision: eightDecimals}, row: m.newSolver()}
}

// Parts returns the neighbours of u, each weighted by the walks to v that start with it.
func (m *Restart) Parts(ctx context.Context, u, v int32) ([]int32, []float64, error) {
	if m.g.Linked(u, v) {
		m = NewRestart(m.g.Without(u, v), m.restart)
	}
	fromV := m.newSolver()
	err := fromV.solve(ctx, v)
	weights := csr.Map(m.g.Neighbours(u), func(a int32) float64 { return max(fromV.x[a], 0) })
	return m.g.Neighbours(u), weights, err
}

type restartWorker struct {
	*Restart
	rounder
	row, spare *solver
}

func (w *restartWorker) score(u, v int32, absent int, x float64) float64 {
	return w.restart * float64(w.g.Degree(u)+w.g.Degree(v)-2*absent) * x
}

func (w *restartWorker) Score(ctx context.Context, u int32, vs []int32, out []float64) error {
	if err := w.row.solve(ctx, u); err != nil {
		return err
	}
	for i, v := range vs {
		x, linked := w.row.x[v], w.g.Linked(u, v)
		if linked && min(w.g.Degree(u), w.g.Degree(v)) == 1 {
			x = 0
		} else if linked {
			xvv, err := w.self(ctx, v)
			if err != nil {
				return err
			}
			x = withoutLink(w.row.x[u], x, xvv, 1-w.restart)
		}
		out[i] = w.round(w.score(u, v, csr.One(linked), x))
	}
	return nil
}

// withoutLink returns X(u,v) once the link is gone: the block of X at u and v
// becomes (X⁻¹ − K)⁻¹, where K = [1 −c; −c 1] is what the link adds to D − cA.
func withoutLink(xuu, xuv, xvv, c float64) float64 {
	det := xuu*xvv - xuv*xuv
	a, b, d := xvv/det-1, c-xuv/det, xuu/det-1
	return -b / (a*d - b*b)
}

func (w *restartWorker) self(ctx context.Context, v int32) (float64, error) {
	if bits := w.diagonal[v].Load(); bits != 0 {
		return math.Float64frombits(bits), nil
	}
	if w.spare == nil {
		w.spare = w.newSolver()
	}
	if err := w.spare.solve(ctx, v); err != nil {
		return 0, err
	}
	w.diagonal[v].Store(math.Float64bits(w.spare.x[v]))
	return w.spare.x[v], nil
}

func (w *restartWorker) Suggest(ctx context.Context, u, after int32, top *rank.Top) error {
	if err := w.row.solve(ctx, u); err != nil {
		return err
	}
	for _, v := range w.row.nodes {
		score := w.score(u, v, 0, w.row.x[v])
		if v > after && v != u && score+1/restartScale >= top.Floor() && !w.g.Linked(u, v) {
			w.offer(score, u, v, top)
		}
	}
	return w.resolve(ctx, w, top)
}

// solver holds one row of X.
type solver struct {
	*Restart
	source int32
	nodes  []int32 // the source's component, ascending; x is zero elsewhere
	inside []bool

	x, residual, direction, product []float64
}

func (m *Restart) newSolver() *solver {
	n := m.g.Nodes()
	return &solver{
		Restart: m, source: -1, inside: make([]bool, n),
		x: csr.Make[float64](n), residual: csr.Make[float64](n), direction: csr.Make[float64](n),
		product: csr.Make[float64](n),
	}
}

func (s *solver) enterComponent(u int32) {
	for _, v := range s.nodes {
		s.x[v], s.residual[v], s.direction[v] = 0, 0, 0
	}
	if s.inside[u] {
		return
	}
	for _, v := range s.nodes {
		s.inside[v] = false
	}
	s.inside[u] = true
	s.nodes = csr.Flood(s.g, s.inside, false, append(s.nodes[:0], u))
	slices.Sort(s.nodes)
}

func (s *solver) solve(ctx context.Context, u int32) error {
	if s.source == u {
		return nil
	}
	s.enterComponent(u)
	s.source = u
	switch {
	case s.g.Degree(u) == 0:
	case s.inverse != nil:
		inverse := s.inverse()
		for _, v := range s.nodes {
			s.x[v] = inverse.At(int(u), int(v))
		}
	default:
		return s.iterate(ctx, u)
	}
	return nil
}

// iterate is conjugate gradients with D as preconditioner. residual is kept
// divided by degree; its largest entry times d(u) + d(v) bounds a score's error.
func (s *solver) iterate(ctx context.Context, u int32) error {
	g, c := s.g, 1-s.restart
	x, residual, direction, product := s.x, s.residual, s.direction, s.product
	tolerance := restartError / float64(g.Degree(u)+s.maxDegree)
	size := 1 / float64(g.Degree(u))
	residual[u], direction[u] = size, size
	for ctx.Err() == nil {
		curvature := 0.0
		for _, v := range s.nodes {
			degree := float64(g.Degree(v))
			pushed := degree*direction[v] - c*csr.Gather(direction, g.Neighbours(v))
			curvature += direction[v] * pushed
			product[v] = pushed / degree
		}
		step, nextSize, converged := size/curvature, 0.0, true
		for _, v := range s.nodes {
			x[v] += step * direction[v]
			rest := residual[v] - step*product[v]
			residual[v] = rest
			nextSize += rest * rest * float64(g.Degree(v))
			converged = converged && math.Abs(rest) <= tolerance
		}
		if converged {
			return nil
		}
		turn := nextSize / size
		for _, v := range s.nodes {
			direction[v] = residual[v] + turn*direction[v]
		}
		size = nextSize
	}
	return ctx.Err()
}
