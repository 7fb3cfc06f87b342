package csr

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchMatchesTheStandardOne(t *testing.T) {
	node := rapid.OneOf(rapid.Int32Range(-1, 30), rapid.Int32())
	rapid.Check(t, func(t *rapid.T) {
		list, x := slices.Sorted(slices.Values(rapid.SliceOf(node).Draw(t, "list"))), node.Draw(t, "x")
		want, isThere := slices.BinarySearch(list, x)
		if got, found := Search(list, x); got != want || found != isThere {
			t.Fatalf("got %d and %v, want %d and %v", got, found, want, isThere)
		}
	})
}
