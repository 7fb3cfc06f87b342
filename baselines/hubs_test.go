package baselines_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/baselines"
	"github.com/gravlink/gravlink/internal/graphtest"
)

// aroundHubs returns nodes next to drawn sets of a few hubs, with some links among them.
func aroundHubs(t *rapid.T) *gravlink.Graph {
	const n = 400
	node := rapid.Int64Range(0, n-1)
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1))
	var b gravlink.Builder
	for _, hub := range rapid.SliceOfN(node, 1, 4).Draw(t, "hubs") {
		share := rapid.SampledFrom([]float64{1, 0.9, 0.5}).Draw(t, "share")
		for u := range int64(n) {
			if random.Float64() < share {
				b.AddLink(hub, u)
			}
		}
	}
	for range rapid.SampledFrom([]int{0, 10, 300}).Draw(t, "others") {
		b.AddLink(random.Int64N(n), random.Int64N(n))
	}
	return graphtest.Must(b.Graph())
}

func TestListsAroundHubsAreExact(t *testing.T) {
	indices := []func(graph.Graph) *baselines.Index{baselines.RA, baselines.Jaccard, baselines.HPI, nil}
	for seed := range 32 {
		r := rapid.Custom(func(t *rapid.T) (r graphtest.Ranking) {
			if build := indices[seed%4]; build != nil {
				r = graphtest.Sorted(t, build(aroundHubs(t)))
			} else {
				r = graphtest.SortedLPCA(t, aroundHubs(t))
			}
			if seed < 20 {
				return r
			}
			return r.Filtered(t)
		}).Example(seed)
		r.Check(t, 1+seed%3, 2, 1+seed/4%2)
	}
}

// A filter of one call must not leave its mark on the lists of twins that the next call reuses.
func TestLPCAsListsAroundHubsObeyEachCallsFilter(t *testing.T) {
	for name, hubOf := range map[string]func(u int64) int64{
		"wheel": func(int64) int64 { return 0 }, "two stars": func(u int64) int64 { return min(u%3, 1) },
	} {
		var b gravlink.Builder
		for u := int64(1); u < 400; u++ {
			if b.AddLink(hubOf(u-1), u); name == "wheel" {
				b.AddLink(u, u%399+1)
			}
		}
		whole := graphtest.SortedLPCA(t, graphtest.Must(b.Graph()))
		for seed := range 8 {
			rapid.Custom(whole.Filtered).Example(seed).Check(t, 2, 1, 1)
		}
		whole.Check(t, 2, 1, 1)
	}
}

// BenchmarkListsOfAllNodes should take about as long a node at either size, but for rp3 beyond paths and stars.
func BenchmarkListsOfAllNodes(b *testing.B) {
	shapes := map[string]func(b *gravlink.Builder, u int64){
		"path":     func(b *gravlink.Builder, u int64) { b.AddLink(u, u+1) },
		"star":     func(b *gravlink.Builder, u int64) { b.AddLink(-1, u) },
		"two hubs": func(b *gravlink.Builder, u int64) { b.AddLink(-1, u); b.AddLink(-2, u) },
		"wheel":    func(b *gravlink.Builder, u int64) { b.AddLink(-1, u); b.AddLink(u, u+1) },
		"mixed": func(b *gravlink.Builder, u int64) {
			b.AddLink(-1-u%3, u)
			b.AddLink(-4-u%5, u)
			b.AddLink(u, u/2)
		},
	}
	scorers := map[string]func(graph.Graph) gravlink.Scorer{
		"ra":      func(g graph.Graph) gravlink.Scorer { return baselines.RA(g) },
		"jaccard": func(g graph.Graph) gravlink.Scorer { return baselines.Jaccard(g) },
		"rp3":     func(g graph.Graph) gravlink.Scorer { return graphtest.Must(baselines.RP3(g, 0.6)) },
		"lpca":    func(g graph.Graph) gravlink.Scorer { return gravlink.LPCA(gravlink.DetectCommunities(g)) },
	}
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		for _, name := range slices.Sorted(maps.Keys(scorers)) {
			for _, n := range []int64{2000, 10000} {
				b.Run(fmt.Sprintf("%s/%s/%d", shape, name, n), func(b *testing.B) {
					var builder gravlink.Builder
					for u := range n {
						shapes[shape](&builder, u)
					}
					g := graphtest.Must(builder.Graph())
					for b.Loop() {
						for list, err := range gravlink.TopMissingPerNode(b.Context(), scorers[name](g), 4,
							gravlink.Workers(1)) {
							graphtest.Must(list, err)
						}
					}
					b.ReportMetric(float64(b.Elapsed())/float64(int64(b.N)*n), "ns/node")
				})
			}
		}
	}
}
