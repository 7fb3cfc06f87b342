package gravlink

import "gonum.org/v1/gonum/graph"

// NewGraph returns a snapshot of g with the same node IDs. Direction, weights,
// self-loops and parallel lines are dropped; see [Graph.Dropped]. If g is a
// *Graph it is returned as it is, and nil gives the empty graph.
//
// Every function that takes a [graph.Graph] calls NewGraph, so convert once if
// you make several calls.
func NewGraph(g graph.Graph) *Graph {
	if own, ok := g.(*Graph); ok && own != nil {
		return own
	} else if isNil(g) {
		return &Graph{}
	}
	_, directed := g.(graph.Directed)
	weighted, _ := g.(graph.Weighted)
	multi, _ := g.(graph.Multigraph)
	var b Builder
	var parallel, parallelLoops int
	var weights bool
	for nodes := g.Nodes(); nodes.Next(); {
		u := nodes.Node().ID()
		b.AddNode(u)
		for neighbours := g.From(u); neighbours.Next(); {
			v := neighbours.Node().ID()
			// An undirected graph lists each link at both ends.
			if !directed && v < u && g.Edge(v, u) != nil {
				continue
			}
			b.AddLink(u, v)
			if weighted != nil && !weights {
				weight, _ := weighted.Weight(u, v)
				weights = weight != 1
			}
			if multi != nil && u == v {
				parallelLoops += extraLines(multi, u, v)
			} else if multi != nil {
				parallel += extraLines(multi, u, v)
			}
		}
	}
	snapshot, err := b.Graph()
	if err != nil {
		panic(err) // over two billion nodes, held in gonum's maps
	}
	snapshot.net().Dropped().Repeats += parallel
	snapshot.net().Dropped().SelfLoops += parallelLoops
	snapshot.net().Dropped().Direction, snapshot.net().Dropped().Weights = directed, weights
	return snapshot
}

func extraLines(g graph.Multigraph, u, v int64) int {
	count := 0
	for lines := g.Lines(u, v); lines.Next(); {
		count++
	}
	return max(count-1, 0)
}
