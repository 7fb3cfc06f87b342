package sparse

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestVectorSumsInOrderOfFirstTerms(t *testing.T) {
	const n = 20
	v := New[int32](n) // shared by all runs, so each must leave it empty
	rapid.Check(t, func(t *rapid.T) {
		var sums [n]int32
		var want, got []int32
		for _, indices := range rapid.SliceOf(rapid.SliceOf(rapid.Int32Range(0, n-1))).Draw(t, "indices") {
			x, atOnce := rapid.Int32Range(1, 9).Draw(t, "term"), rapid.Bool().Draw(t, "at once")
			if atOnce {
				v.AddAll(indices, x)
			}
			for _, i := range indices {
				if !atOnce {
					v.Add(i, x)
				}
				if sums[i] == 0 {
					want = append(want, i)
				}
				sums[i] += x
			}
		}
		v.Drain(func(i, sum int32) {
			got = append(got, i)
			sums[i] -= sum
		})
		if !slices.Equal(got, want) || sums != [n]int32{} {
			t.Fatalf("visited %v, want %v; the sums are off by %v", got, want, sums)
		}
	})
}
