package baselines_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/graphtest"
)

type index struct {
	name  string
	build func(graph.Graph) *baselines.Index
	naive func(pair) float64
}

func with[P any](build func(graph.Graph, P) (*baselines.Index, error), parameter P) func(graph.Graph) *baselines.Index {
	return func(g graph.Graph) *baselines.Index { return graphtest.Must(build(g, parameter)) }
}

func withSeries(build func(graph.Graph, float64, int) (*baselines.Index, error), beta float64,
	length int) func(graph.Graph) *baselines.Index {
	return func(g graph.Graph) *baselines.Index { return graphtest.Must(build(g, beta, length)) }
}

var twoHop = []index{
	{"cn", baselines.CN, pair.cn},
	{"aa", baselines.AA, func(p pair) float64 {
		return p.overCommon(func(z int) float64 { return 1 / math.Log(p.Degree(z)) })
	}},
	{"ra", baselines.RA, func(p pair) float64 { return p.overCommon(func(z int) float64 { return 1 / p.Degree(z) }) }},
	{"cra", baselines.CRA, pair.cra},
	{"jaccard", baselines.Jaccard, func(p pair) float64 { return p.cn() / (p.du() + p.dv() - p.cn()) }},
	{"salton", baselines.Salton, func(p pair) float64 { return p.cn() / math.Sqrt(p.du()*p.dv()) }},
	{"sorensen", baselines.Sorensen, func(p pair) float64 { return 2 * p.cn() / (p.du() + p.dv()) }},
	{"hpi", baselines.HPI, func(p pair) float64 { return p.cn() / min(p.du(), p.dv()) }},
	{"lhn", baselines.LHN, func(p pair) float64 { return p.cn() / (p.du() * p.dv()) }},
	{"pa", baselines.PA, func(p pair) float64 { return p.du() * p.dv() }},
}

var defaults = slices.Concat(twoHop, []index{
	{"l3", baselines.L3, pair.l3},
	{"lp", with(baselines.LP, baselines.DefaultEpsilon), func(p pair) float64 { return p.cn() + 0.001*p.threeHop() }},
	{"katz", withSeries(baselines.Katz, baselines.DefaultKatzBeta, baselines.DefaultLength), func(p pair) float64 {
		return p.series(p.u, p.v, 5, powers(0.005), unit)
	}},
	{"lrw", with(baselines.LRW, baselines.DefaultSteps), func(p pair) float64 { return p.walk(3, 3) }},
	{"srw", with(baselines.SRW, baselines.DefaultSteps), func(p pair) float64 { return p.walk(1, 3) }},
	{"si", with(baselines.SI, baselines.DefaultAlpha), func(p pair) float64 { return p.si(0.5) }},
	{"kdlp", withSeries(baselines.KDLP, baselines.DefaultKDLPBeta, baselines.DefaultLength), func(p pair) float64 {
		return p.kdlp(0.5, 5)
	}},
	{"rwr", with(baselines.RWR, baselines.DefaultRestart), func(p pair) float64 { return p.rwr(0.15) }},
})

var all = slices.Concat(defaults, []index{
	{"katz long", withSeries(baselines.Katz, 0.3, 8), func(p pair) float64 {
		return p.series(p.u, p.v, 8, powers(0.3), unit)
	}},
	{"lrw short", with(baselines.LRW, 2), func(p pair) float64 { return p.walk(2, 2) }},
	{"srw long", with(baselines.SRW, 9), func(p pair) float64 { return p.walk(1, 9) }},
	{"si negative", with(baselines.SI, -2), func(p pair) float64 { return p.si(-2) }},
	{"si zero", with(baselines.SI, 0), func(p pair) float64 { return p.si(0) }},
	{"kdlp even", withSeries(baselines.KDLP, 1, 4), func(p pair) float64 { return p.kdlp(1, 4) }},
})

func (x index) agrees(got, want float64) bool {
	return graphtest.Close(got, want) || x.name == "rwr" && math.Abs(got-want) <= 1e-6
}

func each(t *testing.T, indices []index, test func(t *testing.T, x index)) {
	for _, x := range indices {
		t.Run(x.name, func(t *testing.T) {
			t.Parallel()
			test(t, x)
		})
	}
}

func TestKarateReference(t *testing.T) {
	each(t, defaults, func(t *testing.T, x index) {
		s, reference := x.build(graphtest.Karate()), graphtest.KarateReference(x.name)
		if len(reference) != 561 {
			t.Fatalf("the reference has %d pairs", len(reference))
		}
		for _, want := range reference {
			if got := graphtest.Must(s.Score(want.U, want.V)); !x.agrees(got, want.Score) {
				t.Errorf("got %v for %v", got, want)
			}
		}
	})
}

func checkFormula(t graphtest.T, x index, m graphtest.Matrix) {
	s, h := x.build(m.Graph()), hIndices(m)
	for u, v := range m.Pairs() {
		if got, want := graphtest.Must(s.Score(int64(u), int64(v))),
			naiveScore(m, h, u, v, x.naive); !x.agrees(got, want) {
			t.Fatalf("%v: pair %d–%d scores %v, want %v", m, u, v, got, want)
		}
	}
}

func TestFormulas(t *testing.T) {
	each(t, all, func(t *testing.T, x index) {
		for m := range graphtest.All(graphtest.Exhaustive(5)) {
			checkFormula(t, x, m)
		}
		rapid.Check(t, func(t *rapid.T) { checkFormula(t, x, graphtest.Draw(t, 14)) })
	})
}

func TestRankingIsExact(t *testing.T) {
	each(t, defaults, func(t *testing.T, x index) {
		rapid.Check(t, func(t *rapid.T) {
			graphtest.Sorted(t, x.build(graphtest.Settle(t, graphtest.Draw(t, 40).Graph()))).CheckDrawn(t)
		})
	})
}

// These are large enough for several stages, skipped hubs and mass ties.
func TestPrunedRankingOnHubs(t *testing.T) {
	friendship, spider := graphtest.NewMatrix(241), graphtest.NewMatrix(300)
	for u := 1; u < 241; u += 2 {
		friendship.Set(120, u-1+u/120, true)
		friendship.Set(120, u+u/120, true)
		friendship.Set(u-1+u/120, u+u/120, true)
	}
	for u := range 280 {
		spider.Set(299, u, true)
		spider.Set(u, 280+u%19, u%7 == 0)
	}
	graphs := []*gravlink.Graph{friendship.Graph(), spider.Graph(), graphtest.Star(200), graphtest.Clustered(300, 3, 1),
		graphtest.Clustered(200, 12, 2), graphtest.Random(200, 900, 3), graphtest.Clustered(700, 6, 4)}
	each(t, twoHop, func(t *testing.T, x index) {
		for _, g := range graphs {
			r := graphtest.Sorted(t, x.build(g))
			for _, k := range []int{1, 3, 40, 700} {
				r.Check(t, k, 1+k%3, 1+k%2)
			}
		}
	})
}

// Isolated nodes change no score, but have a sparse graph scanned without stages.
func TestPlainScanOfASparseGraph(t *testing.T) {
	small := graphtest.Random(200, 900, 3)
	padded := graphtest.Must(small.Apply(gravlink.Changes{AddNodes: func() (nodes []gravlink.NamedNode) {
		for u := range 3000 {
			nodes = append(nodes, gravlink.NamedNode{Name: strconv.Itoa(200 + u)})
		}
		return nodes
	}()}))
	each(t, twoHop, func(t *testing.T, x index) {
		top := func(g *gravlink.Graph, options ...gravlink.Option) []gravlink.Link {
			return graphtest.Must(gravlink.TopMissing(t.Context(), x.build(g), 300, options...))
		}
		graphtest.SameLinks(t, "whole", top(padded), top(small))
		merged := gravlink.MergeMissing(300, top(padded, gravlink.Shard(0, 2)), top(padded, gravlink.Shard(1, 2)))
		graphtest.SameLinks(t, "shards", merged, top(small))
	})
}

// Isolated nodes change no score, but take RWR from dense algebra to iteration.
func TestRestartSolversAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, restart := graphtest.Draw(t, 16), rapid.SampledFrom([]float64{0.001, 0.15, 0.9, 1}).Draw(t, "restart")
		var b gravlink.Builder
		for u, v := range m.Graph().Links() {
			b.AddLink(u, v)
		}
		for u := range int64(1025) {
			b.AddNode(u)
		}
		dense, sparse := with(baselines.RWR, restart)(m.Graph()),
			with(baselines.RWR, restart)(graphtest.Must(b.Graph()))
		for u, v := range m.Pairs() {
			if got, want := graphtest.Must(sparse.Score(int64(u), int64(v))),
				graphtest.Must(dense.Score(int64(u), int64(v))); !(math.Abs(got-want) <= 1e-7) {
				t.Fatalf("pair %d–%d scores %v by iteration and %v by inversion", u, v, got, want)
			}
		}
	})
	graphtest.Sorted(t, with(baselines.RWR, 0.15)(graphtest.Random(260, 280, 1))).Check(t, 20, 2, 2)
}

func TestSharesAddUpToTheScore(t *testing.T) {
	g := graphtest.Karate()
	each(t, defaults, func(t *testing.T, x index) {
		s := x.build(g)
		for _, p := range graphtest.KarateReference(x.name)[:120] {
			total := 0.0
			for _, share := range graphtest.Must(s.Shares(context.Background(), p.V, p.U)) {
				if total += share.Score; !g.HasEdgeBetween(p.V, share.Node) || share.Node == p.U {
					t.Errorf("%d has a share in %v", share.Node, p)
				}
			}
			if !x.agrees(total, p.Score) {
				t.Errorf("the shares of %v add up to %v", p, total)
			}
		}
	})
	// From 0 to 4 run the paths 0–1–4 and 0–2–3–4.
	ring := graphtest.NewMatrix(5, [2]int{0, 1}, [2]int{1, 4}, [2]int{0, 2}, [2]int{2, 3}, [2]int{3, 4}).Graph()
	got := graphtest.Must(with(baselines.LP, 0.5)(ring).Shares(context.Background(), 0, 4))
	if want := []baselines.Share{{Node: 1, Score: 1}, {Node: 2, Score: 0.5}}; !slices.Equal(got, want) {
		t.Errorf("shares are %v, want %v", got, want)
	}
}

func TestInvalidParameters(t *testing.T) {
	g, nan := graphtest.Karate(), math.NaN()
	errOf := func(_ *baselines.Index, err error) error { return err }
	for i, err := range []error{
		errOf(baselines.LP(g, -1)), errOf(baselines.LP(g, nan)),
		errOf(baselines.SI(g, math.Inf(1))), errOf(baselines.SI(g, nan)),
		errOf(baselines.RP3(g, nan)), errOf(baselines.RWR(g, 0)), errOf(baselines.RWR(g, 1.1)),
		errOf(baselines.LRW(g, 1)), errOf(baselines.SRW(g, 33)),
		errOf(baselines.Katz(g, 0, 5)), errOf(baselines.Katz(g, 0.1, -1)), errOf(baselines.KDLP(g, nan, 5)),
	} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}

func TestExtremeParametersStayFinite(t *testing.T) {
	for _, build := range []func(graph.Graph) *baselines.Index{
		withSeries(baselines.Katz, 1, 32), withSeries(baselines.Katz, 1e-9, 32), withSeries(baselines.KDLP, 1e-9, 32),
		with(baselines.SI, 10), with(baselines.SI, -10), with(baselines.SRW, 32), with(baselines.LP, 0),
	} {
		r := graphtest.Sorted(t, build(graphtest.LesMiserables()))
		r.Check(t, 50, 2, 1)
		for _, l := range slices.Concat(r.Missing, r.Spurious) {
			if !(l.Score >= 0 && l.Score <= math.MaxFloat64) {
				t.Fatalf("got %v", l)
			}
		}
	}
}

type negated struct{ *baselines.Index }

func (s negated) Score(u, v int64) (float64, error) {
	score, err := s.Index.Score(u, v)
	return -score, err
}

func TestEmbeddedIndexIsRankedByTheOuterScore(t *testing.T) {
	graphtest.Sorted(t, negated{baselines.RA(graphtest.Karate())}).Check(t, 10, 2, 1)
}

func TestSuggestionsAllocateLittle(t *testing.T) {
	s := baselines.RA(graphtest.Clustered(20000, 4, 1))
	suggest := func() { graphtest.Must(gravlink.TopMissingFor(context.Background(), s, 7, 10)) }
	if allocations := testing.AllocsPerRun(20, suggest); allocations > 10 {
		t.Errorf("a call allocates %v times", allocations)
	}
}
