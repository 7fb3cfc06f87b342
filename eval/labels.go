package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/rank"
)

// TestLabels has a split set confirmed pairs against refuted ones, and leaves the graph as it is. Under
// [Missing] it takes the labels on unlinked pairs, and under [Spurious] those on links, of which the refuted
// are the positives. It passes over the others, and over pairs that the graph has settled already.
// A method's top list is then drawn from the labelled pairs alone, but for those of [PerNode].
func TestLabels(labels []gravlink.Label) Option {
	labels = append([]gravlink.Label{}, labels...)
	return always(func(s *settings) { s.ownTest, s.test, s.labels = true, nil, labels })
}

// divideLabels sets the positives and all the negatives.
func (s *Split) divideLabels(whole *csr.Network) error {
	labelled, err := (*gravlink.Graph)(whole.Unsettled()).Apply(gravlink.Changes{Labels: s.labels})
	if err != nil {
		return err
	}
	for _, v := range (*csr.Network)(labelled).Flat().Verdicts() {
		switch {
		case (v.Was == csr.Linked) != (s.task == Spurious) || whole.Settled(v.U, v.V):
		case v.Confirmed == (s.task == Missing):
			s.positives = append(s.positives, v.Pair)
		default:
			s.uniform = append(s.uniform, v.Pair)
		}
	}
	if s.positives == nil || s.uniform == nil {
		kind := map[Task]string{Missing: "unlinked pairs", Spurious: "links"}[s.task]
		return tooFew("%d labels are on %s that the graph has not settled, and a test of %s links needs both verdicts",
			len(s.positives)+len(s.uniform), kind, s.task)
	}
	return nil
}

// labelledList returns the labelled pairs in the order of a list, given the oriented scores of the
// positives and then the negatives.
func (t trial) labelledList(scores []float64) []rank.Link {
	list := make([]rank.Link, len(scores))
	for i, p := range slices.Concat(t.positives, t.uniform) {
		list[i] = rank.Link{Score: scores[i], Pair: p}
	}
	slices.SortFunc(list, rank.Compare)
	for i := range list {
		list[i].Score = t.oriented(list[i].Score)
	}
	return list
}

// Scores returns the method that gives these scores, as from another tool, for a test with [TestLinks] or
// [TestLabels]. Higher is more likely a link. Only their order counts: the method scores a pair by its rank.
// An unlinked pair that has none comes last among the missing, and such a link last among the spurious.
// Two different scores for one pair are an error.
func Scores(links []gravlink.Link) Fit {
	links = slices.Clone(links)
	slices.SortFunc(links, func(a, b gravlink.Link) int { return cmp.Compare(a.Score, b.Score) })
	return func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
		s, place := &given{g, map[gravlink.Pair]float64{}, map[int64][]int64{}}, 0.0
		for i, l := range links {
			p, err := (*csr.Network)(g).Flat().Ends(l.U, l.V)
			if err != nil {
				return nil, err
			}
			place += float64(csr.One(i == 0 || l.Score != links[i-1].Score))
			if old, repeated := s.ranks[s.key(l.U, l.V)]; repeated && old != place || math.IsNaN(l.Score) {
				return nil, (*csr.Network)(g).Flat().PairError(p,
					fmt.Errorf("%w: it needs one score", gravlink.ErrArgument))
			}
			s.ranks[s.key(l.U, l.V)] = place
			if s.partners[l.U] = append(s.partners[l.U], l.V); !g.Directed() {
				s.partners[l.V] = append(s.partners[l.V], l.U)
			}
		}
		return s, nil
	}
}

// given is the gravlink.CandidateScorer of Scores.
type given struct {
	g        *gravlink.Graph
	ranks    map[gravlink.Pair]float64 // from 1
	partners map[int64][]int64
}

func (s *given) key(u, v int64) gravlink.Pair {
	if s.g.Directed() {
		return gravlink.Pair{U: u, V: v}
	}
	return gravlink.Pair{U: min(u, v), V: max(u, v)}
}

func (s *given) Graph() *gravlink.Graph { return s.g }

func (s *given) Candidates(u int64) []int64 { return s.partners[u] }

func (s *given) Score(u, v int64) (float64, error) {
	return cmp.Or(s.ranks[s.key(u, v)], float64((len(s.ranks)+1)*csr.One(s.g.HasLink(u, v)))), nil
}
