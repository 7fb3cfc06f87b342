package gravlink

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/pairs"
)

// For gives suggestions only to these nodes; with none, to no one. A list for the
// whole network holds only pairs that start at one of them, and without
// direction or sides either end is a start.
//
// For, [Among], [Except] and [Where] are filters. They apply before ranking, so a
// list is as long as the filters allow, and an exact method stays exact. A pair
// must pass all that are given. A filter prepares itself for a Graph once: keep
// it, and further calls pay nothing for its size. An unknown node gives
// [ErrUnknownNode].
func For(nodes ...int64) Option {
	return nodeFilter(nodes, 0, func(f *pairs.Filter, set *pairs.Set) { f.For = f.For.And(set) })
}

// Among suggests only these nodes; with none, nothing. It is a filter; see [For].
// Both together list the pairs between two sets of nodes, or within one.
func Among(nodes ...int64) Option {
	return nodeFilter(nodes, 1, func(f *pairs.Filter, set *pairs.Set) { f.Among = f.Among.And(set) })
}

// Except never lists these pairs: in either order, unless links have a
// direction. It is a filter; see [For].
func Except(excluded ...Pair) Option {
	excluded = slices.Clone(excluded)
	return filter(func(net *csr.Network) ([]csr.Pair, error) {
		list, err := canonical(net, excluded)
		slices.SortFunc(list, csr.ComparePairs)
		return list, err
	}, func(r *request, list []csr.Pair) { r.filtering().Except = append(r.filtering().Except, list) })
}

// Where suggests v to u only if allow(u, v). A list for the whole network, without
// direction or sides, holds a pair that is allowed either way. allow is called
// from several goroutines, mostly for pairs that would otherwise be listed, and
// must always give a pair the same answer. It is a filter; see [For].
func Where(allow func(u, v int64) bool) Option {
	return Option{func(r *request) error {
		if allow == nil {
			return fmt.Errorf("%w: the function of Where is nil", ErrArgument)
		}
		f, net := r.filtering(), r.net
		f.Tests = append(f.Tests, func(u, v int32) bool { return allow(net.ID(u), net.ID(v)) })
		return nil
	}}
}

// MinScore ends each list where its scores pass x: missing links score at least x, and spurious links, which
// come lowest first, at most x. The list is the start of the one without it.
func MinScore(x float64) Option {
	return Option{func(r *request) error {
		if r.minScore = &x; math.IsNaN(x) {
			return fmt.Errorf("%w: the score of MinScore is NaN", ErrArgument)
		}
		return nil
	}}
}

// nodeFilter returns For, with a role of 0, or Among.
func nodeFilter(ids []int64, role int, add func(*pairs.Filter, *pairs.Set)) Option {
	type nodeSet struct {
		*pairs.Set
		examples [2]int32
	}
	ids = slices.Clone(ids)
	return filter(func(net *csr.Network) (s nodeSet, err error) {
		nodes := make([]int32, len(ids))
		for i, id := range ids {
			if nodes[i], err = net.Locate(id); err != nil {
				return s, err
			}
			side := csr.One(net.Second(nodes[i]))
			s.examples[side] = cmp.Or(s.examples[side], nodes[i]+1)
		}
		s.Set = pairs.NewSet(nodes)
		return s, nil
	}, func(r *request, s nodeSet) {
		add(r.filtering(), s.Set)
		for side, u := range s.examples {
			r.examples[role][side] = cmp.Or(r.examples[role][side], u)
		}
	})
}

// checkSides waits for all the options, since Inward decides which side a filter must be of.
func (r *request) checkSides() error {
	for role, what := range [...]string{noList, "cannot be suggested"} {
		for _, u := range r.examples[role] {
			if u > 0 && r.net.TwoSided() && r.space().CanHaveList(u-1) != (role == 0) {
				return r.sideError(u-1, what)
			}
		}
	}
	return nil
}

// filter returns an Option that remembers what prepare gave for the last network.
func filter[T any](prepare func(*csr.Network) (T, error), add func(*request, T)) Option {
	type prepared struct {
		net   *csr.Network
		value T
	}
	var last atomic.Pointer[prepared]
	return Option{func(r *request) error {
		ready := last.Load()
		if ready == nil || ready.net != r.net {
			value, err := prepare(r.net)
			if err != nil {
				return err
			}
			ready = &prepared{r.net, value}
			last.Store(ready)
		}
		add(r, ready.value)
		return nil
	}}
}

func (r *request) filtering() *pairs.Filter {
	if r.filter == nil {
		r.filter = &pairs.Filter{}
	}
	return r.filter
}
