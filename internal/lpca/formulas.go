// Package lpca computes the method of Qu, Chen and Chi on adjacency arrays:
// communities by attractive force, and connection and break probabilities.
package lpca

// End is what the formulas need to know of a node.
type End struct {
	Degree float64
	Mass   float64 // the total degree of its neighbours
}

// Force returns f(u,v) for two degrees at a distance (equation 1).
func Force(du, dv, distance float64) float64 { return du * dv / (distance * distance) }

// Total returns F(u), the force between a node and all its neighbours (equation 2).
// The conversion here and in Shared forbids fused operations, which would make
// a result depend on which end comes first.
func (e End) Total() float64 { return float64(e.Degree * e.Mass) }

// Shared returns S(u,v), given the total degree of the common neighbours.
func Shared(u, v End, common float64) float64 { return float64((u.Degree + v.Degree) * common) }

// Piece returns equation 3, capped at 1, for two nodes of one community at
// distance 1 or 2.
func Piece(u, v End, common, distance float64) float64 {
	pull, total := float64(Force(u.Degree, v.Degree, distance))+Shared(u, v, common), u.Total()+v.Total()
	if pull >= total {
		return 1
	}
	return pull / total
}

// Break returns equation 4, floored at 0, for a link between two communities.
func Break(u, v End, common float64) float64 {
	force, total := Force(u.Degree, v.Degree, 1), u.Total()+v.Total()
	return max(0, (total-3*force-2*Shared(u, v, common))/(total-force))
}
