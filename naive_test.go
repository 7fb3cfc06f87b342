package gravlink_test

import (
	"slices"

	"github.com/gravlink/gravlink/internal/graphtest"
)

// naiveLPCA follows the paper step by step, and tries every cut of every shortest path.
type naiveLPCA struct {
	graphtest.Matrix
	distance  [][]int
	community []int // from detect, the smallest node of the core
}

const noPath = 1 << 20

func newNaiveLPCA(m graphtest.Matrix) *naiveLPCA {
	n := &naiveLPCA{Matrix: m}
	for u := range m {
		n.distance = append(n.distance, slices.Repeat([]int{noPath}, len(m)))
		n.distance[u][u] = 0
		for _, v := range m.Neighbours(u) {
			n.distance[u][v] = 1
		}
	}
	for z := range m {
		for u := range m {
			for v := range m {
				n.distance[u][v] = min(n.distance[u][v], n.distance[u][z]+n.distance[z][v])
			}
		}
	}
	n.detect()
	return n
}

func (n *naiveLPCA) force(u, v int) float64 {
	if r := n.distance[u][v]; r != noPath {
		return n.Degree(u) * n.Degree(v) / float64(r*r)
	}
	return 0
}

func (n *naiveLPCA) pull(u, community int) (sum float64) {
	for _, z := range n.Neighbours(u) {
		if n.community[z] == community {
			sum += n.force(u, z)
		}
	}
	return sum
}

func (n *naiveLPCA) isCore(u int) bool {
	return !slices.ContainsFunc(n.Neighbours(u), func(z int) bool { return n.Degree(z) > n.Degree(u) })
}

func (n *naiveLPCA) detect() {
	n.community = slices.Repeat([]int{-1}, len(n.Matrix))
	var flood func(u, core int)
	flood = func(u, core int) {
		if n.community[u] < 0 && n.isCore(u) {
			n.community[u] = core
			for _, z := range n.Neighbours(u) {
				flood(z, core)
			}
		}
	}
	for u := range n.Matrix {
		flood(u, u)
	}
	for slices.Contains(n.community, -1) {
		next := slices.Clone(n.community)
		for u := range n.Matrix {
			hardest := 0.0
			for core := 0; core < len(next) && n.community[u] < 0; core++ {
				if pull := n.pull(u, core); pull > hardest || pull > 0 && pull == hardest &&
					n.Degree(core) > n.Degree(next[u]) {
					next[u], hardest = core, pull
				}
			}
		}
		n.community = next
	}
}

// terms returns F(u) + F(v) and S(u,v).
func (n *naiveLPCA) terms(u, v int) (total, shared float64) {
	for _, end := range []int{u, v} {
		for _, z := range n.Neighbours(end) {
			total += n.force(end, z)
		}
		for _, z := range n.Common(u, v) {
			shared += n.force(end, z)
		}
	}
	return total, shared
}

func (n *naiveLPCA) piece(u, v int) float64 {
	if n.community[u] != n.community[v] {
		return 0
	}
	total, shared := n.terms(u, v)
	return min(1, (n.force(u, v)+shared)/total)
}

// cut returns the best product from u, with the odd link last.
func (n *naiveLPCA) cut(u, v int) (best float64) {
	if n.distance[u][v] <= 2 {
		return n.piece(u, v)
	}
	for z := range n.Matrix {
		if n.distance[u][z] == 2 && n.distance[z][v] == n.distance[u][v]-2 {
			if piece := n.piece(u, z); piece > best {
				best = max(best, piece*n.cut(z, v))
			}
		}
	}
	return best
}

func (n *naiveLPCA) connection(u, v int) float64 { return max(n.cut(u, v), n.cut(v, u)) }

func (n *naiveLPCA) breaking(u, v int) float64 {
	if n.community[u] == n.community[v] {
		return 0
	}
	total, shared := n.terms(u, v)
	return max(0, (total-3*n.force(u, v)-2*shared)/(total-n.force(u, v)))
}
