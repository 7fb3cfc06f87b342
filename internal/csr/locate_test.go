package csr

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLocateAgreesWithALinearSearch(t *testing.T) {
	const nodes = 40
	node := rapid.Int32Range(0, nodes-1)
	pair := rapid.Custom(func(t *rapid.T) Pair { return Pair{node.Draw(t, "u"), node.Draw(t, "v")} })
	rapid.Check(t, func(t *rapid.T) {
		rows, lo := rapid.SliceOfN(pair, 0, 300).Draw(t, "rows"), node.Draw(t, "lo")
		hi := rapid.Int32Range(lo, nodes).Draw(t, "hi")
		n := Assemble(nodes, Nodes{}, Layers{Directed: rapid.Bool().Draw(t, "directed")}, Rows{Pairs: rows})
		var want, got [][2]int
		for row, p := range rows {
			if p = n.Canonical(p.U, p.V); lo <= p.U && p.U < hi && p.U != p.V {
				want = append(want, [2]int{row, n.skeleton.start[p.U] + slices.Index(n.skeleton.Neighbours(p.U), p.V)})
			}
		}
		for _, s := range n.locate(make([]search, len(rows)), rows, lo, hi) {
			got = append(got, [2]int{int(s.row), s.at})
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
