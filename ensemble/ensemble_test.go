package ensemble_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/ensemble"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
)

var ctx = context.Background()

func fit(g *gravlink.Graph, options ...ensemble.Option) *ensemble.Model {
	return graphtest.Must(ensemble.Fit(ctx, g, options...))
}

func auto(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
	return ensemble.Fit(ctx, g)
}

func ra(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) { return baselines.RA(g), nil }

func topMissing(s gravlink.Scorer, k int, options ...gravlink.Option) []gravlink.Link {
	return graphtest.Must(gravlink.TopMissing(ctx, s, k, options...))
}

// ring places nodes on a circle and links near ones, the more surely the nearer.
func ring(n int, id func(int) int64) *gravlink.Graph {
	random := rand.New(rand.NewPCG(1, 1))
	var b gravlink.Builder
	for u := range n {
		for gap := 1; gap <= 12; gap++ {
			if random.Float64() < 1.2/math.Pow(float64(gap), 0.7) {
				b.AddLink(id(u), id((u+gap)%n))
			}
		}
	}
	return graphtest.Must(b.Graph())
}

// manyFits marks a test of accuracy, which runs only with -tags long.
func manyFits(t *testing.T) {
	graphtest.Long(t)
	t.Parallel()
}

func inOrder(u int) int64 { return int64(u) }

func TestAccuracyAndCalibration(t *testing.T) {
	manyFits(t)
	g, methods := graphtest.Clustered(700, 5, 1), []eval.Method{{Name: "auto", Fit: auto}, {Name: "ra", Fit: ra}}
	missing := graphtest.Must(eval.Compare(ctx, g, eval.Missing, methods, eval.Repeats(2), eval.Negatives(3000)))
	if got, index := missing[0], missing[1]; got.AUC.Mean < index.AUC.Mean+0.05 ||
		got.Precision.Mean < 1.35*index.Precision.Mean {
		t.Errorf("auto has AUC %.3f and precision %.3f; RA has %.3f and %.3f", got.AUC.Mean, got.Precision.Mean,
			index.AUC.Mean, index.Precision.Mean)
	}
	var promised, found float64
	for _, r := range missing[0].Results {
		promised, found = promised+r.ScoreTotal, found+float64(r.Hits)
	}
	if promised > 1.3*found || found > 1.3*promised {
		t.Errorf("the lists promised %.0f links and held %.0f", promised, found)
	}
	spurious := graphtest.Must(eval.Compare(ctx, g, eval.Spurious, methods, eval.Repeats(1), eval.OnlyAUC()))
	if got, index := spurious[0].AUC.Mean, spurious[1].AUC.Mean; got < index+0.05 {
		t.Errorf("on spurious links auto has AUC %.3f and RA %.3f", got, index)
	}
}

// In ID order, the difference of two IDs would all but give away a link.
func TestIDsAreNoEvidence(t *testing.T) {
	manyFits(t)
	shuffled := rand.New(rand.NewPCG(2, 2)).Perm(400)
	a, b := fit(ring(400, inOrder)), fit(ring(400, func(u int) int64 { return int64(shuffled[u]) }))
	if math.Abs(a.AUC()-b.AUC()) > 0.006 || a.AUC() < 0.95 || a.Notice() != "" {
		t.Errorf("AUC is %.4f in order and %.4f shuffled; notice %q", a.AUC(), b.AUC(), a.Notice())
	}
}

func TestSmallGraphIsRankedExhaustively(t *testing.T) {
	t.Parallel()
	r := graphtest.Sorted(t, fit(graphtest.Karate()))
	r.Check(t, 7, 3, 2)
	r.Check(t, 1000, 1, 3)
	if len(r.Missing) != 561-78 {
		t.Errorf("%d pairs are listed", len(r.Missing))
	}
}

func TestOneScoreAndOneList(t *testing.T) {
	t.Parallel()
	g := ring(300, inOrder)
	m := fit(g, ensemble.Seed(3), ensemble.Workers(1))
	all := topMissing(m, math.MaxInt)
	graphtest.SameLinks(t, "a short list", topMissing(m, 10), all[:10])
	graphtest.SameLinks(t, "a second fit",
		topMissing(fit(g, ensemble.Seed(3), ensemble.Workers(9)), 500, gravlink.Workers(3)), all[:500])
	graphtest.SameLinks(t, "shards", gravlink.MergeMissing(len(all), topMissing(m, len(all), gravlink.Shard(0, 2)),
		topMissing(m, len(all), gravlink.Shard(1, 2))), all)
	if slices.Equal(topMissing(fit(g, ensemble.Seed(4)), 10), all[:10]) {
		t.Error("the seed changes nothing")
	}

	ofNode := graphtest.Must(gravlink.TopMissingFor(ctx, m, all[0].U, 50))
	if ofNode[0] != all[0] {
		t.Errorf("the best link is %v, but its node suggests %v", all[0], ofNode[0])
	}
	spurious := graphtest.Must(gravlink.TopSpurious(ctx, m, 50))
	for _, l := range slices.Concat(all[:50], all[len(all)-50:], ofNode, spurious) {
		if got := graphtest.Must(m.Score(l.V, l.U)); got != l.Score || !(got > 0 && got < 1) {
			t.Fatalf("%v scores %v on its own", l, got)
		}
	}
}

// The command asks for one more than -k, to see a tie.
func TestAShortListIsTheStartOfALongerOne(t *testing.T) {
	manyFits(t)
	m := fit(graphtest.Clustered(1500, 6, 1))
	for _, lengths := range [][]int{{11, 10, 3}, {21, 20, 12}} {
		for u := range int64(200) {
			long := graphtest.Must(gravlink.TopMissingFor(ctx, m, u, lengths[0]))
			for _, k := range lengths[1:] {
				graphtest.SameLinks(t, "a node's list", graphtest.Must(gravlink.TopMissingFor(ctx, m, u, k)), long[:k])
			}
		}
	}
	for _, lengths := range [][2]int{{501, 499}, {1001, 902}} {
		graphtest.SameLinks(t, "the whole list", topMissing(m, lengths[1]), topMissing(m, lengths[0])[:lengths[1]])
	}
}

// Complete cliques less one link push the odds far past what the assumed share allows.
func TestCertainPairsKeepTheirOrder(t *testing.T) {
	manyFits(t)
	var b gravlink.Builder
	for first, clique := int64(0), int64(0); clique < 60; clique++ {
		size := 5 + clique%7
		for u := range size {
			for v := range u {
				if clique >= 7 || u != 1 {
					b.AddLink(first+u, first+v)
				}
			}
		}
		first += size
	}
	links := topMissing(fit(graphtest.Must(b.Graph())), 8)
	for i, l := range links[:7] {
		if l.V != l.U+1 || l.Score < 0.5 || l.Score >= 1 || l.Score == links[i+1].Score {
			t.Errorf("place %d of %v", i, links)
		}
	}
}

func TestSharesScaleButDoNotReorder(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	usual, other := fit(g), fit(g, ensemble.MissingShare(0.01), ensemble.FalseShare(0.5))
	for _, rank := range []func(context.Context, gravlink.Scorer, int, ...gravlink.Option) ([]gravlink.Link,
		error){gravlink.TopMissing, gravlink.TopSpurious} {
		a, b := graphtest.Must(rank(ctx, usual, 30)), graphtest.Must(rank(ctx, other, 30))
		if !slices.EqualFunc(a, b, func(a, b gravlink.Link) bool {
			return a.U == b.U && a.V == b.V && a.Score > b.Score
		}) {
			t.Errorf("the lists are\n%v and\n%v", a, b)
		}
	}
}

func TestTooSmall(t *testing.T) {
	t.Parallel()
	for matrix := range graphtest.All(4) {
		m := fit(matrix.Graph())
		r := graphtest.Sorted(t, m)
		r.Check(t, 3, 2, 2)
		if !strings.Contains(m.Notice(), "too small or too complete") || m.AUC() != 0.5 {
			t.Fatalf("%v: AUC %v, notice %q", matrix, m.AUC(), m.Notice())
		}
		if len(r.Missing) > 0 && !(r.Missing[0].Score <= 0.2) || len(r.Spurious) > 0 && !(r.Spurious[0].Score >= 0.89) {
			t.Fatalf("%v is ranked with confidence: %v, %v", matrix, r.Missing, r.Spurious)
		}
	}
	// 0 and 3 share two neighbours; 4–5 is the one link in no cycle.
	kite := graphtest.NewMatrix(6, [2]int{0, 1}, [2]int{0, 2}, [2]int{1, 2}, [2]int{1, 3}, [2]int{2, 3}, [2]int{4, 5})
	r := graphtest.Sorted(t, fit(kite.Graph()))
	if best, worst := r.Missing[0], r.Spurious[0]; best.U != 0 || best.V != 3 || worst.U != 4 {
		t.Errorf("the best missing link is %v and the worst link %v", best, worst)
	}
}

// Whole folds of these have no link, or nothing to tell pairs apart.
func TestDegenerateGraphs(t *testing.T) {
	manyFits(t)
	matching, cycle, bipartite := graphtest.NewMatrix(250), graphtest.NewMatrix(250), graphtest.NewMatrix(30)
	for u := range 250 {
		matching.Set(u, u^1, u < 200)
		cycle.Set(u, (u+1)%250, true)
	}
	for u, v := range bipartite.Pairs() {
		bipartite.Set(u, v, u < 12 && v >= 12)
	}
	for i, g := range []*gravlink.Graph{graphtest.Star(500), matching.Graph(), cycle.Graph(), bipartite.Graph()} {
		m := fit(g)
		last := graphtest.Must(gravlink.TopMissingFor(ctx, m, int64(g.NumNodes()-1), 5))
		links := slices.Concat(topMissing(m, 5), last, graphtest.Must(gravlink.TopSpurious(ctx, m, 5)))
		for j, l := range links {
			if len(links) != 15 || !(l.Score > 0 && l.Score < 1) || (j < 10) != (l.Score < 0.5) {
				t.Fatalf("graph %d is ranked %v", i, links)
			}
		}
	}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	g := graphtest.LesMiserables()
	m := fit(g)
	for _, l := range slices.Concat(topMissing(m, 5), graphtest.Must(gravlink.TopSpurious(ctx, m, 5))) {
		e := graphtest.Must(m.Explain(l.U, l.V))
		if e.Probability != l.Score || e.Linked != g.HasEdgeBetween(l.U, l.V) ||
			e.LPCA != graphtest.Must(gravlink.DetectCommunities(g).Terms(l.U, l.V)) {
			t.Errorf("%v is explained as %+v", l, e)
		}
		if float64(len(e.Shared)) != graphtest.Must(baselines.CN(g).Score(l.U, l.V)) || len(e.Reasons) == 0 ||
			len(e.Reasons) > 5 {
			t.Errorf("%v is explained as %+v", l, e)
		}
		total := 0.0
		for i, reason := range e.Reasons {
			if total += reason.Effect; reason.Text == "" || strings.Contains(reason.Text, "NaN") ||
				math.Abs(reason.Effect) > math.Abs(e.Reasons[max(i-1, 0)].Effect) {
				t.Errorf("%v has the reasons %+v", l, e.Reasons)
			}
		}
		if (total > 0) == e.Linked {
			t.Errorf("the reasons for %v point the wrong way: %+v", l, e.Reasons)
		}
	}
	leaf := graphtest.Must(m.Explain(graphtest.Must(g.ID("Valjean")), graphtest.Must(g.ID("Labarre"))))
	if len(leaf.Reasons) != 1 || leaf.Reasons[0].Text != "Valjean has 35 other links and Labarre has no other links" {
		t.Errorf("a leaf's link has the reasons %+v", leaf.Reasons)
	}
	if r := leaf.Reasons[0]; r.Family != "degrees" || g.Name(r.Nodes[0]) != "Valjean" ||
		r.Values["first degree"] != 35 {
		t.Errorf("that reason has the fields %+v", r)
	}
	if _, err := m.Explain(0, 99); !errors.Is(err, gravlink.ErrUnknownNode) {
		t.Errorf("an unknown node gives %v", err)
	}
}

func TestInvalidOptions(t *testing.T) {
	for i, option := range []ensemble.Option{ensemble.MissingShare(0), ensemble.MissingShare(math.NaN()),
		ensemble.FalseShare(1), ensemble.Workers(-1)} {
		if _, err := ensemble.Fit(ctx, graphtest.Karate(), option); !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("option %d gives %v", i, err)
		}
	}
}

func TestCancelAtAnyStage(t *testing.T) {
	t.Parallel()
	for _, share := range []float64{0, 0.2, 0.5, 0.95} {
		ctx, cancel := context.WithCancel(ctx)
		m, err := ensemble.Fit(ctx, graphtest.Karate(), ensemble.Progress(func(done, total int) {
			if float64(done) >= share*float64(total) {
				cancel()
			}
		}))
		if cancel(); m != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("cancelling at %v gives %v", share, err)
		}
	}
}
