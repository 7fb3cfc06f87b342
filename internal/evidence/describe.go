package evidence

import (
	"context"
	"math"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/formula"
	"github.com/gravlink/gravlink/internal/index"
	"github.com/gravlink/gravlink/internal/lpca"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
)

// Source describes the pairs of one graph. It is safe for concurrent use.
type Source struct {
	g *csr.Graph
	budget
	seed    uint64
	nodes   []nodeFacts
	hubs    map[int32][]int32
	views   []*view
	workers par.Pool[*worker]
}

type nodeFacts struct {
	degree, resource, l3, adamicAdar float32
}

// New returns the Source for g.
func New(ctx context.Context, job par.Job, g *csr.Graph, seed uint64) (s *Source, err error) {
	s = &Source{g: g, budget: budgetFor(g), seed: seed, hubs: map[int32][]int32{}}
	s.nodes = csr.PerNode(g, job, func(u int32) nodeFacts {
		d := float64(g.Degree(u))
		return nodeFacts{float32(d), float32(formula.Resource(d)), float32(formula.L3(d)), float32(formula.AdamicAdar(max(d, 2)))}
	})
	for u := range int32(g.Nodes()) {
		if g.Degree(u) > s.hubSample {
			s.hubs[u] = thin(nil, g.Neighbours(u), s.hubSample)
		}
	}
	s.workers.New = func() *worker {
		return &worker{Source: s, profile: newProfile(s), walks: newWalks(s), paths: csr.NewPaths(g), inner: index.NewSubgraph(g)}
	}
	s.views, err = newViews(ctx, job, s)
	return s, err
}

// thin appends at most count evenly spaced nodes of list to dst.
func thin(dst, list []int32, count int) []int32 {
	count = min(count, len(list))
	for i := range int64(count) {
		dst = append(dst, list[(2*i+1)*int64(len(list))/int64(2*count)])
	}
	return dst
}

// sample returns the neighbours that stand for those of u, and how many each stands for.
func (s *Source) sample(u int32) ([]int32, float32) {
	if list := s.g.Neighbours(u); len(list) <= s.hubSample {
		return list, 1
	}
	return s.hubs[u], s.nodes[u].degree / float32(s.hubSample)
}

// Hash returns a number that depends only on the seed, the purpose and the pair.
func Hash(seed, purpose uint64, p csr.Pair) uint64 {
	p = csr.Ordered(p.U, p.V)
	return mix(mix(seed+purpose*0x9e3779b97f4a7c15) ^ (uint64(p.U)<<32 | uint64(p.V)))
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// The purposes of Hash.
const (
	forOrder = iota + 1
	forView
	ForModel
)

// Ends returns the pair with its High end first. Equal degrees are ordered at
// random, so that the order of IDs tells nothing.
func (s *Source) Ends(p csr.Pair) csr.Pair {
	p = csr.Ordered(p.U, p.V)
	if du, dv := s.g.Degree(p.U), s.g.Degree(p.V); du < dv || du == dv && Hash(s.seed, forOrder, p)&1 == 1 {
		return csr.Pair{U: p.V, V: p.U}
	}
	return p
}

// Describe returns a Row for each pair, one after another. It makes one pass
// over the pairs grouped by Low end and one by High end, so that the two-hop
// profile of a node is built once for all its pairs.
func (s *Source) Describe(ctx context.Context, job par.Job, pairs []csr.Pair) ([]float32, error) {
	rows := csr.Make[float32](len(pairs) * Width)
	pass := func(job par.Job, end int, describe func(w *worker, row *Row, e rank.Entry)) error {
		groups := rank.GroupBy(len(pairs), func(i int) csr.Pair {
			p := s.Ends(pairs[i])
			if end == Low {
				p.U, p.V = p.V, p.U
			}
			return p
		})
		return s.workers.Each(ctx, job, len(groups), 1, func(w *worker, group, _ int) error {
			w.profile.build(groups[group][0].U)
			for i, e := range groups[group] {
				if i%256 == 255 && ctx.Err() != nil {
					return ctx.Err()
				}
				describe(w, (*Row)(rows[e.Index*Width:]), e)
			}
			return nil
		})
	}
	err := pass(job.Step(0, 0.2), Low, func(w *worker, row *Row, e rank.Entry) { w.profile.describe(row, Low, e.V) })
	if err == nil {
		err = pass(job.Step(0.2, 1), High, func(w *worker, row *Row, e rank.Entry) { w.describe(row, e.U, e.V) })
	}
	return rows, err
}

type worker struct {
	*Source
	profile      *profile
	walks        *walks
	paths        *csr.Paths
	inner        *index.Subgraph
	common, some []int32
	innerDegrees [commonSample]float64
}

// describe completes a row whose Low end is done.
func (w *worker) describe(row *Row, u, v int32) {
	w.profile.describe(row, High, v)
	du, dv := float64(row[High+Degree]), float64(row[Low+Degree])
	row[DegreeProduct], row[DegreeRatio] = float32(du*dv), float32((dv+1)/(du+1))
	row[ThreeHopDensity] = row[ThreeHop] / max(row[DegreeProduct], 1)
	commonDegrees := w.describeCommon(row, u, v)

	row[Distance] = 2
	if row[Common] == 0 {
		found := w.paths.Search(u, v, searchBudget)
		row[Distance], row[Meeting], row[CutOff] = float32(max(found.Distance, 3)), float32(found.Meeting), float32(found.CutOff)
		if found.CutOff > 0 {
			row[Distance] = NoPath
		} else if found.GaveUp && row[ThreeHop] == 0 {
			row[Distance] = max(row[Distance], 4)
		}
	}
	if distance := float64(row[Distance]); distance != NoPath {
		row[Force] = float32(lpca.Force(du, dv, distance))
		high := lpca.End{Degree: du, Mass: du * float64(row[High+MeanNeighbour])}
		low := lpca.End{Degree: dv, Mass: dv * float64(row[Low+MeanNeighbour])}
		row[Piece] = float32(lpca.Piece(high, low, commonDegrees, distance))
	}
	const alpha = 0.5
	row[Influence] = float32(formula.SignificantInfluence(float64(row[Common]), float64(row[ThreeHop]), float64(row[Resource]+row[ThreeHopWalk]), du, dv, alpha))

	w.walks.describe(row, u, v)
	if len(w.views) > 0 {
		w.views[w.viewOf(u, v, len(w.views))].describe(row, u, v)
	}
}

// NoPath is the Distance between two pieces of the graph.
const NoPath = math.MaxInt16

// describeCommon returns the total degree of the common neighbours.
func (w *worker) describeCommon(row *Row, u, v int32) (degrees float64) {
	w.common = w.profile.appendCommon(w.common[:0], v)
	if len(w.common) == 0 {
		return 0
	}
	least := float32(math.MaxFloat32)
	for _, z := range w.common {
		facts := &w.nodes[z]
		row[AdamicAdar] += facts.adamicAdar
		row[Resource] += facts.resource
		degrees += float64(facts.degree)
		if facts.degree < least {
			least = facts.degree
		}
	}
	common, du, dv := float32(len(w.common)), row[High+Degree], row[Low+Degree]
	row[Common], row[LeastCommonDegree] = common, least
	row[Jaccard] = float32(formula.Jaccard(float64(common), float64(du), float64(dv)))
	row[HubPromoted], row[CommonDensity] = common/dv, common/(du*dv)
	if len(w.common) == 1 {
		return degrees
	}
	w.some = thin(w.some[:0], w.common, commonSample)
	w.inner.Degrees(w.some, w.innerDegrees[:])
	var links, cra float32
	for i, z := range w.some {
		links += float32(w.innerDegrees[i])
		cra += float32(w.innerDegrees[i]) * w.nodes[z].resource
	}
	counted, all := float32(len(w.some)*(len(w.some)-1)), common*(common-1)
	row[CommonCohesion], row[CommonLinks], row[CRA] = links/counted, links*(all/counted)/2, cra*(all/counted)
	return degrees
}
