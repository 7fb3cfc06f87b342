package datasets

import (
	"context"
	"slices"
	"strconv"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

// FixedSplit is a training graph with the pairs to test on.
type FixedSplit struct {
	Graph            *gravlink.Graph
	Hidden, Unlinked []gravlink.Pair
}

func (s *FixedSplit) add(u, v, hidden string) error {
	p, err := PairOf(u, v)
	if hidden == "1" {
		s.Hidden = append(s.Hidden, p)
	} else {
		s.Unlinked = append(s.Unlinked, p)
	}
	return err
}

// FixedSplits returns the ten published splits of one of the SEAL networks.
func FixedSplits(name string) ([]FixedSplit, error) {
	g, err := Open("benchmark/" + name + ".mtx")
	if err != nil {
		return nil, err
	}
	rows, err := Rows("benchmark/" + name + "-splits.csv") // split, source, target, hidden
	if err != nil {
		return nil, err
	}
	var splits []FixedSplit
	for i, row := range rows {
		if i == 0 || row[0] != rows[i-1][0] {
			splits = append(splits, FixedSplit{})
		}
		if err := splits[len(splits)-1].add(row[1], row[2], row[3]); err != nil {
			return nil, err
		}
	}
	for i, split := range splits {
		var changes gravlink.Changes
		for _, p := range split.Hidden {
			changes.RemoveLinks = append(changes.RemoveLinks, gravlink.NamedLink{U: g.Name(p.U), V: g.Name(p.V)})
		}
		if splits[i].Graph, err = g.Apply(changes); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// DenseSplit returns OGB's split of the drug interactions.
func DenseSplit() (s FixedSplit, err error) {
	if s.Graph, err = Open("dense/ddi-train.csv.gz"); err != nil {
		return s, err
	}
	rows, err := Rows("dense/ddi-test.csv.gz") // source, target, hidden
	for i := 0; i < len(rows) && err == nil; i++ {
		err = s.add(rows[i][0], rows[i][1], rows[i][2])
	}
	return s, err
}

// DirectedSplits returns DirLinkBench's ten splits of "cora-ml" or "citeseer".
func DirectedSplits(name string) ([]FixedSplit, error) {
	rows, err := Rows("directed/" + name + "-splits.csv.gz") // source, target, split, part, label
	if err != nil {
		return nil, err
	}
	splits := make([]FixedSplit, 10)
	for i := range splits {
		b := gravlink.Builder{Layers: gravlink.Directed}
		for _, row := range rows {
			b.AddNamedNode(row[0])
			b.AddNamedNode(row[1])
			switch {
			case row[2] != strconv.Itoa(i):
			case row[3] == "train" && row[4] == "1":
				b.AddNamedLink(row[0], row[1])
			case row[3] == "test":
				if err := splits[i].add(row[0], row[1], row[4]); err != nil {
					return nil, err
				}
			}
		}
		if splits[i].Graph, err = b.Graph(); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// ChoicesSplit returns the split of "gowalla" or "lastfm", with every node of its
// test links in the graph. It has no unlinked pairs: all items are ranked.
func ChoicesSplit(name string) (s FixedSplit, err error) {
	train, err := Rows("two-sided/" + name + "-train.csv.gz")
	if err != nil {
		return s, err
	}
	test, err := Rows("two-sided/" + name + "-test.csv.gz")
	if err != nil {
		return s, err
	}
	b := gravlink.Builder{Layers: gravlink.TwoSided}
	for _, row := range train {
		b.AddNamedLink(row[0], row[1])
	}
	for _, row := range test {
		b.AddNamedNodeOn(gravlink.FirstSide, row[0])
		b.AddNamedNodeOn(gravlink.SecondSide, row[1])
	}
	if s.Graph, err = b.Graph(); err != nil {
		return s, err
	}
	for _, row := range test {
		u, _ := s.Graph.IDOn(gravlink.FirstSide, row[0]) // both were just added
		v, _ := s.Graph.IDOn(gravlink.SecondSide, row[1])
		s.Hidden = append(s.Hidden, gravlink.Pair{U: u, V: v})
	}
	return s, nil
}

// Scores are those of a split's hidden and unlinked pairs.
type Scores struct{ Hidden, Unlinked []float64 }

// Score fits a method on the split and scores its pairs.
func (s FixedSplit) Score(ctx context.Context, fit eval.Fit) (Scores, error) {
	scorer, err := fit(ctx, s.Graph)
	if err != nil {
		return Scores{}, err
	}
	scores, err := gravlink.ScorePairs(ctx, scorer, slices.Concat(s.Hidden, s.Unlinked))
	if err != nil {
		return Scores{}, err
	}
	return Scores{scores[:len(s.Hidden)], scores[len(s.Hidden):]}, nil
}

// AUC fits a method on the split and tests it.
func (s FixedSplit) AUC(ctx context.Context, fit eval.Fit) (float64, error) {
	scores, err := s.Score(ctx, fit)
	if err != nil {
		return 0, err
	}
	return eval.AUC(scores.Hidden, scores.Unlinked)
}

// Hits returns the share of the hidden links that score above the k-th best unlinked pair.
func (s Scores) Hits(k int) (share float64) {
	bar := slices.Sorted(slices.Values(s.Unlinked))[len(s.Unlinked)-k]
	for _, score := range s.Hidden {
		if score > bar {
			share += 1 / float64(len(s.Hidden))
		}
	}
	return share
}
