package learn

import (
	"context"
	"slices"

	"github.com/gravlink/gravlink/internal/boost"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

// TrainForNewcomers learns the odds of a link from stripped, which is s.ForNewcomers.
// It returns nil if there are not Enough examples.
func TrainForNewcomers(ctx context.Context, job par.Job, s, stripped *evidence.Source) (*Model, error) {
	l := newcomersLesson(job, s, stripped)
	if !Enough(l.Examples) {
		return nil, ctx.Err()
	}
	list := make([]csr.Pair, len(l.Examples))
	for i, e := range l.Examples {
		list[i] = e.Pair
	}
	var err error
	if l.Table, err = Describe(ctx, job.Quiet(), stripped, list); err != nil {
		return nil, err
	}
	r := recipe{
		folds:  newPairFolds(s.Seed, 2),
		trend:  trendSettings{bends: 7, steps: 300, batch: 128, rate: 0.02, ridge: 5},
		forest: boost.Settings{Trees: 40, Leaves: 12, Depth: 5, Rate: 0.25, Penalty: 20, MinWeight: 5, FeatureShare: 0.4, RowBudget: 4000, Seed: s.Seed},
	}
	m := &Model{Seed: s.Seed, Sampling: l.Sampling, Bins: boost.NewBins(l.Values, l.Width, job), Scales: newScales(job, l.Rows)}
	t := m.newTraining(job, stripped, l)
	if m.Members, err = t.train(ctx, job, r); err != nil {
		return nil, err
	}
	verdicts, err := m.verdicts(ctx, job, m.Members, len(l.Keys), func(i int) ([]float32, uint) { return l.Row(i), 1 << r.judge(l.Keys[i]) })
	if err != nil {
		return nil, err
	}
	blend := l.judged(verdicts).fit()
	m.Usual, m.Linked, m.Unlinked = t.usual(), blend, blend
	return m, nil
}

func newcomersLesson(job par.Job, s, stripped *evidence.Source) *Lesson {
	const mostLinks = 5000
	space, g := s.Space(), s.Network().Skeleton()
	links := float64(max(space.Links(), 1))
	draws := min(max(links, 1000), mostLinks) // of each way
	l := &Lesson{Sampling: Sampling{LinkShare: min(1, mostLinks/links), Alike: alikeRate(s, draws)}}
	l.Rates[uniformly] = min(draws/2/max(space.Size(), 1), mostRate(uniformly))
	l.Rates[byOneDegree] = l.Rates[uniformly] * float64(g.Nodes()) / (2 * links)

	// A chance that followed the links of a stripped end would bias the odds. So
	// pairs are dropped until it is what it would be without those links.
	drawn := slices.Concat(l.Links(s), l.Unlinked(s))
	l.noteAlike(job, s, drawn)
	before := slices.Clone(drawn)
	l.noteAlike(job, stripped, drawn)
	hash := keyed.New(s.Seed, "newcomers")
	for i, e := range drawn {
		all, left := s.DegreesLeft(e.Pair), stripped.DegreesLeft(e.Pair)
		if min(all[0], all[1]) == 0 && (!e.Positive || max(left[0], left[1]) == 0) {
			continue // nothing is known of a lone node's links
		}
		was := chance(l.Rates[byOneDegree]*float64(all[0]+all[1]) + float64(before[i].Alike))
		wanted := chance(l.Rates[byOneDegree]*float64(left[0]+left[1]) + float64(e.Alike))
		if e.Positive || e.Uniform || hash.Pair(s.Key(e.U), s.Key(e.V)).Share()*was < wanted {
			l.Examples = append(l.Examples, e)
		}
	}
	return l
}
