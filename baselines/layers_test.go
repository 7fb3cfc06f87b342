package baselines_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func drawOrdered(t *rapid.T) *gravlink.Graph {
	kind := rapid.SampledFrom([]gravlink.Layers{gravlink.Directed, gravlink.TwoSided}).Draw(t, "kind")
	g := graphtest.DrawLog(t, kind, 16).Graph()
	// New nodes take the last IDs, which mixes the sides.
	g = graphtest.Must(g.Apply(gravlink.Changes{AddLinks: graphtest.DrawLog(t, kind, 8).Rows}))
	return graphtest.Settle(t, g)
}

// skeleton returns g without its layers, with the same IDs.
func skeleton(g *gravlink.Graph) *gravlink.Graph {
	return graphtest.Must(gravlink.FromGraph(g, gravlink.Keep{}))
}

func TestIndicesScoreTheSkeletonAndRankOrderedPairs(t *testing.T) {
	each(t, defaults, func(t *testing.T, x index) {
		staysWithinASide := x.name != "pa" && slices.ContainsFunc(twoHop, func(other index) bool {
			return other.name == x.name
		})
		rapid.Check(t, func(t *rapid.T) {
			g := drawOrdered(t)
			s, plain := x.build(g), x.build(skeleton(g))
			if g.TwoSided() && staysWithinASide {
				if _, err := gravlink.TopMissing(context.Background(), s, 1); !errors.Is(err,
					gravlink.ErrInapplicable) {
					t.Fatalf("got %v", err)
				}
				return
			}
			r := graphtest.Sorted(t, s)
			for _, l := range slices.Concat(r.Missing, r.Spurious) {
				if want := graphtest.Must(plain.Score(l.U, l.V)); l.Score != want {
					t.Fatalf("got %v, want %v", l, want)
				}
			}
			r.CheckDrawn(t)
		})
	})
}

// arrow is a user's Scorer that knows direction.
type arrow struct{ g *gravlink.Graph }

func (a arrow) Graph() *gravlink.Graph { return a.g }

func (a arrow) Score(u, v int64) (float64, error) {
	if a.g.Side(u) == gravlink.SecondSide || a.g.Side(v) == gravlink.FirstSide {
		return 0, errors.New("asked about an impossible pair")
	}
	return float64((3*u + v) % 4), nil
}

func TestOtherScorersRankOrderedPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawOrdered(t)
		graphtest.SortedLPCA(t, g).CheckDrawn(t)
		graphtest.Sorted(t, arrow{g}).CheckDrawn(t)
		graphtest.Sorted(t, negated{baselines.L3(g)}).CheckDrawn(t)
	})
}

func TestImpossiblePairsAreErrors(t *testing.T) {
	g := graphtest.Log{Layers: gravlink.TwoSided,
		Rows: []gravlink.NamedLink{{U: "a", V: "x"}, {U: "b", V: "x"}}}.Graph()
	ctx, s := t.Context(), baselines.Cosine(g)
	_, scoreErr := s.Score(0, 1)
	_, batchErr := gravlink.ScorePairs(ctx, arrow{g}, []gravlink.Pair{{U: 0, V: 1}})
	_, listErr := gravlink.TopMissingFor(ctx, s, 2, 1)
	_, amongErr := gravlink.TopMissing(ctx, s, 1, gravlink.Among(0))
	if !errors.Is(scoreErr, gravlink.ErrSameSide) || !errors.Is(batchErr, gravlink.ErrSameSide) ||
		!errors.Is(listErr, gravlink.ErrArgument) || !errors.Is(amongErr, gravlink.ErrArgument) {
		t.Errorf("got %v; %v; %v; %v", scoreErr, batchErr, listErr, amongErr)
	}
}

// naiveChoices sums term over the paths u→j←w→v of g without the link u→v.
func naiveChoices(g *gravlink.Graph, u, v int64, term func(outU, inJ, outW, inV float64) float64) (sum float64) {
	arcs, in, out := map[[2]int64]bool{}, map[int64]float64{}, map[int64]float64{}
	plain := !g.Directed() && !g.TwoSided()
	for a, b := range g.Links() {
		if a == u && b == v || plain && a == v && b == u {
			continue
		}
		if arcs[[2]int64{a, b}] = true; plain {
			arcs[[2]int64{b, a}] = true
		}
	}
	for arc := range arcs {
		out[arc[0]]++
		in[arc[1]]++
	}
	for arc := range arcs {
		if w, j := arc[0], arc[1]; arcs[[2]int64{u, j}] && arcs[[2]int64{w, v}] {
			sum += term(out[u], in[j], out[w], in[v])
		}
	}
	return sum
}

func checkShares(t *rapid.T, s *baselines.Index, u, v int64, score float64) {
	total := 0.0
	for _, share := range graphtest.Must(s.Shares(context.Background(), u, v)) {
		total += share.Score
	}
	if !graphtest.Close(total, score) {
		t.Fatalf("the shares of %d and %d add up to %v, want %v", u, v, total, score)
	}
}

func TestRecommenders(t *testing.T) {
	for name, test := range map[string]struct {
		build func(graph.Graph) *baselines.Index
		term  func(outU, inJ, outW, inV float64) float64
	}{
		"cosine": {baselines.Cosine, func(_, j, _, v float64) float64 { return 1 / math.Sqrt(j*v) }},
		"rp3": {with(baselines.RP3, 0.3), func(u, j, w, v float64) float64 {
			return 1 / (u * j * w * math.Pow(v, 0.3))
		}},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			g := graphtest.DrawLog(t, graphtest.DrawLayers(t), 12).Graph()
			s := test.build(g)
			for u, v := range graphtest.PossiblePairs(g) {
				want := naiveChoices(g, u, v, test.term)
				if !g.Directed() && !g.TwoSided() {
					want = (want + naiveChoices(g, v, u, test.term)) / 2
				}
				if got := graphtest.Must(s.Score(u, v)); !graphtest.Close(got, want) {
					t.Fatalf("%d and %d score %v, want %v", u, v, got, want)
				}
				if checkShares(t, s, u, v, want); !g.Directed() {
					checkShares(t, s, v, u, want)
				}
			}
			graphtest.Sorted(t, s).CheckDrawn(t)
			graphtest.Sorted(t, test.build(drawOrdered(t))).CheckDrawn(t)
		}))
	}
}

func TestRecent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 12).Graph()
		s, events := graphtest.Must(baselines.Recent(g)), slices.Collect(g.Events())
		slices.Reverse(events)
		halfLife, older := 1.0, slices.DeleteFunc(slices.Clone(events), func(e gravlink.Event) bool {
			return e.Time == events[0].Time
		})
		if len(older) > 0 {
			halfLife = events[0].Time - older[len(older)/10].Time
		}
		activity := func(u, without int64) (sum float64) {
			for _, e := range events {
				if e.U == u && e.V != without || e.V == u && e.U != without {
					sum += math.Exp2((e.Time - events[0].Time) / halfLife)
				}
			}
			return sum
		}
		for u, v := range graphtest.PossiblePairs(g) {
			got, want := graphtest.Must(s.Score(u, v)), activity(u, v)*activity(v, u)
			if checkShares(t, s, u, v, got); math.Abs(got-want) > 1e-6*want {
				t.Fatalf("%d and %d score %v, want %v", u, v, got, want)
			}
		}
		graphtest.Sorted(t, s).CheckDrawn(t)
	})
}
