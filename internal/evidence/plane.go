package evidence

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// Plane is an undirected graph on which paths are counted, with an adjacency sample
// for each hub. It is the network's skeleton or, for directed links, the bipartite
// graph that has each node once as a source and once as a target.
type Plane struct {
	Graph *csr.Graph
	Shift int32 // added to a pair's second end to give its node here

	source  *Source
	prefix  string // of the names of its families
	index   int    // in Source.planes
	nodes   []nodeDegree
	hubs    []hub
	hubHash keyed.Hash

	nonLinks *Plane // of the known non-links, if this is the relation and there are any

	// These are by node, and each entry is made when it is first needed.
	known   []atomic.Pointer[totals]
	lowest  []atomic.Pointer[[]int32]     // see appendSample; nil without attributes
	weights []atomic.Pointer[nodeWeights] // nil without weights
}

type nodeDegree struct {
	degree, inverse, inverseRoot float32
	hub                          int32 // its place in hubs plus one, or 0
}

// sample is an adjacency sample: each of its nodes represents stride neighbours.
type sample struct {
	nodes  []int32
	stride int
}

// hub has a sample for its degree, and one for its degree less one. The stride depends
// only on the degree, and each neighbour is kept by its own hash, so lessOne without a
// node is exactly the sample that the hub would have without that link.
type hub struct{ whole, lessOne sample }

func (s *Source) newPlane(job par.Job, g *csr.Graph, shift int32, prefix string) *Plane {
	p := &Plane{Graph: g, Shift: shift, source: s, prefix: prefix, index: len(s.planes)}
	p.hubHash = keyed.New(s.Seed, "hub")
	p.nodes = csr.PerNode(g, job, func(u int32) nodeDegree {
		d := float64(max(g.Degree(u), 1))
		return nodeDegree{degree: float32(g.Degree(u)), inverse: float32(1 / d), inverseRoot: float32(1 / math.Sqrt(d))}
	})
	p.known = make([]atomic.Pointer[totals], g.Nodes())
	var hubs []int32
	for u := range int32(g.Nodes()) {
		if g.Degree(u) > s.HubSample {
			hubs = append(hubs, u)
			p.nodes[u].hub = int32(len(hubs))
		}
	}
	p.hubs = make([]hub, len(hubs))
	job.Spread(len(hubs), 16, func(lo, hi int) {
		for i, u := range hubs[lo:hi] {
			whole := p.subsample(u, g.Degree(u))
			p.hubs[lo+i] = hub{whole, whole}
			if p.stride(g.Degree(u)-1) != whole.stride {
				p.hubs[lo+i].lessOne = p.subsample(u, g.Degree(u)-1)
			}
		}
	})
	return p
}

func (p *Plane) stride(degree int) int { return (degree-1)/p.source.HubSample + 1 }

func (p *Plane) subsample(u int32, degree int) sample {
	s := sample{make([]int32, 0, p.source.HubSample), p.stride(degree)}
	own := p.hubHash.With(p.key(u))
	var keys [256]uint64 // gathered first, so that their loads overlap
	for some := range slices.Chunk(p.Graph.Neighbours(u), len(keys)) {
		for i, a := range some {
			keys[i] = p.key(a)
		}
		for i, a := range some {
			if own.With(keys[i]).Below(s.stride) == 0 {
				s.nodes = append(s.nodes, a)
			}
		}
	}
	return s
}

// directed reports whether sources and targets are separate nodes of the plane.
func (p *Plane) directed() bool { return p.Shift > 0 }

// Node returns the plane's node for u as the first or the second end of a pair.
func (p *Plane) Node(u int32, second bool) int32 { return u + p.Shift*int32(csr.One(second)) }

// original returns the network's node that x stands for.
func (p *Plane) original(x int32) int32 {
	if x >= p.Shift {
		return x - p.Shift
	}
	return x
}

func (p *Plane) key(x int32) uint64 { return p.source.keys[p.original(x)] }

// Sample returns the neighbours of u or, for a hub, some that each stand for stride.
func (p *Plane) Sample(u int32) (nodes []int32, stride int) {
	s := p.sample(u, false)
	return s.nodes, s.stride
}

// Inverse returns 1/d(u).
func (p *Plane) Inverse(u int32) float32 { return p.nodes[u].inverse }

// sample returns the adjacency sample of u. With lessOne, one link of u is left out,
// but its other end may still be in the sample, and the caller must skip it.
func (p *Plane) sample(u int32, lessOne bool) sample {
	switch place := p.nodes[u].hub; {
	case place == 0:
		return sample{p.Graph.Neighbours(u), 1}
	case lessOne:
		return p.hubs[place-1].lessOne
	default:
		return p.hubs[place-1].whole
	}
}
