package eval_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/eval"
)

func planted(g *gravlink.Graph, kind eval.Noise, options ...eval.Option) *eval.Split {
	return must(eval.NewSplit(g, eval.Spurious, append(options, eval.Plant(kind), eval.Negatives(1))...))
}

func TestBadNodesGetAboutThirtyLinksEach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	g := graphOf(1000, func(u, _ int64) bool { return random.Float64() < 0.002 || u < 10 && random.Float64() < 0.2 })
	for kind, hubShare := range map[eval.Noise][2]float64{eval.BadNodes: {0, 0.04},
		eval.BadNodesByDegree: {0.15, 0.45}} {
		split := planted(g, kind)
		links, bad := split.Positives(), split.BadNodes()
		near(t, "bad nodes", float64(len(bad)), float64(len(links))/30, 0.5)
		gained, toHubs := map[int64]int{}, 0.0
		for _, p := range links {
			gained[p.U]++
			gained[p.V]++
			if !slices.Contains(bad, p.U) && !slices.Contains(bad, p.V) {
				t.Errorf("%s: %v has no bad end", kind, p)
			}
			if p.U < 10 && !slices.Contains(bad, p.U) {
				toHubs++
			}
		}
		for _, u := range bad {
			near(t, "links of a bad node", float64(gained[u]), 30, 3)
		}
		if share := toHubs / float64(len(links)); share < hubShare[0] || share > hubShare[1] {
			t.Errorf("%s: a share of %v goes to the ten hubs", kind, share)
		}
	}
}

func TestPlantedLinksHaveTheStatedChances(t *testing.T) {
	// A hub with leaves, a triangle on it, a tail and an isolated node.
	g := read("source,target\n0,1\n0,2\n0,3\n0,4\n0,5\n4,5\n5,6\n6,7\n8,8\n")
	const linkedNodes, nodes = 8, 9
	// partner is the chance of v among the nodes that u can still link to.
	partner := func(weight func(int64) float64) func(u, v int64) float64 {
		return func(u, v int64) (total float64) {
			for w := range int64(nodes) {
				if w != u && !g.HasEdgeBetween(u, w) {
					total += weight(w)
				}
			}
			return weight(v) / total
		}
	}
	for kind, weight := range map[eval.Noise]func(u, v int64) float64{
		eval.BadNodes:         partner(func(int64) float64 { return 1 }),
		eval.BadNodesByDegree: partner(func(v int64) float64 { return float64(g.Degree(v)) }),
		eval.TwoHops: func(u, v int64) (chance float64) {
			for z := range int64(nodes) {
				if g.HasEdgeBetween(u, z) && g.HasEdgeBetween(z, v) {
					chance += 1 / float64(g.Degree(u)*g.Degree(z))
				}
			}
			return chance
		},
	} {
		const draws = 3000
		counts, weights, total := map[gravlink.Pair]float64{}, map[gravlink.Pair]float64{}, 0.0
		for seed := range uint64(draws) {
			counts[planted(g, kind, eval.Seed(seed)).Positives()[0]]++
		}
		for u := range int64(linkedNodes) {
			for v := range int64(nodes) {
				if u != v && !g.HasEdgeBetween(u, v) {
					weights[gravlink.Pair{U: min(u, v), V: max(u, v)}] += weight(u, v)
					total += weight(u, v)
				}
			}
		}
		for pair, weight := range weights {
			want := draws * weight / total
			near(t, string(kind), counts[pair], want, 4.5*math.Sqrt(want))
		}
	}
}

func TestPlantingFillsANearlyCompleteGraphAndNoMore(t *testing.T) {
	g := graphOf(20, func(u, v int64) bool { return v != u+10 }) // 180 links and 10 gaps
	for _, kind := range eval.Noises() {
		if got := planted(g, kind, eval.Share(10.0/180)).Graph().NumLinks(); got != 190 {
			t.Errorf("%s: %d links, want 190", kind, got)
		}
		if _, err := eval.NewSplit(g, eval.Spurious, eval.Plant(kind), eval.Share(11.0/180)); !errors.Is(err,
			eval.ErrTooFew) {
			t.Errorf("%s: got %v for one link too many", kind, err)
		}
	}
}
