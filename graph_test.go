package gravlink_test

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/testgraph"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func linksOf(g *gravlink.Graph) (links []gravlink.Pair) {
	for u, v := range g.Links() {
		links = append(links, gravlink.Pair{U: u, V: v})
	}
	return links
}

func gonumBuilder(nodes []graph.Node, lines []testgraph.WeightedLine, _, _ float64) (graph.Graph, []graph.Node,
	[]testgraph.Edge, float64, float64, bool) {
	source := simple.NewUndirectedGraph()
	for _, node := range nodes {
		source.AddNode(simple.Node(node.ID()))
	}
	var edges []testgraph.Edge
	for _, line := range lines {
		if u, v := line.From().ID(), line.To().ID(); u != v {
			edge := simple.Edge{F: simple.Node(u), T: simple.Node(v)}
			source.SetEdge(edge)
			edges = append(edges, edge)
		}
	}
	return gravlink.NewGraph(source), graph.NodesOf(source.Nodes()), edges, math.NaN(), math.NaN(), len(edges) > 0 ||
		len(lines) == 0
}

func TestGonumContract(t *testing.T) {
	testgraph.EdgeExistence(t, gonumBuilder, true)
	testgraph.NodeExistence(t, gonumBuilder)
	testgraph.ReturnAdjacentNodes(t, gonumBuilder, true, true)
	testgraph.ReturnAllEdges(t, gonumBuilder, true)
	testgraph.ReturnAllNodes(t, gonumBuilder, true)
	testgraph.ReturnEdgeSlice(t, gonumBuilder, true)
	testgraph.ReturnNodeSlice(t, gonumBuilder, true)
}

func TestBuilderMatchesMaps(t *testing.T) {
	small := rapid.Map(rapid.IntRange(0, 200), strconv.Itoa)
	numbers := rapid.Map(rapid.SampledFrom([]int64{-1, -7, math.MinInt64, math.MaxInt64, math.MaxInt32,
		math.MaxInt32 + 1, 1 << 30, 70000}), func(id int64) string { return strconv.FormatInt(id, 10) })
	words := rapid.SampledFrom([]string{"", "a", "B", "007", "+7", "-0", "-", "7.0", "9223372036854775808", "李"})
	rapid.Check(t, func(t *rapid.T) {
		kinds := []*rapid.Generator[string]{small, numbers, words}[:rapid.IntRange(1, 3).Draw(t, "kinds")]
		rows := rapid.SliceOf(rapid.SliceOfN(rapid.OneOf(kinds...), 1, 2)).Draw(t, "rows")

		var want gravlink.Dropped
		ids, links, numbered := map[string]int64{}, map[[2]string]bool{}, true
		for _, row := range rows {
			for _, name := range row {
				ids[name], _ = strconv.ParseInt(name, 10, 64)
				numbered = numbered && strconv.FormatInt(ids[name], 10) == name
			}
			switch link := [2]string{slices.Min(row), slices.Max(row)}; {
			case len(row) == 1:
			case row[0] == row[1]:
				want.SelfLoops++
			case links[link]:
				want.Repeats++
			default:
				links[link] = true
			}
		}
		for i, name := range slices.Sorted(maps.Keys(ids)) {
			if !numbered {
				ids[name] = int64(i)
			}
		}

		var b gravlink.Builder
		for i, row := range rapid.Permutation(rows).Draw(t, "order") {
			switch byNumber := numbered && i%2 == 0; {
			case len(row) == 1 && byNumber:
				b.AddNode(ids[row[0]])
			case len(row) == 1:
				b.AddNamedNode(row[0])
			case byNumber:
				b.AddLink(ids[row[0]], ids[row[1]])
			default:
				b.AddNamedLink(row[0], row[1])
			}
		}
		g := graphtest.Must(b.Graph())
		if !slices.Equal(slices.Collect(g.NodeIDs()), slices.Sorted(maps.Values(ids))) || g.NumLinks() != len(links) ||
			g.Dropped() != want {
			t.Fatalf("nodes %v, links %v, dropped %+v; want %v, %v, %+v", slices.Collect(g.NodeIDs()), linksOf(g),
				g.Dropped(), ids, links, want)
		}
		for name, id := range ids {
			if got, err := g.ID(name); err != nil || got != id || g.Name(id) != name {
				t.Fatalf("%q has ID %d, %v, and %d is named %q", name, got, err, id, g.Name(id))
			}
		}
		for link := range links {
			if !g.HasEdgeBetween(ids[link[1]], ids[link[0]]) {
				t.Fatalf("link %q is lost", link)
			}
		}
		if _, err := g.ID("201"); !errors.Is(err, gravlink.ErrUnknownNode) {
			t.Fatalf("an unknown name gives %v", err)
		}
	})
}

// Enough rows for several blocks and builders, with lists long enough for the radix sort.
func TestBuilderOnManyRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b gravlink.Builder
	var want []gravlink.Pair
	for range 150_000 {
		u, v := random.Int64N(1+random.Int64N(300)), 300+random.Int64N(1+random.Int64N(100_000))
		b.AddLink(v, u)
		want = append(want, gravlink.Pair{U: u, V: v})
	}
	slices.SortFunc(want, func(a, b gravlink.Pair) int { return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V)) })
	want = slices.Compact(want)
	g := graphtest.Must(b.Graph())
	if !slices.Equal(linksOf(g), want) || g.Dropped().Repeats != 150_000-len(want) {
		t.Errorf("%d links and %+v; want %d links", g.NumLinks(), g.Dropped(), len(want))
	}
	if empty := graphtest.Must(b.Graph()); empty.NumNodes() != 0 {
		t.Errorf("the Builder kept %d nodes", empty.NumNodes())
	}
}

func TestImports(t *testing.T) {
	directed := simple.NewWeightedDirectedGraph(0, 0)
	parallel := multi.NewUndirectedGraph()
	for _, link := range [][2]int64{{1, 0}, {0, 1}, {2, 1}, {2, 2}} {
		u, v := simple.Node(link[0]), simple.Node(link[1])
		parallel.SetLine(parallel.NewLine(u, v))
		if u != v {
			directed.SetWeightedEdge(directed.NewWeightedEdge(u, v, 2))
		}
	}
	path := graphtest.NewMatrix(3, [2]int{0, 1}, [2]int{1, 2}).Graph()
	fromMatrix := func(m mat.Matrix) *gravlink.Graph { return graphtest.Must(gravlink.FromMatrix(m)) }
	for name, test := range map[string]struct {
		g    *gravlink.Graph
		want gravlink.Dropped
	}{
		"directed":   {gravlink.NewGraph(directed), gravlink.Dropped{Repeats: 1, Direction: true, Weights: true}},
		"multigraph": {gravlink.NewGraph(parallel), gravlink.Dropped{Repeats: 1, SelfLoops: 1}},
		"dense": {fromMatrix(mat.NewDense(3, 3, []float64{1, 0, 0, -3, 0, 1, 0, 1, 0})),
			gravlink.Dropped{SelfLoops: 1, Direction: true, Weights: true}},
		"banded":     {fromMatrix(mat.NewSymBandDense(3, 1, []float64{0, 1, 0, 1, 0, 0})), gravlink.Dropped{}},
		"view":       {fromMatrix(path.Adjacency()), gravlink.Dropped{}},
		"view by At": {fromMatrix(mat.DenseCopyOf(path.Adjacency())), gravlink.Dropped{}},
	} {
		if !slices.Equal(linksOf(test.g), linksOf(path)) || test.g.Dropped() != test.want {
			t.Errorf("%s: links %v, dropped %+v", name, linksOf(test.g), test.g.Dropped())
		}
	}
	if gravlink.NewGraph(path) != path || gravlink.NewGraph(nil).NumNodes() != 0 ||
		fromMatrix(&mat.Dense{}).NumNodes() != 0 {
		t.Error("a Graph must pass through, and nothing must give the empty graph")
	}
	for _, m := range []mat.Matrix{nil, mat.NewDense(2, 3, nil), mat.NewDense(2, 2, []float64{0, 1, math.NaN(), 0})} {
		if _, err := gravlink.FromMatrix(m); !errors.Is(err, gravlink.ErrMatrix) {
			t.Errorf("FromMatrix(%v) gives %v", m, err)
		}
	}
}
