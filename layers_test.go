package gravlink_test

import (
	"errors"
	"maps"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func drawLog(t *rapid.T) graphtest.Log { return graphtest.DrawLog(t, graphtest.DrawLayers(t), 12) }

func TestLayersHoldTheRowsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := drawLog(t)
		g := log.Graph()
		log.Check(t, g)
		log.Rows = rapid.Permutation(log.Rows).Draw(t, "order")
		if !reflect.DeepEqual(g, log.Graph()) {
			t.Fatalf("the order of the rows changed the graph")
		}
	})
}

func TestUntilIsTheGraphOfTheEarlierRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, moment := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 12),
			float64(rapid.IntRange(-4, 9).Draw(t, "moment"))
		then := graphtest.Must(log.Graph().Until(moment))
		log.Nodes = log.AllNodes()
		log.Rows = slices.DeleteFunc(log.Rows, func(row gravlink.NamedLink) bool { return row.Time > moment })
		log.Check(t, then)
	})
}

func TestSidesCanBeChosenFromTheEnds(t *testing.T) {
	var b gravlink.Builder
	b.AddLink(32, 2_000_000_000)
	b.AddNamedLink("ann", "2000000000")
	b.AddNamedLink("ann", "2000000000")
	if got, want := b.Ends(), (gravlink.EndCounts{First: 2, Second: 1, Links: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	b.AddLink(32, 32)
	if got := b.Ends(); got.Both != 1 {
		t.Errorf("got %+v", got)
	}
	b.Layers = gravlink.TwoSided
	g := graphtest.Must(b.Graph())
	customer, product := graphtest.Must(g.IDOn(gravlink.FirstSide, "32")),
		graphtest.Must(g.IDOn(gravlink.SecondSide, "32"))
	if g.NumNodes() != 4 || !g.HasLink(customer, product) || g.Dropped() != (gravlink.Dropped{Repeats: 1}) {
		t.Errorf("got %d nodes, links %v and %+v", g.NumNodes(), maps.Collect(g.Links()), g.Dropped())
	}
	if _, err := g.ID("32"); !errors.Is(err, gravlink.ErrAmbiguous) {
		t.Errorf("a name on both sides gives %v", err)
	}
}

func TestKeysFollowNamesAndSides(t *testing.T) {
	key := func(layers gravlink.Layers, other string, side gravlink.Side) uint64 {
		g := graphtest.Log{Layers: layers, Rows: []gravlink.NamedLink{{U: "7", V: "7"}, {U: other, V: "7"}}}.Graph()
		u, _ := (*csr.Network)(g).Flat().Find(graphtest.Must(g.IDOn(side, "7")))
		return (*csr.Network)(g).Flat().Key(u)
	}
	const want = 0x63cbe1e459320dd7 // the first output of SplitMix64 from the seed 7
	if key(0, "9", 0) != want || key(0, "!", 0) != want || key(gravlink.TwoSided, "1", gravlink.FirstSide) != want ||
		key(gravlink.TwoSided, "1", gravlink.SecondSide) == want {
		t.Errorf("node 7 has the key %x", key(0, "9", 0))
	}
}

func TestBadValuesAreErrors(t *testing.T) {
	for name, test := range map[string]struct {
		layers gravlink.Layers
		values gravlink.Values
	}{
		"zero weight":     {gravlink.Weighted, gravlink.Values{}},
		"negative weight": {gravlink.Weighted, gravlink.Values{Weight: -1}},
		"huge weight":     {gravlink.Weighted, gravlink.Values{Weight: 1e300}},
		"NaN weight":      {gravlink.Weighted, gravlink.Values{Weight: math.NaN()}},
		"infinite time":   {gravlink.Timed, gravlink.Values{Time: math.Inf(1)}},
		"unkept weight":   {gravlink.Timed, gravlink.Values{Weight: 2}},
		"unkept time":     {0, gravlink.Values{Time: 2}},
		"unknown layer":   {64, gravlink.Values{}},
	} {
		b := gravlink.Builder{Layers: test.layers}
		b.AddLinkWith(1, 2, test.values)
		if _, err := b.Graph(); !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	late, timeless := gravlink.Builder{}, gravlink.Builder{Layers: gravlink.Timed}
	late.AddLink(1, 2)
	late.Layers = gravlink.Weighted
	timeless.AddLink(1, 2)
	for i, err := range []error{errOf(late.Graph()), errOf(timeless.Graph()), errOf(graphtest.Karate().Until(1))} {
		if !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
}

func TestRepeatedRowsTakeNoMemory(t *testing.T) {
	const rows, links = 12_000_000, 50
	for _, layers := range []gravlink.Layers{0, gravlink.Directed | gravlink.Weighted} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		b := gravlink.Builder{Layers: layers}
		for row := range int64(rows) {
			b.AddLink(row/100%links, -1)
		}
		runtime.GC()
		runtime.ReadMemStats(&after)
		if held := int64(after.HeapAlloc) - int64(before.HeapAlloc); held > 3*rows {
			t.Errorf("the Builder holds %d bytes", held)
		}
		g := graphtest.Must(b.Graph())
		if weight, _ := g.LinkWeight(7, -1); g.NumLinks() != links || g.Dropped().Repeats != rows-links ||
			g.Weighted() && weight != rows/links {
			t.Errorf("got %d links, %+v and a weight of %v", g.NumLinks(), g.Dropped(), weight)
		}
	}
}

func TestDirectedViewGivesTheGraphBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]gravlink.Layers{gravlink.Directed, gravlink.TwoSided}).Draw(t, "kind")
		g := graphtest.DrawLog(t, kind|gravlink.Weighted, 12).Graph()
		view, keep := g.DirectedView(), gravlink.Keep{Direction: true, Weights: true}
		if g.TwoSided() {
			keep.Side = func(node graph.Node) gravlink.Side { return g.Side(node.ID()) }
		}
		back := graphtest.Must(gravlink.FromGraph(view, keep))
		for u := range g.NodeIDs() {
			for v := range g.NodeIDs() {
				want, linked := g.LinkWeight(u, v)
				linked = linked && g.Side(u) != gravlink.SecondSide
				to := slices.ContainsFunc(graph.NodesOf(view.To(v)), func(node graph.Node) bool {
					return node.ID() == u
				})
				if got, _ := back.LinkWeight(u, v); got != want || to != linked || (view.Edge(u, v) != nil) != linked {
					t.Fatalf("%d→%d has weight %v, want %v; To lists it: %v", u, v, got, want, to)
				}
			}
		}
		if back.Layers() != g.Layers() || back.NumLinks() != g.NumLinks() {
			t.Fatalf("got layers %b and %d links", back.Layers(), back.NumLinks())
		}
	})
}

func TestFromGraphKeepsTheWeightsOfOurOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided}).Draw(t, "kind")
		g := graphtest.DrawLog(t, kind|gravlink.Weighted, 12).Graph()
		keep := gravlink.Keep{Direction: g.Directed(), Weights: true}
		if g.TwoSided() {
			keep.Side = func(node graph.Node) gravlink.Side { return g.Side(node.ID()) }
		}
		for _, source := range []graph.Graph{g, g.DirectedView()} {
			back := graphtest.Must(gravlink.FromGraph(source, keep))
			if back.Layers() != g.Layers() || back.NumLinks() != g.NumLinks() ||
				back.Dropped() != (gravlink.Dropped{}) {
				t.Fatalf("%T: got layers %b, %d links and %+v", source, back.Layers(), back.NumLinks(), back.Dropped())
			}
			for u, v := range g.Links() {
				want, _ := g.LinkWeight(u, v)
				if got, _ := back.LinkWeight(u, v); got != want {
					t.Fatalf("%T: %d–%d weighs %v, want %v", source, u, v, got, want)
				}
			}
		}
	})
}

func TestFromGraphKeepsEachLine(t *testing.T) {
	m := multi.NewWeightedDirectedGraph()
	for _, weight := range []float64{2, 3} {
		m.SetWeightedLine(m.NewWeightedLine(multi.Node(9), multi.Node(4), weight))
	}
	g := graphtest.Must(gravlink.FromGraph(m,
		gravlink.Keep{Direction: true, Weights: true, Time: func(link any) float64 {
			return -link.(graph.WeightedLine).Weight()
		}}))
	graphtest.Log{Layers: gravlink.Directed | gravlink.Weighted | gravlink.Timed, Rows: []gravlink.NamedLink{
		{U: "9", V: "4", Values: gravlink.Values{Weight: 2, Time: -2}},
		{U: "9", V: "4", Values: gravlink.Values{Weight: 3, Time: -3}},
	}}.Check(t, g)
	if _, err := gravlink.FromGraph(m, gravlink.Keep{Side: func(graph.Node) gravlink.Side {
		return gravlink.FirstSide
	}}); !errors.Is(err, gravlink.ErrSameSide) {
		t.Errorf("a link within a side gives %v", err)
	}
	for _, keep := range []gravlink.Keep{{Direction: true}, {Weights: true}, {Side: func(graph.Node) gravlink.Side {
		return gravlink.NoSide
	}}} {
		if _, err := gravlink.FromGraph(graphtest.Karate(), keep); !errors.Is(err, gravlink.ErrArgument) {
			t.Errorf("%+v gives %v", keep, err)
		}
	}
}

func TestFromMatrixWithLayers(t *testing.T) {
	link := func(u, v string, weight float64) gravlink.NamedLink {
		return gravlink.NamedLink{U: u, V: v, Values: gravlink.Values{Weight: weight}}
	}
	wide, square := mat.NewDense(1, 3, []float64{2, 0, 3}), mat.NewDense(2, 2, []float64{1, 2, 3, 0})
	graphtest.Log{
		Layers: gravlink.TwoSided | gravlink.Weighted,
		Nodes:  []gravlink.NamedNode{{Name: "1", Side: gravlink.SecondSide}},
		Rows:   []gravlink.NamedLink{link("0", "0", 2), link("0", "2", 3)},
	}.Check(t, graphtest.Must(gravlink.FromMatrix(wide, gravlink.TwoSided, gravlink.Weighted)))
	graphtest.Log{Layers: gravlink.Directed | gravlink.Weighted,
		Rows: []gravlink.NamedLink{link("0", "1", 2), link("1", "0", 3)}}.
		Check(t, graphtest.Must(gravlink.FromMatrix(square, gravlink.Directed|gravlink.Weighted)))
	for i, err := range []error{
		errOf(gravlink.FromMatrix(wide, gravlink.Directed)), errOf(gravlink.FromMatrix(square, gravlink.Weighted)),
		errOf(gravlink.FromMatrix(mat.NewDense(1, 1, []float64{-1}), gravlink.TwoSided|gravlink.Weighted)),
	} {
		if !errors.Is(err, gravlink.ErrMatrix) {
			t.Errorf("call %d gives %v", i, err)
		}
	}
}

func TestPlantedLinksKeepTheLayersAndComeOutAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := drawLog(t)
		g := log.Graph()
		net := (*csr.Network)(g).Flat()
		var planted []csr.Pair
		for u, v := range graphtest.PossiblePairs(g) {
			if !g.HasLink(u, v) && rapid.Bool().Draw(t, "plant") {
				planted = append(planted, graphtest.Must(net.Ends(u, v)))
			}
		}
		with := net.With(planted)
		for _, p := range planted {
			logged := slices.ContainsFunc(with.Events(), func(e csr.Event) bool { return e.Pair() == p })
			if with.Weight(p.U, p.V) <= 0 || logged != net.Timed() || with.Links() != net.Links()+len(planted) {
				t.Fatalf("%v is not planted", p)
			}
		}
		log.Check(t, (*gravlink.Graph)(with.Without(planted)))
	})
}
