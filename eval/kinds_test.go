package eval_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// messageLog has one event at each time from 1, among 40 names.
func messageLog(events int, layers gravlink.Layers) *gravlink.Graph {
	b, random := gravlink.Builder{Layers: layers | gravlink.Timed}, rand.New(rand.NewPCG(1, 2))
	for time := range events {
		u := random.Int64N(40)
		b.AddLinkWith(u, (u+1+random.Int64N(39))%40, gravlink.Values{Time: float64(time + 1)})
	}
	return must(b.Graph())
}

func TestSplitsOfEveryKindOfGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.DrawLog(t, graphtest.DrawLayers(t), 12).Graph()
		task, option := eval.Missing,
			rapid.SampledFrom(options{{}, eval.DegreeMatched(), eval.Connected()}).Draw(t, "option")
		if rapid.Bool().Draw(t, "spurious") {
			task, option = eval.Spurious, eval.Plant(rapid.SampledFrom(eval.Noises()).Draw(t, "noise"))
		}
		split, err := eval.NewSplit(g, task, option, eval.Share(0.3), eval.Seed(rapid.Uint64().Draw(t, "seed")))
		if errors.Is(err, eval.ErrTooFew) {
			return
		}
		training, positives, possible := must(split, err).Graph(), split.Positives(), possiblePairs(g)
		if training.Layers() != g.Layers() || len(positives) != int(math.Round(0.3*float64(g.NumLinks()))) {
			t.Fatalf("layers %b and %d positives", training.Layers(), len(positives))
		}
		for _, p := range slices.Concat(positives, split.Negatives()) {
			wantLink := slices.Contains(positives, p) == (task == eval.Missing)
			if !slices.Contains(possible, p) || g.HasLink(p.U, p.V) != wantLink {
				t.Fatalf("%v is impossible, or of the wrong class", p)
			}
		}
		changed := 0
		for _, p := range possible {
			before, was := g.LinkWeight(p.U, p.V)
			after, is := training.LinkWeight(p.U, p.V)
			if (was != is) != slices.Contains(positives, p) || was && is && before != after {
				t.Fatalf("%v had weight %v and has %v", p, before, after)
			} else if was != is {
				changed++
			}
		}
		if changed != len(positives) {
			t.Fatal("a positive repeats")
		}
	})
}

func TestEveryUnlinkedPairOfAKindIsANegative(t *testing.T) {
	for _, layers := range []gravlink.Layers{gravlink.Directed, gravlink.TwoSided} {
		g := messageLog(300, layers)
		want := slices.DeleteFunc(possiblePairs(g), func(p gravlink.Pair) bool { return g.HasLink(p.U, p.V) })
		if got := must(eval.NewSplit(g, eval.Missing)).Negatives(); !slices.Equal(got, want) {
			t.Errorf("layers %b: %d negatives, want %d", layers, len(got), len(want))
		}
	}
}

func TestMatchedNegativesGoByOutAndInDegree(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Directed}
	for _, link := range [][2]int64{{0, 1}, {0, 2}, {0, 3}, {1, 0}, {1, 2}, {4, 2}} {
		b.AddLink(link[0], link[1])
	}
	g, out, in := must(b.Graph()), []float64{3, 2, 0, 0, 1}, []float64{1, 1, 3, 1, 0}
	counts, draws := map[gravlink.Pair]float64{}, 0.0
	for seed := range uint64(50) {
		for _, p := range must(eval.NewSplit(g, eval.Missing, eval.DegreeMatched(), eval.Seed(seed))).Negatives() {
			counts[p], draws = counts[p]+1, draws+1
		}
	}
	for _, p := range possiblePairs(g) {
		if want := draws * out[p.U] * in[p.V] / 5; !g.HasLink(p.U, p.V) { // 1→3, 4→0, 4→1 and 4→3
			near(t, "draws", counts[p], want, 4.5*math.Sqrt(want))
		}
	}
}

func TestReversedLinksTestDirectionAlone(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Directed}
	for u, v := range lesMiserables().Links() {
		if b.AddLink(u, v); (u+v)%3 == 0 {
			b.AddLink(v, u)
		}
	}
	g := must(b.Graph())
	split := must(eval.NewSplit(g, eval.Missing, eval.Share(0.3), eval.Reversed()))
	for _, p := range split.Negatives() {
		if g.HasLink(p.U, p.V) || !slices.Contains(split.Positives(), gravlink.Pair{U: p.V, V: p.U}) {
			t.Errorf("%v is not the absent reverse of a positive", p)
		}
	}
	upward := fitFormula(func(u, v int64) float64 { return float64(v - u) })
	near(t, "AUC with the right direction", must(eval.Measure(t.Context(), split, upward)).AUC, 1, 0)
	near(t, "AUC without direction", must(eval.Measure(t.Context(), split, fitRA)).AUC, 0.5, 0)
}

func TestOnlySourcesHaveListsToMeasure(t *testing.T) {
	for _, layers := range []gravlink.Layers{gravlink.Directed, gravlink.TwoSided} {
		split := must(eval.NewSplit(messageLog(300, layers), eval.Missing))
		positives := split.Positives()
		oracle := fitFormula(func(u, v int64) float64 {
			if slices.Contains(positives, gravlink.Pair{U: u, V: v}) {
				return 2
			}
			return 1
		})
		got := must(eval.Measure(t.Context(), split, oracle, eval.PerNode(10)))
		if got.NodeRecall != 1 || got.NodeNDCG != 1 || got.Precision != 1 || got.AveragePrecision != 1 {
			t.Errorf("layers %b: knowing the answers gives %+v", layers, got)
		}
	}
}

func TestMatchLinksKeepsDirectionAndSides(t *testing.T) {
	build := func(layers gravlink.Layers, ends ...int64) *gravlink.Graph {
		b := gravlink.Builder{Layers: layers}
		for link := range slices.Chunk(ends, 2) {
			b.AddLink(link[0], link[1])
		}
		return must(b.Graph())
	}
	for _, layers := range []gravlink.Layers{gravlink.Directed, gravlink.TwoSided} {
		g := build(layers, 1, 2, 2, 3, 3, 1)
		match := eval.MatchLinks(g, build(layers, 1, 2, 2, 1, 9, 1))
		if len(match.New) != 1 || g.Name(match.New[0].U) != "2" || g.Name(match.New[0].V) != "1" ||
			len(match.Shared) != 1 || match.Unknown != 1 {
			t.Errorf("layers %b: %+v", layers, match)
		}
	}
	later := simple.NewDirectedGraph()
	later.SetEdge(simple.Edge{F: simple.Node(2), T: simple.Node(1)})
	if match := eval.MatchLinks(build(gravlink.Directed, 1, 2), later); len(match.New) != 1 || len(match.Shared) != 0 {
		t.Errorf("from gonum: %+v", match)
	}
}

func possiblePairs(g *gravlink.Graph) (list []gravlink.Pair) {
	for u, v := range graphtest.PossiblePairs(g) {
		list = append(list, gravlink.Pair{U: u, V: v})
	}
	return list
}
