package evidence

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/bridge"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/kernel"
)

func describe(g *kernel.Graph, pairs ...kernel.Pair) []float32 {
	source := graphtest.Must(New(context.Background(), kernel.Job{}, g, 1))
	return graphtest.Must(source.Describe(context.Background(), kernel.Job{}, pairs))
}

func allPairs(g *kernel.Graph) (pairs []kernel.Pair) {
	for u := range int32(g.Nodes()) {
		for v := range u {
			pairs = append(pairs, kernel.Pair{U: u, V: v})
		}
	}
	return pairs
}

func near(a, b float32) bool {
	return math.Abs(float64(a-b)) <= 1e-4*math.Max(math.Abs(float64(a)), math.Abs(float64(b)))
}

// The guard against leakage: nothing in a row may tell whether the link is there.
func TestLinkIsDescribedAsIfAbsent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := bridge.Arrays(graphtest.Draw(t, 60).Graph())
		if g.Links() == 0 {
			t.Skip("no link")
		}
		p := g.Arc(rapid.IntRange(0, 2*g.Links()-1).Draw(t, "link"))
		with, without := describe(g, p), describe(g.Without(p.U, p.V), p)
		for column := range Width {
			if !near(with[column], without[column]) {
				t.Fatalf("column %d (High starts at %d, Low at %d) is %v with the link and %v without", column, High, Low, with[column], without[column])
			}
		}
	})
}

func TestRowsMatchTheIndices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := graphtest.Draw(t, 30).Graph()
		pairs := allPairs(bridge.Arrays(g))
		rows := describe(bridge.Arrays(g), pairs...)
		for column, index := range map[int]gravlink.Scorer{
			Common: baselines.CN(g), AdamicAdar: baselines.AA(g), Resource: baselines.RA(g), CRA: baselines.CRA(g),
			Jaccard: baselines.Jaccard(g), HubPromoted: baselines.HPI(g), CommonDensity: baselines.LHN(g),
			DegreeProduct: baselines.PA(g), L3: baselines.L3(g), Influence: graphtest.Must(baselines.SI(g, baselines.DefaultAlpha)),
		} {
			for i, p := range pairs {
				if got, want := rows[i*Width+column], graphtest.Must(index.Score(int64(p.U), int64(p.V))); !near(got, float32(want)) {
					t.Fatalf("column %d of %v is %v, want %v", column, p, got, want)
				}
			}
		}
	})
}

func TestRowDoesNotDependOnItsBatch(t *testing.T) {
	g := bridge.Arrays(graphtest.Clustered(6000, 8, 1))
	hub := g.ByDegree()[0]
	if g.Degree(hub) <= mostHubSample {
		t.Fatalf("the largest degree, %d, is not sampled", g.Degree(hub))
	}
	var pairs []kernel.Pair
	for v := range int32(300) {
		if v != hub {
			pairs = append(pairs, kernel.Pair{U: hub, V: v}, kernel.Pair{U: v, V: v + 1}, g.Arc(int(v)*50))
		}
	}
	source := graphtest.Must(New(context.Background(), kernel.Job{}, g, 1))
	rows := graphtest.Must(source.Describe(context.Background(), kernel.Job{Workers: 3}, pairs))
	for i, p := range pairs {
		alone := graphtest.Must(source.Describe(context.Background(), kernel.Job{}, []kernel.Pair{{U: p.V, V: p.U}}))
		if !slices.Equal(alone, rows[i*Width:][:Width]) { // NaN fails too
			t.Fatalf("%v is described as\n%v alone, and\n%v in a batch", p, alone, rows[i*Width:][:Width])
		}
	}
}
