package learn

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/evidence"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/keyed"
	"github.com/gravlink/gravlink/internal/par"
)

func clusteredSource(layers gravlink.Layers, nodes, perNode int, seed uint64, extra ...string) *evidence.Source {
	b := gravlink.Builder{Layers: layers}
	generate.Clustered(nodes, perNode, 1, func(u, v int64) {
		if b.AddNamedLink(fmt.Sprint("n", u), fmt.Sprint("n", v)); (u+v)%4 == 0 {
			b.AddNamedLink(fmt.Sprint("n", v), fmt.Sprint("n", u))
		}
	})
	for _, name := range extra {
		b.AddNamedNode(name)
	}
	net := (*csr.Network)(graphtest.Must(b.Graph()))
	return evidence.New(par.Job{}, net, evidence.Settings{Seed: seed, Budget: evidence.BudgetFor(net)})
}

func TestJudgeNeverSeesItsPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.Uint64()
		u, v, other := key.Draw(t, "u"), key.Draw(t, "v"), key.Draw(t, "other")
		pairs, nodes := newPairFolds(other, 4), nodeFolds{keyed.Hash(other)}
		if keys := [2]uint64{u, v}; pairs.sees(pairs.judge(keys), [2]uint64{v, u}) || !pairs.sees((pairs.judge(keys)+1)%4, keys) {
			t.Fatal("a pair is seen by its judge, or by no one")
		}
		if judge := nodes.judge([2]uint64{u, v}); nodes.sees(judge, [2]uint64{u, other}) || nodes.sees(judge, [2]uint64{other, v}) {
			t.Fatal("a judge sees a node of its pair")
		}
	})
}

// The odds over all pairs are right only if the chance of being drawn is.
func TestPairsAreDrawnAtTheirKnownChance(t *testing.T) {
	const seeds = 60
	for _, c := range []struct {
		layers  gravlink.Layers
		perNode int
	}{{0, 3}, {0, 1}, {gravlink.Directed, 3}, {gravlink.TwoSided, 3}} {
		s := clusteredSource(c.layers, 120, c.perNode, 0)
		sampling, drawn := NewSampling(s), map[csr.Pair]float64{}
		if c.perNode == 1 {
			sampling.Rates[byLongWalks] = 10
		}
		for way := range sampling.Rates {
			sampling.Rates[way] /= 4
		}
		for seed := range uint64(seeds) {
			for _, e := range sampling.Unlinked(clusteredSource(c.layers, 120, c.perNode, seed)) {
				drawn[e.Pair]++
			}
		}
		var unlinked []csr.Pair
		for u, v := range graphtest.PossiblePairs((*gravlink.Graph)(s.Network())) {
			if p := graphtest.Must(s.Network().Ends(u, v)); !s.Space().Linked(p.U, p.V) {
				unlinked = append(unlinked, s.Space().Canonical(p.U, p.V))
			}
		}
		table := graphtest.Must(Describe(context.Background(), par.Job{}, s, unlinked))
		var got, want [5]float64 // by chance
		for i, p := range unlinked {
			chance := chance(math.Exp(sampling.logDraws(table.Clues[i])))
			class := min(int(-math.Log2(chance)), len(got)-1)
			got[class], want[class] = got[class]+drawn[p], want[class]+seeds*chance
			delete(drawn, p)
		}
		for class := range got {
			if math.Abs(got[class]-want[class]) > 0.05*want[class]+4*math.Sqrt(want[class]) || len(drawn) > 0 {
				t.Fatalf("%+v: drawn %.0f times, want %.0f; %d pairs are linked or impossible", c, got, want, len(drawn))
			}
		}
	}
}

func TestNewNodeLeavesTheExamplesAlone(t *testing.T) {
	examples := func(extra ...string) (names []string) {
		s := clusteredSource(0, 400, 3, 1, extra...)
		sampling := NewSampling(s)
		sampling.LinkShare = 0.5
		for _, e := range slices.Concat(sampling.Links(s), sampling.Unlinked(s)) {
			names = append(names, s.Network().Name(e.U)+s.Network().Name(e.V))
		}
		return slices.Sorted(slices.Values(names))
	}
	before, after, kept := examples(), examples("a, which comes first"), 0
	for _, name := range before {
		if _, found := slices.BinarySearch(after, name); found {
			kept++
		}
	}
	if kept < len(before)*98/100 {
		t.Errorf("%d of %d examples stay", kept, len(before))
	}
}

// Large lessons get members without forests.
func TestTrendsAloneLearnAndExplain(t *testing.T) {
	ctx, s := context.Background(), clusteredSource(0, 200, 3, 1)
	lesson := graphtest.Must(NewLesson(ctx, par.Job{}, s, NewSampling(s)))
	lesson.adjust = func(r *recipe) { r.forest.Trees = 0 }
	m, odds, err := Train(ctx, par.Job{}, s, lesson)
	if err != nil || m.Members[0].Forest != nil || m.Validate(s.Width()) != nil || lesson.check(odds).AUC < 0.8 {
		t.Fatalf("%v; AUC %.2f", err, lesson.check(odds).AUC)
	}
	trend, in, effects := &m.Members[0].Trend, m.newInputs(1), make([]float64, s.Width())
	m.prepare(in, 0, lesson.Row(0), false)
	trend.attribute(in.scaled.Values, m.Usual, effects)
	sums := make([]float32, len(trend.Out))
	if want := float64(trend.apply(in.scaled.Values, sums) - trend.apply(m.Usual, sums)); math.Abs(floats.Sum(effects)-want) > 1e-3 {
		t.Errorf("the effects add up to %v, want %v", floats.Sum(effects), want)
	}
}
