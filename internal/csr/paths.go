package csr

// Shortest paths between two nodes: search from both ends, always widening the
// cheaper side. In a small world that reads about the square root of what a
// search from one end does.

// Paths is one worker's scratch space for searches between two nodes.
type Paths struct {
	g     *Graph
	sides [2]side
}

type side struct {
	depth    []uint8 // depthCode of the distance from this end; 0 if not reached
	queue    []int32
	frontier int // where the deepest level starts in queue
	volume   int // its total degree
	radius   int32
}

// depthCode is enough to tell a node's neighbours apart by distance, since theirs differ from its own by at most one.
// An end has a code of its own, as the link between the ends is left out.
func depthCode(distance int32) uint8 { return uint8(min(distance, 1)*(1+distance%3) + 1) }

// NewPaths returns scratch space for searches in g.
func NewPaths(g *Graph) *Paths {
	return &Paths{g: g, sides: [2]side{{depth: Make[uint8](g.Nodes())}, {depth: Make[uint8](g.Nodes())}}}
}

// Separation is the outcome of a search between two nodes.
type Separation struct {
	Distance int  // exact if Meeting > 0, and otherwise a lower bound
	Meeting  int  // the nodes at which the two searches met
	CutOff   int  // if no path exists, the size of the piece that was exhausted
	GaveUp   bool // the budget ran out
}

// Search looks for paths from u to v that do not use the link u–v, reading at
// most budget links.
func (p *Paths) Search(u, v int32, budget int) Separation {
	ends := [2]int32{u, v}
	for i, end := range ends {
		s := &p.sides[i]
		for _, x := range s.queue {
			s.depth[x] = 0
		}
		s.queue, s.frontier, s.radius = append(s.queue[:0], end), 0, 0
		s.depth[end], s.volume = depthCode(0), p.g.Degree(end)-One(p.g.Linked(u, v))
	}
	for distance := 1; ; distance++ {
		i := One(p.sides[1].volume < p.sides[0].volume)
		s, other := &p.sides[i], &p.sides[1-i]
		if budget -= s.volume; budget < 0 {
			return Separation{Distance: distance, GaveUp: true}
		}
		frontier := s.queue[s.frontier:]
		s.frontier, s.radius = len(s.queue), s.radius+1
		meeting, depth := 0, depthCode(s.radius)
		for _, a := range frontier {
			for _, b := range p.g.Neighbours(a) {
				if s.depth[b] == 0 && (a != ends[i] || b != ends[1-i]) {
					s.depth[b] = depth
					s.queue = append(s.queue, b)
					meeting += One(other.depth[b] != 0)
				}
			}
		}
		if meeting > 0 {
			return Separation{Distance: distance, Meeting: meeting}
		}
		if s.frontier == len(s.queue) {
			return Separation{Distance: distance, CutOff: len(s.queue)}
		}
		s.volume = p.g.Volume(s.queue[s.frontier:])
	}
}

// Mark follows a Search that met. For each node on a shortest path it sets
// level to the distance from u plus one, and appends the node to marked.
// level must be zero on entry.
func (p *Paths) Mark(level, marked []int32) []int32 {
	from, to := &p.sides[0], &p.sides[1]
	first, middle := len(marked), from.radius+1
	for _, x := range from.queue[from.frontier:] {
		if to.depth[x] != 0 {
			level[x], marked = middle, append(marked, x)
		}
	}
	for i := first; i < len(marked); i++ {
		a := marked[i]
		toU, toV := level[a]-1, middle+to.radius-level[a]
		for _, b := range p.g.Neighbours(a) {
			switch {
			case level[b] != 0:
			case level[a] <= middle && toU > 0 && from.depth[b] == depthCode(toU-1):
				level[b], marked = level[a]-1, append(marked, b)
			case level[a] >= middle && toV > 0 && to.depth[b] == depthCode(toV-1):
				level[b], marked = level[a]+1, append(marked, b)
			}
		}
	}
	return marked
}
