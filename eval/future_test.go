package eval_test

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
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func lastTime(g *gravlink.Graph) float64 {
	last := math.Inf(-1)
	for e := range g.Events() {
		last = e.Time
	}
	return last
}

func TestTheFutureIsNewLinksOfKnownNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.DrawLog(t, graphtest.DrawLayers(t)|gravlink.Timed, 10).Graph()
		horizon := float64(rapid.IntRange(1, 8).Draw(t, "horizon"))
		var past []gravlink.Event
		known, linked := map[int64]bool{}, map[gravlink.Pair]bool{}
		for e := range g.Events() {
			if e.Time <= lastTime(g)-horizon {
				past, known[e.U], known[e.V], linked[gravlink.Pair{U: e.U, V: e.V}] = append(past, e), true, true, true
			}
		}
		var positives, negatives []gravlink.Pair
		for _, p := range possiblePairs(g) {
			switch {
			case !known[p.U] || !known[p.V] || linked[p]:
			case g.HasLink(p.U, p.V):
				positives = append(positives, p)
			default:
				negatives = append(negatives, p)
			}
		}
		split, err := eval.NewSplit(g, eval.Future, eval.Horizon(horizon))
		if positives == nil || negatives == nil {
			if !errors.Is(err, eval.ErrTooFew) {
				t.Fatalf("got %v with nothing to test", err)
			}
			return
		}
		training := must(split, err).Graph()
		if !slices.Equal(split.Positives(), positives) || !slices.Equal(split.Negatives(), negatives) {
			t.Fatalf("positives %v, want %v; negatives %v, want %v", split.Positives(), positives, split.Negatives(),
				negatives)
		}
		if !slices.Equal(slices.Collect(training.Events()), past) || training.NumNodes() != len(known) ||
			training.Layers() != g.Layers() {
			t.Fatal("the training graph is not just the past")
		}
		for id := range known {
			if training.Name(id) != g.Name(id) {
				t.Fatalf("node %d changed its name", id)
			}
		}
	})
}

func TestCutOffsStepBackThroughTheLog(t *testing.T) {
	cutOffs := func(list ...eval.Option) (times []float64, err error) {
		spy := eval.Method{Name: "spy", Fit: func(ctx context.Context, g *gravlink.Graph) (gravlink.Scorer, error) {
			times = append(times, lastTime(g))
			return fitRA(ctx, g)
		}}
		_, err = eval.Compare(t.Context(), messageLog(500, 0), eval.Future, []eval.Method{spy}, list...)
		return times, err
	}
	for i, c := range []struct {
		options options
		want    []float64
	}{
		{nil, []float64{400, 320, 256}},
		{options{eval.Share(0.5), eval.Repeats(2)}, []float64{250, 125}},
		{options{eval.Horizon(50)}, []float64{450, 400, 350}},
		{options{eval.Horizon(200)}, []float64{300, 100}},
	} {
		if got := must(cutOffs(c.options...)); !slices.Equal(got, c.want) {
			t.Errorf("case %d: cut-offs %v, want %v", i, got, c.want)
		}
	}
	for _, list := range []options{{eval.Horizon(200), eval.Repeats(3)}, {eval.Horizon(500)}} {
		if _, err := cutOffs(list...); !errors.Is(err, eval.ErrTooFew) {
			t.Errorf("more than the log holds: got %v", err)
		}
	}
	if _, err := eval.NewSplit(lesMiserables(), eval.Future); !errors.Is(err, gravlink.ErrArgument) {
		t.Errorf("no times: got %v", err)
	}
}

func TestEventsOfOneTimeStayTogether(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Timed}
	for u := range int64(10) {
		b.AddLinkWith(u, (u+1)%10, gravlink.Values{Time: 2023})
		b.AddLinkWith(u, (u+2)%10, gravlink.Values{Time: 2024})
	}
	if split := must(eval.NewSplit(must(b.Graph()), eval.Future)); split.Graph().NumLinks() != 10 ||
		len(split.Positives()) != 10 {
		t.Errorf("%d links are known, and %d follow", split.Graph().NumLinks(), len(split.Positives()))
	}
}

func TestAMistypedDateMovesNoCutOff(t *testing.T) {
	log := messageLog(500, 0)
	typo := gravlink.NamedLink{U: log.Name(0), V: log.Name(1), Values: gravlink.Values{Time: 4e9}}
	log = must(log.Apply(gravlink.Changes{AddLinks: []gravlink.NamedLink{typo}}))
	if cutOff := lastTime(must(eval.NewSplit(log, eval.Future, eval.Horizon(50))).Graph()); cutOff != 450 {
		t.Errorf("the cut-off is %v, want 450", cutOff)
	}
}

func TestNextEventsAreThoseOfKnownNodesLinkedOrNot(t *testing.T) {
	b := gravlink.Builder{Layers: gravlink.Directed | gravlink.Timed}
	for i, e := range []string{"ab", "ab", "ab", "bc", "bc", "cd", "da", "ab", "ac", "cd", "ax", "ab"} {
		b.AddNamedLinkWith(e[:1], e[1:], gravlink.Values{Time: float64(i)})
	}
	g := must(b.Graph())
	split := must(eval.NewSplit(g, eval.Next, eval.Horizon(5)))
	var positives []string
	for _, p := range split.Positives() {
		positives = append(positives, g.Name(p.U)+g.Name(p.V))
	}
	if !slices.Equal(positives, []string{"ab", "ac", "cd"}) || len(split.Negatives()) != 9 ||
		lastTime(split.Graph()) != 6 {
		t.Errorf("positives %v, negatives %v", positives, split.Negatives())
	}
	for name, test := range map[string]struct {
		rule func(graph.Graph) (*baselines.Repeats, error)
		hits int
	}{"ab, bc, cd": {baselines.Frequent, 2}, "da, cd, bc": {baselines.Latest, 1}} {
		fit := func(_ context.Context, g *gravlink.Graph) (gravlink.Scorer, error) { return test.rule(g) }
		s := must(eval.Compare(t.Context(), g, eval.Next, []eval.Method{{Name: name, Fit: fit}}, eval.Horizon(5),
			eval.Repeats(1)))
		if got := s[0].Results[0]; got.Hits != test.hits {
			t.Errorf("the list %s has %+v", name, got)
		}
	}
}
