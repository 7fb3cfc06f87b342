// Package attribute turns the columns of a node table into measures of similarity
// between nodes. Only [Choose] reads the links, to select columns, so a prepared
// attribute stays valid for as long as its table does.
package attribute

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/par"
)

// Kind says how an attribute compares two nodes.
type Kind uint8

// The kinds of attribute.
const (
	Category  Kind = iota // one column, equal or not
	Terms                 // words, categories or sparse features, by their TF-IDF cosine
	Point                 // a few numbers, by their distance
	Place                 // a latitude and a longitude, by their distance on the globe
	Direction             // many numbers, by their angle
)

// Spec is how one attribute is read from a table. It is plain data, and holds no node's values.
type Spec struct {
	Kind    Kind
	Columns []Ref
	Axes    []Axis // of a Point or Direction: one for each number
	// Near is the median distance between related nodes, which scales similarity.
	Near float32
	// Chance and Usual are the mean similarity of any two nodes, and of two with a
	// common neighbour. The second is imputed where a value is missing.
	Chance, Usual float32
	Sides         [2]bool // that have values; both, unless the network is bipartite
	Gaps          bool    // some of their nodes have no value
	Brief         bool    // it is a weaker attribute, which gets fewer features
}

// Ref finds a column in any table.
type Ref struct {
	Name  string
	Kind  csr.Kind
	Width int
}

// refOf replaces invalid UTF-8 in the name, as saving it would.
func refOf(c *csr.Column) Ref { return Ref{strings.ToValidUTF8(c.Name, "\uFFFD"), c.Kind, c.Width} }

// In returns the column, or nil if the table lacks it.
func (r Ref) In(t *csr.Table) *csr.Column {
	for i := 0; t != nil && i < len(t.Columns); i++ {
		if refOf(&t.Columns[i]) == r {
			return &t.Columns[i]
		}
	}
	return nil
}

// Name returns the names of the columns, in words.
func (s *Spec) Name() string {
	const most = 3
	names := csr.Map(s.Columns[:min(len(s.Columns), most)], func(r Ref) string { return r.Name })
	if more := len(s.Columns) - most; more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return names[0]
}

// Shared reports whether the two ends of a pair can be compared with each other.
func (s *Spec) Shared() bool { return s.Sides[0] && s.Sides[1] }

// Single reports whether the attribute is one column of the given kind.
func (s *Spec) Single(kind csr.Kind) bool { return len(s.Columns) == 1 && s.Columns[0].Kind == kind }

// Values is an attribute of all nodes. It is safe for concurrent use.
type Values interface {
	Has(u int32) bool
	// Own returns a scalar feature of u alone: how many nodes share its category,
	// how many terms it has, its first number, or the length of its vector.
	Own(u int32) float32
	NewComparator() Comparator

	// orderCount and orderKey give some orders in which similar nodes tend to be close.
	orderCount() int
	orderKey(order int, u int32) uint64
}

// Comparator compares nodes for one goroutine. Similarity is between 0 and 1.
type Comparator interface {
	// Compare appends the similarity of u and each of others. All have values.
	Compare(dst []float32, u int32, others []int32) []float32
	// CompareMeans returns the similarity of two weighted means of nodes that have values.
	CompareMeans(a, b []WeightedNode) float32
}

// WeightedNode is a node's weight in a mean. Those of one mean add up to a few thousand at most.
type WeightedNode struct{ Node, Weight int32 }

// Attribute is a Spec on one table.
type Attribute struct {
	Values
	Complete  bool           // every node has a value
	Orders    func() []Order // built when first asked for
	NewFinder func() Finder
}

// Prepare returns the attribute on a network. Columns that it lacks have only missing values.
// Networks that share a table share the result, for as long as it is in use.
func (s *Spec) Prepare(job par.Job, net *csr.Network, keys []uint64) *Attribute {
	table := cmp.Or(net.Table(), new(csr.Table))
	cacheKey := sha256.Sum256(fmt.Appendf(nil, "%#v", []any{s.Kind, s.Columns, s.Axes, s.Near}))
	if made, ok := table.Derived.Load(cacheKey); ok {
		if a := made.(weak.Pointer[Attribute]).Value(); a != nil {
			return a
		}
	}
	job = par.Job{Workers: job.Workers}
	a := &Attribute{Values: s.read(job, rows{table: table, count: len(keys)}), Complete: true}
	for u := int32(0); a.Complete && int(u) < len(keys); u++ {
		a.Complete = a.Has(u)
	}
	a.Orders = sync.OnceValue(func() []Order { return newOrders(job, a.Values, keys) })
	a.NewFinder = a.finderFactory(keys)
	table.Derived.Store(cacheKey, weak.Make(a))
	return a
}

// rows is the part of a table that is read: all of it, or some nodes numbered afresh.
type rows struct {
	table *csr.Table
	count int
	nodes []int32
}

func (r rows) node(row int) int32 {
	if r.nodes == nil {
		return int32(row)
	}
	return r.nodes[row]
}

// columns has nil for those that the table lacks.
func (r rows) columns(refs []Ref) []*csr.Column {
	return csr.Map(refs, func(ref Ref) *csr.Column { return ref.In(r.table) })
}

func (s *Spec) read(job par.Job, r rows) Values {
	switch s.Kind {
	case Category:
		return readCategories(r, s.Columns[0].In(r.table))
	case Terms:
		return readTerms(job, r, slices.DeleteFunc(r.columns(s.Columns), func(c *csr.Column) bool { return c == nil }))
	}
	return readPoints(job, r, s)
}
