package gravlink_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/traverse"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func idsOf(nodes []graph.Node) (ids []int64) {
	for _, node := range nodes {
		ids = append(ids, node.ID())
	}
	return ids
}

func TestKaratePartition(t *testing.T) {
	c := gravlink.DetectCommunities(graphtest.Karate())
	parts := c.Partition()
	if want := []int64{1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 17, 18, 22}; len(parts) != 2 ||
		!slices.Equal(idsOf(parts[0]), want) || len(parts[1]) != 20 {
		t.Errorf("partition is %v", parts)
	}
	for id := range int64(36) {
		if c.IsCore(id) != (id == 1 || id == 34) {
			t.Errorf("IsCore(%d) is %v", id, c.IsCore(id))
		}
	}
}

func TestWorkedExamples(t *testing.T) {
	c := gravlink.DetectCommunities(graphtest.Karate())
	for _, test := range []struct {
		u, v int64
		want gravlink.Terms
	}{
		{7, 11, gravlink.Terms{Distance: 2, Force: 3, Shared: 161, TotalU: 100, TotalV: 69, Probability: 164.0 / 169}},
		{25, 34, gravlink.Terms{CommunityU: 1, CommunityV: 1, Distance: 2, Force: 12.75, Shared: 200, TotalU: 39,
			TotalV: 1105, Probability: 212.75 / 1144}},
		{3, 10, gravlink.Terms{Linked: true, CommunityV: 1, Distance: 1, Force: 20, TotalU: 660, TotalV: 54,
			Probability: 654.0 / 694}},
	} {
		if got, err := c.Terms(test.u, test.v); err != nil || got != test.want {
			t.Errorf("Terms(%d, %d) = %+v, %v; want %+v", test.u, test.v, got, err, test.want)
		}
	}
}

func TestKarateReference(t *testing.T) {
	c, pairs := gravlink.DetectCommunities(graphtest.Karate()), 0
	for column, probability := range map[string]func(*gravlink.Communities, int64, int64) (float64, error){
		"connection": gravlink.ConnectionProbability, "break": gravlink.BreakProbability,
	} {
		for _, want := range graphtest.KarateReference(column) {
			pairs++
			if got, err := probability(c, want.U, want.V); err != nil || !graphtest.Close(got, want.Score) {
				t.Errorf("%s of %v is %v, %v", column, want, got, err)
			}
		}
	}
	if pairs != 561 {
		t.Errorf("checked %d pairs", pairs)
	}
}

func checkProbabilities(t graphtest.T, c *gravlink.Communities, naive *naiveLPCA) {
	for u, v := range naive.Pairs() {
		probability, want := gravlink.BreakProbability, naive.breaking
		if !naive.Matrix[u][v] {
			probability, want = gravlink.ConnectionProbability, naive.connection
		}
		got := graphtest.Must(probability(c, int64(u), int64(v)))
		if mirrored := graphtest.Must(probability(c, int64(v), int64(u))); got != mirrored || !(got >= 0 && got <= 1) ||
			!graphtest.Close(got, want(u, v)) {
			t.Fatalf("%v: pair %d–%d gets %v, and %v reversed; want %v", naive.Matrix, u, v, got, mirrored, want(u, v))
		}
	}
}

func checkAgainstNaive(t graphtest.T, m graphtest.Matrix) *gravlink.Communities {
	c, naive := gravlink.DetectCommunities(m.Graph()), newNaiveLPCA(m)
	cores := slices.Compact(slices.Sorted(slices.Values(naive.community)))
	for u := range m {
		got := graphtest.Must(c.Of(int64(u)))
		if c.Len() != len(cores) || cores[got] != naive.community[u] || c.IsCore(int64(u)) != naive.isCore(u) {
			t.Fatalf("%v: communities are %v, want %v", m, c.Partition(), naive.community)
		}
	}
	checkProbabilities(t, c, naive)
	return c
}

// lpcaRanking leaves out the links that cannot break.
func lpcaRanking(t graphtest.T, c *gravlink.Communities) graphtest.Ranking {
	r := graphtest.Sorted(t, gravlink.LPCA(c))
	r.Spurious = slices.DeleteFunc(r.Spurious, func(l gravlink.Link) bool {
		breaking := graphtest.Must(gravlink.BreakProbability(c, l.U, l.V))
		if l.Score != 1-breaking {
			t.Fatalf("link %v has break probability %v", l, breaking)
		}
		return breaking == 0
	})
	return r
}

func TestEverySmallGraph(t *testing.T) {
	k := 0
	for m := range graphtest.All(graphtest.Exhaustive(6)) {
		k = k%11 + 1
		lpcaRanking(t, checkAgainstNaive(t, m)).Check(t, k, 1, 1)
	}
}

func TestLPCAMatchesNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkAgainstNaive(t, graphtest.Draw(t, 24)) })
}

func TestForcesMatchNaive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := graphtest.Draw(t, 16)
		c, naive := gravlink.DetectCommunities(m.Graph()), newNaiveLPCA(m)
		for u, v := range m.Pairs() {
			if got := graphtest.Must(gravlink.Force(c.Graph(), int64(u), int64(v))); got != naive.force(u, v) {
				t.Fatalf("Force(%d, %d) = %v, want %v", u, v, got, naive.force(u, v))
			}
			community := graphtest.Must(c.Of(int64(v)))
			if got := graphtest.Must(gravlink.CommunityForce(c, int64(u), community)); got != naive.pull(u,
				naive.community[v]) {
				t.Fatalf("community %d pulls %d with %v", community, u, got)
			}
		}
	})
}

func drawPartition(t *rapid.T, n int) (labels []int, partition [][]graph.Node) {
	partition = make([][]graph.Node, rapid.IntRange(1, 3).Draw(t, "communities"))
	labels = rapid.SliceOfN(rapid.IntRange(0, len(partition)-1), n, n).Draw(t, "labels")
	for u, label := range labels {
		partition[label] = append(partition[label], simple.Node(u))
	}
	return labels, partition
}

func TestOwnPartition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := graphtest.Draw(t, 24)
		labels, partition := drawPartition(t, len(m))
		c, naive := graphtest.Must(gravlink.NewCommunities(m.Graph(), partition)), newNaiveLPCA(m)
		naive.community = labels
		checkProbabilities(t, c, naive)
		if got := c.Partition(); !slices.EqualFunc(got, partition, slices.Equal) {
			t.Fatalf("Partition() = %v, want %v", got, partition)
		}
	})
}

func TestLPCARankingIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := graphtest.Draw(t, 50)
		c := gravlink.DetectCommunities(m.Graph())
		if rapid.Bool().Draw(t, "own partition") {
			_, partition := drawPartition(t, len(m))
			c = graphtest.Must(gravlink.NewCommunities(m.Graph(), partition))
		}
		r := lpcaRanking(t, c)
		r.Check(t, math.MaxInt, 2, 1)
		for range 3 {
			r.Check(t, rapid.IntRange(0, len(r.Missing)+1).Draw(t, "k"), rapid.IntRange(1, 4).Draw(t, "workers"),
				rapid.IntRange(1, 4).Draw(t, "parts"))
		}
	})
}

func TestLPCARankingOnLargerGraphs(t *testing.T) {
	for _, g := range []*gravlink.Graph{graphtest.LesMiserables(), graphtest.Clustered(200, 1, 1),
		graphtest.Clustered(200, 3, 2), graphtest.Random(200, 260, 3)} {
		r := lpcaRanking(t, gravlink.DetectCommunities(g))
		for _, k := range []int{1, 30, 1000} {
			r.Check(t, k, 3, 2)
		}
	}
}

func TestCommunitiesAreConnectedAndCoverTheNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.Draw(t, 80).Graph()
		var all []int64
		for _, members := range gravlink.DetectCommunities(g).Partition() {
			ids := idsOf(members)
			search := traverse.BreadthFirst{Traverse: func(e graph.Edge) bool {
				return slices.Contains(ids, e.To().ID())
			}}
			search.Walk(g, members[0], nil)
			if slices.ContainsFunc(members, func(u graph.Node) bool { return !search.Visited(u) }) {
				t.Fatalf("community %v is not connected", ids)
			}
			all = append(all, ids...)
		}
		if slices.Sort(all); !slices.Equal(all, slices.Collect(g.NodeIDs())) {
			t.Fatalf("the communities hold %v", all)
		}
	})
}

func errOf[T any](_ T, err error) error { return err }

func TestLPCARefusesBadInput(t *testing.T) {
	g := graphtest.NewMatrix(3, [2]int{0, 1}, [2]int{1, 2}).Graph()
	c := gravlink.DetectCommunities(g)
	own := func(nodes ...graph.Node) error {
		return errOf(gravlink.NewCommunities(g, [][]graph.Node{{simple.Node(0), simple.Node(1)}, nodes}))
	}
	for name, test := range map[string]struct{ got, want error }{
		"connect unknown":   {errOf(gravlink.ConnectionProbability(c, 0, 9)), gravlink.ErrUnknownNode},
		"connect same":      {errOf(gravlink.ConnectionProbability(c, 0, 0)), gravlink.ErrSameNode},
		"connect a link":    {errOf(gravlink.ConnectionProbability(c, 0, 1)), gravlink.ErrLinked},
		"break unknown":     {errOf(gravlink.BreakProbability(c, -1, 0)), gravlink.ErrUnknownNode},
		"break wrapped ID":  {errOf(gravlink.BreakProbability(c, 1<<32, 1)), gravlink.ErrUnknownNode},
		"break same":        {errOf(gravlink.BreakProbability(c, 1, 1)), gravlink.ErrSameNode},
		"break no link":     {errOf(gravlink.BreakProbability(c, 0, 2)), gravlink.ErrNotLinked},
		"force same":        {errOf(gravlink.Force(g, 1, 1)), gravlink.ErrSameNode},
		"terms unknown":     {errOf(c.Terms(1, 3)), gravlink.ErrUnknownNode},
		"unknown community": {errOf(gravlink.CommunityForce(c, 0, 1)), gravlink.ErrArgument},
		"omitted node":      {own(), gravlink.ErrPartition},
		"repeated node":     {own(simple.Node(2), simple.Node(1)), gravlink.ErrPartition},
		"foreign node":      {own(simple.Node(2), simple.Node(3)), gravlink.ErrPartition},
		"nil node":          {own(simple.Node(2), nil), gravlink.ErrPartition},
	} {
		if !errors.Is(test.got, test.want) {
			t.Errorf("%s: got %v, want %v", name, test.got, test.want)
		}
	}
}

func TestLPCAsListsOnAStarThatIsDivided(t *testing.T) {
	g, partition := graphtest.Star(80), make([][]graph.Node, 2)
	for id := range g.NodeIDs() {
		side := csr.One(id%5 == 1)
		partition[side] = append(partition[side], g.Node(id))
	}
	graphtest.Sorted(t, gravlink.LPCA(graphtest.Must(gravlink.NewCommunities(g, partition)))).Check(t, 1, 1, 1)
}
