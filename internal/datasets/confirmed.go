package datasets

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/graphio"
	"github.com/gravlink/gravlink/internal/csr"
)

// Confirmed returns a network, and the labels that another source gives its links. weight is as in graphio.Options.
func Confirmed(name, weight string) (g *gravlink.Graph, labels []gravlink.Label, err error) {
	path, err := Path(name)
	if err != nil {
		return nil, nil, err
	}
	if g, _, err = graphio.ReadFile(path, graphio.Options{Weight: weight}); err != nil {
		return nil, nil, err
	}
	rows, err := Rows(name) // source, target, weight, confirmed
	for _, row := range rows {
		if row[3] != "" {
			labels = append(labels, gravlink.Label{U: row[0], V: row[1], Confirmed: row[3] == "1"})
		}
	}
	return g, labels, err
}

// Planted returns g with a share of false links added at random, and a label for each of its links.
func Planted(g *gravlink.Graph, share float64) (planted *gravlink.Graph, labels []gravlink.Label, err error) {
	split, err := eval.NewSplit(g, eval.Spurious, eval.Share(share))
	if err != nil {
		return nil, nil, err
	}
	planted = split.Graph()
	for u, v := range planted.Links() {
		labels = append(labels, gravlink.Label{U: g.Name(u), V: g.Name(v), Confirmed: g.HasLink(u, v)})
	}
	return planted, labels, nil
}

// Agreement is how well scores agree with labels.
type Agreement struct{ AUC, MeanScore, Confirmed float64 }

// ScoresOf returns those of some labelled pairs.
func ScoresOf(ctx context.Context, s gravlink.Scorer, labels []gravlink.Label) ([]float64, error) {
	named := make([]graphio.NamedPair, len(labels))
	for i, l := range labels {
		named[i] = graphio.NamedPair{U: l.U, V: l.V}
	}
	_, pairs, err := graphio.FindPairs(s.Graph(), named, false)
	if err != nil {
		return nil, err
	}
	return gravlink.ScorePairs(ctx, s, pairs)
}

// Agree sets the scores of the confirmed pairs against those of the refuted.
func Agree(ctx context.Context, s gravlink.Scorer, labels []gravlink.Label) (a Agreement, err error) {
	scores, err := ScoresOf(ctx, s, labels)
	if err != nil {
		return a, err
	}
	byLabel := map[bool][]float64{}
	for i, l := range labels {
		byLabel[l.Confirmed] = append(byLabel[l.Confirmed], scores[i])
	}
	a.MeanScore, a.Confirmed = stat.Mean(scores, nil), float64(len(byLabel[true]))/float64(len(labels))
	a.AUC, err = eval.AUC(byLabel[true], byLabel[false])
	return a, err
}

// Shuffled returns the labels in a random order.
func Shuffled(labels []gravlink.Label, seed int) []gravlink.Label {
	labels = slices.Clone(labels)
	rand.New(rand.NewPCG(uint64(seed), 1)).Shuffle(len(labels), func(i, j int) {
		labels[i], labels[j] = labels[j], labels[i]
	})
	return labels
}

// Given returns the Agreement of a model with the rest of the labels, once it has the first n.
func Given(ctx context.Context, m *ensemble.Model, labels []gravlink.Label, n int) (Agreement, error) {
	m, err := m.Apply(gravlink.Changes{Labels: labels[:n]})
	if err != nil {
		return Agreement{}, err
	}
	return Agree(ctx, m, labels[n:])
}

// Unaided returns the Agreement of a model that has none of the labels of Confirmed.
func Unaided(ctx context.Context, name, weight string) (Agreement, error) {
	g, labels, err := Confirmed(name, weight)
	if err != nil {
		return Agreement{}, err
	}
	m, err := ensemble.Fit(ctx, g)
	if err != nil {
		return Agreement{}, err
	}
	return Agree(ctx, m, labels)
}

// MostDoubtedFirst returns labels on links in the order of the list of spurious links.
func MostDoubtedFirst(ctx context.Context, s gravlink.Scorer, labels []gravlink.Label) ([]gravlink.Label, error) {
	scores, err := ScoresOf(ctx, s, labels)
	order := make([]int, len(scores))
	floats.ArgsortStable(scores, order)
	return csr.Pick(labels, order), err
}
