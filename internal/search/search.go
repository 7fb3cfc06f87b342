// Package search finds the pairs that a learned model scores highest, without
// scoring them all. Candidates come in lanes, each of one kind and in order of
// promise. The model scores the start of every lane, and a lane is widened for
// as long as it adds to the list.
package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
)

// Score returns the model's positive scores of some pairs.
type Score func(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error)

// Searcher implements rank.Searcher for one model on one network.
type Searcher struct {
	source  *evidence.Source
	space   pairs.Space
	screens []Screen
	score   Score
	crews   par.Pool[*crew]
	targets func() *classes
}

// crew is one goroutine's ways to find candidates.
type crew struct {
	scouts    []*scout // by plane
	proposers []evidence.Proposer
}

// New returns the Searcher that steers by a screen for each plane of the source.
func New(source *evidence.Source, screens []Screen, score Score) *Searcher {
	s := &Searcher{source: source, space: source.Space(), screens: screens, score: score}
	s.crews.New = func() *crew {
		c := &crew{proposers: source.NewProposers()}
		for i, plane := range source.Planes() {
			c.scouts = append(c.scouts, newScout(plane, &screens[i], i == 0 && source.LongWalks, source.Network().TwoSided()))
		}
		return c
	}
	s.targets = sync.OnceValue(func() *classes { return s.classify(1, s.space.IsTarget) })
	return s
}

// ScorePairs implements rank.Searcher.
func (s *Searcher) ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error) {
	return s.score(ctx, job, batch)
}

// classes is some nodes by the level of their degree, each level in random order.
type classes [levels][]int32

// classify sorts the chosen nodes by their degree as the first end of a pair, 0, or the second, 1.
func (s *Searcher) classify(end int32, chosen func(u int32) bool) *classes {
	planes := s.source.Planes()
	plane, c := planes[len(planes)-1], new(classes)
	for u := range int32(planes[0].Graph.Nodes()) {
		if chosen(u) {
			level := degreeLevel(float32(plane.Graph.Degree(u + end*plane.Shift)))
			c[level] = append(c[level], u)
		}
	}
	for _, nodes := range c {
		slices.SortFunc(nodes, func(u, v int32) int { return cmp.Compare(s.source.Key(u), s.source.Key(v)) })
	}
	return c
}

// times returns factor·k + more, short of overflow.
func times(factor, k, more int) int { return factor*min(k, math.MaxInt/(4*factor)) + more }
