package methods

import (
	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
)

// workLimit is a few seconds of one core, in links read.
const workLimit = 2e9

// Affordable divides the methods that apply to g into those that rank all its
// pairs within a few seconds at their default parameters, and those that do not. It judges by
// the numbers of nodes, links and short paths, in O(n + m), so the answer is
// the same on every machine. The two-hop indices, and "lpca" and "auto" for
// comparison, are never left out.
func Affordable(g graph.Graph) (quick, slow []Method) {
	snapshot := gravlink.NewGraph(g)
	s := sizeOf(snapshot)
	limit := max(workLimit, twoHops(s))
	for _, m := range For(snapshot) {
		if m.work(s) <= limit {
			quick = append(quick, m)
		} else {
			slow = append(slow, m)
		}
	}
	return quick, slow
}

// size is what the cost of a method depends on.
type size struct {
	nodes, arcs float64 // nodes with a link; links counted from both ends
	twoWalks    float64 // walks of two steps
	threeWalks  float64 // third steps, at most one for each source and arc
}

func sizeOf(g *gravlink.Graph) size {
	arrays := (*csr.Network)(g).Flat().Skeleton()
	s := size{arcs: 2 * float64(arrays.Links())}
	volume := make([]float64, g.NumNodes())
	for u := range volume {
		volume[u] = float64(arrays.Volume(arrays.Neighbours(int32(u))))
		s.twoWalks += volume[u]
	}
	for u := range int32(len(volume)) {
		walks := 0.0
		for _, z := range arrays.Neighbours(u) {
			walks += volume[z]
		}
		s.threeWalks += min(walks, s.arcs)
		s.nodes += min(walks, 1)
	}
	return s
}

// Each function below estimates the links that one kind of method reads.

func degreesOnly(s size) float64 { return s.arcs }

func twoHops(s size) float64 { return s.twoWalks }

func threeHops(s size) float64 { return s.twoWalks + s.threeWalks }

// fiveHops lets walks go on branching at their third step's rate until they cover the graph.
func fiveHops(s size) float64 {
	growth, everything := s.threeWalks/max(s.twoWalks, 1), s.nodes*s.arcs
	return threeHops(s) + min(s.threeWalks*growth, everything) + min(s.threeWalks*growth*growth, everything)
}

func restartWalks(s size) float64 {
	const sweeps = 30
	return sweeps * s.nodes * s.arcs
}
