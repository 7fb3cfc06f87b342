package kernel

// Inner is one worker's scratch space for counting the links inside a set of nodes.
type Inner struct {
	g      *Graph
	member []uint8
	shared []int32
}

// NewInner returns scratch space for sets of nodes of g.
func NewInner(g *Graph) *Inner { return &Inner{g: g, member: Make[uint8](g.Nodes())} }

// Degrees sets out[i] to the number of neighbours that nodes[i] has among nodes,
// which are ascending.
func (in *Inner) Degrees(nodes []int32, out []float64) {
	if len(nodes) < 2 {
		clear(out)
		return
	}
	member := in.member
	for _, z := range nodes {
		member[z] = 1
	}
	for i, z := range nodes {
		list, count := in.g.Neighbours(z), 0
		if searchPays(len(nodes), len(list)) {
			in.shared = AppendShared(in.shared[:0], nodes, list)
			list = in.shared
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
