// Package derived recognises node attributes and weights that were computed from the links.
//
// A model learns from links that are described as if they were absent. A value that was computed
// from the links has still seen the one that is held out, so it gives that link away in training
// and says nothing of a link that is really missing. Hiding links cannot show this, so each test
// here asks whether the links determine the values.
package derived

import (
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/centrality"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// fewestNodes with a value are needed to tell anything.
const fewestNodes = 12

// values gives one number of each node, or the code of its category. NaN is a gap.
type values func(u int32) float64

// valuesOf returns the one series of a column, or the first few of a vector.
func valuesOf(c *csr.Column) (list []values) {
	const mostDimensions = 16
	switch c.Kind {
	case csr.Numbers:
		return []values{func(u int32) float64 { return c.Numbers[u] }}
	case csr.Features:
		for j := range min(c.Width, mostDimensions) {
			list = append(list, func(u int32) float64 { return float64(c.Vector(u)[j]) })
		}
		return list
	}
	return []values{func(u int32) float64 {
		if c.Codes[u] < 0 {
			return math.NaN()
		}
		return float64(c.Codes[u])
	}}
}

// sample is some nodes of a network, with what the tests share.
type sample struct {
	net        *csr.Network
	sides      [2][]int32
	nodes      []int32 // of both sides
	counts     func() []centrality.Measure
	structure  func() centrality.Structure
	ranks      func() [2][][]float64 // by side and measure, parallel to the side's nodes
	components func() [][]int32
}

func newSample(job par.Job, net *csr.Network) *sample {
	const mostNodes = 4000
	s, keys := &sample{net: net}, csr.PerNode(net.Skeleton(), job, net.Key)
	for side, second := range []bool{false, true} {
		nodes := csr.Where(len(keys), func(u int32) bool { return net.Second(u) == second })
		s.sides[side] = keyed.New(0, "derived").Least(nodes, mostNodes, func(u int32) uint64 { return keys[u] })
	}
	s.nodes = slices.Concat(s.sides[:]...)
	s.counts = sync.OnceValue(func() []centrality.Measure { return centrality.Counts(net) })
	s.structure = sync.OnceValue(func() centrality.Structure { return centrality.NewStructure(job, net, keys) })
	s.ranks = sync.OnceValue(s.rankMeasures)
	s.components = sync.OnceValue(func() [][]int32 { return centrality.Components(net.Skeleton()) })
	return s
}

// WithoutColumns returns the network less the columns of its node table that the links determine.
func WithoutColumns(job par.Job, net *csr.Network) *csr.Network {
	if net.Table() == nil || len(net.Table().Columns) == 0 || net.Links() == 0 {
		return net
	}
	s, columns := newSample(job.Quiet(), net), net.Table().Columns
	derived := make([]bool, len(columns))
	job.Spread(len(columns), 1, func(i, _ int) { derived[i] = s.determines(&columns[i]) })
	s.markLayouts(job, columns, derived)
	if !slices.Contains(derived, true) {
		return net
	}
	return net.WithoutColumns(derived)
}

func (s *sample) determines(c *csr.Column) bool {
	const fewFeatures = 8 // more are an embedding
	list := valuesOf(c)
	switch c.Kind {
	case csr.Numbers:
		return s.isPartition(list[0]) || s.isBinnedCount(list[0]) || s.isCentrality(list[0]) ||
			s.isEccentricity(list[0]) || s.isTotal(list[0]) || s.namesPartners(c)
	case csr.Features:
		return c.Width <= fewFeatures && slices.ContainsFunc(list, s.isCentrality)
	}
	return s.isPartition(list[0]) || s.isBinnedCount(list[0]) || s.namesPartners(c)
}
