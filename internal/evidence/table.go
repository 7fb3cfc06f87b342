package evidence

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/attribute"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/derived"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// TablePlan is what a model reads from a node table. It finds columns by name, and
// treats one that a table lacks as all missing values.
type TablePlan struct {
	Attributes []attribute.Spec
	// Mixes are the target encodings: indices of two categorical Attributes, of the
	// first end and of the second.
	Mixes [][2]int
}

// More features would double the time to train.
const mostTableColumns = 50

// PlanTable returns the plan for the columns that predict a network's links.
func PlanTable(job par.Job, net *csr.Network) (plan TablePlan) {
	const (
		roomForFull   = 24 // with less left, an attribute is brief
		mostEncodings = 3
		mostValues    = 4096 // of an encoded category
	)
	if net.Table() == nil || net.Links() == 0 {
		return plan
	}
	var encoded []int
	room, keys := mostTableColumns, csr.PerNode(net.Skeleton(), job, net.Key)
	for _, spec := range attribute.Choose(job, derived.WithoutColumns(job, net), keys) {
		spec.Brief = room < roomForFull
		pair, end := similarityColumns(&spec)
		encode := len(encoded) < mostEncodings && spec.Kind == attribute.Category &&
			len(spec.Columns[0].In(net.Table()).Values) <= mostValues
		room -= len(pair) + 2*len(end) + csr.One(encode)*len(encodingColumns())
		if room < 0 {
			break
		}
		if encode {
			encoded = append(encoded, len(plan.Attributes))
		}
		plan.Attributes = append(plan.Attributes, spec)
	}
	for _, i := range encoded {
		for _, j := range encoded {
			onItsSides := plan.Attributes[i].Sides[0] && plan.Attributes[j].Sides[1]
			if len(plan.Mixes) < len(encoded) && (i == j || net.TwoSided()) && onItsSides {
				plan.Mixes = append(plan.Mixes, [2]int{i, j})
			}
		}
	}
	return plan
}

// Used returns the names of the columns that the plan reads.
func (p TablePlan) Used() (names []string) {
	for _, spec := range p.Attributes {
		for _, r := range spec.Columns {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p TablePlan) valid() bool {
	category := func(i int) bool {
		return i >= 0 && i < len(p.Attributes) && p.Attributes[i].Kind == attribute.Category
	}
	return len(p.Attributes)+len(p.Mixes) <= mostTableColumns &&
		!slices.ContainsFunc(p.Attributes, func(s attribute.Spec) bool { return !s.Valid() }) &&
		!slices.ContainsFunc(p.Mixes, func(m [2]int) bool { return !category(m[0]) || !category(m[1]) })
}

// nodeAttribute is one attribute of the plan, on this network.
type nodeAttribute struct {
	*attribute.Spec
	*attribute.Attribute
}

func (attr nodeAttribute) lacks(u int32) bool { return !attr.Has(u) }

// table is the plan on one network.
type table struct {
	*Source
	attrs     []nodeAttribute
	encodings []*targetEncoding
	coldStart bool // see ColdStart
}

// newTable returns nil if the plan is empty.
func (s *Source) newTable(job par.Job) *table {
	if len(s.Table.Attributes) == 0 {
		return nil
	}
	t := &table{Source: s}
	for _, p := range s.planes {
		p.lowest = make([]atomic.Pointer[[]int32], p.Graph.Nodes())
	}
	for i := range s.Table.Attributes {
		spec := &s.Table.Attributes[i]
		t.attrs = append(t.attrs, nodeAttribute{spec, spec.Prepare(job, s.net, s.keys)})
	}
	for _, m := range s.Table.Mixes {
		t.encodings = append(t.encodings, t.newTargetEncoding(job, t.attrs[m[0]], t.attrs[m[1]]))
	}
	return t
}

func (t *table) families() (list []family) {
	if t == nil {
		return nil
	}
	for _, attr := range t.attrs {
		list = append(list, similarity(t, attr))
	}
	for _, m := range t.encodings {
		list = append(list, m.family())
	}
	for i := range list { // two sides may each have a column of one name
		list[i].name = fmt.Sprintf("table %d %s", i+1, list[i].name)
	}
	return list
}

// otherLinks returns the visited end's degree in the pair's direction, without the pair's own link.
func (t *table) otherLinks(at *visit) float32 {
	u, v := t.relation.Node(at.u, at.second), t.relation.Node(at.v, !at.second)
	return float32(t.relation.Graph.Degree(u) - csr.One(t.relation.Graph.Linked(u, v)))
}

const maxSampleSize = 128

// appendSample appends an adjacency sample of fixed size: up to limit neighbours of u, as the
// given end of a pair, other than the nodes of without. It takes those whose keys hash lowest.
func (p *Plane) appendSample(dst []int32, u int32, second bool, without csr.Pair, limit int) []int32 {
	u = p.Node(u, second)
	list, limit := p.Graph.Neighbours(u), min(limit, p.source.HubSample)
	if len(list) > limit {
		if p.lowest[u].Load() == nil {
			lowest := keyed.New(p.source.Seed, "handful").With(p.key(u)).Least(list, maxSampleSize+2, p.key)
			p.lowest[u].Store(&lowest)
		}
		list = *p.lowest[u].Load()
	}
	for _, a := range list {
		a = p.original(a)
		if a != without.U && a != without.V {
			dst = append(dst, a)
			limit--
			if limit == 0 {
				break
			}
		}
	}
	return dst
}
