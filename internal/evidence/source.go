package evidence

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// Settings are all that a row depends on, besides the network and the pair.
type Settings struct {
	Seed uint64
	Budget
	Table      TablePlan `json:",omitzero"`
	WeightUnit float64   `json:",omitzero"` // 0 to leave weights unused
	Time       bool      // the times of events are used
}

// Validate refuses loaded Settings that would divide by zero or all but never finish.
func (s Settings) Validate() error {
	const most = 1 << 20
	if min(s.HubSample, s.PathSearch) < 1 || max(s.HubSample, s.PathSearch) > most ||
		s.WalkBelow < 0 || !(s.WalkShare >= 1e-6 && s.WalkShare <= 1) {
		return errors.New("its budgets are impossible")
	}
	if !s.Table.valid() || s.WeightUnit < 0 {
		return errors.New("its attributes or its unit of weight are impossible")
	}
	return nil
}

// Source describes the pairs of one network. It is safe for concurrent use.
type Source struct {
	Settings
	layout
	net          *csr.Network
	space        pairs.Space
	keys         []uint64
	tieBreak     keyed.Hash
	history      *history // nil without Time
	skeleton     *Plane   // all links, without direction
	relation     *Plane   // the links that are predicted, from sources to targets; without direction, the skeleton
	planes       []*Plane
	table        *table // nil without attributes
	pathFamilies int
	workers      par.Pool[*worker]
}

// New returns the Source for a network.
func New(job par.Job, net *csr.Network, settings Settings) *Source {
	s := &Source{Settings: settings, net: net, space: pairs.Of(net), tieBreak: keyed.New(settings.Seed, "ends")}
	s.keys = csr.PerNode(net.Skeleton(), job, net.Key)
	s.skeleton = s.newPlane(job, net.Skeleton(), 0, "")
	s.relation, s.planes = s.skeleton, []*Plane{s.skeleton}
	if net.Directed() {
		s.relation = s.newPlane(job, net.Cover(job), int32(len(s.keys)), "directed ")
		s.planes = append(s.planes, s.relation)
	}
	s.addNonLinks(job)
	s.table = s.newTable(job)
	s.layout = newLayout(append(s.families(), s.timeFamilies(job)...))
	s.workers.New = s.newWorker
	return s
}

// Network returns the network that is described.
func (s *Source) Network() *csr.Network { return s.net }

// Space returns the pairs that can be described.
func (s *Source) Space() pairs.Space { return s.space }

// Planes returns the graphs on which paths are counted, the skeleton first.
func (s *Source) Planes() []*Plane { return s.planes }

// Relation returns the plane whose links run from the first ends of pairs to the second.
func (s *Source) Relation() *Plane { return s.relation }

// Key returns the network's key of u, from a table.
func (s *Source) Key(u int32) uint64 { return s.keys[u] }

// Ends returns a pair in the order of its row. An unordered pair starts with its end of
// higher degree. Ties are broken by a hash, so that IDs leak nothing.
func (s *Source) Ends(p csr.Pair) csr.Pair {
	if s.space.Ordered() {
		return s.space.Canonical(p.U, p.V)
	}
	if s.table != nil && s.table.coldStart {
		return s.coldEndLast(p)
	}
	du, dv := s.skeleton.Graph.Degree(p.U), s.skeleton.Graph.Degree(p.V)
	ku, kv := s.keys[p.U], s.keys[p.V]
	if du < dv || du == dv && s.tieBreak.With(ku).With(kv) < s.tieBreak.With(kv).With(ku) {
		return csr.Pair{U: p.V, V: p.U}
	}
	return p
}

// Rows is a matrix of features, one pair after another.
type Rows struct {
	Values []float32
	Width  int
}

// Row returns the features of pair i.
func (r Rows) Row(i int) []float32 { return r.Values[i*r.Width:][:r.Width] }

// endpoint is end u of the pair at index. Sorting groups endpoints by node, with links last.
type endpoint struct {
	u, v  int32
	index int32
	flags uint8
}

const (
	fromSecond uint8 = 1 << iota
	linkedInSpace
	linkedInSkeleton
)

// Describe returns a row for each pair, and what known non-links hold against it. It visits the pairs
// node by node, so that the two-hop profile of a node is built once for all its pairs.
func (s *Source) Describe(ctx context.Context, job par.Job, list []csr.Pair) (Rows, []Against, error) {
	rows, against := Rows{csr.Make[float32](len(list) * s.Width()), s.Width()}, make([]Against, len(list))
	groups, shared := s.endpoints(job, list), sharedEnd(list)
	err := s.workers.Each(ctx, job, len(groups), 1+len(groups)/2048, func(w *worker, lo, hi int) error {
		w.shared = shared
		for _, group := range groups[lo:hi] {
			for i, e := range group {
				if i%256 == 255 && ctx.Err() != nil {
					return ctx.Err()
				}
				if w.describe(e, rows.Row(int(e.index))); s.relation.nonLinks != nil && s.planes != nil {
					against[e.index][e.flags&fromSecond] = w.at.on(s.relation).against
				}
			}
		}
		return nil
	})
	return rows, against, err
}

// endpointsOf returns both ends of a pair that is in the order of its row.
func (s *Source) endpointsOf(p csr.Pair, index int) [2]endpoint {
	var flags uint8
	if s.skeleton.Graph.Linked(p.U, p.V) {
		flags = linkedInSkeleton | linkedInSpace*uint8(csr.One(s.space.Linked(p.U, p.V)))
	}
	return [2]endpoint{{p.U, p.V, int32(index), flags}, {p.V, p.U, int32(index), flags | fromSecond}}
}

// endpoints returns the ends of all pairs, grouped by node.
func (s *Source) endpoints(job par.Job, list []csr.Pair) (groups [][]endpoint) {
	endpoints := make([]endpoint, 2*len(list))
	job.Spread(len(list), 2048, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			ends := s.endpointsOf(s.Ends(list[i]), i)
			copy(endpoints[2*i:], ends[:])
		}
	})
	endpoints = sortedByNode(endpoints, len(s.keys))
	const longest = 4096 // so that workers can share a hub
	for lo, hi := 0, 1; hi <= len(endpoints); hi++ {
		if hi == len(endpoints) || endpoints[hi].u != endpoints[lo].u || hi-lo == longest {
			groups, lo = append(groups, endpoints[lo:hi]), hi
		}
	}
	return groups
}

// sortedByNode sorts by node and then by flags: a long list by radix, in linear time.
func sortedByNode(endpoints []endpoint, nodes int) []endpoint {
	const flagBits, digitBits = 3, 11
	key := func(e endpoint) uint64 { return uint64(e.u)<<flagBits | uint64(e.flags) }
	if len(endpoints) < 1<<digitBits/8 {
		slices.SortFunc(endpoints, func(a, b endpoint) int { return cmp.Compare(key(a), key(b)) })
		return endpoints
	}
	spare := make([]endpoint, len(endpoints))
	for shift := 0; nodes<<flagBits>>shift > 0; shift += digitBits {
		var next [1 << digitBits]int32
		for _, e := range endpoints {
			next[key(e)>>shift%(1<<digitBits)]++
		}
		csr.Offsets(next[:])
		for _, e := range endpoints {
			place := &next[key(e)>>shift%(1<<digitBits)]
			spare[*place] = e
			*place++
		}
		endpoints, spare = spare, endpoints
	}
	return endpoints
}

// visit is a pair, seen from its end u.
type visit struct {
	u, v     int32
	second   bool // u is the pair's second end
	profiles []*profile
	scratch  []int32
}

// on returns the pair's statistics on a plane.
func (at *visit) on(p *Plane) *pairStats { return &at.profiles[p.index].pairStats }

// common returns the common neighbours on the skeleton, ascending. The next call reuses the slice.
func (at *visit) common() []int32 {
	at.scratch = at.profiles[0].appendCommon(at.scratch[:0], at.v)
	return at.scratch
}

type worker struct {
	*Source
	at       visit
	shared   int32    // the node that is in every pair of the batch, or −1
	families []family // with this goroutine's fills
}

func (s *Source) newWorker() *worker {
	w := &worker{Source: s, shared: -1}
	for _, p := range s.planes {
		w.at.profiles = append(w.at.profiles, newProfile(p))
	}
	if s.history != nil {
		s.history.read()
	}
	for _, f := range s.placed {
		if f.start != nil {
			f.fillPair, f.fillEnd = f.start()
		}
		w.families = append(w.families, f)
	}
	return w
}

func (w *worker) visit(e endpoint) {
	second := e.flags&fromSecond != 0
	w.at.u, w.at.v, w.at.second = e.u, e.v, second
	for _, p := range w.at.profiles {
		linked := e.flags&linkedInSpace != 0 || !p.directed() && e.flags&linkedInSkeleton != 0
		p.measure(p.Node(e.u, second), p.Node(e.v, !second), linked, e.v == w.shared)
	}
}

func (w *worker) describe(e endpoint, row []float32) {
	w.visit(e)
	for i := range w.families {
		f := &w.families[i]
		if len(f.pair) > 0 && !w.at.second {
			f.fillPair(&w.at, f.pairOf(row))
		}
		if len(f.end) > 0 {
			f.fillEnd(&w.at, f.endOf(row, csr.One(w.at.second)))
		}
	}
}
