// Package typed completes and checks a knowledge graph. Every relation gets an inverse, and one learner
// serves them all, on features that are conditioned on the relation that is asked about.
//
// A query is one end of a fact and a step from it. It gathers evidence for all answers at once. Each
// sample and bound depends on the graph alone, and never on the end that asks, so a fact has one row.
package typed

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// A step is a relation, times two, plus one if it is taken backwards.
type step = int32

func stepOf(relation int32, backwards bool) step { return 2*relation + int32(csr.One(backwards)) }

// A query asks where a step leads from a node.
type query struct {
	node int32
	step step
}

func (q query) fact(answer int32) csr.Fact {
	if q.step&1 == 1 {
		return csr.Fact{U: answer, R: q.step / 2, V: q.node}
	}
	return csr.Fact{U: q.node, R: q.step / 2, V: answer}
}

// queryOf returns the query of a fact's first or second end, and its answer.
func queryOf(f csr.Fact, end int32) (query, int32) {
	ends := [2]int32{f.U, f.V}
	return query{ends[end], 2*f.R + end}, ends[1-end]
}

// source is the facts of a network, and after them one for each value in its table, which leads to a node of its own.
type source struct {
	net       *csr.Network
	nodes     int32 // of the network
	keys      []uint64
	values    []string // the names of the nodes after those
	relations []string // and then the columns
	facts     []csr.Fact
	arcs      []int32 // twice a fact's index plus its end; by node and step, and then in a random order
}

func newSource(job par.Job, net *csr.Network, columns []string) *source {
	s := &source{net: net, nodes: net.Places(), keys: csr.PerNode(net.Skeleton(), job, net.Key)}
	s.relations, s.facts = slices.Concat(net.Facts().Relations, columns), slices.Clip(net.Facts().Stated)
	for i := 0; net.Table() != nil && i < len(net.Table().Columns); i++ {
		if at := slices.Index(columns, net.Table().Columns[i].Name); at >= 0 {
			s.addColumn(&net.Table().Columns[i], int32(len(net.Facts().Relations)+at))
		}
	}
	type sorted struct {
		query, hash uint64
		arc         int32
	}
	list := make([]sorted, 2*len(s.facts))
	for arc := range int32(len(list)) {
		q, v := queryOf(s.facts[arc/2], arc&1)
		list[arc] = sorted{uint64(q.node)<<32 | uint64(q.step), uint64(keyed.Hash(s.keys[q.node]).With(s.keys[v])), arc}
	}
	slices.SortFunc(list, func(a, b sorted) int {
		return cmp.Or(cmp.Compare(a.query, b.query), cmp.Compare(a.hash, b.hash))
	})
	s.arcs = csr.Map(list, func(x sorted) int32 { return x.arc })
	return s
}

// addColumn takes categories as they are, and numbers by their octile.
func (s *source) addColumn(c *csr.Column, relation int32) {
	const bins = 8
	first, codes, names := int32(len(s.keys)), c.Codes, c.Values
	if c.Kind == csr.Numbers {
		known := slices.DeleteFunc(slices.Sorted(slices.Values(c.Numbers)), math.IsNaN)
		for bin := 0; bin < bins && len(known) > 0; bin++ {
			names = append(names, fmt.Sprintf("%.4g to %.4g", known[bin*len(known)/bins],
				known[min((bin+1)*len(known)/bins, len(known)-1)]))
		}
		codes = csr.Map(c.Numbers, func(x float64) int32 {
			if math.IsNaN(x) {
				return -1
			}
			return int32(bins * sort.SearchFloat64s(known, x) / len(known))
		})
	}
	for _, name := range names {
		s.keys, s.values = append(s.keys, uint64(keyed.New(1, name))), append(s.values, name)
	}
	for u, code := range codes {
		if code >= 0 {
			s.facts = append(s.facts, csr.Fact{U: int32(u), R: relation, V: first + code})
		}
	}
}

func (s *source) states(f csr.Fact) bool { return csr.HasFact(s.net.Facts().Stated, f) }

// hash is a random number for a fact, which depends only on its names.
func (s *source) hash(seed uint64, f csr.Fact) keyed.Hash {
	return keyed.New(seed, s.relations[f.R]).With(s.keys[f.U]).With(s.keys[f.V])
}

type edge struct {
	node, fact int32
	back       int32   // the list of node that has the reverse edge
	rank       int32   // of the reverse edge there
	backShare  float32 // one over the size of that list
}

// A list is the edges of one node and step.
type list struct {
	step  step
	start int32
}

// graph is some of the facts of a source, from both ends.
type graph struct {
	*source
	first []int32 // by node: its first list
	lists []list
	edges []edge
	steps []statistics
}

func (s *source) graph(keep func(fact int32) bool) *graph {
	g := &graph{source: s, first: make([]int32, len(s.keys)+1), edges: make([]edge, 0, len(s.arcs))}
	places, owners := make([]int32, len(s.arcs)), make([]int32, len(s.arcs)) // by arc: its edge and its list
	last := query{node: -1}
	for _, arc := range s.arcs {
		if !keep(arc / 2) {
			continue
		}
		q, v := queryOf(s.facts[arc/2], arc&1)
		if q != last {
			g.lists, last = append(g.lists, list{q.step, int32(len(g.edges))}), q
			g.first[q.node]++
		}
		places[arc], owners[arc] = int32(len(g.edges)), int32(len(g.lists)-1)
		g.edges = append(g.edges, edge{node: v, fact: arc / 2, back: arc ^ 1})
	}
	g.lists = append(g.lists, list{start: int32(len(g.edges))})
	csr.Offsets(g.first)
	for i := range g.edges {
		e := &g.edges[i]
		e.back, e.rank = owners[e.back], places[e.back]-g.lists[owners[e.back]].start
		e.backShare = 1 / float32(len(g.edgesOf(e.back)))
	}
	g.count()
	return g
}

func (s *source) whole() *graph { return s.graph(func(int32) bool { return true }) }

func (g *graph) edgesOf(l int32) []edge { return g.edges[g.lists[l].start:g.lists[l+1].start] }

func (g *graph) listsOf(u int32) []list { return g.lists[g.first[u]:g.first[u+1]] }

// around returns all the edges of u.
func (g *graph) around(u int32) []edge {
	return g.edges[g.lists[g.first[u]].start:g.lists[g.first[u+1]].start]
}

// along returns the edges of u with one step.
func (g *graph) along(u int32, s step) []edge {
	lo, hi := g.first[u], g.first[u+1]
	for hi-lo > 4 {
		if mid := (lo + hi) / 2; g.lists[mid].step <= s {
			lo = mid
		} else {
			hi = mid
		}
	}
	for ; lo < hi; lo++ {
		if g.lists[lo].step == s {
			return g.edgesOf(lo)
		}
	}
	return nil
}

func firstOf(edges []edge, most int) []edge { return edges[:min(len(edges), most)] }
