package csr

import (
	"math/rand/v2"
	"testing"
)

func distancesFrom(g *Graph, u int32) map[int32]int32 {
	distances := map[int32]int32{u: 0}
	for queue := []int32{u}; len(queue) > 0; queue = queue[1:] {
		for _, v := range g.Neighbours(queue[0]) {
			if _, seen := distances[v]; !seen {
				distances[v], queue = distances[queue[0]]+1, append(queue, v)
			}
		}
	}
	return distances
}

func TestMarkFindsTheShortestPathsAndNoOthers(t *testing.T) {
	const n = 60
	random, rows := rand.New(rand.NewPCG(1, 1)), []Pair{}
	for u := range int32(n) { // a ring with a few chords
		rows = append(rows, Pair{u, (u + 1) % n}, Pair{u, (u + random.Int32N(5)*random.Int32N(2)) % n})
	}
	g, _ := Build(n, rows)
	paths := NewPaths(g)
	for i := range int32(n * n) {
		u, v, level := i/n, i%n, make([]int32, n)
		if u == v {
			continue
		}
		paths.Search(u, v, 1e6)
		paths.Mark(level, nil)
		without := g.Without(u, v)
		fromU, fromV := distancesFrom(without, u), distancesFrom(without, v)
		for x, got := range level {
			x := int32(x)
			if want := (fromU[x] + 1) * int32(One(fromU[x]+fromV[x] == fromU[v])); got != want {
				t.Fatalf("from %d to %d, node %d has level %d, want %d", u, v, x, got, want)
			}
		}
	}
}
