package evidence

import (
	"context"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
	"github.com/gravlink/gravlink/internal/par"
)

func describe(g *csr.Graph, pairs ...csr.Pair) []float32 {
	source := graphtest.Must(New(context.Background(), par.Job{}, g, 1))
	return graphtest.Must(source.Describe(context.Background(), par.Job{}, pairs))
}

func allPairs(g *csr.Graph) (pairs []csr.Pair) {
	for u := range int32(g.Nodes()) {
		for v := range u {
			pairs = append(pairs, csr.Pair{U: u, V: v})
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
		g := (*csr.Network)(graphtest.Draw(t, 60).Graph()).Skeleton()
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
		pairs := allPairs((*csr.Network)(g).Skeleton())
		rows := describe((*csr.Network)(g).Skeleton(), pairs...)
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
	g := (*csr.Network)(graphtest.Clustered(6000, 8, 1)).Skeleton()
	hub := g.ByDegree()[0]
	if g.Degree(hub) <= mostHubSample {
		t.Fatalf("the largest degree, %d, is not sampled", g.Degree(hub))
	}
	var pairs []csr.Pair
	for v := range int32(300) {
		if v != hub {
			pairs = append(pairs, csr.Pair{U: hub, V: v}, csr.Pair{U: v, V: v + 1}, g.Arc(int(v)*50))
		}
	}
	source := graphtest.Must(New(context.Background(), par.Job{}, g, 1))
	rows := graphtest.Must(source.Describe(context.Background(), par.Job{Workers: 3}, pairs))
	for i, p := range pairs {
		alone := graphtest.Must(source.Describe(context.Background(), par.Job{}, []csr.Pair{{U: p.V, V: p.U}}))
		if !slices.Equal(alone, rows[i*Width:][:Width]) { // NaN fails too
			t.Fatalf("%v is described as\n%v alone, and\n%v in a batch", p, alone, rows[i*Width:][:Width])
		}
	}
}
