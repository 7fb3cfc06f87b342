package eval_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

// reaches looks for v among the neighbours of u, so it tests one direction only.
func reaches(g *gravlink.Graph, u, v int64) bool {
	return slices.ContainsFunc(graph.NodesOf(g.From(u)), func(n graph.Node) bool { return n.ID() == v })
}

func TestSplitDiffersFromTheGraphByItsPositivesOnly(t *testing.T) {
	ids := rapid.SampledFrom([]int64{math.MinInt64, -7, 0, 1, 2, 5, 40, 41, math.MaxInt64})
	rapid.Check(t, func(t *rapid.T) {
		var b gravlink.Builder
		for _, ends := range rapid.SliceOfN(rapid.SliceOfN(ids, 2, 2), 5, 60).Draw(t, "links") {
			b.AddLink(ends[0], ends[1])
		}
		g, task := must(b.Graph()), rapid.SampledFrom(bothTasks).Draw(t, "task")
		share := rapid.SampledFrom([]float64{0.1, 0.3, 0.6}).Draw(t, "share")
		options := []eval.Option{eval.Share(share), eval.Seed(rapid.Uint64().Draw(t, "seed"))}
		connected, matched := task == eval.Missing && rapid.Bool().Draw(t, "connected"), rapid.Bool().Draw(t, "matched")
		if connected {
			options = append(options, eval.Connected())
		}
		if matched {
			options = append(options, eval.DegreeMatched())
		} else if task == eval.Spurious {
			options = append(options, eval.Plant(rapid.SampledFrom(eval.Noises()).Draw(t, "noise")))
		}
		split, err := eval.NewSplit(g, task, options...)
		if errors.Is(err, eval.ErrTooFew) {
			t.Skip()
		}
		training, positives, negatives := must(split, err).Graph(), split.Positives(), split.Negatives()

		nodes := slices.Collect(g.NodeIDs())
		if !slices.Equal(slices.Collect(training.NodeIDs()), nodes) {
			t.Fatal("the nodes changed")
		}
		changed := 0
		for _, u := range nodes {
			for _, v := range nodes {
				pair, linked := gravlink.Pair{U: min(u, v), V: max(u, v)}, g.HasEdgeBetween(u, v)
				positive, negative := slices.Contains(positives, pair), slices.Contains(negatives, pair)
				if reaches(training, u, v) != (linked != positive) {
					t.Fatalf("%d→%d: linked %v, positive %v, but in training %v", u, v, linked, positive,
						linked == positive)
				}
				eligible := u != v && linked == (task == eval.Spurious)
				if positive && (eligible || u == v) || negative && !eligible || eligible && !negative && !matched {
					t.Fatalf("%v: linked %v, positive %v, negative %v", pair, linked, positive, negative)
				}
				if positive && u < v {
					changed++
				}
			}
		}
		if want := int(math.Round(share * float64(g.NumLinks()))); changed != want || len(positives) != want {
			t.Fatalf("%d positives, %d of them different; want %d", len(positives), changed, want)
		}
		if connected && len(topo.ConnectedComponents(training)) != len(topo.ConnectedComponents(g)) {
			t.Fatal("a piece came apart")
		}
	})
}

func TestSplitKeepsNames(t *testing.T) {
	g := lesMiserables()
	training := must(eval.NewSplit(g, eval.Missing, eval.Share(0.9))).Graph()
	for id := range g.NodeIDs() {
		if training.Name(id) != g.Name(id) {
			t.Errorf("%q became %q", g.Name(id), training.Name(id))
		}
	}
}

func TestDrawsHaveTheStatedChances(t *testing.T) {
	// A hub with leaves, a triangle on it, a tail and an isolated node.
	g := read("source,target\n0,1\n0,2\n0,3\n0,4\n0,5\n4,5\n5,6\n6,7\n8,8\n")
	equal := func(_, _ int64) int { return 1 }
	byDegree := func(u, v int64) int { return g.Degree(u) * g.Degree(v) }
	for name, c := range map[string]struct {
		task   eval.Task
		option eval.Option
		drawn  func(*eval.Split) []gravlink.Pair
		linked bool
		weight func(u, v int64) int
	}{
		"hidden links":        {eval.Missing, eval.Option{}, (*eval.Split).Positives, true, equal},
		"false links":         {eval.Spurious, eval.Option{}, (*eval.Split).Positives, false, equal},
		"matched false links": {eval.Spurious, eval.DegreeMatched(), (*eval.Split).Positives, false, byDegree},
		"negatives":           {eval.Missing, eval.Option{}, (*eval.Split).Negatives, false, equal},
		"matched negatives":   {eval.Missing, eval.DegreeMatched(), (*eval.Split).Negatives, false, byDegree},
		"true links":          {eval.Spurious, eval.Option{}, (*eval.Split).Negatives, true, equal},
	} {
		counts, draws := map[gravlink.Pair]float64{}, 0.0
		for seed := range uint64(4000) {
			for _, pair := range c.drawn(must(eval.NewSplit(g, c.task, c.option, eval.Negatives(3), eval.Seed(seed)))) {
				counts[pair]++
				draws++
			}
		}
		weights, total := map[gravlink.Pair]float64{}, 0.0
		for v := range int64(g.NumNodes()) {
			for u := range v {
				if g.HasEdgeBetween(u, v) == c.linked {
					weights[gravlink.Pair{U: u, V: v}] = float64(c.weight(u, v))
					total += float64(c.weight(u, v))
				}
			}
		}
		for pair, weight := range weights {
			want := draws * weight / total
			near(t, name, counts[pair], want, 4.5*math.Sqrt(want))
		}
	}
}

func TestSplitsOfExtremeGraphs(t *testing.T) {
	almostComplete := graphOf(400, func(u, v int64) bool { return u != 7 || v != 300 })
	for _, option := range []eval.Option{{}, eval.DegreeMatched()} {
		negatives := must(eval.NewSplit(almostComplete, eval.Missing, option)).Negatives()
		if got := slices.Compact(negatives); !slices.Equal(got, []gravlink.Pair{{U: 7, V: 300}}) {
			t.Errorf("the negatives of a graph with one unlinked pair are %v", got)
		}
	}
	for _, pair := range must(eval.NewSplit(graphOf(2000, star), eval.Missing, eval.DegreeMatched())).Negatives() {
		if pair.U == 0 {
			t.Fatalf("%v is a link of the star", pair)
		}
	}
	// Three links of four, and a star of four leaves has only six pairs to offer.
	full := must(eval.NewSplit(graphOf(5, star), eval.Spurious, eval.DegreeMatched(), eval.Share(0.75)))
	if got := full.Graph().NumLinks(); got != 7 {
		t.Errorf("%d links, want 7", got)
	}
}

func TestSplitErrors(t *testing.T) {
	g, clique := graphOf(20, star), graphOf(10, complete)
	cliqueAndLoner := graphOf(11, func(_, v int64) bool { return v < 10 })
	test := func(u, v int64) eval.Option { return eval.TestLinks([]gravlink.Pair{{U: u, V: v}}) }
	for name, c := range map[string]struct {
		g       graph.Graph
		task    eval.Task
		options options
		want    error
	}{
		"share 0":      {g, eval.Missing, options{eval.Share(0)}, gravlink.ErrArgument},
		"share 1":      {g, eval.Spurious, options{eval.Share(1)}, gravlink.ErrArgument},
		"share NaN":    {g, eval.Missing, options{eval.Share(math.NaN())}, gravlink.ErrArgument},
		"no negatives": {g, eval.Missing, options{eval.Negatives(0)}, gravlink.ErrArgument},
		"huge sample": {graphOf(8300, star), eval.Missing, options{eval.Negatives(math.MaxInt)},
			gravlink.ErrArgument},
		"unknown task":          {g, "both", nil, gravlink.ErrArgument},
		"connected spurious":    {g, eval.Spurious, options{eval.Connected()}, gravlink.ErrArgument},
		"share with test links": {g, eval.Missing, options{test(1, 2), eval.Share(0.1)}, gravlink.ErrArgument},
		"nil graph":             {nil, eval.Missing, nil, eval.ErrTooFew},
		"nil pointer":           {(*gravlink.Graph)(nil), eval.Spurious, nil, eval.ErrTooFew},
		"zero graph":            {&gravlink.Graph{}, eval.Spurious, options{eval.Plant(eval.TwoHops)}, eval.ErrTooFew},
		"nothing to hide":       {g, eval.Missing, options{eval.Share(0.01)}, eval.ErrTooFew},
		"nothing left":          {g, eval.Missing, options{eval.Share(0.99)}, eval.ErrTooFew},
		"complete, missing":     {clique, eval.Missing, nil, eval.ErrTooFew},
		"complete, spurious":    {clique, eval.Spurious, nil, eval.ErrTooFew},
		"a tree kept connected": {g, eval.Missing, options{eval.Connected()}, eval.ErrTooFew},
		"no matched negative":   {cliqueAndLoner, eval.Missing, options{eval.DegreeMatched()}, eval.ErrTooFew},
		"no matched false link": {cliqueAndLoner, eval.Spurious, options{eval.DegreeMatched()}, eval.ErrTooFew},
		"no test links":         {g, eval.Missing, options{eval.TestLinks(nil)}, eval.ErrTooFew},
		"test link in training": {g, eval.Missing, options{test(3, 0)}, gravlink.ErrLinked},
		"false link not there":  {g, eval.Spurious, options{test(1, 2)}, gravlink.ErrNotLinked},
		"test link to nowhere":  {g, eval.Missing, options{test(1, 99)}, gravlink.ErrUnknownNode},
		"test loop":             {g, eval.Missing, options{test(1, 1)}, gravlink.ErrSameNode},
	} {
		if _, err := eval.NewSplit(c.g, c.task, c.options...); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestLaterSnapshot(t *testing.T) {
	g := read("source,target\nb,c\nc,d\nd,e\n")
	later := read("source,target\na,b\nc,b\nd,b\n") // "a" shifts every ID
	match := eval.MatchLinks(g, later)
	bc, bd := gravlink.Pair{U: 0, V: 1}, gravlink.Pair{U: 0, V: 2}
	if !slices.Equal(match.New, []gravlink.Pair{bd}) || !slices.Equal(match.Shared, []gravlink.Pair{bc}) ||
		match.Unknown != 1 {
		t.Fatalf("got %+v", match)
	}

	missing := must(eval.NewSplit(g, eval.Missing, eval.TestLinks([]gravlink.Pair{{U: 2, V: 0}, bd})))
	if missing.Graph().NumLinks() != 3 || !slices.Equal(missing.Positives(), match.New) ||
		!slices.Equal(missing.Negatives(), []gravlink.Pair{{U: 0, V: 3}, {U: 1, V: 3}}) {
		t.Errorf("missing: positives %v, negatives %v", missing.Positives(), missing.Negatives())
	}
	spurious := must(eval.NewSplit(g, eval.Spurious, eval.TestLinks(match.Shared)))
	if spurious.Graph().NumLinks() != 3 ||
		!slices.Equal(spurious.Negatives(), []gravlink.Pair{{U: 1, V: 2}, {U: 2, V: 3}}) {
		t.Errorf("spurious: negatives %v", spurious.Negatives())
	}
}

func TestANilOrZeroSplitIsEmpty(t *testing.T) {
	for _, s := range []*eval.Split{nil, {}} {
		if s.Graph().NumNodes() != 0 || len(s.Positives())+len(s.Negatives())+len(s.BadNodes()) != 0 {
			t.Errorf("%v is not empty", s)
		}
	}
}
