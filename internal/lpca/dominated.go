package lpca

import (
	"encoding/binary"
	"slices"

	"github.com/gravlink/gravlink/internal/centrality"
	"github.com/gravlink/gravlink/internal/index"
)

// dominated is the components of one community in which a node is linked to all others, as in a wheel. Every pair
// there is two hops apart, so it scores one piece, and lists can skip the hubs as those of an index do.
type dominated struct {
	nodes  []bool
	kernel *index.TwoHop
}

func (m *Kernel) findDominated() *dominated {
	d := &dominated{nodes: make([]bool, m.Nodes())}
	for _, component := range centrality.Components(m.Graph) {
		u := component[0]
		hasHub := slices.ContainsFunc(component, func(v int32) bool { return m.Degree(v) == len(component)-1 })
		isDivided := slices.ContainsFunc(component, func(v int32) bool { return m.community[v] != m.community[u] })
		for _, v := range component {
			d.nodes[v] = hasHub && !isDivided
		}
	}
	d.kernel = index.NewPairwise(m.Graph, func(degree float64) float64 { return degree },
		func(common float64, u, v int32) float64 { return Piece(m.ends[u], m.ends[v], common, 2) },
		func(key []byte, v int32) []byte {
			key = binary.LittleEndian.AppendUint32(key, uint32(m.Degree(v)))
			return binary.LittleEndian.AppendUint64(key, uint64(m.ends[v].Mass))
		})
	return d
}
