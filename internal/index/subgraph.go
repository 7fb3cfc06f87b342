package index

import "github.com/gravlink/gravlink/internal/csr"

// Subgraph is one worker's scratch space for counting the links inside a set of nodes.
type Subgraph struct {
	g      *csr.Graph
	member []uint8
	shared []int32
}

// NewSubgraph returns scratch space for sets of nodes of g.
func NewSubgraph(g *csr.Graph) *Subgraph { return &Subgraph{g: g, member: csr.Make[uint8](g.Nodes())} }

// Degrees sets out[i] to the number of neighbours that nodes[i] has among nodes,
// which are ascending.
func (s *Subgraph) Degrees(nodes []int32, out []float64) {
	if len(nodes) < 2 {
		clear(out)
		return
	}
	member := s.member
	for _, z := range nodes {
		member[z] = 1
	}
	for i, z := range nodes {
		list, count := s.g.Neighbours(z), 0
		if csr.SearchPays(len(nodes), len(list)) {
			s.shared = csr.AppendShared(s.shared[:0], nodes, list)
			list = s.shared
		}
		for _, y := range list {
			count += int(member[y])
		}
		out[i] = float64(count)
	}
	for _, z := range nodes {
		member[z] = 0
	}
}
