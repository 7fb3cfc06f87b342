// Package search finds the pairs that a learned model scores highest, without
// scoring them all. Candidates come in streams, each of one kind and the most
// promising first. The model scores the start of every stream, and a stream is
// extended for as long as it adds to the list.
package search

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/pairs"
	"github.com/gravlink/gravlink/internal/par"
	"github.com/gravlink/gravlink/internal/rank"
	"github.com/gravlink/gravlink/internal/stored"
)

// Score returns the model's positive scores of some pairs.
type Score func(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error)

// Searcher implements rank.Searcher for one model on one network.
type Searcher struct {
	source     *evidence.Source
	space      pairs.Space
	score      Score
	rescale    func(score float64) float64 // see Rescaled; nil leaves the scores as they are
	trialAbove int                         // the total degree of the sources above which large bins are sampled first
	pool       *par.Pool[*generators]
	sources    func() *degreeBins
	targets    func() *degreeBins
	prefixes   func() *binPrefixes
	popular    func() []int32
	students   *stored.Deferred[Students]
}

// generators is one goroutine's candidate generators.
type generators struct {
	expanders     []*expander // by plane
	others        []evidence.Generator
	collaborators func() []*collaborator // by plane
}

// New returns a Searcher that orders candidates by a screen for each plane of the source,
// and those of single nodes by students, unless they are nil.
func New(source *evidence.Source, screens []Screen, students *stored.Deferred[Students], score Score) *Searcher {
	s := &Searcher{source: source, space: source.Space(), score: score, students: students, trialAbove: 8_000_000}
	nearest := sync.OnceValue(func() []*lookAlikes { return csr.Map(source.Planes(), newLookAlikes) })
	s.pool = new(par.Pool[*generators])
	s.pool.New = func() *generators {
		c := &generators{others: source.NewGenerators()}
		for i, plane := range source.Planes() {
			longWalks := i == 0 && source.LongWalks
			c.expanders = append(c.expanders, newExpander(plane, &screens[i], longWalks, source.Network().TwoSided()))
		}
		c.collaborators = sync.OnceValue(func() (list []*collaborator) {
			for i, plane := range source.Planes() {
				list = append(list, newCollaborator(plane, nearest()[i], source.Network().TwoSided()))
			}
			return list
		})
		return c
	}
	s.targets = sync.OnceValue(func() *degreeBins { return s.binByDegree(1, s.space.IsTarget) })
	s.sources = sync.OnceValue(func() *degreeBins { return s.binByDegree(0, s.space.IsSource) })
	s.prefixes = sync.OnceValue(func() *binPrefixes { return s.newBinPrefixes(2048) })
	s.popular = sync.OnceValue(s.popularTargets)
	return s
}

// Rescaled returns a Searcher for lists alone, which is steered by other scores and lists them under a rising function.
func (s *Searcher) Rescaled(score Score, rescale func(float64) float64) *Searcher {
	other := *s
	other.score, other.rescale = score, rescale
	return &other
}

// listed returns the first k of a sorted list, with their final scores.
func (s *Searcher) listed(links []rank.Link, k int) []rank.Link {
	if s.rescale != nil {
		for i := range links {
			links[i].Score = s.rescale(links[i].Score)
		}
		slices.SortFunc(links, rank.Compare) // rounding can make ties
	}
	return links[:min(k, len(links))]
}

// ScorePairs implements rank.Searcher.
func (s *Searcher) ScorePairs(ctx context.Context, job par.Job, batch []csr.Pair) ([]float64, error) {
	return s.score(ctx, job, batch)
}

// searchLength returns the length of the list to search for, when k pairs are asked for. A longer
// search can find better pairs, so lengths are rounded up to one significant digit, which makes
// similar requests agree. One more is added, since callers ask for it to see a tie at the cut-off.
func searchLength(k, shortest int) int {
	if k > math.MaxInt/2 {
		return k
	}
	length, unit := max(k-1, shortest), 1
	for length/unit >= 10 {
		unit *= 10
	}
	return (length+unit-1)/unit*unit + 1
}

// times returns factor·k + more, short of overflow.
func times(factor, k, more int) int { return factor*min(k, math.MaxInt/(4*factor)) + more }
