package picture

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gravlink/gravlink"
	"github.com/gravlink/gravlink/internal/csr"
	"github.com/gravlink/gravlink/internal/graphtest"
)

func skeleton(g *gravlink.Graph) *csr.Graph { return (*csr.Network)(g).Flat().Skeleton() }

func TestAroundPairIsNearAndFull(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, most := skeleton(graphtest.Draw(t, 20).Graph()), rapid.IntRange(2, 20).Draw(t, "most")
		if g.Nodes() < 2 {
			return
		}
		var near Selection
		near.Add(slices.Concat([]int32{0, 1}, g.Neighbours(0), g.Neighbours(1))...)
		got := AroundPair(g, csr.Pair{U: 0, V: 1}, most)
		if got[0] != 0 || got[1] != 1 || len(got) != min(most, len(near.Nodes)) ||
			slices.ContainsFunc(got, func(u int32) bool { return !near.Has(u) }) {
			t.Fatalf("got %v, want up to %d of %v", got, most, near.Nodes)
		}
		if shared := g.AppendCommon(nil, 0, 1); most > 2 && len(shared) > 0 && !slices.Contains(shared, got[2]) {
			t.Fatalf("%v does not begin with one of the shared %v", got, shared)
		}
	})
}

func TestAroundPairShowsAPathOfThreeSteps(t *testing.T) {
	m := graphtest.NewMatrix(40, [2]int{0, 38}, [2]int{38, 39}, [2]int{39, 1})
	for leaf := 2; leaf < 38; leaf++ {
		m.Set(leaf%2, leaf, true)
	}
	if got := AroundPair(skeleton(m.Graph()), csr.Pair{U: 0, V: 1}, 8); !slices.Equal(got[:4], []int32{0, 1, 38, 39}) {
		t.Errorf("got %v", got)
	}
}

func TestAroundNode(t *testing.T) {
	star := skeleton(graphtest.Star(5000))
	hub := star.ByDegree()[0]
	if got := AroundNode(star, hub, 30); len(got) != 30 || got[0] != hub {
		t.Errorf("around the hub: %v", got)
	}
	if got := AroundNode(star, 7, 30); len(got) != 12 || got[0] != 7 || got[1] != hub {
		t.Errorf("around a leaf: %v", got)
	}
}

// Every node of a ring of cliques has a leaf, which the smaller bound leaves out of the core.
func TestCommunitiesOfARingOfCliques(t *testing.T) {
	const size, ring = 5, 30
	m := graphtest.NewMatrix(2*ring + 1)
	for u := range ring {
		for v := u / size * size; v < u; v++ {
			m.Set(u, v, true)
		}
		m.Set(u, u+ring, true)
		m.Set(u, (u+size)%ring, u%size == 0)
	}
	for _, maxNodes := range []int{1000, ring} {
		of := communities(skeleton(m.Graph()), maxNodes, 1000)
		for u := range 2 * ring {
			if of[u] != u%ring/size {
				t.Fatalf("with %d nodes: %v", maxNodes, of)
			}
		}
		if of[2*ring] != NoCommunity {
			t.Errorf("the lone node is in community %d", of[2*ring])
		}
	}
}

func TestCommunitiesRepeat(t *testing.T) {
	g := skeleton(graphtest.Random(300, 900, 1))
	for want, run := Communities(g), 0; run < 5; run++ {
		if !slices.Equal(Communities(g), want) {
			t.Fatal("two runs differ")
		}
	}
}
