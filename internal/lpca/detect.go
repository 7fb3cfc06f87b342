package lpca

// Community detection in O(n + m): a round looks only at the neighbours of the
// nodes that the round before assigned, so each node is weighed once.

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/sparse"
)

// Partition gives every node a community.
type Partition struct {
	Of    []int32 // numbered from 0
	Count int
}

const (
	unassigned = -1
	waiting    = -2 // joins at the end of this round
)

// IsCore reports whether no neighbour of u has a higher degree.
func IsCore(g *csr.Graph, u int32) bool {
	degree := g.Degree(u)
	return !slices.ContainsFunc(g.Neighbours(u), func(z int32) bool { return g.Degree(z) > degree })
}

// Detect returns the communities of algorithm 1, numbered in the order of
// their smallest core node.
func Detect(g *csr.Graph, job par.Job) Partition {
	of, assigned, coreDegree := cores(g, job)
	pool := par.Pool[*pullSums]{New: func() *pullSums { return &pullSums{sparse.New[uint64](len(coreDegree))} }}
	var choice []int32
	for first := 0; len(assigned) < len(of); {
		last := len(assigned)
		for _, a := range assigned[first:last] {
			for _, u := range g.Neighbours(a) {
				if of[u] == unassigned {
					of[u], assigned = waiting, append(assigned, u)
				}
			}
			if len(assigned) == len(of) {
				break
			}
		}
		round := assigned[last:]
		choice = csr.Resize(choice, len(round))
		_ = pool.Each(context.Background(), job.Quiet(), len(round), 512, func(s *pullSums, lo, hi int) error {
			for i := lo; i < hi; i++ {
				choice[i] = s.strongest(g, round[i], of, coreDegree)
			}
			return nil
		})
		for i, u := range round {
			of[u] = choice[i]
		}
		first = last
	}
	return Partition{of, len(coreDegree)}
}

// cores starts a community from each connected set of core nodes, which all
// have one degree.
func cores(g *csr.Graph, job par.Job) (of, assigned []int32, coreDegree []int) {
	of = csr.PerNode(g, job, func(u int32) int32 {
		if IsCore(g, u) {
			return waiting
		}
		return unassigned
	})
	assigned = make([]int32, 0, len(of))
	var core []int32
	for u := range int32(len(of)) {
		if of[u] == waiting {
			of[u], coreDegree = int32(len(coreDegree)), append(coreDegree, g.Degree(u))
			core = csr.Flood(g, of, waiting, append(core[:0], u))
			assigned = append(assigned, core...)
		}
	}
	return of, assigned, coreDegree
}

// pullSums adds up the pulls on one node. The node's own degree is a factor of
// every pull, so it is left out.
type pullSums struct{ sparse.Vector[uint64] }

func (s *pullSums) strongest(g *csr.Graph, u int32, of []int32, coreDegree []int) int32 {
	for _, z := range g.Neighbours(u) {
		if c := of[z]; c >= 0 {
			s.Add(c, uint64(g.Degree(z)))
		}
	}
	best, hardest := s.Touched[0], uint64(0)
	s.Drain(func(c int32, pull uint64) {
		winsTie := coreDegree[c] > coreDegree[best] || coreDegree[c] == coreDegree[best] && c < best
		if pull > hardest || pull == hardest && winsTie {
			best, hardest = c, pull
		}
	})
	return best
}
