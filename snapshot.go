package gravlink

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/graph"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/diag"
)

// NewGraph returns a snapshot of g with the same node IDs. Direction, weights,
// self-loops and parallel lines are dropped; see [Graph.Dropped] and [FromGraph].
// If g is a *Graph it is returned as it is, and nil gives the empty graph.
//
// Every function that takes a [graph.Graph] calls NewGraph, so convert once if
// you make several calls.
func NewGraph(g graph.Graph) *Graph {
	if own, ok := g.(*Graph); ok && own != nil {
		return own
	} else if diag.IsNil(g) {
		return &Graph{}
	}
	snapshot, err := FromGraph(g, Keep{})
	if err != nil {
		panic(err) // over two billion nodes, held in gonum's maps
	}
	return snapshot
}

// Keep says which layers [FromGraph] takes from a gonum graph.
type Keep struct {
	Direction bool // of a [graph.Directed]
	Weights   bool // of a [graph.Weighted], or of a multigraph's [graph.WeightedLine] values
	// Side, if not nil, puts each node on [FirstSide] or [SecondSide], which replaces direction.
	Side func(graph.Node) Side
	// Time, if not nil, gives the time of a [graph.Line] of a multigraph, or else of a [graph.Edge].
	Time func(link any) float64
	// Relation, if not nil, gives the type of such a line or edge. The graph must be a [graph.Directed],
	// and becomes [Typed].
	Relation func(link any) string
}

// FromGraph returns a snapshot of g with the same node IDs and the layers in keep,
// and no others. Of a *Graph it can take the direction and the weights. A layer that
// g lacks, or a bad weight or time, gives [ErrArgument], and a link within a side [ErrSameSide].
func FromGraph(g graph.Graph, keep Keep) (*Graph, error) {
	if diag.IsNil(g) {
		return nil, fmt.Errorf("%w: the graph is nil", ErrArgument)
	}
	s := &snapshot{Graph: g, keep: keep}
	own, isOwn := g.(*Graph)
	if isOwn && (own.Directed() || own.Weighted()) {
		s.Graph = own.DirectedView() // which has its direction and weights, where the Graph is only the skeleton
	}
	g = s.Graph
	_, s.directed = g.(graph.Directed)
	s.weighted, _ = g.(graph.Weighted)
	s.multi, _ = g.(graph.Multigraph)
	switch {
	case (keep.Direction || keep.Relation != nil) && (!s.directed || isOwn && !own.Directed()):
		return nil, fmt.Errorf("%w: the graph is not a graph.Directed", ErrArgument)
	case keep.Weights && (s.weighted == nil && s.multi == nil || isOwn && !own.Weighted()):
		return nil, fmt.Errorf("%w: the graph is not a graph.Weighted", ErrArgument)
	}
	if view, ok := g.(directedView); ok && !view.g.Directed() && (!keep.Direction || keep.Side != nil) {
		s.directed = false // the view shows one link as two, whose weights must not add up
	}
	s.b.Layers = Directed*Layers(csr.One(keep.Direction && keep.Side == nil)) |
		Weighted*Layers(csr.One(keep.Weights)) | Timed*Layers(csr.One(keep.Time != nil)) |
		Typed*Layers(csr.One(keep.Relation != nil))
	for nodes := g.Nodes(); nodes.Next(); {
		u := nodes.Node().ID()
		s.b.AddNode(u)
		for neighbours := g.From(u); neighbours.Next(); {
			// An undirected graph lists each link at both ends.
			if v := neighbours.Node().ID(); s.directed || v >= u || g.Edge(v, u) == nil {
				s.addLinks(u, v)
			}
		}
	}
	return s.finish()
}

type snapshot struct {
	graph.Graph
	keep     Keep
	directed bool
	weighted graph.Weighted   // or nil
	multi    graph.Multigraph // or nil

	b       Builder
	weights bool // one was not 1
}

func (s *snapshot) addLinks(u, v int64) {
	weight := 1.0
	if s.weighted != nil && (s.keep.Weights || !s.weights) {
		weight, _ = s.weighted.Weight(u, v)
		s.weights = s.weights || weight != 1
	}
	hasLines := false
	if s.multi != nil {
		for lines := s.multi.Lines(u, v); lines.Next(); {
			weight := math.NaN()
			if line, ok := lines.Line().(graph.WeightedLine); ok {
				weight = line.Weight()
			}
			s.addLink(u, v, weight, lines.Line())
			hasLines = true
		}
	}
	if !hasLines {
		s.addLink(u, v, weight, nil)
	}
}

func (s *snapshot) addLink(u, v int64, weight float64, link any) {
	values := Values{Weight: 1}
	if s.keep.Weights && u != v {
		values.Weight = weight
	}
	if link == nil && (s.keep.Time != nil || s.keep.Relation != nil) {
		link = s.Edge(u, v)
	}
	if s.keep.Relation != nil {
		s.b.AddFact(NamedFact{strconv.FormatInt(u, 10), s.keep.Relation(link), strconv.FormatInt(v, 10)})
		return
	} else if s.keep.Time != nil {
		values.Time = s.keep.Time(link)
	}
	s.b.AddLinkWith(u, v, values)
}

func (s *snapshot) finish() (g *Graph, err error) {
	if s.keep.Side == nil || s.keep.Relation != nil {
		s.b.Layers |= TwoSided * Layers(csr.One(s.keep.Side != nil)) // which is refused
		g, err = s.b.Graph()
	} else {
		g, err = s.twoSided()
	}
	if err != nil {
		return nil, err
	}
	dropped := g.net().Dropped()
	dropped.Direction, dropped.Weights = s.directed && !g.Directed(), s.weights && !g.Weighted()
	return g, nil
}

// twoSided is Builder.Graph with sides that come from the nodes, which keep their IDs.
func (s *snapshot) twoSided() (*Graph, error) {
	var nodes csr.Nodes
	if s.b.err != nil {
		return nil, s.b.err
	}
	n, _ := s.b.renumber(&nodes)
	ids := csr.NewNetwork(&csr.Graph{}, nodes)
	nodes.Second = make([]bool, n)
	for u := range int32(n) {
		side := s.keep.Side(s.Node(ids.ID(u)))
		if nodes.Second[u] = side == SecondSide; side != FirstSide && side != SecondSide {
			return nil, fmt.Errorf("%w: node %d is on neither side", ErrArgument, ids.ID(u))
		}
	}
	g := s.b.assemble(n, nodes)
	for u := range int32(n) {
		for _, v := range g.skeleton().Above(u, u) {
			if nodes.Second[u] == nodes.Second[v] {
				return nil, ids.PairError(csr.Pair{U: u, V: v}, ErrSameSide)
			}
		}
	}
	return g, nil
}
