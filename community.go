package gravlink

import (
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
	"github.com/gravlink/gravlink/internal/lpca"
	"github.com/gravlink/gravlink/internal/par"
)

// Communities is a partition of the nodes of a [Graph], numbered from 0.
// It is immutable and safe for concurrent use.
type Communities struct {
	g         *Graph
	partition lpca.Partition
	scorer    func() *lpcaScorer
}

func newCommunities(g *Graph, partition lpca.Partition) *Communities {
	c := &Communities{g: g, partition: partition}
	c.scorer = sync.OnceValue(func() *lpcaScorer { return newLPCAScorer(c) })
	return c
}

// DetectCommunities returns the communities that attractive force forms in a
// snapshot of g (algorithm 1 of the LPCA paper), in O(n + m).
//
// Each connected set of core nodes starts a community. Then, in rounds, every
// node next to an assigned one joins the community that pulls it hardest. Equal
// pulls go to the core with the larger degree, then the smaller ID. Communities
// are connected, and numbered in the order of their smallest core ID.
func DetectCommunities(g graph.Graph) *Communities {
	snapshot := NewGraph(g)
	return newCommunities(snapshot, lpca.Detect(snapshot.skeleton(), par.Job{}))
}

// NewCommunities returns your own partition of a snapshot of g, such as one
// from gonum's community package. Community i is partition[i]. A node that is
// omitted, repeated or unknown gives [ErrPartition].
func NewCommunities(g graph.Graph, partition [][]graph.Node) (*Communities, error) {
	const none = -1
	snapshot := NewGraph(g)
	of := slices.Repeat([]int32{none}, snapshot.NumNodes())
	for community, members := range partition {
		for _, member := range members {
			if diag.IsNil(member) {
				return nil, fmt.Errorf("%w: community %d holds a nil node", ErrPartition, community)
			}
			u, err := snapshot.net().Locate(member.ID())
			if err != nil {
				return nil, fmt.Errorf("%w: %w in community %d", ErrPartition, err, community)
			}
			if of[u] != none {
				return nil, fmt.Errorf("%w: node %q is in community %d and again in %d",
					ErrPartition, snapshot.Name(member.ID()), of[u], community)
			}
			of[u] = int32(community)
		}
	}
	if u := slices.Index(of, none); u >= 0 {
		return nil, fmt.Errorf("%w: node %q is in no community", ErrPartition, snapshot.net().Name(int32(u)))
	}
	return newCommunities(snapshot, lpca.Partition{Of: of, Count: len(partition)}), nil
}

func (c *Communities) check() error {
	if c.Graph() == nil {
		return fmt.Errorf("%w: Communities must come from DetectCommunities or NewCommunities", ErrArgument)
	}
	return nil
}

// ends checks c and returns the nodes of a pair.
func (c *Communities) ends(u, v int64) (csr.Pair, error) {
	if err := c.check(); err != nil {
		return csr.Pair{}, err
	}
	return c.g.net().Ends(u, v)
}

// Graph returns the snapshot that the communities divide.
func (c *Communities) Graph() *Graph {
	if c == nil {
		return nil
	}
	return c.g
}

// Len returns the number of communities.
func (c *Communities) Len() int {
	if c == nil {
		return 0
	}
	return c.partition.Count
}

// Of returns the community of a node.
func (c *Communities) Of(id int64) (int, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	u, err := c.g.net().Locate(id)
	if err != nil {
		return 0, err
	}
	return int(c.partition.Of[u]), nil
}

// IsCore reports whether id is a core node: one with no neighbour of higher degree.
func (c *Communities) IsCore(id int64) bool {
	u, ok := c.Graph().net().Find(id)
	return ok && lpca.IsCore(c.g.skeleton(), u)
}

// Partition returns the members of each community, in ID order, in the form
// that gonum's community package uses.
func (c *Communities) Partition() [][]graph.Node {
	if c == nil {
		return nil
	}
	members := make([][]graph.Node, c.Len())
	for u, community := range c.partition.Of {
		members[community] = append(members[community], c.g.node(int32(u)))
	}
	return members
}
