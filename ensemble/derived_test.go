package ensemble_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph/community"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
	"github.com/gravlink/gravlink/internal/generate"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// withStatistics adds the columns that a graph tool would export. The nodes must be numbered from 0.
func withStatistics(g *gravlink.Graph) *gravlink.Graph {
	degrees, classes := make([]float64, g.NumNodes()), make([]string, g.NumNodes())
	for i, nodes := range community.Modularize(g, 1, rand.NewPCG(1, 1)).Communities() {
		for _, node := range nodes {
			degrees[node.ID()], classes[node.ID()] = float64(g.Degree(node.ID())), fmt.Sprint("c", i)
		}
	}
	with, _, err := g.WithTable(gravlink.Table{Columns: []gravlink.Column{
		gravlink.NumberColumn("size", degrees), gravlink.CategoryColumn("colour", classes),
	}})
	return graphtest.Must(with, err)
}

func TestColumnsFromTheLinksChangeNothing(t *testing.T) {
	manyFits(t)
	g := graphtest.Clustered(500, 2, 1)
	graphtest.SameLinks(t, "with the table", topMissing(fit(withStatistics(g)), 100), topMissing(fit(g), 100))

	// In a test they have seen the hidden links too.
	var aucs [2]float64
	for i, g := range []*gravlink.Graph{g, withStatistics(g)} {
		aucs[i] = graphtest.Must(eval.Measure(ctx, graphtest.Must(eval.NewSplit(g, eval.Missing, eval.Share(0.3))),
			auto)).AUC
	}
	if aucs[0] != aucs[1] {
		t.Errorf("the AUC is %.3f without the table, and %.3f with it", aucs[0], aucs[1])
	}
}

func TestSharesOfATotalGiveNoConfidence(t *testing.T) {
	manyFits(t)
	const nodes = 600
	for _, layers := range []gravlink.Layers{0, gravlink.Directed, gravlink.TwoSided} {
		random, counts, totals := rand.New(rand.NewPCG(1, 1)), map[gravlink.Pair]float64{}, [nodes]float64{}
		generate.Uniform(nodes, 4000, 1, func(u, v int64) {
			if count := float64(1 + random.IntN(9)); u != v {
				counts[gravlink.Pair{U: u, V: v}] += count
				totals[u] += count
			}
		})
		b := gravlink.Builder{Layers: layers | gravlink.Weighted}
		for p, count := range counts {
			b.AddLinkWith(p.U, p.V, gravlink.Values{Weight: count / totals[p.U]})
		}
		m, chance := fit(graphtest.Must(b.Graph())), float64(len(counts))/9/(nodes*nodes)
		if layers == 0 {
			chance *= 2
		}
		if best := topMissing(m, 1)[0]; m.UsesWeights() || m.AUC() > 0.55 || best.Score > 1.3*chance {
			t.Errorf("layers %v: the AUC is %.2f, and %v is listed where chance is %.4f", layers, m.AUC(), best, chance)
		}
	}
}
